"""Find the polynomial with the least greatest error, with coefficients that are floats.

The Remez exchange gives exact coefficients. They are then rounded one at a
time, the later ones absorbing the rounding of the earlier.
"""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from mpmath import mp, mpf

mp.prec = 256

GRID_POINTS = 400
MAX_EXCHANGES = 40

Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Format:
    """An IEEE binary format, as Rust and `struct` name it."""

    rust: str
    code: str
    precision: int

    def round(self, value: mpf, mode: str = "n") -> mpf:
        """Round to the nearest value of the format, or down if `mode` is "f"."""
        return mpf(value, prec=self.precision, rounding=mode)

    def literal(self, value: mpf) -> str:
        """Spell a value by its bits, which no decimal conversion can disturb."""
        digits = struct.pack(f">{self.code}", float(value)).hex("_", 2)
        return f"{self.rust}::from_bits(0x{digits})"


SINGLE = Format("f32", "f", 24)
DOUBLE = Format("f64", "d", 53)


@dataclass(frozen=True)
class Fit:
    """Asks for the `P` that minimises `|weight(x) (P(x) - target(x))|` on an interval."""

    name: str
    formula: str
    terms: int
    low: mpf
    high: mpf
    target: Function
    weight: Function


@dataclass(frozen=True)
class Sample:
    """One point of a fit, with the weight applied to the basis and to the target."""

    basis: Sequence[mpf]
    target: mpf

    def error(self, coefficients: Sequence[mpf]) -> mpf:
        """Give the weighted error of a polynomial, lowest degree first."""
        return mp.fdot(self.basis, coefficients) - self.target


def sample(fit: Fit) -> list[Sample]:
    """Evaluate a fit at Chebyshev nodes, which avoid the singular point zero."""
    middle, radius = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    samples = []
    for i in range(GRID_POINTS):
        x = middle - radius * mp.cospi(mpf(2 * i + 1) / (2 * GRID_POINTS))
        weight = abs(fit.weight(x))
        basis = [weight * x**k for k in range(fit.terms)]
        samples.append(Sample(basis, weight * fit.target(x)))
    return samples


def extrema(errors: Sequence[mpf], count: int) -> list[int]:
    """Find `count` peaks of alternating sign, the highest among them."""
    runs = groupby(range(len(errors)), key=lambda i: errors[i] > 0)
    peaks = [max(run, key=lambda i: abs(errors[i])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(samples: Sequence[Sample], terms: int) -> list[mpf]:
    """Level the error on a reference set and move the set to the peaks, until it stays."""
    reference = [(2 * i + 1) * len(samples) // (2 * terms + 2) for i in range(terms + 1)]
    for _ in range(MAX_EXCHANGES):
        rows = [[*samples[i].basis, (-1) ** k] for k, i in enumerate(reference)]
        solution = mp.lu_solve(rows, [samples[i].target for i in reference])
        coefficients = list(solution)[:terms]
        peaks = extrema([s.error(coefficients) for s in samples], terms + 1)
        if peaks == reference:
            return coefficients
        reference = peaks
    raise ArithmeticError("the Remez exchange does not converge")


def quantise(samples: Sequence[Sample], exact: Sequence[mpf], form: Format) -> list[mpf]:
    """Round from the lowest degree up, projecting each change onto the higher degrees."""
    columns = list(zip(*(s.basis for s in samples), strict=True))
    gram = [[mp.fdot(a, b) for b in columns] for a in columns]
    coefficients = list(exact)
    for k in range(len(exact)):
        rounded = form.round(coefficients[k])
        lost, coefficients[k] = coefficients[k] - rounded, rounded
        if rest := gram[k + 1 :]:
            shares = mp.lu_solve([row[k + 1 :] for row in rest], [row[k] for row in rest])
            for j, share in enumerate(shares, k + 1):
                coefficients[j] += lost * share
    return coefficients
