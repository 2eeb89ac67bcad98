//! Written by `scripts/coefficients.py`: change the script, not this file.

/// `-2 ln(1 + f) = f P(f)`.
/// `P` on `[-0.2929, 0.4142]`, highest degree first; error 2^-22.5.
pub(super) const RADIUS_F32: [f32; 8] = [
    f32::from_bits(0x3e4f_3cbb), // +2.023801059e-01
    f32::from_bits(0xbea6_2d19), // -3.245628178e-01
    f32::from_bits(0x3eb0_a106), // +3.449785113e-01
    f32::from_bits(0xbecb_c4b5), // -3.979851305e-01
    f32::from_bits(0x3eff_b15e), // +4.994000793e-01
    f32::from_bits(0xbf2a_acfc), // -6.667020321e-01
    f32::from_bits(0x3f80_003d), // +1.000007272e+00
    f32::from_bits(0xbfff_ffff), // -1.999999881e+00
];
crate::math::horner!(radius_f32_series, f32, RADIUS_F32, 1 2 3 4 5 6 7);

/// `sin(πt) = t P(t²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-26.9.
pub(super) const SIN_PI_F32: [f32; 5] = [
    f32::from_bits(0x3d9d_aa0a), // +7.698448002e-02
    f32::from_bits(0xbf19_0fdb), // -5.978981853e-01
    f32::from_bits(0x4023_3331), // +2.549999475e+00
    f32::from_bits(0xc0a5_5dd5), // -5.167704105e+00
    f32::from_bits(0x4049_0fda), // +3.141592503e+00
];
crate::math::horner!(sin_pi_f32_series, f32, SIN_PI_F32, 1 2 3 4);

/// `cos(πt) = P(t²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-24.0.
pub(super) const COS_PI_F32: [f32; 5] = [
    f32::from_bits(0x3e60_d617), // +2.195666879e-01
    f32::from_bits(0xbfaa_78b9), // -1.331809163e+00
    f32::from_bits(0x4081_de68), // +4.058399200e+00
    f32::from_bits(0xc09d_e9d1), // -4.934792042e+00
    f32::from_bits(0x3f7f_ffff), // +9.999999404e-01
];
crate::math::horner!(cos_pi_f32_series, f32, COS_PI_F32, 1 2 3 4);

/// `sin(πt) = t P(t²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-57.7.
pub(super) const SIN_PI_F64: [f64; 9] = [
    f64::from_bits(0x3ea9_7972_bd7b_1095), // +7.591964914e-07
    f64::from_bits(0xbef6_f486_17fc_eb24), // -2.189175711e-05
    f64::from_bits(0x3f3e_8f1f_3b8f_efee), // +4.662944080e-04
    f64::from_bits(0xbf7e_3074_83c1_ba30), // -7.370429168e-03
    f64::from_bits(0x3fb5_0783_4782_651b), // +8.214588638e-02
    f64::from_bits(0xbfe3_2d2c_ce60_4ae5), // -5.992645293e-01
    f64::from_bits(0x4004_66bc_6775_a409), // +2.550164040e+00
    f64::from_bits(0xc014_abbc_e625_be40), // -5.167712780e+00
    f64::from_bits(0x4009_21fb_5444_2d18), // +3.141592654e+00
];
crate::math::horner!(sin_pi_f64_series, f64, SIN_PI_F64, 1 2 3 4 5 6 7 8);

/// `cos(πt) = P(t²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-57.3.
pub(super) const COS_PI_F64: [f64; 9] = [
    f64::from_bits(0x3ed1_67c2_b791_afad), // +4.149750446e-06
    f64::from_bits(0xbf1b_695b_6523_d581), // -1.045667680e-04
    f64::from_bits(0x3f5f_9d25_61ec_ef68), // +1.929556376e-03
    f64::from_bits(0xbf9a_6d1e_fd02_9f02), // -2.580688876e-02
    f64::from_bits(0x3fce_1f50_6815_e381), // +2.353306301e-01
    f64::from_bits(0xbff5_5d3c_7e3c_0267), // -1.335262769e+00
    f64::from_bits(0x4010_3c1f_081b_59a7), // +4.058712126e+00
    f64::from_bits(0xc013_bd3c_c9be_45dc), // -4.934802201e+00
    f64::from_bits(0x3ff0_0000_0000_0000), // +1.000000000e+00
];
crate::math::horner!(cos_pi_f64_series, f64, COS_PI_F64, 1 2 3 4 5 6 7 8);
