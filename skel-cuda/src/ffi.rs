//! Calling C libraries that are loaded at run time.

use std::ffi::{c_int, c_void};
use std::fmt;

/// A context, a stream, an event, a module, a function or a program.
pub(crate) type Handle = *mut c_void;

/// A `CUresult` or an `nvrtcResult`. It is not an enum, as later releases add values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
#[must_use]
pub(crate) struct Status(pub(crate) c_int);

impl Status {
    pub(crate) fn result(self) -> Result<(), Self> {
        if self.0 == 0 { Ok(()) } else { Err(self) }
    }
}

/// The value that a call writes through a pointer.
pub(crate) fn output<T: Default>(call: impl FnOnce(*mut T) -> Status) -> Result<T, Status> {
    let mut value = T::default();
    call(&raw mut value).result().map(|()| value)
}

/// Declares a struct whose methods are a library's functions. A test build checks each one's name
/// and parameter sizes against the bindings that cudarc generates from CUDA 12.0's headers.
macro_rules! functions {
    ($(#[$doc:meta])* struct $library:ident like $module:ident {
        $(fn $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty;)*
    }) => {
        $(#[$doc])*
        #[allow(non_snake_case)]
        pub(crate) struct $library {
            $($name: unsafe extern "C" fn($($ty),*) -> $result,)*
        }

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl $library {
            /// The library stays loaded for good. The error names a function that it lacks.
            ///
            /// # Safety
            /// The library's functions have the declared types.
            pub(crate) unsafe fn bind(library: libloading::Library) -> Result<Self, &'static str> {
                let library = std::mem::ManuallyDrop::new(library);
                Ok(Self {
                    // SAFETY: the caller promises that the function has this type.
                    $($name: *unsafe { library.get(stringify!($name)) }
                        .map_err(|_| stringify!($name))?,)*
                })
            }

            $(pub(crate) unsafe fn $name(&self, $($parameter: $ty),*) -> $result {
                // SAFETY: the caller keeps to the function's manual.
                unsafe { (self.$name)($($parameter),*) }
            })*
        }

        #[cfg(test)]
        #[allow(non_snake_case, dead_code, clippy::all)]
        const _: () = {
            use std::mem::transmute;
            $(unsafe fn $name($($parameter: $ty),*) -> $result {
                // SAFETY: this is compiled and never called.
                unsafe { transmute(cudarc::$module::sys::$name($(transmute($parameter)),*)) }
            })*
        };
    };
}

pub(crate) use functions;

/// A release of CUDA.
#[derive(Clone, Copy)]
pub(crate) struct Version {
    pub(crate) major: i32,
    pub(crate) minor: i32,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
