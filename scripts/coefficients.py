#!/usr/bin/env python3
"""Derive the constants of `skel::math` and `skel::random`, and write them as Rust."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from mpmath import mp, mpf

from fits import (
    KNEE,
    LOG_HIGH,
    LOG_LOW,
    LOG_RATIO,
    OCTANT,
    cbrt_fit,
    cos_fit,
    erf_fit,
    erf_tail_fit,
    erfc_fit,
    exp2_fit,
    exp_fit,
    log_of_ratio,
    odd,
    ratio_fit,
    rsqrt_fit,
)
from minimax import DOUBLE, SINGLE, Fit, Format, quantise, remez, sample

SOURCE = Path(__file__).resolve().parent.parent / "skel-kernel" / "src"
HEADER = "//! Written by `scripts/coefficients.py`: change the script, not this file.\n"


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
        odd("SINH", mp.sinh, 3, mpf(1)),
        odd("ATANH", mp.atanh, 5, mpf(0.5)),
        cbrt_fit(6),
        rsqrt_fit(5),
        erf_fit(7),
        erf_tail_fit(7, 4, SINGLE),
        erfc_fit(10, mpf("10.1")),
    ]
    return [*sums(SINGLE), cube_roots(SINGLE), *(polynomial(fit, SINGLE) for fit in fits)]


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
        odd("SINH", mp.sinh, 7, mpf(1)),
        odd("ATANH", mp.atanh, 13, mpf(0.5)),
        cbrt_fit(11),
        rsqrt_fit(6),
        erf_fit(12),
        erf_tail_fit(17, 6, DOUBLE),
        erfc_fit(22, mpf("27.3")),
    ]
    twelfth = parts("TWELFTH", "1/12", mpf(1) / 12, 2, DOUBLE)
    return [*sums(DOUBLE), twelfth, cube_roots(DOUBLE), *(polynomial(fit, DOUBLE) for fit in fits)]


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


def cube_roots(form: Format) -> str:
    """Write the factors that undo a halving and a doubling under a cube root."""
    values = [form.round(mp.cbrt(x)) for x in (2, 0.5)]
    return array("CUBE_ROOTS", ["The cube roots of 2 and ½."], values, form)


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
