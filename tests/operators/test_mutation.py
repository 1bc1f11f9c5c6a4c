"""Every synchronisation and every fill in op_kernel/ is needed, and taking it out is noticed.

pytest -m slow -s tests/operators/test_mutation.py
"""

import collections
import itertools
import posixpath
import re
from pathlib import Path

import pytest

import mutation_cases
from ascend_reduce import _core

ROOT = Path(__file__).parents[2]
CALLS = "SYNC_PIPES|SetFlag|WaitFlag|PipeBarrier|SyncAll|AllocTensor|EnQue|DeQue|FreeTensor|Duplicate"


def sites():
    """Maps (file, line) to the first line of its call, for each call that orders or fills."""
    found = {}
    for path in sorted((ROOT / "op_kernel").rglob("*.*")):
        text = re.sub(r"//.*|#define(?:.*\\\n)*.*", lambda match: "\n" * match[0].count("\n"), path.read_text())
        for call in re.finditer(rf"\b(?:{CALLS})\s*[<(][^;]*;", text):
            first, last = (text.count("\n", 0, offset) + 1 for offset in call.span())
            found |= {(path.relative_to(ROOT).as_posix(), line): first for line in range(first, last + 1)}
    return found


def place(file, line):
    """How the compiler spells the path up to op_kernel depends on the build."""
    return re.sub(".*op_kernel/", "op_kernel/", posixpath.normpath(file)), line


def cases_by_mutant(written):
    """Calls such as ~TPipe synchronise too, but are not the kernel's choice; only those in `written` count."""
    reaching = collections.defaultdict(list)
    for case in mutation_cases.cases():
        recorder = _core.Mutator(None)
        assert case.outcome(recorder) is None, case
        for file, line, what in recorder.reached():
            if place(file, line) in written or what == "Padding":
                reaching[(*place(file, line), what)].append((case, file))
    return reaching


def trials(cases):
    """The cases known to reach a mutant, and then their like, since a line may be needed only for rare sizes."""
    yield from cases
    yield from itertools.islice(((other, file) for case, file in cases for other in case.similar), 500)


@pytest.mark.slow
def test_every_mutant_is_caught():
    written = sites()
    reaching = cases_by_mutant(written)
    reached = {(file, written.get((file, line))) for file, line, _ in reaching}
    problems = [f"{file}:{line} is never reached" for file, line in {(f, n) for (f, _), n in written.items()} - reached]
    caught = collections.Counter()
    for (file, line, what), cases in reaching.items():
        outcomes = (case.outcome(_core.Mutator((spelling, line, what))) for case, spelling in trials(cases))
        if outcome := next(filter(None, outcomes), None):
            caught[outcome] += 1
        else:
            problems.append(f"{file}:{line} {what} survives")
    print(f"\n{caught.total()} of {len(reaching)} mutants caught:", dict(caught.most_common()))
    assert not problems, "\n" + "\n".join(sorted(problems))
    assert reaching
