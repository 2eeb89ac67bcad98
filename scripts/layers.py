#!/usr/bin/env python3
"""Checks that the top-level modules of each crate import in one direction.

Cargo does the same for the crates. docs/architecture.md gives the reason for the one knot.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KNOTS = {"skel-kernel": {"element", "kernel", "lanes"}}

Imports = dict[str, set[str]]


def code_of(path: Path) -> str:
    """A file without its comments and its tests."""
    text = path.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"//.*", "", text)


def first_names(tree: str) -> list[str]:
    """The first name of each path in `a::b` or `{a::b, c::{d, e}}`."""
    inner = tree.removeprefix("{")
    while (flat := re.sub(r"::\{[^{}]*\}", "", inner)) != inner:
        inner = flat
    return [name for path in inner.split(",") for name in re.findall(r"\w+", path)[:1]]


def names_from_root(path: Path, source: Path) -> Iterator[str]:
    """What a file takes from the root of its crate."""
    depth = len(path.relative_to(source).parts) - (path.name == "mod.rs")
    root = rf"(?<![\w:])(?:crate::|(?:super::){{{depth}}})"
    for tree in re.findall(root + r"(\{[^;]*\}|\w+)", code_of(path)):
        yield from first_names(tree)


def imports_of(source: Path) -> Imports:
    """The modules that each module of a crate uses."""
    files = [path for path in source.rglob("*.rs") if path.name != "tests.rs"]
    module_of = {path: path.relative_to(source).parts[0].removesuffix(".rs") for path in files}
    modules = set(module_of.values()) - {"lib", "main"}
    homes = {module: module for module in modules}
    for module, tree in re.findall(r"(?m)^pub use (\w+)::([^;]*);", code_of(source / "lib.rs")):
        if module in modules:
            homes.update(dict.fromkeys(re.findall(r"\w+", tree), module))
    imports: Imports = {module: set() for module in modules}
    for path in files:
        if (module := module_of[path]) in modules:
            imports[module] |= {homes.get(name, module) for name in names_from_root(path, source)}
    return {module: used - {module} for module, used in imports.items()}


def cycles_of(imports: Imports) -> set[frozenset[str]]:
    """Each largest set of modules that all reach each other."""
    reach = {module: set(used) for module, used in imports.items()}
    for middle, onward in reach.items():
        for reached in reach.values():
            if middle in reached:
                reached |= onward
    cycles = {frozenset(it for it in reach[module] if module in reach[it]) for module in reach}
    return cycles - {frozenset()}


def main() -> int:
    status = 0
    for source in sorted([ROOT / "src", *ROOT.glob("skel-*/src")]):
        imports, crate = imports_of(source), source.parent.name
        for cycle in cycles_of(imports):
            if not cycle <= KNOTS.get(crate, set()):
                print(f"Modules in {source.relative_to(ROOT)} import each other:")
                for module in sorted(cycle):
                    print(f"    {module} uses {', '.join(sorted(imports[module] & cycle))}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
