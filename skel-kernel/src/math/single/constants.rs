//! Written by `scripts/coefficients.py`: change the script, not this file.

/// π/2 as a sum of 3 parts.
pub(super) const HALF_PI: [f32; 3] = [
    f32::from_bits(0x3fc9_0fdb), // +1.570796371e+00
    f32::from_bits(0xb33b_bd2e), // -4.371138829e-08
    f32::from_bits(0xa6f7_2ced), // -1.715124510e-15
];

/// ln 2 as a sum of 2 parts, all positive.
pub(super) const LN_2: [f32; 2] = [
    f32::from_bits(0x3f31_7217), // +6.931471229e-01
    f32::from_bits(0x3377_d1cf), // +5.769998879e-08
];

/// log₁₀ 2 as a sum of 2 parts, all positive.
pub(super) const LOG10_2: [f32; 2] = [
    f32::from_bits(0x3e9a_209a), // +3.010299802e-01
    f32::from_bits(0x3284_fbcf), // +1.548133177e-08
];

/// log₂ e as a sum of 2 parts.
pub(super) const LOG2_E: [f32; 2] = [
    f32::from_bits(0x3fb8_aa3b), // +1.442695022e+00
    f32::from_bits(0x32a5_7060), // +1.925963034e-08
];

/// log₁₀ e as a sum of 2 parts.
pub(super) const LOG10_E: [f32; 2] = [
    f32::from_bits(0x3ede_5bd9), // +4.342944920e-01
    f32::from_bits(0xb22d_91af), // -1.010304995e-08
];

/// The cube roots of 2 and ½.
pub(super) const CUBE_ROOTS: [f32; 2] = [
    f32::from_bits(0x3fa1_4518), // +1.259921074e+00
    f32::from_bits(0x3f4b_2ff5), // +7.937005162e-01
];

/// `exp(r) = 1 + r + r² P(r)`.
/// `P` on `[-0.3467, 0.3467]`, highest degree first; error 2^-28.3.
pub(super) const EXP: [f32; 5] = [
    f32::from_bits(0x3ab5_28e5), // +1.382139162e-03
    f32::from_bits(0x3c09_1cc3), // +8.368673734e-03
    f32::from_bits(0x3d2a_ac56), // +4.166825861e-02
    f32::from_bits(0x3e2a_aa49), // +1.666652113e-01
    f32::from_bits(0x3eff_fffe), // +4.999999404e-01
];
crate::math::horner!(exp_series, f32, EXP, 1 2 3 4);

/// `exp2(r) = 1 + r P(r)`.
/// `P` on `[-0.5000, 0.5000]`, highest degree first; error 2^-28.0.
pub(super) const EXP2: [f32; 6] = [
    f32::from_bits(0x391f_d118), // +1.524131512e-04
    f32::from_bits(0x3aaf_85c2), // +1.339130336e-03
    f32::from_bits(0x3c1d_9850), // +9.618833661e-03
    f32::from_bits(0x3d63_57bb), // +5.550358817e-02
    f32::from_bits(0x3e75_fdec), // +2.402264476e-01
    f32::from_bits(0x3f31_7218), // +6.931471825e-01
];
crate::math::horner!(exp2_series, f32, EXP2, 1 2 3 4 5);

/// `ln(1 + f) = f + f² P(f)`.
/// `P` on `[-0.2929, 0.4142]`, highest degree first; error 2^-25.0.
pub(super) const LN: [f32; 8] = [
    f32::from_bits(0x3db3_055c), // +8.741256595e-02
    f32::from_bits(0xbe12_8cf3), // -1.431158036e-01
    f32::from_bits(0x3e18_c0ec), // +1.491734385e-01
    f32::from_bits(0xbe29_acca), // -1.656982005e-01
    f32::from_bits(0x3e4c_695d), // +1.996206790e-01
    f32::from_bits(0xbe80_0259), // -2.500179112e-01
    f32::from_bits(0x3eaa_ab7a), // +3.333395123e-01
    f32::from_bits(0xbeff_fffd), // -4.999999106e-01
];
crate::math::horner!(ln_series, f32, LN, 1 2 3 4 5 6 7);

/// `ln((2 + s) / (2 - s)) = s + s³ P(s²)`.
/// `P` on `[0.0000, 0.1177]`, highest degree first; error 2^-30.2.
pub(super) const POW_LN: [f32; 3] = [
    f32::from_bits(0x3b18_eff5), // +2.333638491e-03
    f32::from_bits(0x3c4c_af6d), // +1.249299664e-02
    f32::from_bits(0x3daa_aabd), // +8.333346993e-02
];
crate::math::horner!(pow_ln_series, f32, POW_LN, 1 2);

/// `sin(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.6343]`, highest degree first; error 2^-27.8.
pub(super) const SIN: [f32; 3] = [
    f32::from_bits(0xb94c_8bde), // -1.950706064e-04
    f32::from_bits(0x3c08_835f), // +8.332102560e-03
    f32::from_bits(0xbe2a_aaa2), // -1.666665375e-01
];
crate::math::horner!(sin_series, f32, SIN, 1 2);

/// `cos(x) = 1 - x²/2 + x⁴ P(x²)`.
/// `P` on `[0.0000, 0.6343]`, highest degree first; error 2^-32.6.
pub(super) const COS: [f32; 3] = [
    f32::from_bits(0x37cc_ed43), // +2.442917867e-05
    f32::from_bits(0xbab6_0606), // -1.388729317e-03
    f32::from_bits(0x3d2a_aaa5), // +4.166664556e-02
];
crate::math::horner!(cos_series, f32, COS, 1 2);

/// `tan(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.6343]`, highest degree first; error 2^-25.4.
pub(super) const TAN: [f32; 6] = [
    f32::from_bits(0x3c1e_93d0), // +9.678795934e-03
    f32::from_bits(0x3b2c_0afe), // +2.625166904e-03
    f32::from_bits(0x3cca_a727), // +2.473790757e-02
    f32::from_bits(0x3d5a_6b90), // +5.332523584e-02
    f32::from_bits(0x3e08_9995), // +1.333983690e-01
    f32::from_bits(0x3eaa_aa62), // +3.333311677e-01
];
crate::math::horner!(tan_series, f32, TAN, 1 2 3 4 5);

/// `asin(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-27.6.
pub(super) const ASIN: [f32; 5] = [
    f32::from_bits(0x3d2c_acd5), // +4.215701297e-02
    f32::from_bits(0x3cc6_20ad), // +2.418550290e-02
    f32::from_bits(0x3d3a_3db9), // +4.546901956e-02
    f32::from_bits(0x3d99_8103), // +7.495310158e-02
    f32::from_bits(0x3e2a_aae4), // +1.666675210e-01
];
crate::math::horner!(asin_series, f32, ASIN, 1 2 3 4);

/// `atan(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.3026]`, highest degree first; error 2^-26.0.
pub(super) const ATAN: [f32; 5] = [
    f32::from_bits(0xbd3c_8817), // -4.602822289e-02
    f32::from_bits(0x3dc9_8629), // +9.840042144e-02
    f32::from_bits(0xbe10_79fe), // -1.410903633e-01
    f32::from_bits(0x3e4c_afcc), // +1.998893619e-01
    f32::from_bits(0xbeaa_aa5e), // -3.333310485e-01
];
crate::math::horner!(atan_series, f32, ATAN, 1 2 3 4);

/// `tanh(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.3026]`, highest degree first; error 2^-24.7.
pub(super) const TANH: [f32; 4] = [
    f32::from_bits(0x3c86_a719), // +1.643710025e-02
    f32::from_bits(0xbd57_be46), // -5.267169327e-02
    f32::from_bits(0x3e08_677c), // +1.332072616e-01
    f32::from_bits(0xbeaa_aa29), // -3.333294690e-01
];
crate::math::horner!(tanh_series, f32, TANH, 1 2 3);

/// `sinh(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 1.0000]`, highest degree first; error 2^-25.3.
pub(super) const SINH: [f32; 3] = [
    f32::from_bits(0x3955_9fe8), // +2.037283266e-04
    f32::from_bits(0x3c08_7bb4), // +8.330274373e-03
    f32::from_bits(0x3e2a_aacc), // +1.666671634e-01
];
crate::math::horner!(sinh_series, f32, SINH, 1 2);

/// `atanh(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-25.4.
pub(super) const ATANH: [f32; 5] = [
    f32::from_bits(0x3e3a_1de9), // +1.817547232e-01
    f32::from_bits(0x3da8_cfb9), // +8.242744952e-02
    f32::from_bits(0x3e16_36dc), // +1.466936469e-01
    f32::from_bits(0x3e4c_93a4), // +1.997819543e-01
    f32::from_bits(0x3eaa_ab30), // +3.333373070e-01
];
crate::math::horner!(atanh_series, f32, ATANH, 1 2 3 4);

/// `1 / cbrt(1 + f) = P(f)`.
/// `P` on `[-0.2929, 0.4142]`, highest degree first; error 2^-17.4.
pub(super) const INVERSE_CBRT: [f32; 6] = [
    f32::from_bits(0xbddd_4219), // -1.080362275e-01
    f32::from_bits(0x3e24_40ff), // +1.604041904e-01
    f32::from_bits(0xbe34_0a80), // -1.758213043e-01
    f32::from_bits(0x3e62_ecd4), // +2.216065526e-01
    f32::from_bits(0xbeaa_a12d), // -3.332609236e-01
    f32::from_bits(0x3f80_0020), // +1.000003815e+00
];
crate::math::horner!(inverse_cbrt_series, f32, INVERSE_CBRT, 1 2 3 4 5);

/// `1 / sqrt(51/64 + r) = 1 + P(r)`.
/// `P` on `[-0.0469, 0.0469]`, highest degree first; error 2^-26.3.
pub(super) const RSQRT: [f32; 5] = [
    f32::from_bits(0x3f43_0bd4), // +7.618992329e-01
    f32::from_bits(0xbf31_b596), // -6.941770315e-01
    f32::from_bits(0x3f29_5aa7), // +6.615394950e-01
    f32::from_bits(0xbf33_f03b), // -7.028843760e-01
    f32::from_bits(0x3df6_3809), // +1.202240661e-01
];
crate::math::horner!(rsqrt_series, f32, RSQRT, 1 2 3 4);

/// `erf(x) = x + x P(x²)`.
/// `P` on `[0.0000, 1.0000]`, highest degree first; error 2^-29.3.
pub(super) const ERF: [f32; 7] = [
    f32::from_bits(0x38a4_8bd2), // +7.846172957e-05
    f32::from_bits(0xba51_ec09), // -8.007889264e-04
    f32::from_bits(0x3baa_00b9), // +5.188074429e-03
    f32::from_bits(0xbcdb_fc46), // -2.685369179e-02
    f32::from_bits(0x3de7_1679), // +1.128358319e-01
    f32::from_bits(0xbec0_939f), // -3.761262596e-01
    f32::from_bits(0x3e03_75d4), // +1.283791661e-01
];
crate::math::horner!(erf_series, f32, ERF, 1 2 3 4 5 6);

/// `erf(1 + t) = 1 - exp(P(t))`.
/// `P` on `[0.0000, 3.0000]`, highest degree first; error 2^-26.9.
pub(super) const ERF_TAIL: [f32; 7] = [
    f32::from_bits(0x392b_3988), // +1.632926287e-04
    f32::from_bits(0xbae4_990c), // -1.744063105e-03
    f32::from_bits(0x3c20_45f4), // +9.782303125e-03
    f32::from_bits(0xbd29_b9c0), // -4.143691063e-02
    f32::from_bits(0xbf57_d7b2), // -8.431349993e-01
    f32::from_bits(0xc028_e4ce), // -2.638965130e+00
    f32::from_bits(0xbfec_bfe0), // -1.849605560e+00
];
crate::math::horner!(erf_tail_series, f32, ERF_TAIL, 1 2 3 4 5 6);

/// `(1 + 2x) exp(x²) erfc(x) = 1 + t P(t - ½), t = x / (x + 4)`.
/// `P` on `[-0.5000, 0.2163]`, highest degree first; error 2^-26.0.
pub(super) const ERFC: [f32; 10] = [
    f32::from_bits(0x3f70_abde), // +9.401224852e-01
    f32::from_bits(0x404a_f851), // +3.171406031e+00
    f32::from_bits(0xc0b4_67ee), // -5.637686729e+00
    f32::from_bits(0x40ef_5555), // +7.479166508e+00
    f32::from_bits(0xc100_19a0), // -8.006256104e+00
    f32::from_bits(0x40e0_2a95), // +7.005198002e+00
    f32::from_bits(0xc0a3_c9d0), // -5.118385315e+00
    f32::from_bits(0x4046_a712), // +3.103947163e+00
    f32::from_bits(0xbfbe_c78e), // -1.490464926e+00
    f32::from_bits(0x3eee_9647), // +4.659902751e-01
];
crate::math::horner!(erfc_series, f32, ERFC, 1 2 3 4 5 6 7 8 9);
