//! The driver contract on every OpenCL device.

#[path = "../../skel-gpu/tests/driver_contract/mod.rs"]
mod contract;

use skel_gpu::Device;
use skel_opencl::{OpenClDevice as Driver, count, open};
use skel_runtime::ErrorKind;

const BACKEND: &str = "opencl";

const DIALECT: &str = "
#pragma OPENCL FP_CONTRACT OFF
#define KERNEL __kernel
#define GLOBAL __global
#define THREAD get_global_id(0)
typedef ulong u64;
";

/// The buffers are never touched, so they cost a lazy driver nothing.
#[test]
#[ignore = "skipped: needs an OpenCL driver"]
fn small_buffers_fill_the_device_and_dropping_one_makes_room() {
    let bytes = 64 << 20;
    for device in contract::devices() {
        let mut buffers = Vec::new();
        let error = loop {
            match device.allocate(bytes) {
                Ok(buffer) => buffers.push(buffer),
                Err(error) => break error,
            }
        };
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
        buffers.pop();
        device.allocate(bytes).unwrap();
    }
}
