"""Rewrites the generated tables in the documents. Each stands between `<!-- table: NAME -->` and `<!-- end -->`."""

import re
from collections.abc import Mapping
from pathlib import Path

from .tables import Table

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
_PLACE = re.compile(r"(<!-- table: (\S+) -->\n).*?(?=<!-- end -->)", re.DOTALL)


def fill(tables: Mapping[str, Table], root: Path = ROOT) -> None:
    """Puts each table in its place, on whichever page that is. If a table has no place, nothing is written."""
    pages = {page: page.read_text("utf-8") for page in [*root.glob("docs/*.md"), root / "benchmarks/RESULTS.md"]}
    places = {place[2] for text in pages.values() for place in _PLACE.finditer(text)}
    if missing := sorted(set(tables) - places):
        raise ValueError(f"no page has a place for these tables: {', '.join(missing)}")
    for page, text in pages.items():
        filled = _PLACE.sub(lambda place: f"{place[1]}{tables[place[2]]}\n" if place[2] in tables else place[0], text)
        if filled != text:
            page.write_text(filled, "utf-8")
