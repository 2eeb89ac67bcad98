//! A device's description.

use std::fmt;

/// The flavour of C that a device compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// CUDA C++, for NVRTC.
    Cuda,
    /// OpenCL C 1.2.
    OpenCl,
}

/// What skel needs to know about a device.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    /// The name that the driver gives the device.
    pub name: String,
    /// The language of its programs.
    pub dialect: Dialect,
    /// Its memory in bytes.
    pub memory: u64,
    /// The most bytes that one buffer may have.
    pub largest_buffer: u64,
    /// Its multiprocessors, or compute units.
    pub multiprocessors: usize,
    /// The most threads that a block may have.
    pub largest_block: usize,
    /// Whether the system may reset it if a launch takes seconds.
    pub has_watchdog: bool,
    /// The compiler's version, target and options. With the name and the source, they
    /// determine a program's binary.
    pub compiler: String,
    /// If a block runs on one thread of a CPU, the bytes of private memory that it may take there.
    pub block_stack: Option<usize>,
    /// Whether it computes in `f64`.
    pub has_f64: bool,
    /// How its floats differ from IEEE 754, and so from the other backends'.
    pub deviations: Vec<&'static str>,
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let f64 = if self.has_f64 {
            "has f64"
        } else {
            "has no f64"
        };
        write!(f, "{}; {} MiB; {f64}", self.name, self.memory >> 20)?;
        self.deviations
            .iter()
            .try_for_each(|text| write!(f, "; {text}"))
    }
}
