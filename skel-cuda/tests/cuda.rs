//! The driver contract on every CUDA device, and CUDA's built-in functions.

#[path = "../../skel-gpu/tests/driver_contract/mod.rs"]
mod contract;

use skel_cuda::{CudaDevice as Driver, count, open};
use skel_gpu::{Argument, Device, Grid};

const BACKEND: &str = "cuda";

const DIALECT: &str = r#"
#define KERNEL extern "C" __global__
#define GLOBAL
#define THREAD ((u64)blockIdx.x * blockDim.x + threadIdx.x)
typedef unsigned long long u64;
"#;

/// Holds the stand-in's versions of the built-in functions to CUDA's definitions.
#[test]
#[ignore = "skipped: needs a CUDA driver"]
fn built_in_functions_give_the_documented_bits() {
    let single = |x: f32| u64::from(x.to_bits());
    let cases = [
        ("__clz(0)", 32),
        ("__clz(0x10000)", 15),
        ("__clzll(0)", 64),
        ("__clzll(1)", 63),
        ("__popc(0xf0f1u)", 9),
        ("__popcll(~0ull)", 64),
        ("__brev(0x12345678u)", 0x1234_5678_u32.reverse_bits().into()),
        (
            "__brevll(0x123456789abcdefull)",
            0x0123_4567_89ab_cdef_u64.reverse_bits(),
        ),
        ("__umulhi(0x80000000u, 6u)", 3),
        ("swaps(out)", 7),
        ("bits(__uint_as_float(1u))", 1),
        ("bits(__longlong_as_double(1ll))", 1),
        ("bits(sqrt(2.0f))", single(2.0_f32.sqrt())),
        ("bits(sqrt(2.0))", 2.0_f64.sqrt().to_bits()),
        (
            "bits(fma(0.1f, 10.0f, -1.0f))",
            single(0.1_f32.mul_add(10.0, -1.0)),
        ),
        (
            "bits(fma(0.1, 10.0, -1.0))",
            0.1_f64.mul_add(10.0, -1.0).to_bits(),
        ),
        ("bits(fabs(-1.5f))", single(1.5)),
        ("bits(floor(-1.5f))", single(-2.0)),
        ("bits(ceil(-1.5f))", single(-1.0)),
        ("bits(trunc(-1.5f))", single(-1.0)),
        ("bits(round(2.5f))", single(3.0)),
        ("bits(rint(2.5f))", single(2.0)),
        ("bits(fmod(-7.5f, 2.0f))", single(-1.5)),
        ("bits(copysign(1.0f, -0.0f))", single(-1.0)),
        (
            "bits(fmin(__uint_as_float(0x7fc00000u), 1.0f))",
            single(1.0),
        ),
        (
            "bits(fmax(1.0f, __uint_as_float(0x7fc00000u)))",
            single(1.0),
        ),
        ("bits(fmin(2.0, 1.0))", 1.0_f64.to_bits()),
        ("bits(fmax(1.0, 2.0))", 2.0_f64.to_bits()),
    ];
    let statements: String = (cases.iter().enumerate())
        .map(|(index, (expression, _))| format!("out[{index} + 1] = {expression};\n"))
        .collect();
    let source = format!(
        "{DIALECT}
        static __device__ __forceinline__ u64 bits(float x) {{ return __float_as_uint(x); }}
        static __device__ __noinline__ u64 bits(double x) {{ return __double_as_longlong(x); }}
        static __device__ unsigned swaps(u64 *zero) {{
            unsigned *word = (unsigned *)zero;
            atomicCAS(word, 0u, 7u);
            atomicCAS(word, 0u, 8u);
            return atomicCAS(word, 7u, 0u);
        }}
        KERNEL void evaluate(u64 *out) {{ if (THREAD == 0) {{ {statements} }} }}"
    );
    for device in contract::devices() {
        let program = device.compile(&source, &["evaluate"]).unwrap();
        let out = contract::upload(&device, &vec![0_u64; cases.len() + 1]);
        // SAFETY: the buffer has a word for `swaps` and one for each case.
        let results = unsafe {
            device
                .launch(&program, 0, Grid::Threads(1), &[Argument::Buffer(&out)])
                .unwrap();
            contract::download::<u64>(&out, cases.len() + 1)
        };
        for ((expression, expected), result) in cases.iter().zip(&results[1..]) {
            assert_eq!(result, expected, "{expression}");
        }
    }
}
