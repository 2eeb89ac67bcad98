//! The [`Device`] implementation.

use std::sync::Arc;

use opencl3::device::{self as cl, CL_DEVICE_TYPE_CPU, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT};
use opencl3::error_codes::{CL_INVALID_KERNEL, ClError};
use opencl3::platform::Platform;
use opencl3::types::CL_NON_BLOCKING;
use skel_gpu::{Argument, Device, Grid, Mark, Pinned};
use skel_runtime::driver::{DeviceInfo, Dialect};
use skel_runtime::{Error, ErrorKind, Result};

use crate::marker::Marker;
use crate::pinned::PinnedMemory;
use crate::program::{Compiler, Sizes};
use crate::queue::Queue;
use crate::{OpenClBuffer, OpenClProgram, capabilities};

/// The best and the least size of a block on a CPU. They are small, so that a short grid of long
/// threads reaches every core, and equal, as PoCL compiles a kernel again for each size.
const CPU_BLOCK_SIZES: (usize, usize) = (64, 64);
const GPU_BLOCK_SIZES: (usize, usize) = (256, 32);

/// PoCL keeps the private memory of a whole block on one host thread's stack, and does not check
/// that it fits. That stack has 2 MiB or more unless the user has lowered the limit.
const CPU_BLOCK_STACK: usize = 1 << 20;

/// An open OpenCL device.
pub struct OpenClDevice {
    info: DeviceInfo,
    queue: Arc<Queue>,
    compiler: Compiler,
}

impl OpenClDevice {
    pub(crate) fn new(device: cl::Device) -> Result<Self> {
        let start = || Self::start(device).map_err(|cause| cause.to_string());
        capabilities::check_language(device)
            .and_then(|()| start())
            .map_err(|cause| {
                let name = device.name().unwrap_or_default();
                let message = format!("OpenCL device {name} could not start: {cause}");
                Error::new(ErrorKind::Unavailable, message)
            })
    }

    fn start(device: cl::Device) -> Result<Self, ClError> {
        let queue = Arc::new(Queue::new(device)?);
        let floats = device.single_fp_config()?;
        let options = match floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT {
            0 => c"-cl-std=CL1.2 -w",
            _ => c"-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt",
        };
        let ((best, least), block_stack) = match device.dev_type()? & CL_DEVICE_TYPE_CPU {
            0 => (GPU_BLOCK_SIZES, None),
            _ => (CPU_BLOCK_SIZES, Some(CPU_BLOCK_STACK)),
        };
        let limit = device.max_work_item_sizes()?.first().copied().unwrap_or(1);
        let platform = Platform::new(device.platform()?).version()?;
        let (version, driver) = (device.version()?, device.driver_version()?);
        Ok(Self {
            info: DeviceInfo {
                name: queue.name.to_string(),
                dialect: Dialect::OpenCl,
                memory: queue.capacity,
                largest_buffer: queue.largest_buffer,
                multiprocessors: device.max_compute_units()? as usize,
                largest_block: limit.min(device.max_work_group_size()?),
                // OpenCL has no way to ask, so every GPU is assumed to have a watchdog.
                has_watchdog: device.dev_type()? & cl::CL_DEVICE_TYPE_GPU != 0,
                compiler: format!("{platform}; {version}; {driver}; {options:?}"),
                has_f64: capabilities::has_f64(device),
                deviations: capabilities::deviations(floats),
                block_stack,
            },
            queue,
            compiler: Compiler {
                device,
                options,
                sizes: Sizes {
                    best: best.min(limit),
                    least,
                    units: device.max_compute_units()? as usize,
                },
            },
        })
    }
}

impl Device for OpenClDevice {
    type Buffer = OpenClBuffer;
    type Program = OpenClProgram;

    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, bytes: usize) -> Result<OpenClBuffer> {
        OpenClBuffer::new(&self.queue, bytes)
    }

    fn pin(&self, bytes: usize) -> Result<Box<dyn Pinned>> {
        let failure = |code| self.queue.command_failure("pin memory", code, bytes);
        Ok(Box::new(
            PinnedMemory::new(&self.queue, bytes).map_err(failure)?,
        ))
    }

    unsafe fn queue_upload(
        &self,
        buffer: &OpenClBuffer,
        offset: usize,
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller gives the same promise.
        unsafe { buffer.write(CL_NON_BLOCKING, offset, from, bytes) }
    }

    unsafe fn queue_download(
        &self,
        buffer: &OpenClBuffer,
        offset: usize,
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller gives the same promise.
        unsafe { buffer.read(CL_NON_BLOCKING, offset, to, bytes) }
    }

    fn mark(&self) -> Result<Box<dyn Mark>> {
        let failure = |code| self.queue.failure("queue a marker", code);
        Ok(Box::new(Marker::new(&self.queue).map_err(failure)?))
    }

    fn binary(&self, program: &OpenClProgram) -> Option<Vec<u8>> {
        program.binary()
    }

    unsafe fn load(&self, binary: &[u8], entries: &[&str]) -> Result<OpenClProgram> {
        // SAFETY: the caller gives the same promise.
        unsafe { self.compiler.load(&self.queue, binary, entries) }
    }

    fn compile(&self, source: &str, entries: &[&str]) -> Result<OpenClProgram> {
        self.compiler.compile(&self.queue, source, entries)
    }

    unsafe fn launch(
        &self,
        program: &OpenClProgram,
        entry: usize,
        grid: Grid,
        arguments: &[Argument<'_, OpenClBuffer>],
    ) -> Result<()> {
        let launched = match program.kernels.get(entry) {
            // SAFETY: the caller gives the same promise.
            Some(kernel) => unsafe { kernel.launch(&self.queue, grid, arguments) },
            None => Err(CL_INVALID_KERNEL),
        };
        launched.map_err(|code| {
            let bytes = arguments.iter().map(|argument| match argument {
                Argument::Buffer(buffer) => buffer.bytes(),
                Argument::Value(_) => 0,
            });
            let action = format!("launch {grid}");
            self.queue
                .command_failure(&action, code, bytes.fold(0, usize::saturating_add))
        })
    }

    fn wait(&self) -> Result<()> {
        self.queue.wait()
    }
}
