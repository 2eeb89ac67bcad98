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
