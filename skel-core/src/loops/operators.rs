//! The operators of reductions and of bins.

use std::ops::{BitAnd, BitOr, BitXor};

use skel_kernel::{Element, Kernel, kernel, number};

use super::Primitive;

/// An operator that is associative and commutes, with its identity.
pub struct Operator<T, K> {
    pub identity: T,
    pub kernel: K,
}

impl<T: Element, K: Kernel<(T, T), Output = T>> Operator<T, K> {
    /// Joins two values on the host.
    pub fn join(&self, a: T, b: T) -> T {
        // SAFETY: these kernels capture no container, and the view ends here.
        self.kernel.one(&unsafe { self.kernel.bind() }, (a, b))
    }
}

macro_rules! operators {
    ($($name:ident [$($bound:tt)*] $identity:expr, $kernel:expr;)*) => {$(
        /// The argument only gives the type.
        pub fn $name<T: Primitive $($bound)*>(_: T) -> Operator<T, impl Kernel<(T, T), Output = T>> {
            Operator { identity: $identity, kernel: $kernel }
        }
    )*};
}

operators! {
    sum [] T::IDENTITIES[0], number::add::<T>();
    product [] T::IDENTITIES[1], number::multiply::<T>();
    min [] T::IDENTITIES[2], number::lesser::<T>();
    max [] T::IDENTITIES[3], number::greater::<T>();
    and [+ BitAnd<Output = T>] T::IDENTITIES[4], kernel!(|a: T, b: T| a & b);
    or [+ BitOr<Output = T>] T::default(), kernel!(|a: T, b: T| a | b);
    xor [+ BitXor<Output = T>] T::default(), kernel!(|a: T, b: T| a ^ b);
}

pub fn minus_one<T: Primitive>(_: T) -> T {
    T::MINUS_ONE
}

#[inline(always)]
pub fn is_float<T: Primitive>(_: T) -> bool {
    T::IS_FLOAT
}
