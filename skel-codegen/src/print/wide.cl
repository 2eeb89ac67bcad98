
// An integer of 128 bits, signed or not.
typedef struct {
    u64 f_low, f_high;
} Wide;

FUNCTION Wide wide_from_halves(u64 high, u64 low) {
    Wide x;
    x.f_low = low;
    x.f_high = high;
    return x;
}

FUNCTION Wide wide_from_signed(i64 x) { return wide_from_halves(x >> 63, x); }
FUNCTION Wide wide_and(Wide a, Wide b) { return wide_from_halves(a.f_high & b.f_high, a.f_low & b.f_low); }
FUNCTION Wide wide_or(Wide a, Wide b) { return wide_from_halves(a.f_high | b.f_high, a.f_low | b.f_low); }
FUNCTION Wide wide_xor(Wide a, Wide b) { return wide_from_halves(a.f_high ^ b.f_high, a.f_low ^ b.f_low); }
FUNCTION int wide_is_negative(Wide x) { return (i64)x.f_high < 0; }
FUNCTION int wide_equal(Wide a, Wide b) { return a.f_high == b.f_high && a.f_low == b.f_low; }
FUNCTION int wide_less(Wide a, Wide b) { return a.f_high == b.f_high ? a.f_low < b.f_low : a.f_high < b.f_high; }

FUNCTION int wide_signed_less(Wide a, Wide b) {
    return a.f_high == b.f_high ? a.f_low < b.f_low : (i64)a.f_high < (i64)b.f_high;
}

FUNCTION Wide wide_add(Wide a, Wide b) {
    u64 low = a.f_low + b.f_low;
    return wide_from_halves(a.f_high + b.f_high + (low < a.f_low), low);
}

FUNCTION Wide wide_subtract(Wide a, Wide b) {
    return wide_from_halves(a.f_high - b.f_high - (a.f_low < b.f_low), a.f_low - b.f_low);
}

FUNCTION Wide wide_negate(Wide x) { return wide_subtract(wide_from_signed(0), x); }
FUNCTION Wide wide_negate_if(int condition, Wide x) { return condition ? wide_negate(x) : x; }
FUNCTION Wide wide_magnitude(Wide x) { return wide_negate_if(wide_is_negative(x), x); }

FUNCTION Wide wide_multiply(Wide a, Wide b) {
    u64 high = MUL_HIGH_64(a.f_low, b.f_low) + a.f_high * b.f_low + a.f_low * b.f_high;
    return wide_from_halves(high, a.f_low * b.f_low);
}

FUNCTION Wide wide_shift_left(Wide x, u32 by) {
    u32 n = by & 63;
    if (by & 64) return wide_from_halves(x.f_low << n, 0);
    return wide_from_halves((x.f_high << n) | (x.f_low >> 1 >> (63 - n)), x.f_low << n);
}

FUNCTION Wide wide_shift_right(Wide x, u32 by) {
    u32 n = by & 63;
    if (by & 64) return wide_from_halves(0, x.f_high >> n);
    return wide_from_halves(x.f_high >> n, (x.f_low >> n) | (x.f_high << 1 << (63 - n)));
}

FUNCTION Wide wide_signed_shift_right(Wide x, u32 by) {
    Wide sign = wide_from_signed((i64)x.f_high >> 63);
    return wide_xor(wide_shift_right(wide_xor(x, sign), by), sign);
}

FUNCTION u32 wide_count_ones(Wide x) { return (u32)COUNT_ONES_64(x.f_high) + (u32)COUNT_ONES_64(x.f_low); }

FUNCTION u32 wide_leading_zeros(Wide x) {
    return x.f_high ? (u32)LEADING_ZEROS_64(x.f_high) : 64 + (u32)LEADING_ZEROS_64(x.f_low);
}

// Long division, a bit at a time. `b` is not zero.
FUNCTION Wide wide_divide(Wide a, Wide b, int wants_remainder) {
    if ((a.f_high | b.f_high) == 0) return wide_from_halves(0, wants_remainder ? a.f_low % b.f_low : a.f_low / b.f_low);
    Wide quotient = wide_from_signed(0);
    i32 steps = (i32)wide_leading_zeros(b) - (i32)wide_leading_zeros(a);
    ROLLED for (b = wide_shift_left(b, steps); steps >= 0; steps--, b = wide_shift_right(b, 1)) {
        quotient = wide_shift_left(quotient, 1);
        if (!wide_less(a, b)) {
            a = wide_subtract(a, b);
            quotient.f_low |= 1;
        }
    }
    return wants_remainder ? a : quotient;
}

FUNCTION Wide wide_quotient(Wide a, Wide b) { return wide_divide(a, b, 0); }
FUNCTION Wide wide_remainder(Wide a, Wide b) { return wide_divide(a, b, 1); }

FUNCTION Wide wide_signed_quotient(Wide a, Wide b) {
    return wide_negate_if(wide_is_negative(wide_xor(a, b)), wide_quotient(wide_magnitude(a), wide_magnitude(b)));
}

FUNCTION Wide wide_signed_remainder(Wide a, Wide b) {
    return wide_negate_if(wide_is_negative(a), wide_remainder(wide_magnitude(a), wide_magnitude(b)));
}

// To a float, the top 64 bits are rounded, of which the last stands for all that follow. From a
// float, the value saturates and NaN is zero.
#define WIDE_CASTS(T)                                                                        \
    FUNCTION T wide_to_##T(Wide x, int is_signed) {                                          \
        int is_negative = is_signed && wide_is_negative(x);                                  \
        x = wide_negate_if(is_negative, x);                                                  \
        T size = (T)x.f_low;                                                                 \
        if (x.f_high) {                                                                      \
            u32 zeros = wide_leading_zeros(x);                                               \
            x = wide_shift_left(x, zeros);                                                   \
            size = (T)(x.f_high | (x.f_low != 0)) * ((T)((u64)1 << (63 - zeros)) * 2);       \
        }                                                                                    \
        return is_negative ? -size : size;                                                   \
    }                                                                                        \
    FUNCTION Wide wide_from_##T(T x, int is_signed) {                                        \
        T unit = (T)((u64)1 << 63) * 2, size = is_signed ? fabs(x) : x, high = size / unit;  \
        if (!(size >= 1)) return wide_from_signed(0);                                        \
        if (high >= (is_signed ? unit / 2 : unit)) {                                         \
            Wide greatest = wide_shift_right(wide_from_signed(-1), is_signed);               \
            return x < 0 ? wide_add(greatest, wide_from_signed(1)) : greatest;               \
        }                                                                                    \
        T whole = trunc(high) * unit;                                                        \
        return wide_negate_if(x < 0, wide_from_halves((u64)high, (u64)(size - whole)));      \
    }

WIDE_CASTS(float)
#if defined(cl_khr_fp64) || !defined(__OPENCL_VERSION__)
WIDE_CASTS(double)
#endif
