//! The part of CUDA's driver API that skel calls.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

use crate::ffi::{Handle, Status, functions, output};

/// `CUDA_KERNEL_NODE_PARAMS_v2`.
#[repr(C)]
pub(crate) struct KernelNode {
    pub(crate) function: Handle,
    pub(crate) grid: [c_uint; 3],
    pub(crate) block: [c_uint; 3],
    pub(crate) shared_bytes: c_uint,
    pub(crate) parameters: *const *mut c_void,
    pub(crate) extra: *const *mut c_void,
    pub(crate) kernel: Handle,
    pub(crate) context: Handle,
}

/// An address in a device's memory.
pub(crate) type Address = u64;

functions! {
    /// The functions of libcuda.
    struct Driver like driver {
        fn cuInit(flags: c_uint) -> Status;
        fn cuDriverGetVersion(version: *mut c_int) -> Status;
        fn cuGetErrorName(status: Status, name: *mut *const c_char) -> Status;

        fn cuDeviceGetCount(count: *mut c_int) -> Status;
        fn cuDeviceGet(device: *mut c_int, index: c_int) -> Status;
        fn cuDeviceGetName(name: *mut c_char, capacity: c_int, device: c_int) -> Status;
        fn cuDeviceGetAttribute(value: *mut c_int, attribute: c_int, device: c_int) -> Status;
        fn cuDeviceTotalMem_v2(bytes: *mut usize, device: c_int) -> Status;

        fn cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int) -> Status;
        fn cuDevicePrimaryCtxRelease_v2(device: c_int) -> Status;
        fn cuCtxPushCurrent_v2(context: Handle) -> Status;
        fn cuCtxPopCurrent_v2(context: *mut Handle) -> Status;

        fn cuStreamCreate(stream: *mut Handle, flags: c_uint) -> Status;
        fn cuStreamQuery(stream: Handle) -> Status;
        fn cuStreamSynchronize(stream: Handle) -> Status;
        fn cuStreamWaitEvent(stream: Handle, event: Handle, flags: c_uint) -> Status;
        fn cuStreamDestroy_v2(stream: Handle) -> Status;

        fn cuEventCreate(event: *mut Handle, flags: c_uint) -> Status;
        fn cuEventRecord(event: Handle, stream: Handle) -> Status;
        fn cuEventQuery(event: Handle) -> Status;
        fn cuEventSynchronize(event: Handle) -> Status;
        fn cuEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle) -> Status;
        fn cuEventDestroy_v2(event: Handle) -> Status;

        fn cuMemAlloc_v2(address: *mut Address, bytes: usize) -> Status;
        fn cuMemAllocAsync(address: *mut Address, bytes: usize, stream: Handle) -> Status;
        fn cuMemFree_v2(address: Address) -> Status;
        fn cuMemFreeAsync(address: Address, stream: Handle) -> Status;
        fn cuMemHostAlloc(start: *mut *mut u8, bytes: usize, flags: c_uint) -> Status;
        fn cuMemFreeHost(start: *mut u8) -> Status;
        fn cuMemcpyHtoDAsync_v2(to: Address, from: *const u8, bytes: usize, stream: Handle) -> Status;
        fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: Address, bytes: usize, stream: Handle) -> Status;

        fn cuModuleLoadData(module: *mut Handle, image: *const u8) -> Status;
        fn cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char) -> Status;
        fn cuModuleUnload(module: Handle) -> Status;
        fn cuFuncGetAttribute(value: *mut c_int, attribute: c_int, function: Handle) -> Status;
        fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
            blocks: *mut c_int, function: Handle, block_size: c_int, shared_bytes: usize
        ) -> Status;
        fn cuLaunchKernel(
            function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
            block_x: c_uint, block_y: c_uint, block_z: c_uint, shared_bytes: c_uint,
            stream: Handle, parameters: *mut *mut c_void, extra: *mut *mut c_void
        ) -> Status;

        fn cuGraphCreate(graph: *mut Handle, flags: c_uint) -> Status;
        fn cuGraphAddKernelNode_v2(
            node: *mut Handle, graph: Handle, after: *const Handle, count: usize, launch: *const KernelNode
        ) -> Status;
        fn cuGraphInstantiateWithFlags(executable: *mut Handle, graph: Handle, flags: u64) -> Status;
        fn cuGraphLaunch(executable: Handle, stream: Handle) -> Status;
        fn cuGraphExecDestroy(executable: Handle) -> Status;
        fn cuGraphDestroy(graph: Handle) -> Status;
    }
}

pub(crate) const INVALID_VALUE: Status = Status(1);
pub(crate) const OUT_OF_MEMORY: Status = Status(2);
pub(crate) const NO_DEVICE: Status = Status(100);
pub(crate) const NOT_FOUND: Status = Status(500);
pub(crate) const NOT_READY: Status = Status(600);
pub(crate) const LAUNCH_TIMEOUT: Status = Status(702);

pub(crate) const STREAM_NON_BLOCKING: c_uint = 1;
pub(crate) const EVENT_DEFAULT: c_uint = 0;
pub(crate) const EVENT_DISABLE_TIMING: c_uint = 2;

/// An attribute of a function.
pub(crate) const MAX_THREADS_PER_BLOCK: c_int = 0;

/// An attribute of a device.
#[derive(Clone, Copy)]
pub(crate) enum Attribute {
    MultiprocessorCount = 16,
    KernelExecTimeout = 17,
    ComputeCapabilityMajor = 75,
    ComputeCapabilityMinor = 76,
    MemoryPoolsSupported = 115,
}

impl Status {
    /// Whether the driver's manual says that this status ends the context: an uncorrectable memory
    /// error, a timeout, a destroyed context, or one of a kernel's exceptions.
    pub(crate) fn is_sticky(self) -> bool {
        matches!(self.0, 214 | 700 | 702 | 709 | 710 | 714..=719)
    }
}

impl Driver {
    /// The name of a status, such as `CUDA_ERROR_UNKNOWN`.
    pub(crate) fn spell(&self, status: Status) -> String {
        // SAFETY: the call takes any number.
        match output(|name| unsafe { self.cuGetErrorName(status, name) }) {
            // SAFETY: the driver gives a static string.
            Ok(name) => unsafe { CStr::from_ptr(name) }.to_string_lossy().into(),
            Err(_) => format!("CUDA error {}", status.0),
        }
    }

    pub(crate) fn attribute(&self, device: c_int, attribute: Attribute) -> Result<c_int, Status> {
        // SAFETY: the driver checks the device's number.
        output(|value| unsafe { self.cuDeviceGetAttribute(value, attribute as c_int, device) })
    }

    pub(crate) fn device_name(&self, device: c_int) -> Result<String, Status> {
        let mut name = [0_u8; 256];
        // SAFETY: the driver checks the device's number, and the array has that capacity.
        unsafe { self.cuDeviceGetName(name.as_mut_ptr().cast(), 255, device) }.result()?;
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default();
        Ok(name.to_string_lossy().into())
    }
}

#[cfg(test)]
mod tests {
    use cudarc::driver::sys::CUdevice_attribute::*;
    use cudarc::driver::sys::CUresult::*;
    use cudarc::driver::sys::{CUevent_flags, CUfunction_attribute, CUresult, CUstream_flags};

    use super::*;

    #[test]
    fn the_numbers_are_those_of_the_headers() {
        let status = |result: CUresult| Status(result as c_int);
        for (own, theirs) in [
            (INVALID_VALUE, CUDA_ERROR_INVALID_VALUE),
            (OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY),
            (NO_DEVICE, CUDA_ERROR_NO_DEVICE),
            (NOT_FOUND, CUDA_ERROR_NOT_FOUND),
            (NOT_READY, CUDA_ERROR_NOT_READY),
            (LAUNCH_TIMEOUT, CUDA_ERROR_LAUNCH_TIMEOUT),
        ] {
            assert_eq!(own, status(theirs));
        }
        let sticky = [
            CUDA_ERROR_ECC_UNCORRECTABLE,
            CUDA_ERROR_ILLEGAL_ADDRESS,
            CUDA_ERROR_LAUNCH_TIMEOUT,
            CUDA_ERROR_CONTEXT_IS_DESTROYED,
            CUDA_ERROR_ASSERT,
            CUDA_ERROR_HARDWARE_STACK_ERROR,
            CUDA_ERROR_ILLEGAL_INSTRUCTION,
            CUDA_ERROR_MISALIGNED_ADDRESS,
            CUDA_ERROR_INVALID_ADDRESS_SPACE,
            CUDA_ERROR_INVALID_PC,
            CUDA_ERROR_LAUNCH_FAILED,
        ];
        let own = (0..1000).map(Status).filter(|status| status.is_sticky());
        assert_eq!(Vec::from_iter(own), sticky.map(status));

        use Attribute::*;
        for (own, theirs) in [
            (
                MultiprocessorCount,
                CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
            ),
            (KernelExecTimeout, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT),
            (
                ComputeCapabilityMajor,
                CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            ),
            (
                ComputeCapabilityMinor,
                CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
            ),
            (
                MemoryPoolsSupported,
                CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED,
            ),
        ] {
            assert_eq!(own as u32, theirs as u32);
        }
        for (own, theirs) in [
            (
                STREAM_NON_BLOCKING,
                CUstream_flags::CU_STREAM_NON_BLOCKING as u32,
            ),
            (EVENT_DEFAULT, CUevent_flags::CU_EVENT_DEFAULT as u32),
            (
                EVENT_DISABLE_TIMING,
                CUevent_flags::CU_EVENT_DISABLE_TIMING as u32,
            ),
            (
                MAX_THREADS_PER_BLOCK as u32,
                CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK as u32,
            ),
        ] {
            assert_eq!(own, theirs);
        }
    }
}
