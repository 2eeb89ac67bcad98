//! The one error type.

use std::fmt;
use std::sync::Arc;

/// The result of a terminal call or a host read.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Its message names the cause.
#[derive(Clone)]
pub struct Error(Arc<(ErrorKind, String)>);

/// The class of an [`Error`], for programs that recover from some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Operands whose shapes do not fit together, or a shape too large to count.
    Shape,
    /// A backend name that skel does not know.
    UnknownBackend,
    /// A backend that is not compiled in, or whose driver or device is missing.
    Unavailable,
    /// The host or a device has too little memory for a container.
    OutOfMemory,
    /// A kernel did what panics in Rust, such as indexing out of bounds.
    Fault,
    /// The device cannot run this kernel, for instance for lack of `f64`.
    Unsupported,
    /// A driver or a device compiler reported a failure.
    Device,
}

impl Error {
    #[doc(hidden)]
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Arc::new((kind, message.into())))
    }

    /// The class of this error.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let error = Matrix::from_vec((2, 2), vec![1]).unwrap_err();
    /// assert_eq!(error.kind(), skel::ErrorKind::Shape);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
