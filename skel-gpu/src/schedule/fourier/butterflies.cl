
// The arithmetic of the stages. The CPU rounds at the same steps, in `skeleton/fourier` of skel-core.
typedef TABLE_TYPE real;

typedef struct ALIGNED(2 * sizeof(real)) {
    real re, im;
} Z;

FUNCTION Z z_of(real re, real im) {
    Z z = {re, im};
    return z;
}

FUNCTION Z z_plus(Z a, Z b) { return z_of(a.re + b.re, a.im + b.im); }
FUNCTION Z z_minus(Z a, Z b) { return z_of(a.re - b.re, a.im - b.im); }
FUNCTION Z z_times(Z a, Z b) { return z_of(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re)); }
FUNCTION Z z_add_scaled(Z sum, real factor, Z a) { return z_of(fma(factor, a.re, sum.re), fma(factor, a.im, sum.im)); }

// `a - i b` and `a + i b`
FUNCTION Z z_right(Z a, Z b) { return z_of(a.re + b.im, a.im - b.re); }
FUNCTION Z z_left(Z a, Z b) { return z_of(a.re - b.im, a.im + b.re); }

// Number `first + i` of the table. A constant `i` costs no instruction.
#define ENTRY(first, i) z_of((&TABLE_AT(first))[i], (&TABLE_AT(PLANE + (first)))[i])

// A butterfly of `radix` items of `v`, which lie `apart`. Its stage joins transforms of `done` items,
// and its place among them is `k + more`.
#define BUTTERFLY(v, apart, radix, done, k, more)                                                        \
    {                                                                                                    \
        if ((done) > 1) {                                                                                \
            UNROLL for (u32 q = 1; q < (radix); q++) {                                                   \
                (v)[q * (apart)] = z_times((v)[q * (apart)], ENTRY(k, TWIDDLES + q * (done) + (more)));  \
            }                                                                                            \
        }                                                                                                \
        if ((radix) == 2) of_two(v, apart);                                                              \
        else if ((radix) == 4) of_four(v, apart);                                                        \
        else if ((radix) > 1) OF_ODD((v), (radix))                                                       \
    }

FUNCTION void of_two(Z* v, u32 apart) {
    Z a = v[0], b = v[apart];
    v[0] = z_plus(a, b), v[apart] = z_minus(a, b);
}

FUNCTION void of_four(Z* v, u32 apart) {
    Z sum = z_plus(v[0], v[2 * apart]), difference = z_minus(v[0], v[2 * apart]);
    Z odd_sum = z_plus(v[apart], v[3 * apart]), odd_difference = z_minus(v[apart], v[3 * apart]);
    v[0] = z_plus(sum, odd_sum), v[2 * apart] = z_minus(sum, odd_sum);
    v[apart] = z_right(difference, odd_difference), v[3 * apart] = z_left(difference, odd_difference);
}

// Items `q` and `radix - q` meet conjugate roots, so their sum needs only the cosine and their
// difference the sine.
#define OF_ODD(v, radix)                                                                            \
    {                                                                                               \
        Z sums[LARGEST / 2 + 2], differences[LARGEST / 2 + 2], first = v[0];                        \
        UNROLL for (u32 q = 1; q <= radix / 2; q++) {                                               \
            sums[q] = z_plus(v[q], v[radix - q]), differences[q] = z_minus(v[radix - q], v[q]);     \
            v[0] = z_plus(v[0], sums[q]);                                                           \
        }                                                                                           \
        UNROLL for (u32 bin = 1; bin <= radix / 2; bin++) {                                         \
            Z root = ENTRY(0, radix / 2 * (radix / 2) + bin);                                       \
            Z even = z_add_scaled(first, root.re, sums[1]);                                         \
            Z odd = z_of(root.im * differences[1].re, root.im * differences[1].im);                 \
            UNROLL for (u32 q = 2; q <= radix / 2; q++) {                                           \
                root = ENTRY(0, radix / 2 * (radix / 2) + q * bin % radix);                         \
                even = z_add_scaled(even, root.re, sums[q]);                                        \
                odd = z_add_scaled(odd, root.im, differences[q]);                                   \
            }                                                                                       \
            v[bin] = z_right(even, odd), v[radix - bin] = z_left(even, odd);                        \
        }                                                                                           \
    }
