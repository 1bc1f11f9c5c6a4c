"""The rewriter of <<<>>> launches."""

import random
import re
import subprocess

import pytest

from ascend_reduce.sim import CompileError
from ascend_reduce.sim.chevrons import rewrite_launches
from ascend_reduce.sim.compiler import run_compiler

# Each kernel prints its template arguments and arguments, and each launch its block count.
PRELUDE = r"""
extern "C" int printf(const char*, ...);
namespace ascend_sim {
template <class K> auto Chevrons(const char*, const char*, K k, int blocks, int = 0, void* = nullptr) {
  return [=](auto... a) { printf("%d:", blocks); k(a...); };
}}
template <class T> struct Box { static constexpr int kSize = sizeof(T); static void Run(int a) { printf("%d\n", a); } };
void Plain(int a) { printf("%d\n", a); }
template <class T, int N = 0> void Sized(T a) { printf("%d\n", int(a) + N); }
template <class B> void Boxed(int a) { printf("%d\n", a + B::kSize); }
namespace ns { void Inner(int a) { printf("%d\n", a); } }
struct { void (*entries[2])(int); } table{{Plain, Plain}}, *pointer = &table;
template <class T> int operator<<(Box<T>, int) { return 0; }
template int operator<<<int>(Box<int>, int);
int main() {
"""
# A kernel, and what it adds to its argument.
KERNELS = [
    ("Plain", 0),
    (":: Plain", 0),
    ("ns :: Inner", 0),
    (":: ns :: Inner", 0),
    ("Sized", 0),
    ("Sized < int , 5 >", 5),
    ("Sized < int , ( 3 > 2 ) >", 1),
    ("Sized < int , ( 8 >> 1 ) >", 4),
    ("Sized < int , 1 << 3 >", 8),
    ("Boxed < Box < short >>", 2),
    ("Boxed < Box < Box < char >>>", 1),
    ("Box < int > :: Run", 0),
    ("table . entries [ 1 > 0 ]", 0),
    ("pointer -> entries [ 0 ]", 0),
    ("( * Plain )", 0),
]
NUMBERS = [("3", 3), ("1'0", 10), ("16 >> 2", 4), ("Box < int > :: kSize", 4), ("'>'", 62), ('sizeof ( ">>>(" )', 5)]
CONTEXTS = ["{} ;", "if ( 1 ) {} ;", "if ( 0 ) ; else {} ;", "do {} ; while ( 0 ) ;", "[ & ] {{ return {} ; }} ( ) ;"]
DECOYS = ['"a<<<1>>>(b)" ;', 'R"x(")<<<1>>>()x" ;', "'\"' ;", r'"\"<<<" ;', "1 << 2 < 3 ;", "/* k<<<1>>>() */"]


def spaced(words, rng):
    """Joins words with blanks, line breaks and line markers, or with nothing where no two would fuse."""
    text = ""
    for word in words.split():
        fuses = bool(re.fullmatch(r"\w\w|<:", text[-1:] + word[0]))
        text += rng.choice([" ", "\n", "\t", '\n# 9 "a<<<b"\n'] + ([] if fuses else [""] * 6)) + word
    return text


def test_random_launches_run_what_was_written(tmp_path):
    rng = random.Random(7)
    source, expected = PRELUDE, []
    for _ in range(120):
        (kernel, added), (blocks, count), (argument, value) = map(rng.choice, (KERNELS, NUMBERS, NUMBERS))
        rest = rng.choice(["", ", 0", ", 0 , nullptr"])
        launch = f"{kernel} <<< {blocks} {rest} >>> ( {argument} )"
        source += rng.choice(DECOYS) + spaced(rng.choice(CONTEXTS).format(launch), rng)
        expected.append(f"{count}:{value + added}")
    rewritten = rewrite_launches(source + "}")

    def lines_of(text, word):
        return [number for number, line in enumerate(text.split("\n")) if re.search(rf'(?<!"){word}', line)]

    assert rewritten.count("\n") == source.count("\n")
    assert lines_of(rewritten, "else") == lines_of(source, "else")
    run_compiler(["-std=c++17", "-w", "-x", "c++", "-", "-o", str(tmp_path / "a")], rewritten)
    assert subprocess.run([tmp_path / "a"], capture_output=True, text=True).stdout.split() == expected


def test_noise_is_rewritten_or_refused_and_keeps_its_lines():
    rng = random.Random(11)
    pieces = ["<<<", ">>>", "k<<<1>>>(a)", *"<>()[]{};,\n\"'k1 ", "::", "template", "operator", "."]
    outcomes = set()
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        try:
            rewritten = rewrite_launches(text)
        except CompileError:
            outcomes.add("refused")
        else:
            assert rewritten.count("\n") == text.count("\n")
            outcomes.add("kept" if rewritten == text else "rewritten")
    assert outcomes == {"refused", "kept", "rewritten"}


def test_a_broken_launch_is_reported_at_the_users_line():
    with pytest.raises(CompileError, match=r"my file\.asc:42: error: expected kernel<<<"):
        rewrite_launches('# 40 "my file.asc"\nint main() {\n\n  k<<<1, 0>>(x);\n}')
