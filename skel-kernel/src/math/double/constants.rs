//! Written by `scripts/coefficients.py`: change the script, not this file.

/// π/2 as a sum of 3 parts.
pub(super) const HALF_PI: [f64; 3] = [
    f64::from_bits(0x3ff9_21fb_5444_2d18), // +1.570796327e+00
    f64::from_bits(0x3c91_a626_3314_5c07), // +6.123233996e-17
    f64::from_bits(0xb91f_1976_b7ed_8fbc), // -1.497384905e-33
];

/// ln 2 as a sum of 2 parts, all positive.
pub(super) const LN_2: [f64; 2] = [
    f64::from_bits(0x3fe6_2e42_fefa_39ef), // +6.931471806e-01
    f64::from_bits(0x3c7a_bc9e_3b39_803f), // +2.319046814e-17
];

/// log₁₀ 2 as a sum of 2 parts, all positive.
pub(super) const LOG10_2: [f64; 2] = [
    f64::from_bits(0x3fd3_4413_509f_79fe), // +3.010299957e-01
    f64::from_bits(0x3c8e_623e_2566_b02d), // +5.270742310e-17
];

/// log₂ e as a sum of 2 parts.
pub(super) const LOG2_E: [f64; 2] = [
    f64::from_bits(0x3ff7_1547_652b_82fe), // +1.442695041e+00
    f64::from_bits(0x3c77_77d0_ffda_0d24), // +2.035527374e-17
];

/// log₁₀ e as a sum of 2 parts.
pub(super) const LOG10_E: [f64; 2] = [
    f64::from_bits(0x3fdb_cb7b_1526_e50e), // +4.342944819e-01
    f64::from_bits(0x3c69_5355_baaa_fad3), // +1.098319650e-17
];

/// 1/12 as a sum of 2 parts.
pub(super) const TWELFTH: [f64; 2] = [
    f64::from_bits(0x3fb5_5555_5555_5555), // +8.333333333e-02
    f64::from_bits(0x3c55_5555_5555_5555), // +4.625929269e-18
];

/// The cube roots of 2 and ½.
pub(super) const CUBE_ROOTS: [f64; 2] = [
    f64::from_bits(0x3ff4_28a2_f98d_728b), // +1.259921050e+00
    f64::from_bits(0x3fe9_65fe_a53d_6e3d), // +7.937005260e-01
];

/// `exp(r) = 1 + r + r² P(r)`.
/// `P` on `[-0.3467, 0.3467]`, highest degree first; error 2^-57.9.
pub(super) const EXP: [f64; 10] = [
    f64::from_bits(0x3e5a_d90f_00be_1cb0), // +2.500404155e-08
    f64::from_bits(0x3e92_8ae1_312a_cb31), // +2.763047614e-07
    f64::from_bits(0x3ec7_1df1_a7bd_f7e9), // +2.755757405e-06
    f64::from_bits(0x3efa_0199_948f_3dc1), // +2.480149240e-05
    f64::from_bits(0x3f2a_01a0_12f1_3402), // +1.984126952e-04
    f64::from_bits(0x3f56_c16c_1847_df84), // +1.388888894e-03
    f64::from_bits(0x3f81_1111_1112_6e5c), // +8.333333333e-03
    f64::from_bits(0x3fa5_5555_5555_06a6), // +4.166666667e-02
    f64::from_bits(0x3fc5_5555_5555_54fd), // +1.666666667e-01
    f64::from_bits(0x3fe0_0000_0000_000a), // +5.000000000e-01
];
crate::math::horner!(exp_series, f64, EXP, 1 2 3 4 5 6 7 8 9);

/// `exp2(r) = 1 + r P(r)`.
/// `P` on `[-0.5000, 0.5000]`, highest degree first; error 2^-57.4.
pub(super) const EXP2: [f64; 11] = [
    f64::from_bits(0x3dfe_944f_62ee_1d07), // +4.449879102e-10
    f64::from_bits(0x3e3e_61af_211d_da5d), // +7.073762480e-09
    f64::from_bits(0x3e7b_5254_0972_6d89), // +1.017808721e-07
    f64::from_bits(0x3eb6_2bfc_7d8c_64b4), // +1.321543541e-06
    f64::from_bits(0x3eef_fcbf_c58e_b142), // +1.525273380e-05
    f64::from_bits(0x3f24_3091_30eb_e4a0), // +1.540353046e-04
    f64::from_bits(0x3f55_d87f_e78a_11eb), // +1.333355815e-03
    f64::from_bits(0x3f83_b2ab_6fba_01b3), // +9.618129108e-03
    f64::from_bits(0x3fac_6b08_d704_a122), // +5.550410866e-02
    f64::from_bits(0x3fce_bfbd_ff82_c5a4), // +2.402265070e-01
    f64::from_bits(0x3fe6_2e42_fefa_39ef), // +6.931471806e-01
];
crate::math::horner!(exp2_series, f64, EXP2, 1 2 3 4 5 6 7 8 9 10);

/// `ln((2 + s) / (2 - s)) = s + s³ P(s²)`.
/// `P` on `[0.0000, 0.1177]`, highest degree first; error 2^-59.5.
pub(super) const LN: [f64; 7] = [
    f64::from_bits(0x3ed2_f024_0604_4e43), // +4.515182894e-06
    f64::from_bits(0x3ef3_9a20_d4f4_5220), // +1.869398448e-05
    f64::from_bits(0x3f17_4663_b934_4565), // +8.878692306e-05
    f64::from_bits(0x3f3c_71c5_21a6_3484), // +4.340273169e-04
    f64::from_bits(0x3f62_4924_941d_af88), // +2.232142870e-03
    f64::from_bits(0x3f89_9999_9997_ff67), // +1.250000000e-02
    f64::from_bits(0x3fb5_5555_5555_5592), // +8.333333333e-02
];
crate::math::horner!(ln_series, f64, LN, 1 2 3 4 5 6);

/// `ln((2 + s) / (2 - s)) = s + s³/12 + s⁵ P(s²)`.
/// `P` on `[0.0000, 0.1177]`, highest degree first; error 2^-66.3.
pub(super) const POW_LN: [f64; 7] = [
    f64::from_bits(0x3eb0_e407_9ef6_45bb), // +1.006766634e-06
    f64::from_bits(0x3ed0_f802_7062_6947), // +4.045674137e-06
    f64::from_bits(0x3ef3_b1ee_95fa_631d), // +1.878266028e-05
    f64::from_bits(0x3f17_45ce_9f25_38bb), // +8.877824420e-05
    f64::from_bits(0x3f3c_71c7_22d3_a6a5), // +4.340277836e-04
    f64::from_bits(0x3f62_4924_9245_7f52), // +2.232142857e-03
    f64::from_bits(0x3f89_9999_9999_9b2f), // +1.250000000e-02
];
crate::math::horner!(pow_ln_series, f64, POW_LN, 1 2 3 4 5 6);

/// `sin(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.6169]`, highest degree first; error 2^-57.9.
pub(super) const SIN: [f64; 6] = [
    f64::from_bits(0x3de5_d8e5_7f9a_3b9e), // +1.589596786e-10
    f64::from_bits(0xbe5a_e5e5_4dd4_48b9), // -2.505074269e-08
    f64::from_bits(0x3ec7_1de3_55f7_a265), // +2.755731358e-06
    f64::from_bits(0xbf2a_01a0_19bf_28bd), // -1.984126983e-04
    f64::from_bits(0x3f81_1111_1110_f75f), // +8.333333333e-03
    f64::from_bits(0xbfc5_5555_5555_5548), // -1.666666667e-01
];
crate::math::horner!(sin_series, f64, SIN, 1 2 3 4 5);

/// `cos(x) = 1 - x²/2 + x⁴ P(x²)`.
/// `P` on `[0.0000, 0.6169]`, highest degree first; error 2^-63.9.
pub(super) const COS: [f64; 6] = [
    f64::from_bits(0xbda8_fa6b_434c_7ba9), // -1.135876992e-11
    f64::from_bits(0x3e21_ee9d_c28d_5ee1), // +2.087570579e-09
    f64::from_bits(0xbe92_7e4f_7f20_d538), // -2.755731422e-07
    f64::from_bits(0x3efa_01a0_19c8_fb94), // +2.480158729e-05
    f64::from_bits(0xbf56_c16c_16c1_5019), // -1.388888889e-03
    f64::from_bits(0x3fa5_5555_5555_554b), // +4.166666667e-02
];
crate::math::horner!(cos_series, f64, COS, 1 2 3 4 5);

/// `asin(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-55.9.
pub(super) const ASIN: [f64; 12] = [
    f64::from_bits(0x3fa0_56e2_7b20_b0fe), // +3.191287759e-02
    f64::from_bits(0xbf90_9d54_6ad6_b6e7), // -1.622516539e-02
    f64::from_bits(0x3f93_ff5f_e589_9175), // +1.952886427e-02
    f64::from_bits(0x3f7a_bcd7_68c0_d3e9), // +6.527749483e-03
    f64::from_bits(0x3f88_ec33_2da9_d7a0), // +1.216926559e-02
    f64::from_bits(0x3f8c_6fdb_9d63_bded), // +1.388522696e-02
    f64::from_bits(0x3f91_c6be_204a_6f1d), // +1.735970566e-02
    f64::from_bits(0x3f96_e89f_43a7_b912), // +2.237175799e-02
    f64::from_bits(0x3f9f_1c72_c392_eec2), // +3.038195914e-02
    f64::from_bits(0x3fa6_db6d_b427_9cd6), // +4.464285683e-02
    f64::from_bits(0x3fb3_3333_3336_e818), // +7.500000000e-02
    f64::from_bits(0x3fc5_5555_5555_5390), // +1.666666667e-01
];
crate::math::horner!(asin_series, f64, ASIN, 1 2 3 4 5 6 7 8 9 10 11);

/// `atan(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.3026]`, highest degree first; error 2^-58.6.
pub(super) const ATAN: [f64; 13] = [
    f64::from_bits(0xbf79_c3db_799e_32e2), // -6.290299725e-03
    f64::from_bits(0x3f94_967b_5ebe_23bd), // +2.010529295e-02
    f64::from_bits(0xbfa1_a0ff_42a2_c992), // -3.443143547e-02
    f64::from_bits(0x3fa6_e42c_8484_67c0), // +4.470957868e-02
    f64::from_bits(0xbfaa_9aec_85bd_5410), // -5.196322568e-02
    f64::from_bits(0x3fae_0fb1_2df4_1bc2), // +5.871347128e-02
    f64::from_bits(0xbfb1_1038_555c_2703), // -6.665374836e-02
    f64::from_bits(0x3fb3_b129_3eb2_9ea5), // +7.692201405e-02
    f64::from_bits(0xbfb7_45d0_7522_c30f), // -9.090903148e-02
    f64::from_bits(0x3fbc_71c7_133c_d1c9), // +1.111111090e-01
    f64::from_bits(0xbfc2_4924_9230_0023), // -1.428571428e-01
    f64::from_bits(0x3fc9_9999_9999_5457), // +2.000000000e-01
    f64::from_bits(0xbfd5_5555_5555_5534), // -3.333333333e-01
];
crate::math::horner!(atan_series, f64, ATAN, 1 2 3 4 5 6 7 8 9 10 11 12);

/// `tanh(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.3026]`, highest degree first; error 2^-55.5.
pub(super) const TANH: [f64; 10] = [
    f64::from_bits(0x3f0a_be83_bc9d_d6e4), // +5.101050881e-05
    f64::from_bits(0xbf2b_900d_8b74_1738), // -2.102867636e-04
    f64::from_bits(0x3f42_fa13_0578_4a2e), // +5.791275862e-04
    f64::from_bits(0xbf57_cf38_3fae_dbe0), // -1.453213625e-03
    f64::from_bits(0x3f6d_6c61_7e9a_728b), // +3.591719073e-03
    f64::from_bits(0xbf82_26dd_d1a4_7cbb), // -8.863194428e-03
    f64::from_bits(0x3f96_64f4_5c12_6dd4), // +2.186948597e-02
    f64::from_bits(0xbfab_a1ba_1ad6_8572), // -5.396825388e-02
    f64::from_bits(0x3fc1_1111_1110_28b7), // +1.333333333e-01
    f64::from_bits(0xbfd5_5555_5555_549d), // -3.333333333e-01
];
crate::math::horner!(tanh_series, f64, TANH, 1 2 3 4 5 6 7 8 9);

/// `sinh(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 1.0000]`, highest degree first; error 2^-61.5.
pub(super) const SINH: [f64; 7] = [
    f64::from_bits(0x3d6b_52ea_b4a4_8b95), // +7.765917708e-13
    f64::from_bits(0x3de6_118d_fa73_8440), // +1.605699993e-10
    f64::from_bits(0x3e5a_e646_b4ce_e556), // +2.505212686e-08
    f64::from_bits(0x3ec7_1de3_a405_6c2f), // +2.755731913e-06
    f64::from_bits(0x3f2a_01a0_1a03_18d4), // +1.984126984e-04
    f64::from_bits(0x3f81_1111_1111_1040), // +8.333333333e-03
    f64::from_bits(0x3fc5_5555_5555_5556), // +1.666666667e-01
];
crate::math::horner!(sinh_series, f64, SINH, 1 2 3 4 5 6);

/// `atanh(x) = x + x³ P(x²)`.
/// `P` on `[0.0000, 0.2500]`, highest degree first; error 2^-57.1.
pub(super) const ATANH: [f64; 13] = [
    f64::from_bits(0x3fcc_c61a_c467_2020), // +2.247956714e-01
    f64::from_bits(0xbfc3_931c_0aaa_7f10), // -1.529269268e-01
    f64::from_bits(0x3fc2_8dc7_8b1c_cb14), // +1.449517659e-01
    f64::from_bits(0x3f8d_cec1_2b4e_d351), // +1.455450929e-02
    f64::from_bits(0x3fae_a1a1_8b42_01de), // +5.982689691e-02
    f64::from_bits(0x3fad_908b_d9e6_b639), // +5.774342570e-02
    f64::from_bits(0x3fb1_1876_50e8_e1fb), // +6.677951312e-02
    f64::from_bits(0x3fb3_b0b2_9575_2ee0), // +7.691494130e-02
    f64::from_bits(0x3fb7_45d8_11f8_8257), // +9.090948523e-02
    f64::from_bits(0x3fbc_71c6_e7e0_00a6), // +1.111110989e-01
    f64::from_bits(0x3fc2_4924_92c4_0b20), // +1.428571431e-01
    f64::from_bits(0x3fc9_9999_9998_78a2), // +2.000000000e-01
    f64::from_bits(0x3fd5_5555_5555_55cc), // +3.333333333e-01
];
crate::math::horner!(atanh_series, f64, ATANH, 1 2 3 4 5 6 7 8 9 10 11 12);

/// `1 / cbrt(1 + f) = P(f)`.
/// `P` on `[-0.2929, 0.4142]`, highest degree first; error 2^-30.7.
pub(super) const INVERSE_CBRT: [f64; 11] = [
    f64::from_bits(0x3fae_6b3a_3a17_836b), // +5.941183051e-02
    f64::from_bits(0xbfb9_e2c4_a634_61b2), // -1.011164575e-01
    f64::from_bits(0x3fb9_6587_43f4_f144), // +9.920545014e-02
    f64::from_bits(0xbfb9_7315_7f8d_f6a0), // -9.941229214e-02
    f64::from_bits(0x3fbc_3d09_a56c_92bf), // +1.103063611e-01
    f64::from_bits(0xbfbf_f5e3_69d5_7006), // -1.248457082e-01
    f64::from_bits(0x3fc2_706d_e9be_00a2), // +1.440560714e-01
    f64::from_bits(0xbfc6_1f9b_a01c_e7ba), // -1.728395969e-01
    f64::from_bits(0x3fcc_71c4_b46e_a398), // +2.222219354e-01
    f64::from_bits(0xbfd5_5555_5349_9b77), // -3.333333314e-01
    f64::from_bits(0x3ff0_0000_0027_572c), // +1.000000001e+00
];
crate::math::horner!(inverse_cbrt_series, f64, INVERSE_CBRT, 1 2 3 4 5 6 7 8 9 10);

/// `1 / sqrt(51/64 + r) = 1 + P(r)`.
/// `P` on `[-0.0469, 0.0469]`, highest degree first; error 2^-31.7.
pub(super) const RSQRT: [f64; 6] = [
    f64::from_bits(0xbfeb_982e_414c_80b9), // -8.623267436e-01
    f64::from_bits(0x3fe8_69a1_2ac1_e1b7), // +7.628942332e-01
    f64::from_bits(0xbfe6_233c_5662_4788), // -6.918012321e-01
    f64::from_bits(0x3fe5_2b4f_2e30_5c76), // +6.615367796e-01
    f64::from_bits(0xbfe6_7e0a_21b1_b110), // -7.028856905e-01
    f64::from_bits(0x3fbe_c701_2653_20d6), // +1.202240676e-01
];
crate::math::horner!(rsqrt_series, f64, RSQRT, 1 2 3 4 5);

/// `erf(x) = x + x P(x²)`.
/// `P` on `[0.0000, 1.0000]`, highest degree first; error 2^-56.0.
pub(super) const ERF: [f64; 12] = [
    f64::from_bits(0xbe0a_b15b_e6b1_bc8b), // -7.768629745e-10
    f64::from_bits(0x3e4d_6e3d_ab7d_e202), // +1.370470436e-08
    f64::from_bits(0xbe85_bfe7_59b4_967c), // -1.620473256e-07
    f64::from_bits(0x3ebb_97e4_4095_d74a), // +1.644690430e-06
    f64::from_bits(0xbeef_4ca2_048f_98d9), // -1.492469177e-05
    f64::from_bits(0x3f1f_9a2b_754f_4607), // +1.205529237e-04
    f64::from_bits(0xbf4c_02db_0149_b19e), // -8.548325882e-04
    f64::from_bits(0x3f75_65bc_cf7e_277a), // +5.223977605e-03
    f64::from_bits(0xbf9b_82ce_311e_e097), // -2.686617064e-02
    f64::from_bits(0x3fbc_e2f2_1a04_08d1), // +1.128379167e-01
    f64::from_bits(0xbfd8_1274_6b03_79b2), // -3.761263890e-01
    f64::from_bits(0x3fc0_6eba_8214_db68), // +1.283791671e-01
];
crate::math::horner!(erf_series, f64, ERF, 1 2 3 4 5 6 7 8 9 10 11);

/// `erf(1 + t) = 1 - exp(P(t))`.
/// `P` on `[0.0000, 5.0000]`, highest degree first; error 2^-54.8.
pub(super) const ERF_TAIL: [f64; 17] = [
    f64::from_bits(0x3db3_1a42_bfd8_96f5), // +1.737369622e-11
    f64::from_bits(0xbdf8_e0fd_5cc3_c6de), // -3.620351491e-10
    f64::from_bits(0x3e2b_6e89_01d7_404c), // +3.193479272e-09
    f64::from_bits(0xbe4d_a558_d55b_2188), // -1.380494178e-08
    f64::from_bits(0x3e40_998e_c7f2_c3b2), // +7.729900496e-09
    f64::from_bits(0x3e93_f816_1202_36b3), // +2.975625808e-07
    f64::from_bits(0xbec2_ee15_7dc8_1550), // -2.256633691e-06
    f64::from_bits(0x3ee4_8a20_f6f9_3932), // +9.794028045e-06
    f64::from_bits(0xbefc_9cc0_34e3_6abd), // -2.728682312e-05
    f64::from_bits(0x3efb_9f01_859d_2fc3), // +2.634154985e-05
    f64::from_bits(0x3f2f_1a78_2a4b_7c23), // +2.373000799e-04
    f64::from_bits(0xbf60_33f3_79d2_09f4), // -1.977897204e-03
    f64::from_bits(0x3f84_8c9d_223f_9403), // +1.003382455e-02
    f64::from_bits(0xbfa5_477f_0919_b61a), // -4.156109797e-02
    f64::from_bits(0xbfea_fabc_11a3_132f), // -8.431072564e-01
    f64::from_bits(0xc005_1c9b_0006_c1a4), // -2.638967514e+00
    f64::from_bits(0xbffd_97fb_f27a_a2a2), // -1.849605510e+00
];
crate::math::horner!(erf_tail_series, f64, ERF_TAIL, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);

/// `(1 + 2x) exp(x²) erfc(x) = 1 + t P(t - ½), t = x / (x + 4)`.
/// `P` on `[-0.5000, 0.3722]`, highest degree first; error 2^-55.7.
pub(super) const ERFC: [f64; 22] = [
    f64::from_bits(0xbf7f_db36_05fd_e14a), // -7.777415303e-03
    f64::from_bits(0xbf99_a086_ca42_91e1), // -2.502642259e-02
    f64::from_bits(0x3f71_d7bc_dfe4_d469), // +4.356134216e-03
    f64::from_bits(0x3fad_e80a_297f_6b5c), // +5.841094739e-02
    f64::from_bits(0xbf8a_0062_1062_eca4), // -1.269604313e-02
    f64::from_bits(0xbfba_66f0_09be_f6ec), // -1.031332039e-01
    f64::from_bits(0x3fb2_4069_76d3_d7aa), // +7.129534865e-02
    f64::from_bits(0x3fc3_6b66_fd6b_14c2), // +1.517151582e-01
    f64::from_bits(0xbfd0_9fee_d261_8ca8), // -2.597615294e-01
    f64::from_bits(0xbfb1_ed74_9bd1_bfef), // -7.002953343e-02
    f64::from_bits(0x3fe4_dce1_fba4_2111), // +6.519632258e-01
    f64::from_bits(0xbfe7_7d64_ff3a_3dbe), // -7.340569482e-01
    f64::from_bits(0xbfda_2bee_aaea_4774), // -4.089314145e-01
    f64::from_bits(0x4006_3f26_03b6_0212), // +2.780834226e+00
    f64::from_bits(0xc016_25ed_092b_7fd8), // -5.537037032e+00
    f64::from_bits(0x401e_1a95_6434_dee4), // +7.525960508e+00
    f64::from_bits(0xc020_0428_c8ff_54e8), // -8.008123666e+00
    f64::from_bits(0x401c_0398_cb6f_0e25), // +7.003512553e+00
    f64::from_bits(0xc014_7938_f4c7_2e1b), // -5.118381333e+00
    f64::from_bits(0x4008_d4ec_b405_c61d), // +3.103967101e+00
    f64::from_bits(0xbff7_d8f1_c452_4749), // -1.490464942e+00
    f64::from_bits(0x3fdd_d2c8_b74f_ebf6), // +4.659902373e-01
];
crate::math::horner!(erfc_series, f64, ERFC, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21);
