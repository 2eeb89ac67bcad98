//! Code and types from other crates: kernel functions, `num_traits::Float` and `Complex`.

#[cfg(feature = "num-complex")]
mod complex;
mod generic;
mod library;

use std::fmt::Debug;

use skel::prelude::*;

/// Checks `kernel` against `plain` on each item. A float's `Debug` shows all of
/// its bits, but for the sign and payload of a NaN, which are not promised.
#[track_caller]
pub fn agree<T: Element + Debug, R: Element + Debug>(
    items: &[T],
    kernel: impl Kernel<T, Output = R>,
    plain: impl Fn(T) -> R,
) {
    let results = Vector::from(items.to_vec()).map(kernel).collect().unwrap();
    assert_eq!(results.len(), items.len());
    for (&item, actual) in items.iter().zip(results.as_slice().unwrap()) {
        assert_eq!(
            format!("{actual:?}"),
            format!("{:?}", plain(item)),
            "for {item:?}"
        );
    }
}

/// Checks a closure as a kernel against the same closure as plain Rust.
macro_rules! agree_with_itself {
    ($items:expr, $($closure:tt)*) => {
        $crate::foreign::agree($items, skel::kernel!($($closure)*), $($closure)*)
    };
}
pub(crate) use agree_with_itself;

/// Numbers of both signs that use all the digits of their type.
pub fn numbers<T: num_traits::Float>() -> Vec<T> {
    let number = |i: i32| T::from(f64::from(i * 37 % 53 - 26) / 7.0).unwrap();
    (0..53).map(number).collect()
}
