//! Calls with no arguments that the host makes for a kernel, such as `Type::default()`.

use std::cell::Cell;

use skel_runtime::fault::Site;

use super::fail;
use crate::Element;
use crate::lanes::{Leaves, Simd};

/// A value, or the message of the fault that stands in its place.
pub type Evaluation<T> = Result<T, &'static str>;

const UNSTEADY: &str = "this gives another value at each call, so a kernel cannot take it for a \
    constant; call it on the host and capture the result";

/// The value of `call`, which serves many items and so must not change from call to call.
/// For a pure function the optimiser drops the test.
#[inline(always)]
pub fn steady<T: Element>(call: impl Fn() -> T) -> Evaluation<T> {
    let value = call();
    match same_bits(&value, &call()) {
        true => Ok(value),
        false => Err(UNSTEADY),
    }
}

#[inline(always)]
pub fn or_fault<T>(evaluation: Evaluation<T>, site: Site) -> T {
    match evaluation {
        Ok(value) => value,
        Err(message) => fail(message, site),
    }
}

/// Whether all scalars have the same bits. Padding does not count.
#[inline(always)]
pub(crate) fn same_bits<T: Element>(a: &T, b: &T) -> bool {
    struct Compare([*const u8; 2], Cell<bool>);
    impl Leaves for Compare {
        #[inline(always)]
        unsafe fn leaf<P: Simd>(&self, offset: usize) {
            // SAFETY: both values have a `P` here, and a scalar has no padding.
            let bytes = |at: usize| unsafe {
                std::slice::from_raw_parts(self.0[at].add(offset), size_of::<P>())
            };
            self.1.set(self.1.get() && bytes(0) == bytes(1));
        }
    }
    let values = [std::ptr::from_ref(a).cast(), std::ptr::from_ref(b).cast()];
    let compare = Compare(values, Cell::new(true));
    // SAFETY: both values lie at offset 0 of their pointers.
    unsafe { T::leaves(&compare, 0) };
    compare.1.get()
}
