#!/usr/bin/env python3
"""Lists the public API, and shows how that differs from docs/api.txt.

The library's items come from rustdoc's pages, which follow re-exports from the inner crates and
leave out what is hidden. Unlike its JSON, they need no nightly compiler.
"""

import argparse
import difflib
import html
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LISTING = ROOT / "docs" / "api.txt"
HEADER = "# The public API of skel and skel-sonar, as scripts/api.py lists it. See testing.md."

DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
SECTION = re.compile(r'<h2 id="([a-z-]+)[^"]*" class="[^"]*section-header')
SIGNATURE = re.compile(r'<h([34]) class="code-header">(.*?)</h\1>', re.DOTALL)
AUTO_TRAIT = re.compile(r"^impl(?:<.*>)? (!?(?:Send|Sync)) for ")


def text_of(markup: str) -> str:
    """Code on one line, without its links and folds."""
    markup = re.sub(r"<summary.*?</summary>", "", markup, flags=re.DOTALL)
    markup = re.sub(r'<a href="#" class="tooltip".*?</a>', "", markup)
    # These would read as skel's own `Error`.
    markup = re.sub(r'title="\w+ (?:std|core)::(\w+)::[\w:]*Error">', r">\1::", markup)
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div")))
    text = re.sub(r"\s+", " ", text).strip()
    text = text.replace("]pub ", "] pub ")
    text = re.sub(r"<(\w+) as \w+>::", r"\1::", text)
    return re.sub(r"([(<]) |,? ([)>])|,$", r"\1\2", text)


def sections_of(page: str) -> Iterator[tuple[str, str]]:
    """The name and the markup of each section."""
    parts = SECTION.split(page)
    return zip(parts[1::2], parts[2::2], strict=True)


def signatures_of(markup: str) -> list[list[str]]:
    """Each `impl` with its members. Members that come before any `impl` have an empty one."""
    groups = [[""]]
    for level, code in SIGNATURE.findall(markup):
        if level == "3":
            groups.append([])
        groups[-1].append(text_of(code))
    return groups


def lines_of(page: str, is_trait: bool) -> Iterator[str]:
    """An item's declaration, and below it its members and its `impl`s."""
    for declaration in DECLARATION.findall(page):
        text = re.sub(r",? ?[{(] ?/\* private fields \*/ ?[})];?", "", text_of(declaration))
        yield text.split("{")[0].rstrip(", ") if is_trait else text
    lines = []
    for section, markup in sections_of(page):
        for block, *members in signatures_of(markup):
            if section == "synthetic-implementations":
                lines += [block] if AUTO_TRAIT.match(block) else []
            elif section == "implementations" and block:
                lines += [f"{block} {{ {member} }}" for member in members]
            elif section.startswith(("required-", "provided-")):
                lines += members
            elif section in ("trait-implementations", "implementors", "foreign-impls") and block:
                types = [member for member in members if member.startswith("type ")]
                lines.append(block + "".join(f" {{ {member} }}" for member in types))
    yield from sorted(set(lines))


def items_of(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each item's name and lines, from the folder of the crate's pages."""
    index = (folder / "all.html").read_text(encoding="utf-8")
    items = re.findall(r'<li><a href="([^"#]*?(\w+)\.\w+\.html)">([\w:]+)</a>', index)
    for link, kind, name in sorted(items, key=lambda item: (item[2], item[1])):
        page = (folder / link).read_text(encoding="utf-8")
        lines = list(lines_of(page, kind == "trait"))
        # An alias's page repeats that of the type which it names.
        yield f"{kind} skel::{name}", lines[:1] if kind == "type" else lines
    prelude = (folder / "prelude" / "index.html").read_text(encoding="utf-8")
    uses = re.findall(r"<code>(pub use .*?)</code>", prelude)
    yield "mod skel::prelude", sorted(set(map(text_of, uses)))


def settings_of(command: Path) -> Iterator[tuple[str, list[str]]]:
    """The Cargo features, the environment's variables and the arguments of `command`."""
    for package, folder in ("skel-rs", ROOT), ("skel-sonar", ROOT / "skel-sonar"):
        manifest = (folder / "Cargo.toml").read_text(encoding="utf-8")
        features = manifest.split("[features]\n")[1].split("\n\n")[0]
        yield f"features of {package}", re.findall(r"(?m)^(default.*|[\w-]+)", features)
    sources = [*ROOT.glob("src/**/*.rs"), *ROOT.glob("skel-*/src/**/*.rs")]
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    yield "variables", sorted(set(re.findall(r'"(SKEL_\w+)"', code)))
    overview = subprocess.check_output([command, "-h"], text=True)
    for name in re.findall(r"(?m)^  (?!help)(\w+)  ", overview):
        usage = subprocess.check_output([command, name, "-h"], text=True)
        yield f"skel-sonar {name}", re.findall(r"(?m)^ +([-<\[].*?)(?:  |$)", usage)


def listing_of(target: Path) -> list[str]:
    """The lines of the listing, from what Cargo has built in `target`."""
    listing = [HEADER]
    parts = [*items_of(target / "doc" / "skel"), *settings_of(target / "debug" / "skel-sonar")]
    impls: set[str] = set()
    for title, lines in parts:
        # An `impl` shows under its trait and under its type, and is listed once.
        listing += ["", title, *(f"    {line}" for line in lines if line not in impls)]
        impls.update(line for line in lines if line.startswith("impl"))
    return listing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="Cargo's target folder, after `scripts/test api`")
    parser.add_argument("--write", action="store_true", help="accept the changes")
    arguments = parser.parse_args()
    listing = listing_of(arguments.target)
    if arguments.write:
        LISTING.write_text("\n".join(listing) + "\n", encoding="utf-8")
        return 0
    kept = LISTING.read_text(encoding="utf-8").splitlines()
    if listing == kept:
        return 0
    print(*difflib.unified_diff(kept, listing, "docs/api.txt", "now", lineterm=""), sep="\n")
    print("The public API has changed. CHANGELOG.md needs an upgrade step for any break.")
    print(f"To accept the change: scripts/api.py --write {arguments.target}")
    return 1


if __name__ == "__main__":
    sys.exit(main())
