//! Finding the devices of all platforms.

use std::sync::LazyLock;

use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::get_platforms;
use skel_runtime::{Error, ErrorKind, Result};

use crate::turn::Turn;
use crate::{OpenClDevice, capabilities};

const INSTALL_A_DRIVER: &str = "install your GPU vendor's OpenCL driver, \
    or PoCL to run on the CPU (pocl-opencl-icd on Debian and Ubuntu)";

/// Listed once, because some drivers crash when two threads list at a time.
static DEVICES: LazyLock<Result<Vec<Device>>> = LazyLock::new(list);

/// The number of OpenCL devices, or an error if there is no library or no platform.
pub fn count() -> Result<usize> {
    Ok(devices()?.len())
}

/// Opens a device. GPUs have the lowest indices and CPUs the highest.
pub fn open(index: usize) -> Result<OpenClDevice> {
    let devices = devices()?;
    match devices.get(index) {
        Some(&device) => OpenClDevice::new(device),
        None => Err(no_such_device(index, devices)),
    }
}

/// Whether a device has OpenCL C 1.2, and gives the same bits as the other backends.
pub fn is_exact(index: usize) -> bool {
    device_at(index).is_some_and(capabilities::is_exact)
}

/// Whether a device is a GPU or an accelerator that has all of skel's types.
pub fn is_general(index: usize) -> bool {
    device_at(index).is_some_and(capabilities::is_general)
}

fn device_at(index: usize) -> Option<Device> {
    devices().ok()?.get(index).copied()
}

fn devices() -> Result<&'static [Device]> {
    DEVICES.as_deref().map_err(Error::clone)
}

fn list() -> Result<Vec<Device>> {
    let platforms = get_platforms().map_err(no_platform)?;
    if platforms.is_empty() {
        return Err(no_platform(ClError(CL_PLATFORM_NOT_FOUND_KHR)));
    }
    platforms.iter().for_each(Turn::require_for);
    // A broken platform must not hide the devices of the others.
    let mut devices: Vec<Device> = platforms
        .iter()
        .flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default())
        .map(Device::new)
        .filter(|device| device.available().unwrap_or(false))
        .filter(|device| device.compiler_available().unwrap_or(false))
        .collect();
    devices.sort_by_cached_key(|device| {
        let kind = device.dev_type().unwrap_or(0);
        (
            kind & CL_DEVICE_TYPE_GPU == 0,
            kind & CL_DEVICE_TYPE_CPU != 0,
        )
    });
    Ok(devices)
}

fn no_platform(error: ClError) -> Error {
    let message = match error.0 {
        DLOPEN_RUNTIME_LOAD_FAILED => format!(
            "the OpenCL library was not found: install the OpenCL loader \
             (ocl-icd-libopencl1 on Debian and Ubuntu), and {INSTALL_A_DRIVER}"
        ),
        CL_PLATFORM_NOT_FOUND_KHR => format!("no OpenCL platform was found: {INSTALL_A_DRIVER}"),
        _ => format!("the OpenCL platforms could not be listed ({error}): {INSTALL_A_DRIVER}"),
    };
    Error::new(ErrorKind::Unavailable, message)
}

fn no_such_device(index: usize, devices: &[Device]) -> Error {
    let names: Vec<String> = devices
        .iter()
        .enumerate()
        .map(|(index, device)| format!("opencl:{index} ({})", device.name().unwrap_or_default()))
        .collect();
    let message = if names.is_empty() {
        format!("no OpenCL device was found: {INSTALL_A_DRIVER}")
    } else {
        format!(
            "there is no device opencl:{index}; the OpenCL devices are {}",
            names.join(", ")
        )
    };
    Error::new(ErrorKind::Unavailable, message)
}
