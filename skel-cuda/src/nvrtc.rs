//! Compiling CUDA C++ to a cubin. Unlike PTX, a cubin also loads on a driver
//! that is some minor releases behind NVRTC.

use std::ffi::CString;

use cudarc::nvrtc::result::{self, NvrtcError};
use cudarc::nvrtc::sys;

use crate::libraries::{Libraries, Version, unavailable};

/// IEEE arithmetic with no contraction, which gives the other backends' bits.
const OPTIONS: [&str; 5] = [
    "--fmad=false",
    "--ftz=false",
    "--prec-div=true",
    "--prec-sqrt=true",
    "--disable-warnings",
];

/// NVRTC, aimed at one architecture.
pub(crate) struct Compiler {
    version: Version,
    options: Vec<String>,
}

impl Compiler {
    /// Fails if this NVRTC cannot compile for the device called `name`, which is `sm_{architecture}`.
    pub(crate) fn new(
        libraries: Libraries,
        name: &str,
        architecture: i32,
    ) -> skel_core::Result<Self> {
        let version = libraries.nvrtc;
        let supported = supported_architectures().map_err(|error| {
            unavailable(format!("NVRTC {version} could not start: {:?}", error.0))
        })?;
        if supported.contains(&architecture) {
            let mut options = vec![format!("--gpu-architecture=sm_{architecture}")];
            options.extend(OPTIONS.map(String::from));
            return Ok(Self { version, options });
        }
        let age = if supported.iter().all(|&known| known > architecture) {
            "an older"
        } else {
            "a newer"
        };
        Err(unavailable(format!(
            "NVRTC {version} cannot compile for CUDA device {name} (sm_{architecture}): install {age} NVRTC"
        )))
    }

    /// All that shapes a cubin beside its source.
    pub(crate) fn identity(&self) -> String {
        format!("NVRTC {} {}", self.version, self.options.join(" "))
    }

    /// The cubin, or NVRTC's status and log.
    pub(crate) fn compile(&self, source: &str) -> Result<Vec<u8>, String> {
        let source = CString::new(source).map_err(|error| error.to_string())?;
        let program = result::create_program(&source, Some(c"skel.cu"))
            .map(Program)
            .map_err(|error| format!("{:?}", error.0))?;
        // SAFETY: the program is alive, and so is its source.
        unsafe { result::compile_program(program.0, &self.options) }
            .and_then(|()| program.cubin())
            .map_err(|error| format!("{:?}\n{}", error.0, program.log()))
    }
}

fn supported_architectures() -> Result<Vec<i32>, NvrtcError> {
    let mut count = 0;
    // SAFETY: `count` is writable.
    unsafe { sys::nvrtcGetNumSupportedArchs(&mut count) }.result()?;
    let mut architectures = vec![0; count.try_into().unwrap_or(0)];
    // SAFETY: there is room for the number that NVRTC just gave.
    unsafe { sys::nvrtcGetSupportedArchs(architectures.as_mut_ptr()) }.result()?;
    Ok(architectures)
}

struct Program(sys::nvrtcProgram);

impl Program {
    fn cubin(&self) -> Result<Vec<u8>, NvrtcError> {
        let mut bytes = 0;
        // SAFETY: the program is alive, and `bytes` is writable.
        unsafe { sys::nvrtcGetCUBINSize(self.0, &mut bytes) }.result()?;
        let mut cubin = vec![0_u8; bytes];
        // SAFETY: there is room for the size that NVRTC just gave.
        unsafe { sys::nvrtcGetCUBIN(self.0, cubin.as_mut_ptr().cast()) }.result()?;
        Ok(cubin)
    }

    fn log(&self) -> String {
        // SAFETY: the program is alive.
        let log = unsafe { result::get_program_log(self.0) }.unwrap_or_default();
        let log: Vec<u8> = log.into_iter().flat_map(|c| c.to_ne_bytes()).collect();
        String::from_utf8_lossy(&log)
            .trim_end_matches(['\0', '\n'])
            .to_owned()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the program is alive, and this is its last use.
        let _ = unsafe { sys::nvrtcDestroyProgram(&mut self.0) };
    }
}
