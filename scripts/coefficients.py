#!/usr/bin/env python3
"""Derive the constants of `skel::math` and `skel::random`, and write them as Rust.

Polynomials are minimax fits by the Remez exchange. Their coefficients are then
rounded one at a time, the later ones absorbing the rounding of the earlier.
"""

import argparse
import struct
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from mpmath import mp, mpf

mp.prec = 256

SOURCE = Path(__file__).resolve().parent.parent / "skel-kernel" / "src"
HEADER = "//! Written by `scripts/coefficients.py`: change the script, not this file.\n"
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


def array(name: str, docs: Sequence[str], values: Sequence[mpf], form: Format) -> str:
    """Write a documented constant array, with each value in decimal beside it."""
    lines = [f"/// {line}" for line in docs]
    lines.append(f"pub(super) const {name}: [{form.rust}; {len(values)}] = [")
    lines += [f"    {form.literal(v)}, // {float(v):+.9e}" for v in values]
    return "\n".join([*lines, "];\n"])


def polynomial(fit: Fit, form: Format) -> str:
    """Solve a fit and write its coefficients, with the function that applies Horner's rule."""
    samples = sample(fit)
    coefficients = quantise(samples, remez(samples, fit.terms), form)
    error = max(abs(s.error(coefficients)) for s in samples)
    interval = f"[{float(fit.low):.4f}, {float(fit.high):.4f}]"
    docs = [
        f"`{fit.formula}`.",
        f"`P` on `{interval}`, highest degree first; error 2^{float(mp.log(error, 2)):.1f}.",
    ]
    later = " ".join(str(k) for k in range(1, fit.terms))
    arguments = f"{fit.name.lower()}_series, {form.rust}, {fit.name}, {later}"
    return array(fit.name, docs, coefficients[::-1], form) + f"crate::math::horner!({arguments});\n"


def parts(name: str, text: str, value: mpf, count: int, form: Format, mode: str = "n") -> str:
    """Write a constant as an unevaluated sum, largest part first."""
    values: list[mpf] = []
    for _ in range(count):
        values.append(form.round(value - sum(values), mode))
    sign = ", all positive" if mode == "f" else ""
    return array(name, [f"{text} as a sum of {count} parts{sign}."], values, form)


def odd(name: str, function: Function, terms: int, bound: mpf) -> Fit:
    """Fit `function(x) = x + x³ P(x²)` for `|x| <= bound`, in relative error."""
    return Fit(
        name,
        f"{name.lower()}(x) = x + x³ P(x²)",
        terms,
        mpf(0),
        bound**2,
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


# What the Rust code reduces arguments to, with margins for its rounding.
LOG_LOW, LOG_HIGH = mp.sqrt(0.5) - 1, mp.sqrt(2) - 1
LOG_RATIO = 2 * LOG_HIGH / (2 + LOG_HIGH)
EXP_BOUND = mp.ln2 / 2 + mpf("1e-4")
OCTANT = mp.pi / 4 + mpf("1e-5")
KNEE = mpf("0.5501")


def log_of_ratio(z: mpf) -> mpf:
    """Give `ln((2 + s) / (2 - s)) / s` at `z = s²`."""
    return 2 * mp.atanh(mp.sqrt(z) / 2) / mp.sqrt(z)


def exp_fit(terms: int) -> Fit:
    """Fit the exponential, in relative error."""
    return Fit(
        "EXP",
        "exp(r) = 1 + r + r² P(r)",
        terms,
        -EXP_BOUND,
        EXP_BOUND,
        lambda r: (mp.exp(r) - 1 - r) / r**2,
        lambda r: r**2 / mp.exp(r),
    )


def exp2_fit(terms: int) -> Fit:
    """Fit the power of two, in relative error."""
    return Fit(
        "EXP2",
        "exp2(r) = 1 + r P(r)",
        terms,
        mpf(-0.5),
        mpf(0.5),
        lambda r: (2**r - 1) / r,
        lambda r: r / 2**r,
    )


def ratio_fit(name: str, terms: int) -> Fit:
    """Fit the logarithm in the variable `s = 2f / (2 + f)`, in relative error."""
    return Fit(
        name,
        "ln((2 + s) / (2 - s)) = s + s³ P(s²)",
        terms,
        mpf(0),
        LOG_RATIO**2,
        lambda z: (log_of_ratio(z) - 1) / z,
        lambda z: z / log_of_ratio(z),
    )


def cos_fit(terms: int, bound: mpf) -> Fit:
    """Fit the cosine for `|x| <= bound`, in relative error."""
    return Fit(
        "COS",
        "cos(x) = 1 - x²/2 + x⁴ P(x²)",
        terms,
        mpf(0),
        bound**2,
        lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2,
        lambda z: z**2 / mp.cos(mp.sqrt(z)),
    )


def single() -> list[str]:
    """Write the constants of the `f32` functions."""
    ln = Fit(
        "LN",
        "ln(1 + f) = f + f² P(f)",
        8,
        LOG_LOW,
        LOG_HIGH,
        lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: f**2 / mp.log1p(f),
    )
    # At the limit of the fast reduction, the rounding of 2/π widens the interval this much.
    octant = mp.pi / 4 + mpf("0.011")
    fits = [
        exp_fit(5),
        exp2_fit(6),
        ln,
        ratio_fit("POW_LN", 3),
        odd("SIN", mp.sin, 3, octant),
        cos_fit(3, octant),
        odd("TAN", mp.tan, 6, octant),
        odd("ASIN", mp.asin, 5, mpf(0.5)),
        odd("ATAN", mp.atan, 5, KNEE),
        odd("TANH", mp.tanh, 4, KNEE),
    ]
    return [*sums(SINGLE), *(polynomial(fit, SINGLE) for fit in fits)]


def double() -> list[str]:
    """Write the constants of the `f64` functions."""
    pow_ln = Fit(
        "POW_LN",
        "ln((2 + s) / (2 - s)) = s + s³/12 + s⁵ P(s²)",
        7,
        mpf(0),
        LOG_RATIO**2,
        lambda z: (log_of_ratio(z) - 1 - z / 12) / z**2,
        lambda z: z**2 / log_of_ratio(z),
    )
    fits = [
        exp_fit(10),
        exp2_fit(11),
        ratio_fit("LN", 7),
        pow_ln,
        odd("SIN", mp.sin, 6, OCTANT),
        cos_fit(6, OCTANT),
        odd("ASIN", mp.asin, 12, mpf(0.5)),
        odd("ATAN", mp.atan, 13, KNEE),
        odd("TANH", mp.tanh, 10, KNEE),
    ]
    twelfth = parts("TWELFTH", "1/12", mpf(1) / 12, 2, DOUBLE)
    return [*sums(DOUBLE), twelfth, *(polynomial(fit, DOUBLE) for fit in fits)]


def sums(form: Format) -> list[str]:
    """Write the constants that need more than one float's precision."""
    return [
        parts("HALF_PI", "π/2", mp.pi / 2, 3, form),
        # An infinite exponent multiplies these two: parts of both signs would give NaN.
        parts("LN_2", "ln 2", mp.ln2, 2, form, "f"),
        parts("LOG10_2", "log₁₀ 2", mp.log10(2), 2, form, "f"),
        parts("LOG2_E", "log₂ e", 1 / mp.ln2, 2, form),
        parts("LOG10_E", "log₁₀ e", 1 / mp.ln10, 2, form),
    ]


def half_turn(form: Format, terms: int) -> list[str]:
    """Write the sine and cosine of `πt` for `|t| <= 1/2`, in absolute error."""
    suffix = form.rust.upper()
    sin = Fit(
        f"SIN_PI_{suffix}",
        "sin(πt) = t P(t²)",
        terms,
        mpf(0),
        mpf(0.25),
        lambda z: mp.sinpi(mp.sqrt(z)) / mp.sqrt(z),
        mp.sqrt,
    )
    cos = Fit(
        f"COS_PI_{suffix}",
        "cos(πt) = P(t²)",
        terms,
        mpf(0),
        mpf(0.25),
        lambda z: mp.cospi(mp.sqrt(z)),
        lambda _: mpf(1),
    )
    return [polynomial(sin, form), polynomial(cos, form)]


def random() -> list[str]:
    """Write the constants of the Box-Muller transform."""
    radius = Fit(
        "RADIUS_F32",
        "-2 ln(1 + f) = f P(f)",
        8,
        LOG_LOW,
        LOG_HIGH,
        lambda f: -2 * mp.log1p(f) / f,
        lambda f: f / (2 * mp.log1p(f)),
    )
    return [polynomial(radius, SINGLE), *half_turn(SINGLE, 5), *half_turn(DOUBLE, 9)]


def turn_table() -> list[str]:
    """Write enough bits of 1/2π to reduce the largest `f64`."""
    words = 20
    with mp.workprec(64 * (words + 1)):
        bits = int(mp.ldexp(1 / (2 * mp.pi), 64 * (words - 1)))
    digits = bits.to_bytes(8 * words, "big")
    lines = [
        "/// 1/2π in base 2⁶⁴, starting with the digit before the point.",
        f"pub(super) const TURNS_PER_RADIAN: [u64; {words}] = [",
        *(f"    0x{digits[i : i + 8].hex('_', 2)}," for i in range(0, len(digits), 8)),
        "];\n",
    ]
    return ["\n".join(lines)]


FILES: dict[str, Callable[[], list[str]]] = {
    "math/constants.rs": turn_table,
    "math/single/constants.rs": single,
    "math/double/constants.rs": double,
    "random/constants.rs": random,
}


def main() -> int:
    """Write the files, or with `--check` name those that are out of date."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    check = parser.parse_args().check
    status = 0
    for name, items in FILES.items():
        path, text = SOURCE / name, "\n".join([HEADER, *items()])
        if not check:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            print(f"{path} is out of date: run scripts/coefficients.py", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
