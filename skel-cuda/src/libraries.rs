//! Finding the driver, and an NVRTC that suits it and a device.

use std::sync::{LazyLock, OnceLock};

use libloading::Library;
use skel_runtime::{Error, ErrorKind, Result};

use crate::driver::{Driver, NO_DEVICE};
use crate::ffi::{Status, Version, output};
use crate::nvrtc::{Compiler, Nvrtc};

/// The major releases of CUDA that skel knows. It also looks for the NVRTC of a later driver.
const OLDEST: i32 = 12;
const NEWEST: i32 = 13;

/// The oldest `sm_XY` for which each of those releases compiles.
const OLDEST_OF_12: i32 = 50;
const OLDEST_OF_13: i32 = 75;

/// A driver that has started.
pub(crate) struct Cuda {
    pub(crate) driver: Driver,
    version: Version,
    /// For each device, the error that has ended its context, if one has.
    pub(crate) losses: Vec<OnceLock<Status>>,
}

/// Loads and starts the driver, once a process.
pub(crate) fn cuda() -> Result<&'static Cuda> {
    static CUDA: LazyLock<Result<Cuda>> = LazyLock::new(start);
    CUDA.as_ref().map_err(Error::clone)
}

fn load(name: &str) -> Option<Library> {
    // SAFETY: loading one of NVIDIA's libraries runs only its own initialisers.
    unsafe { Library::new(name) }.ok()
}

fn start() -> Result<Cuda> {
    let unfit = |problem: &str| {
        unavailable(format!(
            "{problem}: install an NVIDIA driver for CUDA {OLDEST} or later"
        ))
    };
    // The name with no number may be the toolkit's stub for linking.
    let names: &[_] = match cfg!(windows) {
        true => &["nvcuda.dll"],
        false => &["libcuda.so.1", "libcuda.so"],
    };
    let library = (names.iter().copied().find_map(load))
        .ok_or_else(|| unfit("the CUDA driver (libcuda) was not found"))?;
    // SAFETY: the library is the driver.
    let driver = unsafe { Driver::bind(library) }
        .map_err(|function| unfit(&format!("the CUDA driver lacks {function}")))?;
    let cannot_start = |status| {
        unavailable(format!(
            "the CUDA driver could not start ({}): check the NVIDIA driver's installation",
            driver.spell(status)
        ))
    };
    // SAFETY: this call may come before `cuInit`.
    let number = output(|to| unsafe { driver.cuDriverGetVersion(to) }).map_err(cannot_start)?;
    let (major, minor) = (number / 1000, number % 1000 / 10);
    let version = Version { major, minor };
    if major < OLDEST {
        return Err(unfit(&format!("the driver supports only CUDA {version}")));
    }
    // SAFETY: the flags must be zero.
    let count = unsafe { driver.cuInit(0).result() }
        // SAFETY: the driver has started.
        .and_then(|()| output(|count| unsafe { driver.cuDeviceGetCount(count) }));
    let count = match count {
        Err(NO_DEVICE) => 0,
        count => count.map_err(cannot_start)?,
    };
    Ok(Cuda {
        driver,
        version,
        losses: (0..count).map(|_| OnceLock::new()).collect(),
    })
}

/// NVRTC's file names, from the newest release. The unnumbered name comes last: once that library
/// is loaded, the system gives it for its numbered name too, whatever is first on the path.
fn nvrtc_names(driver: Version, on_windows: bool) -> Vec<String> {
    let name = |major| match on_windows {
        true => format!("nvrtc64_{major}0_0.dll"),
        false => format!("libnvrtc.so.{major}"),
    };
    let numbered = (OLDEST..=NEWEST.max(driver.major)).rev().map(name);
    Vec::from_iter(numbered.chain((!on_windows).then(|| "libnvrtc.so".into())))
}

impl Cuda {
    /// The newest NVRTC that suits the driver and the device called `name`, which is
    /// `sm_{architecture}`.
    pub(crate) fn compiler(&self, name: &str, architecture: i32) -> Result<Compiler> {
        let mut problems = Vec::new();
        for file in nvrtc_names(self.version, cfg!(windows)) {
            match load(&file).map(|library| self.suit(library, architecture)) {
                Some(Ok(compiler)) => return Ok(compiler),
                Some(Err(problem)) => problems.push(format!("{file} {problem}")),
                None => {}
            }
        }
        let problem = match problems.is_empty() {
            true => "CUDA's run-time compiler (libnvrtc) was not found".into(),
            false => format!(
                "no NVRTC suits CUDA device {name} ({})",
                problems.join("; ")
            ),
        };
        let advice = advice(self.version, architecture);
        Err(unavailable(format!("{problem}: {advice}")))
    }

    /// A driver loads cubins from every NVRTC of its own major release or an earlier one.
    fn suit(&self, library: Library, architecture: i32) -> Result<Compiler, String> {
        // SAFETY: the library is an NVRTC.
        let nvrtc = unsafe { Nvrtc::bind(library) }.map_err(|name| format!("lacks {name}"))?;
        let cannot_start = |status| format!("could not start: {}", nvrtc.spell(status));
        let version = nvrtc.version().map_err(cannot_start)?;
        let problem = if version.major < OLDEST {
            "is too old".into()
        } else if version.major > self.version.major {
            format!("is newer than the driver's CUDA {}", self.version)
        } else if !(nvrtc.architectures().map_err(cannot_start)?).contains(&architecture) {
            format!("cannot compile for sm_{architecture}")
        } else {
            return Ok(Compiler::new(nvrtc, version, architecture));
        };
        Err(format!("is NVRTC {version}, which {problem}"))
    }
}

/// What to do if no NVRTC suits.
fn advice(driver: Version, architecture: i32) -> String {
    if architecture < OLDEST_OF_12 {
        return format!("the device is too old for CUDA {OLDEST}, so use another backend");
    }
    let (major, wheel) = match driver.major == OLDEST || architecture < OLDEST_OF_13 {
        true => (OLDEST, "nvidia-cuda-nvrtc-cu12"),
        false => (driver.major, "nvidia-cuda-nvrtc"),
    };
    let path = if cfg!(windows) {
        "PATH"
    } else {
        "LD_LIBRARY_PATH"
    };
    format!(
        "install the latest NVRTC {major}, from the CUDA toolkit or the Python package {wheel}, \
         and put its folder first in {path}"
    )
}

pub(crate) fn unavailable(message: String) -> Error {
    Error::new(ErrorKind::Unavailable, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn driver(major: i32) -> Version {
        Version { major, minor: 4 }
    }

    #[test]
    fn both_releases_are_sought_on_both_systems_whatever_the_driver() {
        for major in [12, 13] {
            let windows = ["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"];
            assert_eq!(nvrtc_names(driver(major), true), windows);
            let linux = ["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"];
            assert_eq!(nvrtc_names(driver(major), false), linux);
        }
    }

    #[test]
    fn the_advice_names_a_release_that_suits_the_driver_and_the_device() {
        for (major, architecture, part) in [
            (12, 90, "NVRTC 12"),
            (13, 70, "NVRTC 12"),
            (13, 75, "NVRTC 13"),
            (12, 37, "too old"),
        ] {
            let advice = advice(driver(major), architecture);
            assert!(advice.contains(part), "{advice}");
        }
    }
}
