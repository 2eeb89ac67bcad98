"""The approximations that `f32` and `f64` share, each with its interval and its weight."""

from mpmath import mp, mpf

from minimax import Fit, Format, Function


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
ERFC_CENTRE = 4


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


def cbrt_fit(terms: int) -> Fit:
    """Fit the reciprocal of the cube root, in relative error."""
    return Fit(
        "INVERSE_CBRT",
        "1 / cbrt(1 + f) = P(f)",
        terms,
        LOG_LOW,
        LOG_HIGH,
        lambda f: 1 / mp.cbrt(1 + f),
        lambda f: mp.cbrt(1 + f),
    )


def rsqrt_fit(terms: int) -> Fit:
    """Fit the reciprocal of the square root from 3/4 to 27/32, in relative error."""
    middle, reach = mpf(51) / 64, mpf(3) / 64
    return Fit(
        "RSQRT",
        "1 / sqrt(51/64 + r) = 1 + P(r)",
        terms,
        -reach,
        reach,
        lambda r: 1 / mp.sqrt(middle + r) - 1,
        lambda r: mp.sqrt(middle + r),
    )


def erf_fit(terms: int) -> Fit:
    """Fit the error function for `|x| <= 1`, in relative error."""
    return Fit(
        "ERF",
        "erf(x) = x + x P(x²)",
        terms,
        mpf(0),
        mpf(1),
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
    )


def erf_tail_fit(terms: int, saturation: int, form: Format) -> Fit:
    """Fit the error function from 1 to `saturation`, in absolute error."""
    # The weight is the derivative by `P`. Its floor keeps the error of `P` itself small.
    floor = mp.ldexp(1, 4 - form.precision)
    return Fit(
        "ERF_TAIL",
        "erf(1 + t) = 1 - exp(P(t))",
        terms,
        mpf(0),
        mpf(saturation - 1),
        lambda t: mp.log(mp.erfc(1 + t)),
        lambda t: mp.erfc(1 + t) + floor,
    )


def erfc_fit(terms: int, limit: mpf) -> Fit:
    """Fit the complementary error function from 0 to `limit`, in relative error."""
    half = mpf(0.5)

    def scaled(u: mpf) -> mpf:
        x = ERFC_CENTRE * (half + u) / (half - u)
        return (1 + 2 * x) * mp.exp(x**2) * mp.erfc(x)

    return Fit(
        "ERFC",
        f"(1 + 2x) exp(x²) erfc(x) = 1 + t P(t - ½), t = x / (x + {ERFC_CENTRE})",
        terms,
        -half,
        limit / (limit + ERFC_CENTRE) - half,
        lambda u: (scaled(u) - 1) / (half + u),
        lambda u: (half + u) / scaled(u),
    )
