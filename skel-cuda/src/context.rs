//! A device's primary context, which skel shares with any other CUDA code in the process.

use std::ffi::c_int;
use std::sync::OnceLock;

use crate::driver::Driver;
use crate::ffi::{Handle, Status, output};
use crate::libraries::Cuda;

/// One reference to the context.
pub(crate) struct Context {
    pub(crate) driver: &'static Driver,
    device: c_int,
    raw: Handle,
    /// The error that has ended the context, if one has. All references share this.
    pub(crate) loss: &'static OnceLock<Status>,
}

/// While it lives, a context is on top of this thread's stack.
struct Pushed<'a>(&'a Driver);

impl Context {
    /// `device` is the driver's number for the device of this `index`.
    pub(crate) fn retain(cuda: &'static Cuda, index: usize, device: c_int) -> Result<Self, Status> {
        let driver = &cuda.driver;
        Ok(Self {
            // SAFETY: the driver checks the device's number.
            raw: output(|raw| unsafe { driver.cuDevicePrimaryCtxRetain(raw, device) })?,
            driver,
            device,
            loss: &cuda.losses[index],
        })
    }

    /// Runs `calls` with this context current, and then restores the thread's own context.
    /// A context that has ended runs nothing.
    pub(crate) fn enter<T>(&self, calls: impl FnOnce() -> Result<T, Status>) -> Result<T, Status> {
        if let Some(&status) = self.loss.get() {
            return Err(status);
        }
        // SAFETY: the context is retained.
        let pushed = unsafe { self.driver.cuCtxPushCurrent_v2(self.raw) }.result();
        let outcome = pushed.and_then(|()| {
            let _pushed = Pushed(self.driver);
            calls()
        });
        outcome.inspect_err(|&status| {
            if status.is_sticky() {
                _ = self.loss.set(status);
            }
        })
    }
}

impl Drop for Pushed<'_> {
    fn drop(&mut self) {
        // SAFETY: the top of the stack is the context that `enter` pushed.
        _ = output(|popped| unsafe { self.0.cuCtxPopCurrent_v2(popped) });
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this gives up the reference that `retain` took.
        _ = unsafe { self.driver.cuDevicePrimaryCtxRelease_v2(self.device) };
    }
}

#[cfg(test)]
mod tests {
    use cudarc::driver::result::{self, ctx, device, primary_ctx};
    use skel_gpu::{Argument, Device, Grid};
    use skel_runtime::driver::Buffer;

    /// `--features cudarc/dynamic-linking` makes this a program in which another crate links CUDA.
    #[test]
    #[ignore = "skipped: needs a CUDA driver"]
    fn cudarc_keeps_its_context_while_a_device_works_and_closes() {
        let source = r#"extern "C" __global__ void seven(unsigned char *to) { *to = 7; }"#;
        let work = || {
            let (device, mut byte) = (crate::open(0).unwrap(), 0);
            let (program, buffer) = (device.compile(source, &["seven"]), device.allocate(1));
            let (program, buffer) = (program.unwrap(), buffer.unwrap());
            drop((device.pin(64).unwrap(), device.mark().unwrap()));
            // SAFETY: the kernel takes a buffer, of which it and the copy touch the one byte.
            unsafe {
                let arguments = [Argument::Buffer(&buffer)];
                device
                    .launch(&program, 0, Grid::Threads(1), &arguments)
                    .unwrap();
                buffer.download(0, &raw mut byte, 1).unwrap();
            }
            byte
        };
        result::init().unwrap();
        assert_eq!((work(), ctx::get_current().unwrap()), (7, None));
        let last = device::get(device::get_count().unwrap() - 1).unwrap();
        // SAFETY: the device comes from the driver, and its context stays retained.
        let own = unsafe {
            let own = primary_ctx::retain(last).unwrap();
            ctx::set_current(own).unwrap();
            own
        };
        assert_eq!((work(), ctx::get_current().unwrap()), (7, Some(own)));
    }
}
