"""The code that writes the generated tables into the documents."""

import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def pages(monkeypatch, tmp_path):
    for page, name in [("docs/a.md", "one"), ("benchmarks/RESULTS.md", "two")]:
        (tmp_path / page).parent.mkdir()
        (tmp_path / page).write_text(f"before\n<!-- table: {name} -->\nold\n<!-- end -->\nafter\n")
    monkeypatch.syspath_prepend(ROOT)
    return importlib.import_module("benchmarks.pages")


def test_only_the_named_table_is_replaced(pages, tmp_path):
    pages.fill({"two": pages.Table(["Name"], [[r"a\1"]])}, tmp_path)
    assert "old" in (tmp_path / "docs/a.md").read_text()
    table = "| Name |\n| ---- |\n| a\\1  |\n"
    assert (
        tmp_path / "benchmarks/RESULTS.md"
    ).read_text() == f"before\n<!-- table: two -->\n{table}<!-- end -->\nafter\n"


def test_a_table_without_a_place_changes_no_page(pages, tmp_path):
    table = pages.Table(["Name"], [["new"]])
    with pytest.raises(ValueError, match="no page has a place for these tables: three"):
        pages.fill({"one": table, "three": table}, tmp_path)
    assert "old" in (tmp_path / "docs/a.md").read_text()
