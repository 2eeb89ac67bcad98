//! Compiling CUDA C++ to a cubin. Unlike PTX, a cubin also loads on a driver
//! that is some minor releases behind NVRTC.

use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr;

use crate::ffi::{Handle, Status, Version, functions, output};

/// IEEE arithmetic with no contraction, which gives the other backends' bits.
const OPTIONS: [&str; 5] = [
    "--fmad=false",
    "--ftz=false",
    "--prec-div=true",
    "--prec-sqrt=true",
    "--disable-warnings",
];

functions! {
    /// The functions of one libnvrtc.
    struct Nvrtc like nvrtc {
        fn nvrtcVersion(major: *mut c_int, minor: *mut c_int) -> Status;
        fn nvrtcGetErrorString(status: Status) -> *const c_char;
        fn nvrtcGetNumSupportedArchs(count: *mut c_int) -> Status;
        fn nvrtcGetSupportedArchs(architectures: *mut c_int) -> Status;
        fn nvrtcCreateProgram(
            program: *mut Handle, source: *const c_char, name: *const c_char,
            header_count: c_int, headers: *const *const c_char, header_names: *const *const c_char
        ) -> Status;
        fn nvrtcCompileProgram(program: Handle, count: c_int, options: *const *const c_char) -> Status;
        fn nvrtcGetCUBINSize(program: Handle, bytes: *mut usize) -> Status;
        fn nvrtcGetCUBIN(program: Handle, cubin: *mut u8) -> Status;
        fn nvrtcGetProgramLogSize(program: Handle, bytes: *mut usize) -> Status;
        fn nvrtcGetProgramLog(program: Handle, log: *mut u8) -> Status;
        fn nvrtcDestroyProgram(program: *mut Handle) -> Status;
    }
}

impl Nvrtc {
    /// The name of a status, such as `NVRTC_ERROR_COMPILATION`.
    pub(crate) fn spell(&self, status: Status) -> String {
        // SAFETY: NVRTC gives a static string for any number.
        let name = unsafe { CStr::from_ptr(self.nvrtcGetErrorString(status)) };
        name.to_string_lossy().into()
    }

    pub(crate) fn version(&self) -> Result<Version, Status> {
        let mut minor = 0;
        // SAFETY: both numbers are writable.
        let major = output(|major| unsafe { self.nvrtcVersion(major, &raw mut minor) })?;
        Ok(Version { major, minor })
    }

    /// The `XY` of each `sm_XY` that this NVRTC compiles for.
    pub(crate) fn architectures(&self) -> Result<Vec<i32>, Status> {
        // SAFETY: the count is writable.
        let count = output(|count| unsafe { self.nvrtcGetNumSupportedArchs(count) })?;
        let mut architectures = vec![0; count.try_into().unwrap_or(0)];
        // SAFETY: the vector has the length that NVRTC just gave.
        unsafe { self.nvrtcGetSupportedArchs(architectures.as_mut_ptr()) }.result()?;
        Ok(architectures)
    }
}

/// NVRTC, aimed at one architecture.
pub(crate) struct Compiler {
    nvrtc: Nvrtc,
    version: Version,
    options: Vec<String>,
}

impl Compiler {
    pub(crate) fn new(nvrtc: Nvrtc, version: Version, architecture: i32) -> Self {
        let mut options = vec![format!("--gpu-architecture=sm_{architecture}")];
        options.extend(OPTIONS.map(String::from));
        Self {
            nvrtc,
            version,
            options,
        }
    }

    /// All that a cubin depends on, besides its source.
    pub(crate) fn identity(&self) -> String {
        format!("NVRTC {} {}", self.version, self.options.join(" "))
    }

    /// The cubin, or NVRTC's status and log.
    pub(crate) fn compile(&self, source: &str) -> Result<Vec<u8>, String> {
        let terminated = |text: &str| CString::new(text).map_err(|error| error.to_string());
        let (nvrtc, source) = (&self.nvrtc, terminated(source)?);
        let options = self.options.iter().map(|option| terminated(option));
        let options = options.collect::<Result<Vec<_>, _>>()?;
        let options = Vec::from_iter(options.iter().map(|option| option.as_ptr()));
        let (name, none) = (c"skel.cu".as_ptr(), ptr::null());
        // SAFETY: both strings are terminated, and there are no headers.
        let raw = output(|raw| unsafe {
            nvrtc.nvrtcCreateProgram(raw, source.as_ptr(), name, 0, none, none)
        })
        .map_err(|status| nvrtc.spell(status))?;
        let program = Program { nvrtc, raw };
        // SAFETY: the program is alive, and so are that many options.
        unsafe { nvrtc.nvrtcCompileProgram(raw, options.len() as c_int, options.as_ptr()) }
            .result()
            .and_then(|()| program.cubin())
            .map_err(|status| {
                let log = program.log().unwrap_or_default();
                format!("{}\n{log}", nvrtc.spell(status))
            })
    }
}

struct Program<'a> {
    nvrtc: &'a Nvrtc,
    raw: Handle,
}

impl Program<'_> {
    fn cubin(&self) -> Result<Vec<u8>, Status> {
        // SAFETY: the program is alive.
        let bytes = output(|bytes| unsafe { self.nvrtc.nvrtcGetCUBINSize(self.raw, bytes) })?;
        let mut cubin = vec![0; bytes];
        // SAFETY: `cubin` has the size that NVRTC just gave.
        unsafe { self.nvrtc.nvrtcGetCUBIN(self.raw, cubin.as_mut_ptr()) }.result()?;
        Ok(cubin)
    }

    fn log(&self) -> Result<String, Status> {
        // SAFETY: the program is alive.
        let bytes = output(|bytes| unsafe { self.nvrtc.nvrtcGetProgramLogSize(self.raw, bytes) })?;
        let mut log = vec![0; bytes];
        // SAFETY: `log` has the size that NVRTC just gave.
        unsafe { self.nvrtc.nvrtcGetProgramLog(self.raw, log.as_mut_ptr()) }.result()?;
        let log = String::from_utf8_lossy(&log);
        Ok(log.trim_end_matches(['\0', '\n']).to_owned())
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        // SAFETY: the program is alive, and this is its last use.
        _ = unsafe { self.nvrtc.nvrtcDestroyProgram(&raw mut self.raw) };
    }
}
