//! What a device says that it can do. Asking needs no context, so it starts nothing.

use opencl3::device::{
    CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM, CL_FP_FMA, CL_FP_INF_NAN,
    CL_FP_ROUND_TO_NEAREST, Device,
};
use opencl3::types::cl_device_fp_config;

/// What IEEE 754 asks of `f32`, and what it means if a device lacks that.
const IEEE: [(cl_device_fp_config, &str); 5] = [
    (
        CL_FP_DENORM,
        "flushes f32 subnormals to zero, so its bits can differ",
    ),
    (
        CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
        "rounds f32 division and roots loosely, so its bits can differ",
    ),
    (
        CL_FP_FMA,
        "has no fused f32 multiply-add, so its bits can differ",
    ),
    (
        CL_FP_ROUND_TO_NEAREST,
        "does not round f32 to nearest, so its bits can differ",
    ),
    (
        CL_FP_INF_NAN,
        "has no f32 infinities or NaNs, so its bits can differ",
    ),
];

/// How a device with this configuration departs from IEEE 754.
pub(crate) fn deviations(floats: cl_device_fp_config) -> Vec<&'static str> {
    let missing = IEEE.iter().filter(|(flag, _)| floats & flag == 0);
    missing.map(|&(_, text)| text).collect()
}

pub(crate) fn has_f64(device: Device) -> bool {
    device.double_fp_config().is_ok_and(|config| config != 0)
}

/// The numbers in a text such as `OpenCL C 1.2 PoCL`.
fn version(text: &str) -> Option<(u32, u32)> {
    let number = text.strip_prefix("OpenCL C ")?.split_whitespace().next()?;
    let (major, minor) = number.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// Says why the device cannot compile skel's programs, if so.
pub(crate) fn check_language(device: Device) -> Result<(), String> {
    // The query came with OpenCL 1.1.
    let language = device.opencl_c_version().unwrap_or("OpenCL C 1.0".into());
    if version(&language) >= Some((1, 2)) {
        return Ok(());
    }
    Err(format!(
        "its driver has {}, and skel needs OpenCL C 1.2: install a later driver \
         (with Mesa, Rusticl in place of Clover)",
        language.trim()
    ))
}

pub(crate) fn is_exact(device: Device) -> bool {
    let floats = device.single_fp_config();
    check_language(device).is_ok() && floats.is_ok_and(|floats| deviations(floats).is_empty())
}

/// A simulator claims all types of device at once. The embedded profile may lack 64-bit integers.
pub(crate) fn is_general(device: Device) -> bool {
    let kind = device.dev_type().unwrap_or(0);
    kind & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR) != 0
        && kind & CL_DEVICE_TYPE_CPU == 0
        && device.profile().is_ok_and(|it| it.trim() == "FULL_PROFILE")
        && has_f64(device)
}
