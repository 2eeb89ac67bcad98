//! Loaded modules and their entry points.

use std::ffi::CString;
use std::ptr;
use std::sync::Arc;

use skel_gpu::{Argument, Grid};
use skel_runtime::Result;

use crate::CudaBuffer;
use crate::driver::{Driver, INVALID_VALUE, MAX_THREADS_PER_BLOCK, NOT_FOUND};
use crate::event::timed;
use crate::ffi::{Handle, Status, output};
use crate::graph::{Launch, replay};
use crate::queue::Queue;

/// The block sizes to choose from, the most wanted last. Larger blocks only wait longer at
/// barriers.
const BLOCK_SIZES: [i32; 4] = [WARP, 64, 128, 256];
const WARP: i32 = 32;

/// The launches in a graph. Building a longer one would take longer, and save little.
const GRAPH_LAUNCHES: usize = 32;

/// A program loaded on a CUDA device.
pub struct CudaProgram {
    module: Handle,
    pub(crate) cubin: Vec<u8>,
    kernels: Vec<Kernel>,
    queue: Arc<Queue>,
}

// SAFETY: a module may be used on any thread that has entered its queue.
unsafe impl Send for CudaProgram {}
// SAFETY: a launch brings its own arguments and leaves the module as it is.
unsafe impl Sync for CudaProgram {}

struct Kernel {
    function: Handle,
    /// The block size with which a multiprocessor holds the most threads.
    block_size: usize,
}

impl CudaProgram {
    /// # Safety
    /// `cubin` is a whole image from NVRTC.
    pub(crate) unsafe fn load(queue: &Arc<Queue>, cubin: &[u8], entries: &[&str]) -> Result<Self> {
        let module = queue
            // SAFETY: the context is current, and the caller promises a whole image from NVRTC.
            .enter(|driver, _| output(|to| unsafe { driver.cuModuleLoadData(to, cubin.as_ptr()) }))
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
            let kernel = queue
                .enter(|driver, _| program.kernel(driver, name))
                .map_err(|error| queue.failure(format_args!("find the kernel `{name}`"), error))?;
            program.kernels.push(kernel);
        }
        Ok(program)
    }

    /// The context is current.
    fn kernel(&self, driver: &Driver, name: &str) -> Result<Kernel, Status> {
        let name = CString::new(name).map_err(|_| NOT_FOUND)?;
        // SAFETY: the module is loaded.
        let function = output(|function| unsafe {
            driver.cuModuleGetFunction(function, self.module, name.as_ptr())
        })?;
        // SAFETY: the function's module is loaded.
        let limit = output(|limit| unsafe {
            driver.cuFuncGetAttribute(limit, MAX_THREADS_PER_BLOCK, function)
        })?;
        let mut best = (0, limit.clamp(1, WARP));
        for size in BLOCK_SIZES.into_iter().filter(|&size| size <= limit) {
            // SAFETY: as above. The driver counts the kernel's registers and shared memory.
            let blocks = output(|blocks| unsafe {
                driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, size, 0)
            })?;
            best = best.max((blocks * size, size));
        }
        let block_size = best.1.unsigned_abs() as usize;
        Ok(Kernel {
            function,
            block_size,
        })
    }

    fn prepare(
        &self,
        entry: usize,
        grid: Grid,
        arguments: &[Argument<'_, CudaBuffer>],
    ) -> Result<Launch, Status> {
        let kernel = self.kernels.get(entry).ok_or(NOT_FOUND)?;
        let (blocks, threads) =
            grid.blocks(kernel.block_size, WARP as usize, self.queue.multiprocessors);
        let [x, y, z] = blocks.map(|len| u32::try_from(len).map_err(|_| INVALID_VALUE));
        let parameter = |argument: &Argument<'_, CudaBuffer>| match argument {
            Argument::Buffer(buffer) => ptr::from_ref(&buffer.address).cast_mut().cast(),
            Argument::Value(value) => value.as_ptr().cast_mut().cast(),
        };
        Ok(Launch {
            function: kernel.function,
            blocks: [x?, y?, z?],
            threads: threads as u32,
            parameters: arguments.iter().map(parameter).collect(),
        })
    }

    /// # Safety
    /// `arguments` match the entry's parameters, and the kernel stays inside its buffers.
    pub(crate) unsafe fn launch(
        &self,
        entry: usize,
        grid: Grid,
        arguments: &[Argument<'_, CudaBuffer>],
    ) -> Result<(), Status> {
        let Launch {
            function,
            blocks: [x, y, z],
            threads,
            mut parameters,
        } = self.prepare(entry, grid, arguments)?;
        let (parameters, extra) = (parameters.as_mut_ptr(), ptr::null_mut());
        // SAFETY: the caller promises that the arguments match and that the kernel stays inside its
        // buffers. The driver only reads the parameters, and has copied them on return.
        timed(&self.queue, |driver, stream| unsafe {
            (driver.cuLaunchKernel(
                function, x, y, z, threads, 1, 1, 0, stream, parameters, extra,
            ))
            .result()
        })
    }

    /// Launches with each list in turn, `times` over. All but a few are replays of a graph.
    ///
    /// # Safety
    /// As [`Self::launch`], for each list.
    pub(crate) unsafe fn launch_in_turn(
        &self,
        entry: usize,
        grid: Grid,
        lists: &[Vec<Argument<'_, CudaBuffer>>],
        times: usize,
    ) -> Result<(), Status> {
        let launches = lists.iter().map(|list| self.prepare(entry, grid, list));
        let (launches, rounds) = (
            launches.collect::<Result<Vec<_>, _>>()?,
            GRAPH_LAUNCHES.div_ceil(lists.len()),
        );
        let mut rest = lists.iter().cycle().take(times % rounds * lists.len());
        // SAFETY: the caller gives the same promise.
        unsafe {
            replay(
                &self.queue,
                launches.iter().cycle().take(rounds * lists.len()),
                times / rounds,
            )?;
            rest.try_for_each(|list| self.launch(entry, grid, list))
        }
    }
}

impl Drop for CudaProgram {
    fn drop(&mut self) {
        _ = self.queue.enter(|driver, _| {
            self.queue.wait()?;
            // SAFETY: the module's launches are done, and this is its last use.
            unsafe { driver.cuModuleUnload(self.module) }.result()
        });
    }
}
