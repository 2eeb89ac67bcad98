//! Where a reduction leaves its result: on the host, or in a container.

use skel_kernel::{Element, storage};
use skel_runtime::storage::Storage;
use skel_runtime::{Error, ErrorKind, Result};

use crate::Vector;

/// Where the result of a reduction goes, and what the call then returns.
pub trait Destination<T> {
    type Output;

    /// `reduce` writes the one item of a storage, unless the input `is_empty`.
    fn take(
        self,
        initial: T,
        is_empty: bool,
        reduce: &dyn Fn(&Storage) -> Result<()>,
    ) -> Result<Self::Output>;

    /// Takes a result that the host has.
    fn put(self, result: T) -> Result<Self::Output>
    where
        Self: Sized,
    {
        self.take(result, true, &|_| Ok(()))
    }

    /// Ends a call that has failed.
    fn fail(&self, _error: &Error) {}
}

/// The result is returned.
pub struct ToHost;

impl<T: Element> Destination<T> for ToHost {
    type Output = T;

    fn take(self, mut result: T, _: bool, reduce: &dyn Fn(&Storage) -> Result<()>) -> Result<T> {
        // SAFETY: the storage is dropped before `result` is used again.
        let output = unsafe { storage::borrow(&raw mut result, 1) };
        reduce(&output)?;
        output.read_on_host(output.all())?;
        drop(output);
        Ok(result)
    }
}

impl<T: Element> Destination<T> for &mut Vector<T> {
    type Output = ();

    fn take(
        self,
        initial: T,
        is_empty: bool,
        reduce: &dyn Fn(&Storage) -> Result<()>,
    ) -> Result<()> {
        if self.len() != 1 {
            let len = self.len();
            let message =
                format!("shape mismatch: a reduction gives 1 item, but the output has {len}");
            return Err(Error::new(ErrorKind::Shape, message));
        }
        let output = self.storage();
        reduce(output).inspect_err(|error| output.fail(error))?;
        if is_empty {
            output.reserve_on_host()?;
            // SAFETY: the host has memory for the one item, and the vector is borrowed exclusively.
            unsafe { output.host::<T>().write(initial) };
            output.wrote_on_host(output.all());
        }
        Ok(())
    }

    fn fail(&self, error: &Error) {
        self.storage().fail(error);
    }
}
