"""Counts the `sm_90` instructions that a thread executes, by walking its path through a cubin.

The walk computes the integers that come from a launch's parameters and a thread's number, which
decide its loops and its tests of bounds. Items are unknown. Where a branch depends on one, the
walk takes the shorter way to the end, and avoids slow paths and faults. A tile that looks back
finds a prefix at once.
"""

import heapq
import re
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from sass_integers import Instruction, Registers, Word

WARP = 32

# Where the constant bank has a kernel's parameters.
PARAMETERS = 0x210

# The upper word of a board's entry that has a prefix.
PREFIX = 2

# What a slow path, which is a call, and the report of a fault add to a way's length.
AVOIDED = {"CALL": 10**4, "ATOMG.E.CAS": 10**6}

MOST_STEPS = 10**6


@dataclass(frozen=True)
class Launch:
    cubin: Path
    entry: str
    grid: tuple[int, int, int]
    threads: int
    parameters: bytes


@dataclass
class Code:
    instructions: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)

    def target(self, instruction: Instruction) -> int:
        return self.labels[instruction.operands[-1].strip("`()")]

    def successors(self, at: int) -> list[int]:
        own = self.instructions[at]
        is_certain = own.guard == "PT" and len(own.operands) <= 1
        onward = [] if own.name in ("BRA", "EXIT", "RET") and is_certain else [at + 1]
        return onward + ([self.target(own)] if own.name == "BRA" else [])

    def distances(self) -> dict[int, int]:
        """The length of the shortest way from each instruction to an exit."""
        before: dict[int, list[int]] = {}
        for at in range(len(self.instructions)):
            for successor in self.successors(at):
                before.setdefault(successor, []).append(at)
        found: dict[int, int] = {}
        queue = [(0, at) for at, it in enumerate(self.instructions) if it.name == "EXIT"]
        while queue:
            distance, at = heapq.heappop(queue)
            if found.setdefault(at, distance) == distance:
                for earlier in before.pop(at, []):
                    opcode = self.instructions[earlier].opcode
                    extra = sum(cost for it, cost in AVOIDED.items() if opcode.startswith(it))
                    heapq.heappush(queue, (distance + 1 + extra, earlier))
        return found


@cache
def disassemble(cubin: Path) -> Code:
    listing = subprocess.run(["nvdisasm", "-c", cubin], capture_output=True, text=True, check=True)
    code = Code()
    for line in listing.stdout.splitlines():
        if found := re.match(r"\s+/\*\w+\*/\s+(?:@(\S+) )?(\S+) ?(.*?) ?;", line):
            operands = re.sub(r"\.reuse", "", found[3])
            listed = [operand.strip() for operand in operands.split(",") if operand]
            code.instructions.append(Instruction(found[1] or "PT", found[2], listed))
        elif line.endswith(":"):
            code.labels[line[:-1].strip()] = len(code.instructions)
    return code


class Block:
    """The block in the middle of a launch's grid."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.code = disassemble(launch.cubin)
        self.distances = self.code.distances()
        self.shared: dict[int, Word] = {}
        # The bytes of global memory that the walks have loaded and stored.
        self.moved = 0

    def walk(self, thread: int) -> int:
        """The instructions that a thread executes. Shared memory has what earlier walks left."""
        launch = self.launch
        sizes = b"".join(it.to_bytes(4, "little") for it in (launch.threads, 1, 1, *launch.grid))
        special = {f"SR_CTAID.{axis}": size // 2 for axis, size in zip("XYZ", launch.grid)}
        special |= {"SR_TID.X": thread, "SR_LANEID": thread % WARP, "SR_CgaCtaId": 0}
        registers = Registers(sizes.ljust(PARAMETERS, b"\0") + launch.parameters, special)
        at = self.code.labels[launch.entry]
        for steps in range(1, MOST_STEPS):
            own, at = self.code.instructions[at], at + 1
            runs = registers.test(own.guard)
            if own.name == "BRA":
                at = self.branch(registers, own, at)
            elif own.name == "EXIT" and runs:
                return steps
            elif own.opcode.startswith(tuple(AVOIDED)) and runs:
                raise RuntimeError(f"the walk through {launch.entry} has reached {own.opcode}")
            elif runs is not False:
                self.execute(registers, own, is_certain=bool(runs))
        raise RuntimeError(f"the walk through {launch.entry} does not end")

    def branch(self, registers: Registers, own: Instruction, onward: int) -> int:
        if "DIV" in own.modifiers:
            return onward
        tests = [registers.test(test) for test in (own.guard, *own.operands[:-1])]
        if None not in tests or False in tests:
            return self.code.target(own) if all(tests) else onward
        return min(onward, self.code.target(own), key=lambda at: self.distances.get(at, 10**9))

    def execute(self, registers: Registers, own: Instruction, is_certain: bool) -> None:
        results = registers.compute(own)
        if own.name in ("LDG", "STG"):
            self.moved += 4 * own.words
        if own.name == "STS" and (address := registers.address(own.operands[0])) is not None:
            value = registers.read(own.operands[1]) if is_certain and own.words == 1 else None
            self.shared |= {address + 4 * word: value for word in range(own.words)}
        elif own.name == "LDS" and (address := registers.address(own.operands[1])) is not None:
            results = {name: self.shared.get(address + 4 * k) for k, name in enumerate(results)}
        elif own.opcode.startswith("ATOMG.E.ADD"):
            results[own.operands[1]] = self.launch.grid[0] // 2
        elif own.opcode.startswith("LDG.E.64.STRONG"):
            results[list(results)[1]] = PREFIX
        elif own.name == "B2R":
            results = dict.fromkeys(results, 0)
        for name, value in results.items():
            registers.write(name, value if is_certain else None)


def count(launch: Launch) -> tuple[int, int]:
    """The instructions of all threads, and the bytes that they move, if each block were the one in
    the middle and each lane the first of its warp."""
    block, (x, y, z) = Block(launch), launch.grid
    instructions = sum(map(block.walk, range(0, launch.threads, WARP)))
    lanes = x * y * z * min(launch.threads, WARP)
    return instructions * lanes, block.moved * lanes
