//! Opening a device, and its [`Device`] implementation.

use std::sync::Arc;

use cudarc::driver::DriverError;
use cudarc::driver::result::device;
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
};
use skel_core::device::{Argument, Device, DeviceInfo, Dialect, Grid, Mark, Pinned};
use skel_core::{Error, ErrorKind, Result};

use crate::event::{Event, timed};
use crate::libraries::{libraries, unavailable};
use crate::nvrtc::Compiler;
use crate::pinned::PinnedMemory;
use crate::queue::Queue;
use crate::{CudaBuffer, CudaProgram};

/// An open CUDA device.
pub struct CudaDevice {
    info: DeviceInfo,
    queue: Arc<Queue>,
    compiler: Compiler,
}

/// The number of CUDA devices, or an error if the driver or NVRTC is missing or unfit.
pub fn count() -> Result<usize> {
    Ok(libraries()?.devices)
}

/// Opens a device by the driver's own index.
pub fn open(index: usize) -> Result<CudaDevice> {
    let libraries = libraries()?;
    if index >= libraries.devices {
        return Err(no_such_device(index, libraries.devices));
    }
    let (queue, architecture, memory) = start(index as i32).map_err(|error| {
        unavailable(format!(
            "device cuda:{index} could not start: {:?}",
            error.0
        ))
    })?;
    let compiler = Compiler::new(libraries, &queue.name, architecture)?;
    Ok(CudaDevice {
        info: DeviceInfo {
            name: queue.name.clone(),
            dialect: Dialect::Cuda,
            memory: memory as u64,
            compiler: compiler.identity(),
            has_f64: true,
            deviations: Vec::new(),
        },
        queue: Arc::new(queue),
        compiler,
    })
}

/// The device's queue, the `XY` of its `sm_XY`, and its memory in bytes.
fn start(index: i32) -> Result<(Queue, i32, usize), DriverError> {
    let device = device::get(index)?;
    // SAFETY: `device` comes from the driver.
    unsafe {
        let major = device::get_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = device::get_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        Ok((
            Queue::new(device)?,
            major * 10 + minor,
            device::total_mem(device)?,
        ))
    }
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
        timed(&self.queue, |_| unsafe {
            program.launch(entry, grid, arguments)
        })
        .map_err(|error| {
            let bytes = arguments.iter().map(|argument| match argument {
                Argument::Buffer(buffer) => buffer.bytes,
                Argument::Value(_) => 0,
            });
            let bytes = bytes.fold(0, usize::saturating_add);
            self.queue
                .failure(format_args!("launch {grid} on {bytes} bytes"), error)
        })
    }

    fn wait(&self) -> Result<()> {
        self.queue.finish()
    }
}
