//! Compiled programs and their entry points.

use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::{Mutex, PoisonError};

use opencl3::command_queue::enqueue_nd_range_kernel;
use opencl3::device::Device;
use opencl3::error_codes::{CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_KERNEL_NAME};
use opencl3::kernel::{
    CL_KERNEL_WORK_GROUP_SIZE, create_kernel, get_kernel_work_group_info, release_kernel,
    set_kernel_arg,
};
use opencl3::program::{
    CL_PROGRAM_BINARIES, CL_PROGRAM_BUILD_LOG, build_program, create_program_with_binary,
    create_program_with_source, get_program_build_info, get_program_info, release_program,
};
use opencl3::types::{cl_int, cl_kernel, cl_mem, cl_uint};
use skel_gpu::{Argument, Grid};
use skel_runtime::{Error, ErrorKind, Result};

use crate::OpenClBuffer;
use crate::handle::Handle;
use crate::queue::Queue;
use crate::turn::Turn;

/// A program built for an OpenCL device.
pub struct OpenClProgram {
    handle: Handle,
    pub(crate) kernels: Vec<Kernel>,
}

pub(crate) struct Kernel {
    /// Locked from the first argument to the launch, since the arguments live in the kernel.
    handle: Mutex<Handle>,
    sizes: Sizes,
}

/// The arguments of [`Grid::blocks`].
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub(crate) best: usize,
    pub(crate) least: usize,
    pub(crate) units: usize,
}

/// How a device builds programs.
pub(crate) struct Compiler {
    pub(crate) device: Device,
    pub(crate) options: &'static CStr,
    /// For kernels whose registers set no lower limit.
    pub(crate) sizes: Sizes,
}

impl OpenClProgram {
    pub(crate) fn binary(&self) -> Option<Vec<u8>> {
        let _turn = Turn::take();
        let binaries = get_program_info(self.handle.raw(), CL_PROGRAM_BINARIES).ok()?;
        Vec::<Vec<u8>>::from(binaries)
            .pop()
            .filter(|binary| !binary.is_empty())
    }
}

impl Compiler {
    pub(crate) fn compile(
        &self,
        queue: &Queue,
        source: &str,
        entries: &[&str],
    ) -> Result<OpenClProgram> {
        let _turn = Turn::take();
        let program = create_program_with_source(queue.context(), &[source])
            .map_err(|code| queue.failure("create a program", code))?;
        // SAFETY: the program is new.
        let program = unsafe { Handle::new(program, release_program) };
        self.build(queue, program, entries)
    }

    /// # Safety
    /// `binary` is one that this device and driver gave.
    pub(crate) unsafe fn load(
        &self,
        queue: &Queue,
        binary: &[u8],
        entries: &[&str],
    ) -> Result<OpenClProgram> {
        let _turn = Turn::take();
        // SAFETY: the device is the context's, the caller promises that this device and driver gave
        // the binary, and the program is new.
        let program = unsafe {
            create_program_with_binary(queue.context(), &[self.device.id()], &[binary])
                .map(|program| Handle::new(program, release_program))
        };
        let program = program.map_err(|code| queue.failure("load a program", code))?;
        self.build(queue, program, entries)
    }

    /// A program from a binary needs this step too.
    fn build(&self, queue: &Queue, program: Handle, entries: &[&str]) -> Result<OpenClProgram> {
        let device = self.device.id();
        if let Err(code) = build_program(
            program.raw(),
            &[device],
            self.options,
            None,
            ptr::null_mut(),
        ) {
            let log = get_program_build_info(program.raw(), device, CL_PROGRAM_BUILD_LOG)
                .map(String::from)
                .unwrap_or_default();
            let failure = queue.failure("compile a program", code);
            return Err(Error::new(
                ErrorKind::Device,
                format!("{failure}\n{}", log.trim_end()),
            ));
        }
        let kernels = entries.iter().map(|name| {
            self.kernel(&program, name)
                .map_err(|code| queue.failure(&format!("find the kernel `{name}`"), code))
        });
        Ok(OpenClProgram {
            kernels: kernels.collect::<Result<_>>()?,
            handle: program,
        })
    }

    fn kernel(&self, program: &Handle, name: &str) -> Result<Kernel, cl_int> {
        let name = CString::new(name).map_err(|_| CL_INVALID_KERNEL_NAME)?;
        let kernel = create_kernel(program.raw(), &name)?;
        // SAFETY: the kernel is new.
        let handle = unsafe { Handle::new(kernel, release_kernel) };
        let limit =
            get_kernel_work_group_info(kernel, self.device.id(), CL_KERNEL_WORK_GROUP_SIZE)?;
        Ok(Kernel {
            handle: Mutex::new(handle),
            sizes: Sizes {
                best: self.sizes.best.min(limit.into()).max(1),
                ..self.sizes
            },
        })
    }
}

impl Kernel {
    /// # Safety
    /// `arguments` match the parameters, and the kernel stays inside its buffers.
    pub(crate) unsafe fn launch(
        &self,
        queue: &Queue,
        grid: Grid,
        arguments: &[Argument<'_, OpenClBuffer>],
    ) -> Result<(), cl_int> {
        let ([x, y, z], threads) = grid.blocks(self.sizes.best, self.sizes.least, self.sizes.units);
        let x = x.checked_mul(threads).ok_or(CL_INVALID_GLOBAL_WORK_SIZE)?;
        let (grid, block) = ([x, y, z], [threads, 1, 1]);
        let _turn = Turn::take();
        let handle = self.handle.lock().unwrap_or_else(PoisonError::into_inner);
        let kernel = handle.raw();
        for (index, argument) in (0..).zip(arguments) {
            // SAFETY: the kernel is locked, and the caller promises that the argument matches.
            unsafe { set_argument(kernel, index, argument) }?;
        }
        // SAFETY: the caller promises that the arguments match and that the kernel stays inside its
        // buffers. Each size has its three dimensions.
        unsafe {
            queue.enqueue(|queue| {
                enqueue_nd_range_kernel(
                    queue,
                    kernel,
                    3,
                    ptr::null(),
                    grid.as_ptr(),
                    block.as_ptr(),
                    0,
                    ptr::null(),
                )
            })
        }
    }
}

/// # Safety
/// No other thread uses `kernel`, and `argument` matches parameter number `index`.
unsafe fn set_argument(
    kernel: cl_kernel,
    index: cl_uint,
    argument: &Argument<'_, OpenClBuffer>,
) -> Result<(), cl_int> {
    let memory: cl_mem;
    let (bytes, value) = match argument {
        Argument::Buffer(buffer) => {
            memory = buffer.raw();
            (size_of::<cl_mem>(), ptr::from_ref(&memory).cast())
        }
        Argument::Value(value) => (value.len(), value.as_ptr().cast()),
    };
    // SAFETY: `value` is readable for `bytes` bytes, which the driver copies.
    unsafe { set_kernel_arg(kernel, index, bytes, value) }
}
