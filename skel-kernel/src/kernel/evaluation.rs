//! Calls with no arguments that the host makes for a kernel, such as `Type::default()`.

use skel_runtime::fault::Site;

use super::{fail, same_bits};
use crate::Element;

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
