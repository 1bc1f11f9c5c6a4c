"""Runs the examples in the documents: pycon blocks, and console blocks that call ascend-reduce. ... is a wildcard."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import ascend_reduce as ar
from ascend_reduce.cli import main

ROOT = Path(__file__).parents[2]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
EXAMPLE = re.compile(r"^```(?:pycon\n(>>> .*?)|console\n(\$ ascend-reduce .*?))^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")] if EXAMPLE.search(page.read_text("utf-8"))
]


def run_session(text, names, page):
    test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    report = []
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False).failed == 0, (
        "".join(report)
    )
    names.update(test.globs)


def expected_status(shown):
    """A command must succeed, unless the document shows its error, fault, finding or failed case."""
    if re.search(r"^ascend-reduce.*: error: ", shown, re.MULTILINE):
        return 2
    return 1 if re.search(r"error\[|FAILED|DISAGREES", shown) else 0


def run_commands(text, capsys):
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text, re.MULTILINE):
        status = main(shlex.split(command, comments=True)[1:])
        printed = "".join(capsys.readouterr())
        assert status == expected_status(shown), f"{command}\n{printed}"
        assert not shown or doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{command}\n{printed}"


def test_a_command_fails_by_its_status_even_if_its_output_matches(capsys):
    with pytest.raises(AssertionError, match="out of bounds"):
        run_commands("$ ascend-reduce plan argmax --shape 4 --axis 2\n...\n", capsys)


def test_pip_is_never_given_the_projects_name():
    """It is not on PyPI, where anyone could take it."""
    patterns = ("*.md", "docs/*.md", ".ci/*", ".github/**/*.yml", "python/**/*.py", "cmake/*", "examples/**/*.py")
    files = [file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file()]
    named = re.compile(r"""pip3?"? install\s+(-\S+\s+)*["']?ascend[-_]reduce""")
    assert [file.name for file in files if named.search(file.read_text("utf-8"))] == []


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"np": np, "ar": ar}
    for session, commands in EXAMPLE.findall(page.read_text("utf-8")):
        if session:
            run_session(session, names, page)
        else:
            run_commands(commands, capsys)


def test_links_lead_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
