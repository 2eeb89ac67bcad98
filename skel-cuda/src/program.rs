//! Loaded modules and their kernels.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Arc;

use cudarc::driver::DriverError;
use cudarc::driver::result::{self, function, module, occupancy};
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
use cudarc::driver::sys::{CUfunction, CUmodule, CUresult};
use skel_core::Result;
use skel_core::device::{Argument, Grid};

use crate::CudaBuffer;
use crate::queue::Queue;

/// The block sizes to choose from, the most wanted last. Larger blocks only wait longer at barriers.
const BLOCK_SIZES: [i32; 4] = [WARP, 64, 128, 256];
const WARP: i32 = 32;

/// A program loaded on a CUDA device.
pub struct CudaProgram {
    module: CUmodule,
    pub(crate) cubin: Vec<u8>,
    kernels: Vec<Kernel>,
    queue: Arc<Queue>,
}

// SAFETY: a module may be used on any thread that has entered its queue.
unsafe impl Send for CudaProgram {}
// SAFETY: a launch brings its own arguments and leaves the module as it is.
unsafe impl Sync for CudaProgram {}

struct Kernel {
    function: CUfunction,
    /// The size with which a multiprocessor holds the most threads.
    block_size: usize,
}

impl CudaProgram {
    /// # Safety
    /// `cubin` is a whole image from NVRTC.
    pub(crate) unsafe fn load(queue: &Arc<Queue>, cubin: &[u8], entries: &[&str]) -> Result<Self> {
        let module = queue
            .enter()
            // SAFETY: the context is current, and the caller vouches for the image.
            .and_then(|_| unsafe { module::load_data(cubin.as_ptr().cast()) })
            .map_err(|error| {
                queue.failure(
                    format_args!("load a program of {} bytes", cubin.len()),
                    error,
                )
            })?;
        let mut program = Self {
            module,
            cubin: cubin.to_vec(),
            kernels: Vec::new(),
            queue: Arc::clone(queue),
        };
        for name in entries {
            let kernel = program
                .kernel(name)
                .map_err(|error| queue.failure(format_args!("find the kernel `{name}`"), error))?;
            program.kernels.push(kernel);
        }
        Ok(program)
    }

    fn kernel(&self, name: &str) -> Result<Kernel, DriverError> {
        let name = CString::new(name).map_err(|_| DriverError(CUresult::CUDA_ERROR_NOT_FOUND))?;
        // SAFETY: the module is loaded.
        let function = unsafe { module::get_function(self.module, name) }?;
        // SAFETY: the function's module is loaded.
        let limit = unsafe {
            function::get_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
        }?;
        let mut best = (0, limit.clamp(1, WARP));
        for size in BLOCK_SIZES.into_iter().filter(|&size| size <= limit) {
            // SAFETY: as above. The driver counts the kernel's registers and shared memory.
            let blocks =
                unsafe { occupancy::max_active_block_per_multiprocessor(function, size, 0) }?;
            best = best.max((blocks * size, size));
        }
        let block_size = best.1.unsigned_abs() as usize;
        Ok(Kernel {
            function,
            block_size,
        })
    }

    /// # Safety
    /// `arguments` match the entry's parameters, and the kernel stays inside its buffers.
    pub(crate) unsafe fn launch(
        &self,
        entry: usize,
        grid: Grid,
        arguments: &[Argument<'_, CudaBuffer>],
    ) -> Result<(), DriverError> {
        let kernel = self
            .kernels
            .get(entry)
            .ok_or(DriverError(CUresult::CUDA_ERROR_NOT_FOUND))?;
        let size = grid.group_size(kernel.block_size, WARP as usize, self.queue.multiprocessors);
        let blocks = u32::try_from(grid.groups(size))
            .map_err(|_| DriverError(CUresult::CUDA_ERROR_INVALID_VALUE))?;
        let mut parameters: Vec<*mut c_void> = arguments
            .iter()
            .map(|argument| match argument {
                Argument::Buffer(buffer) => ptr::from_ref(&buffer.address).cast_mut().cast(),
                Argument::Value(value) => value.as_ptr().cast_mut().cast(),
            })
            .collect();
        let stream = self.queue.enter()?;
        let (grid, block) = ((blocks, 1, 1), (size as u32, 1, 1));
        // SAFETY: the caller vouches for the kernel. The driver only reads the
        // parameters, and has copied them on return.
        unsafe { result::launch_kernel(kernel.function, grid, block, 0, stream, &mut parameters) }
    }
}

impl Drop for CudaProgram {
    fn drop(&mut self) {
        if self.queue.wait().is_ok() {
            // SAFETY: the module's launches are done, and this is its last use.
            let _ = unsafe { module::unload(self.module) };
        }
    }
}
