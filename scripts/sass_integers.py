"""What the integer instructions of `sm_90` compute. Any other gives unknown results."""

import operator
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

# A register's bits, or a predicate as 0 or 1. `None` is unknown.
Word = int | None

MASK = 0xFFFF_FFFF

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    name: getattr(operator, name.lower()) for name in ("EQ", "NE", "LT", "LE", "GT", "GE")
}

# These write no register.
SINKS = {"STG", "STS", "STL", "REDG", "BAR", "BSSY", "BSYNC", "BREAK", "WARPSYNC", "MEMBAR", "CALL"}


@dataclass
class Instruction:
    guard: str
    opcode: str
    operands: list[str]

    @cached_property
    def name(self) -> str:
        """An instruction of the uniform unit has the name of its ordinary form."""
        return re.sub(r"^U(?=[A-Z])|(?<=^VOTE)U", "", self.opcode.split(".")[0])

    @cached_property
    def modifiers(self) -> list[str]:
        return self.opcode.split(".")[1:]

    @cached_property
    def words(self) -> int:
        """The registers that its value fills."""
        is_double = self.name in ("DADD", "DMUL", "DFMA", "CS2R") or "WIDE" in self.modifiers
        is_long = {"64", "F64", "S64", "U64"} & set(
            self.modifiers[: 2 if "E" in self.modifiers else 1]
        )
        return 4 if "128" in self.modifiers else 2 if is_double or is_long else 1

    @cached_property
    def outputs(self) -> int:
        """How many operands are results: some predicates, at most one register, and its carries."""
        if self.name in SINKS:
            return 0
        if self.name.endswith(("SETP", "PLOP3", "VOTE")):
            return min(2, len(self.operands) - 1)
        kinds = "".join("P" if re.match(r"U?P", it) else "R" for it in self.operands[:3])
        return len(re.findall(r"^P?R?P*", kinds)[0])


def signed(word: int, bits: int = 32) -> int:
    return word - (word >> (bits - 1) << bits)


def to_float(word: int) -> float:
    return float(struct.unpack("f", struct.pack("I", word))[0])


def from_float(value: float) -> int:
    return int(struct.unpack("I", struct.pack("f", value))[0])


def look_up(table: int, a: int, b: int, c: int) -> int:
    """The bitwise function that has this truth table."""
    rows = (row for row in range(8) if table >> row & 1)
    return sum(
        (a if r & 4 else ~a) & (b if r & 2 else ~b) & (c if r & 1 else ~c) & MASK for r in rows
    )


def logic(table: int, inputs: list[Word]) -> Word:
    """The same for predicates, of which some may be unknown."""
    rows = [r for r in range(8) if all(it in (None, r >> 2 - k & 1) for k, it in enumerate(inputs))]
    outcomes = {table >> row & 1 for row in rows}
    return outcomes.pop() if len(outcomes) == 1 else None


class Registers:
    def __init__(self, constants: bytes, special: dict[str, int]) -> None:
        self.constants = constants
        self.fixed = special | {"RZ": 0, "URZ": 0, "SRZ": 0, "PT": 1, "UPT": 1}
        self.values: dict[str, Word] = dict(self.fixed)

    def write(self, name: str, value: Word) -> None:
        if name not in self.fixed:
            self.values[name] = None if value is None else value & MASK

    def test(self, predicate: str) -> bool | None:
        value = self.read(predicate)
        return None if value is None else bool(value)

    def address(self, operand: str) -> Word:
        terms = [self.read(term) for term in operand[operand.rindex("[") + 1 : -1].split("+")]
        return None if None in terms else sum(filter(None, terms)) & MASK

    def read(self, operand: str, word: int = 0) -> Word:
        """A negated operand has 33 bits, so that a sum has the right carry."""
        if operand[0] in "!~-" and operand[1:2].isalpha():
            value = self.read(operand[1:], word)
            flip = 1 if operand[0] == "!" else MASK
            return None if value is None else (value ^ flip) + (operand[0] == "-")
        if operand.startswith("c[0x0]") and (at := self.address(operand)) is not None:
            return int.from_bytes(self.constants[at + 4 * word :][:4], "little")
        if re.fullmatch(r"-?0x[0-9a-f]+", operand):
            return int(operand, 16) >> 32 * word & MASK
        return self.values.get(beside(operand, word))

    def compute(self, own: Instruction) -> dict[str, Word]:
        """The value of each register that an instruction writes."""
        outputs, sources = own.operands[: own.outputs], own.operands[own.outputs :]
        names = [beside(it, k) for it in outputs for k in range(own.words if "R" in it else 1)]
        values = self.evaluate(own, outputs, sources)
        return {name: values[k] if k < len(values) else None for k, name in enumerate(names)}

    def evaluate(self, own: Instruction, outputs: list[str], sources: list[str]) -> list[Word]:
        inputs = [self.read(source) for source in sources]
        match own.name:
            case "MOV" | "LDC" | "S2R" | "S2UR" | "R2UR" | "CS2R" if "U8" not in own.modifiers:
                return [self.read(sources[0], word) for word in range(own.words)]
            case "SEL" if inputs[2] is not None:
                return [inputs[1 - inputs[2]]]
            case "PLOP3":
                return [logic(int(sources[3], 16), inputs[:3])]
            case "ISETP":
                outcome = compare(own, inputs)
                table = {"AND": 0xC0, "OR": 0xFC, "XOR": 0x3C}[
                    next(filter({"AND", "OR", "XOR"}.__contains__, own.modifiers))
                ]
                return [logic(table, [outcome, inputs[2], 0])]
            case "VOTE" if inputs[-1] is not None:
                return [inputs[-1] * (MASK if "R" in output else 1) for output in outputs]
            case "HFMA2" if sources[:2] == ["-RZ", "RZ"]:
                return [struct.unpack("I", struct.pack("ee", *map(float, sources[:1:-1])))[0]]
            case "IMAD" if {"WIDE", "HI"} & set(own.modifiers):
                inputs.insert(3, self.read(sources[2], 1))
        known = [value for value in inputs if value is not None]
        return list(arithmetic(own, known)) if len(known) == len(inputs) else []


def beside(register: str, distance: int) -> str:
    return (
        re.sub(r"\d+$", lambda found: str(int(found[0]) + distance), register)
        if distance
        else register
    )


def compare(own: Instruction, inputs: list[Word]) -> Word:
    a, b = inputs[:2]
    if a is None or b is None:
        return None
    if "EX" in own.modifiers and a == b:
        return inputs[3]
    if "U32" not in own.modifiers:
        a, b = signed(a), signed(b)
    return int(COMPARISONS[own.modifiers[0]](a, b))


def arithmetic(own: Instruction, inputs: list[int]) -> list[int]:
    """The results of an instruction whose inputs are known, or none if it is not in this list."""
    modifiers = set(own.modifiers)
    number: Callable[[int], int] = int if "U32" in modifiers else signed
    match own.name, inputs:
        case "IADD3" | "VIADD", _:
            total = sum(inputs)
            return [total, min(total >> 32, 1), total >> 33]
        case "IMAD", [a, b, low, high, *carry] if {"WIDE", "HI"} & modifiers:
            total = number(a & MASK) * number(b & MASK) + (high << 32 | low) + sum(carry)
            return [total, total >> 32, total >> 64] if "WIDE" in modifiers else [total >> 32]
        case "IMAD", [a, b, *terms]:
            return [a * b + sum(terms)]
        case "LEA", [a, b, shift] if "HI" not in modifiers:
            total = (a << shift & MASK) + b
            return [total, total >> 32]
        case "LEA", [a, b, shift, *carry] if "SX32" in modifiers:
            return [(signed(a) << shift >> 32) + b + sum(carry)]
        case "LEA", [a, b, high, shift, *carry]:
            return [((high << 32 | a) << shift >> 32) + b + sum(carry)]
        case "LOP3", [a, b, c, table, *_]:
            bits = look_up(table, a, b, c)
            return [int(bits != 0), bits] if own.outputs == 2 else [bits]
        case "SHF", [low, shift, high]:
            both = signed(high << 32 | low, 64) if {"S32", "S64"} & modifiers else high << 32 | low
            shift = (
                shift % 32
                if "W" in modifiers
                else min(shift, 64 if {"S64", "U64"} & modifiers else 32)
            )
            return [
                (both << shift if "L" in modifiers else both >> shift) >> 32 * ("HI" in modifiers)
            ]
        case "VIMNMX" | "VIADDMNMX", [*terms, limit, is_min]:
            chosen = (min if is_min else max)(number(sum(terms) & MASK), number(limit))
            return [max(chosen, 0) if "RELU" in modifiers else chosen]
        case "FLO", [a]:
            return [32 - a.bit_length() if "SH" in modifiers and a else a.bit_length() - 1]
        case "BREV", [a]:
            return [int(f"{a:032b}"[::-1], 2)]
        case "POPC", [a]:
            return [a.bit_count()]
        # A division of integers goes by way of a float's reciprocal.
        case "I2F", [a] if "U32" in modifiers:
            return [from_float(a)]
        case "MUFU", [a] if "RCP" in modifiers and a:
            return [from_float(1 / to_float(a))]
        case "F2I", [a] if "U32" in modifiers:
            return [int(min(to_float(a), MASK))]
    return []
