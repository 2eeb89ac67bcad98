"""Checks that the manual's links lead to a file and a heading, and that the README lists each page."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def prose(page: Path) -> str:
    """The page without its blocks of code."""
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    """The file and the anchor of each link into the repository."""
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]*))?\)", prose(page)):
        yield ((page.parent / file).resolve() if file else page), anchor


def mistakes() -> Iterator[str]:
    manual = sorted(ROOT.glob("docs/*.md"))
    for page in [*ROOT.glob("*.md"), *manual]:
        for file, anchor in links(page):
            if not file.exists() or (anchor and anchor not in anchors(file)):
                yield f"{page.name}: {file.name}#{anchor} does not exist"
    listed = {file for file, _ in links(ROOT / "README.md")}
    yield from (f"README.md does not list {page.name}" for page in manual if page not in listed)


if __name__ == "__main__":
    sys.exit("\n".join(mistakes()) or None)
