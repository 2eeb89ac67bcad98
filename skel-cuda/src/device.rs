//! Opening a device, and its [`Device`] implementation.

use std::sync::Arc;

use skel_gpu::{Argument, Device, Grid, Mark, Pinned};
use skel_runtime::driver::{DeviceInfo, Dialect};
use skel_runtime::{Error, ErrorKind, Result};

use crate::driver::Attribute;
use crate::event::Event;
use crate::ffi::{Status, output};
use crate::libraries::{cuda, unavailable};
use crate::nvrtc::Compiler;
use crate::pinned::PinnedMemory;
use crate::queue::{Queue, loss};
use crate::{CudaBuffer, CudaProgram};

/// An open CUDA device.
pub struct CudaDevice {
    info: DeviceInfo,
    pub(crate) queue: Arc<Queue>,
    compiler: Compiler,
}

/// The number of CUDA devices, or an error if the driver is missing or unfit.
pub fn count() -> Result<usize> {
    Ok(cuda()?.losses.len())
}

/// Opens a device by the driver's own index.
pub fn open(index: usize) -> Result<CudaDevice> {
    let (cuda, count) = (cuda()?, count()?);
    if index >= count {
        return Err(no_such_device(index, count));
    }
    let driver = &cuda.driver;
    let cannot_start = |status: Status| {
        let cause = match cuda.losses[index].get() {
            Some(&status) => loss(driver, status),
            None => driver.spell(status),
        };
        unavailable(format!("device cuda:{index} could not start: {cause}"))
    };
    // SAFETY: the driver has started.
    let device = output(|device| unsafe { driver.cuDeviceGet(device, index as i32) })
        .map_err(cannot_start)?;
    // SAFETY: the device comes from the driver.
    let memory = output(|bytes| unsafe { driver.cuDeviceTotalMem_v2(bytes, device) })
        .map_err(cannot_start)? as u64;
    let attribute = |attribute| driver.attribute(device, attribute).map_err(cannot_start);
    let architecture = 10 * attribute(Attribute::ComputeCapabilityMajor)?
        + attribute(Attribute::ComputeCapabilityMinor)?;
    let name = driver.device_name(device).map_err(cannot_start)?;
    let compiler = cuda.compiler(&name, architecture)?;
    let queue = Queue::new(cuda, index, device).map_err(cannot_start)?;
    Ok(CudaDevice {
        info: DeviceInfo {
            name,
            dialect: Dialect::Cuda,
            memory,
            largest_buffer: memory,
            multiprocessors: queue.multiprocessors,
            largest_block: 1024,
            has_watchdog: attribute(Attribute::KernelExecTimeout)? != 0,
            compiler: compiler.identity(),
            block_stack: None,
            has_f64: true,
            deviations: Vec::new(),
        },
        queue: Arc::new(queue),
        compiler,
    })
}

fn no_such_device(index: usize, count: usize) -> Error {
    unavailable(match count {
        0 => "no CUDA device was found: check nvidia-smi and CUDA_VISIBLE_DEVICES".to_owned(),
        1 => format!("there is no device cuda:{index}; the only CUDA device is cuda:0"),
        _ => format!(
            "there is no device cuda:{index}; the CUDA devices are cuda:0 to cuda:{}",
            count - 1
        ),
    })
}

impl CudaDevice {
    fn launch_failure(
        &self,
        grid: Grid,
        arguments: &[Argument<'_, CudaBuffer>],
        status: Status,
    ) -> Error {
        let bytes = arguments.iter().map(|argument| match argument {
            Argument::Buffer(buffer) => buffer.bytes,
            Argument::Value(_) => 0,
        });
        let bytes = bytes.fold(0, usize::saturating_add);
        (self.queue).failure(format_args!("launch {grid} on {bytes} bytes"), status)
    }
}

impl Device for CudaDevice {
    type Buffer = CudaBuffer;
    type Program = CudaProgram;

    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, bytes: usize) -> Result<CudaBuffer> {
        CudaBuffer::new(&self.queue, bytes)
    }

    fn pin(&self, bytes: usize) -> Result<Box<dyn Pinned>> {
        let failure = |error| self.queue.failure(format_args!("pin {bytes} bytes"), error);
        Ok(Box::new(
            PinnedMemory::new(&self.queue, bytes).map_err(failure)?,
        ))
    }

    unsafe fn queue_upload(
        &self,
        buffer: &CudaBuffer,
        offset: usize,
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller gives the same promise.
        unsafe { buffer.queue_upload(offset, from, bytes) }
    }

    unsafe fn queue_download(
        &self,
        buffer: &CudaBuffer,
        offset: usize,
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller gives the same promise.
        unsafe { buffer.queue_download(offset, to, bytes) }
    }

    fn mark(&self) -> Result<Box<dyn Mark>> {
        let failure = |error| self.queue.failure("record an event", error);
        Ok(Box::new(Event::mark(&self.queue).map_err(failure)?))
    }

    fn binary(&self, program: &CudaProgram) -> Option<Vec<u8>> {
        Some(program.cubin.clone())
    }

    unsafe fn load(&self, binary: &[u8], entries: &[&str]) -> Result<CudaProgram> {
        // SAFETY: `binary` gives only NVRTC's cubins.
        unsafe { CudaProgram::load(&self.queue, binary, entries) }
    }

    fn compile(&self, source: &str, entries: &[&str]) -> Result<CudaProgram> {
        let cubin = self.compiler.compile(source).map_err(|log| {
            let name = &self.info.name;
            let message = format!("CUDA device {name} could not compile a program: {log}");
            Error::new(ErrorKind::Device, message)
        })?;
        // SAFETY: the cubin is NVRTC's.
        unsafe { CudaProgram::load(&self.queue, &cubin, entries) }
    }

    unsafe fn launch(
        &self,
        program: &CudaProgram,
        entry: usize,
        grid: Grid,
        arguments: &[Argument<'_, CudaBuffer>],
    ) -> Result<()> {
        // SAFETY: the caller gives the same promise.
        unsafe { program.launch(entry, grid, arguments) }
            .map_err(|it| self.launch_failure(grid, arguments, it))
    }

    unsafe fn launch_in_turn(
        &self,
        program: &CudaProgram,
        entry: usize,
        grid: Grid,
        lists: &[Vec<Argument<'_, CudaBuffer>>],
        times: usize,
    ) -> Result<()> {
        // SAFETY: the caller gives the same promise.
        unsafe { program.launch_in_turn(entry, grid, lists, times) }
            .map_err(|it| self.launch_failure(grid, &lists[0], it))
    }

    fn wait(&self) -> Result<()> {
        self.queue.finish()
    }
}
