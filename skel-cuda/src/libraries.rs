//! Checking that the driver and NVRTC are present and fit together.

use std::fmt;
use std::sync::LazyLock;

use cudarc::driver::sys::CUresult;
use cudarc::{driver, nvrtc};
use skel_core::{Error, ErrorKind, Result};

/// The oldest major release of CUDA that skel runs on.
const OLDEST: i32 = 12;

static LIBRARIES: LazyLock<Result<Libraries>> = LazyLock::new(load);

/// Proof that both libraries can be called.
#[derive(Clone, Copy)]
pub(crate) struct Libraries {
    pub(crate) nvrtc: Version,
    pub(crate) devices: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Version {
    major: i32,
    minor: i32,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Loads the libraries and starts the driver, once a process.
pub(crate) fn libraries() -> Result<Libraries> {
    LIBRARIES.clone()
}

fn load() -> Result<Libraries> {
    let driver = driver_version()?;
    let devices = device_count()?;
    let nvrtc = nvrtc_version(driver)?;
    check_versions(driver, nvrtc)?;
    Ok(Libraries { nvrtc, devices })
}

fn driver_version() -> Result<Version> {
    // SAFETY: loading NVIDIA's driver runs only its own initialisers.
    if !unsafe { driver::sys::is_culib_present() } {
        return Err(unavailable(format!(
            "the CUDA driver (libcuda) was not found: install an NVIDIA driver for CUDA {OLDEST} or later"
        )));
    }
    let mut version = 0;
    // SAFETY: the library is present, and `version` is writable.
    unsafe { driver::sys::cuDriverGetVersion(&mut version) }
        .result()
        .map_err(cannot_start)?;
    Ok(Version {
        major: version / 1000,
        minor: version % 1000 / 10,
    })
}

fn device_count() -> Result<usize> {
    match driver::result::init().and_then(|()| driver::result::device::get_count()) {
        Ok(count) => Ok(count.try_into().unwrap_or(0)),
        Err(driver::DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => Ok(0),
        Err(error) => Err(cannot_start(error)),
    }
}

fn nvrtc_version(driver: Version) -> Result<Version> {
    // SAFETY: loading NVRTC runs only its own initialisers.
    if !unsafe { nvrtc::sys::is_culib_present() } {
        return Err(unavailable(format!(
            "CUDA's run-time compiler (libnvrtc) was not found: {}",
            install_nvrtc(driver)
        )));
    }
    let (mut major, mut minor) = (0, 0);
    // SAFETY: the library is present, and both numbers are writable.
    unsafe { nvrtc::sys::nvrtcVersion(&mut major, &mut minor) }
        .result()
        .map_err(|error| unavailable(format!("NVRTC could not start: {:?}", error.0)))?;
    Ok(Version { major, minor })
}

/// A driver loads cubins from every NVRTC of its own major release or an earlier one.
fn check_versions(driver: Version, nvrtc: Version) -> Result<()> {
    let problem = if driver.major < OLDEST {
        format!(
            "the NVIDIA driver supports only CUDA {driver}: install one for CUDA {OLDEST} or later"
        )
    } else if nvrtc.major < OLDEST {
        format!("NVRTC {nvrtc} is too old: {}", install_nvrtc(driver))
    } else if nvrtc.major > driver.major {
        format!(
            "NVRTC {nvrtc} is newer than the NVIDIA driver, which supports CUDA {driver}: \
             update the driver, or {}",
            install_nvrtc(driver)
        )
    } else {
        return Ok(());
    };
    Err(unavailable(problem))
}

fn install_nvrtc(driver: Version) -> String {
    let (major, wheel) = match driver.major {
        ..=OLDEST => (OLDEST, "nvidia-cuda-nvrtc-cu12"),
        _ => (13, "nvidia-cuda-nvrtc"),
    };
    format!(
        "install NVRTC {major} from the CUDA toolkit or from the Python package {wheel}, \
         and put its folder on the library path"
    )
}

fn cannot_start(error: driver::DriverError) -> Error {
    unavailable(format!(
        "the CUDA driver could not start ({:?}): check the NVIDIA driver's installation",
        error.0
    ))
}

pub(crate) fn unavailable(message: String) -> Error {
    Error::new(ErrorKind::Unavailable, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(driver: (i32, i32), nvrtc: (i32, i32)) -> Result<(), String> {
        let version = |(major, minor)| Version { major, minor };
        check_versions(version(driver), version(nvrtc)).map_err(|error| error.to_string())
    }

    #[test]
    fn nvrtc_may_be_older_or_of_the_same_major_release() {
        assert_eq!(check((12, 0), (12, 9)), Ok(()));
        assert_eq!(check((13, 0), (12, 4)), Ok(()));
    }

    #[test]
    fn a_newer_nvrtc_names_both_versions_and_the_package_that_fits() {
        let message = check((12, 4), (13, 0)).unwrap_err();
        for part in ["NVRTC 13.0", "CUDA 12.4", "nvidia-cuda-nvrtc-cu12"] {
            assert!(message.contains(part), "{message}");
        }
    }

    #[test]
    fn releases_before_12_are_refused() {
        assert!(
            check((11, 8), (11, 8))
                .unwrap_err()
                .contains("only CUDA 11.8")
        );
        assert!(
            check((12, 0), (11, 8))
                .unwrap_err()
                .contains("NVRTC 11.8 is too old")
        );
    }
}
