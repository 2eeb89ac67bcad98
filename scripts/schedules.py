#!/usr/bin/env python3
"""Prints a table of each schedule's counts beside those of its hand-written peer.

It fails if sectors or instructions are beyond their limits. It reads the output of the GPU
benchmark's `--marked` run on the stand-in; `scripts/test schedules` has the command.
"""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path

import sass

SECTOR = 32

# How many times its peer's a schedule's counts may be.
MOST_SECTORS = 1.15
MOST_INSTRUCTIONS = 1.3

# These miss that limit on sectors, as they are made of several passes where their peers are not.
# They must not get worse.
MISSES = {"scatter": 1.9, "expand": 2.1}

# The items decide how long these cases' loops run, so no walk can count their instructions.
UNWALKED = {"sort-by", "sum-by-key", "segments", "scatter", "expand"}


@dataclass
class Side:
    launches: int = 0
    sectors: int = 0
    instructions: int = 0
    moved: int = 0


@dataclass
class Case:
    name: str
    items: int = 0
    least_bytes: int = 0
    sides: dict[str, Side] = field(default_factory=dict)

    def figures(self, name: str) -> tuple[int, float, float]:
        side = self.sides[name]
        moved = self.least_bytes if self.name in UNWALKED else side.moved
        if min(moved, side.sectors * SECTOR) < self.least_bytes / 2:
            raise RuntimeError(f"the counts of {self.name} have missed the work of {name}")
        sectors = side.sectors * SECTOR / self.least_bytes
        return side.launches, sectors, side.instructions / self.items


def read_cases(cubins: Path) -> list[Case]:
    cases: list[Case] = []
    side = None
    for line in sys.stdin:
        match line.split():
            case ["case", name]:
                cases.append(Case(name))
            case ["work", items, least_bytes]:
                cases[-1].items, cases[-1].least_bytes = int(items), int(least_bytes)
            case ["side", name]:
                side = None if name == "none" else cases[-1].sides.setdefault(name, Side())
            case ["launch", cubin, entry, x, y, z, threads, sectors, parameters] if side:
                grid, data = (int(x), int(y), int(z)), bytes.fromhex(parameters)
                launch = sass.Launch(cubins / cubin, entry, grid, int(threads), data)
                instructions, moved = (0, 0) if cases[-1].name in UNWALKED else sass.count(launch)
                side.launches += 1
                side.sectors += int(sectors)
                side.instructions += instructions
                side.moved += moved
    return cases


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cubins", type=Path, help="the folder that SKEL_STAND_IN_TRACE named")
    cases = read_cases(parser.parse_args().cubins)
    print("| Case | Launches | By hand | Sectors | By hand | Instructions | By hand |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    beyond = []
    for case in cases:
        ours, theirs = case.figures("skel"), case.figures("peer")
        cells = [
            f"{it[k]:.{digits}f}" if it[k] else "-"
            for k, digits in enumerate((0, 2, 1))
            for it in (ours, theirs)
        ]
        print(f"| `{case.name}` | {' | '.join(cells)} |")
        most_sectors = MISSES.get(case.name, MOST_SECTORS)
        if ours[1] > most_sectors * theirs[1] or ours[2] > MOST_INSTRUCTIONS * theirs[2]:
            beyond.append(case.name)
    if beyond or not cases:
        print(
            f"Beyond the limits: {', '.join(beyond)}" if cases else "No case has run.",
            file=sys.stderr,
        )
    return int(bool(beyond) or not cases)


if __name__ == "__main__":
    sys.exit(main())
