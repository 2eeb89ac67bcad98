//! Operators that work part by part: between two values, and with a number on either side.

use std::ops::Neg;

use num_traits::Num;

use crate::interop::parts::Parts;
use crate::{Element, kernel_fn};

#[kernel_fn]
pub fn map<V: Parts<T, N>, T: Element, const N: usize>(v: V, change: impl Fn(T) -> T) -> V {
    let mut parts = v.skel_parts();
    for k in 0..N {
        parts[k] = change(parts[k]);
    }
    V::skel_from_parts(parts)
}

#[kernel_fn]
pub fn zip_with<V: Parts<T, N>, T: Element, const N: usize>(
    a: V,
    b: V,
    join: impl Fn(T, T) -> T,
) -> V {
    let (mut parts, others) = (a.skel_parts(), b.skel_parts());
    for k in 0..N {
        parts[k] = join(parts[k], others[k]);
    }
    V::skel_from_parts(parts)
}

#[kernel_fn]
pub fn splat<V: Parts<T, N>, T: Element, const N: usize>(x: T) -> V {
    V::skel_from_parts([x; N])
}

#[kernel_fn]
pub fn neg<V: Parts<T, N>, T: Element + Neg<Output = T>, const N: usize>(v: V) -> V {
    map(v, |x: T| -x)
}

/// A module for each operator, with a function for each of its forms.
macro_rules! operators {
    ($($name:ident $symbol:tt),*) => {$(
        pub mod $name {
            use super::*;

            #[kernel_fn]
            pub fn both<V: Parts<T, N>, T: Element + Num, const N: usize>(a: V, b: V) -> V {
                zip_with(a, b, |x: T, y: T| x $symbol y)
            }

            #[kernel_fn]
            pub fn number_right<V: Parts<T, N>, T: Element + Num, const N: usize>(a: V, x: T) -> V {
                both(a, splat(x))
            }

            #[kernel_fn]
            pub fn number_left<V: Parts<T, N>, T: Element + Num, const N: usize>(x: T, b: V) -> V {
                both(splat(x), b)
            }

            #[kernel_fn]
            pub fn assign<V: Parts<T, N>, T: Element + Num, const N: usize>(a: &mut V, b: V) {
                *a = both(*a, b);
            }

            #[kernel_fn]
            pub fn assign_number<V: Parts<T, N>, T: Element + Num, const N: usize>(a: &mut V, x: T) {
                *a = number_right(*a, x);
            }
        }
    )*};
}

operators!(sum +, difference -, product *, quotient /);

pub use difference::both as sub;
pub use product::{both as mul, number_right as scale};
pub use quotient::number_right as unscale;
pub use sum::both as add;
