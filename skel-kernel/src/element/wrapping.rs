//! The operators of `Wrapping`. Scalar code runs std's, and those of lanes and devices wrap anyway.

use std::num::Wrapping;

use crate::kernel::Operator;
use crate::kernel::methods::integer::Integer;
use crate::kernel_fn;
use crate::lanes::{Assign, op};

macro_rules! operators {
    ($($name:ident $function:ident $assign:ident, |$a:ident, $b:ident: $right:ty| $value:expr;)*) => {$(
        #[kernel_fn]
        pub fn $function<T: Integer>(Wrapping($a): Wrapping<T>, $b: $right) -> Wrapping<T> {
            Wrapping($value)
        }

        #[kernel_fn]
        pub fn $assign<T: Integer>(place: &mut Wrapping<T>, other: $right) {
            *place = $function(*place, other);
        }

        impl<T: Integer> Operator<op::$name, $right> for Wrapping<T> {
            type Marker = $function<T>;
        }

        impl<T: Integer> Operator<Assign<op::$name>, $right> for Wrapping<T> {
            type Marker = $assign<T>;
        }
    )*};
}

operators! {
    Add add add_assign, |a, b: Wrapping<T>| a + b.0;
    Sub sub sub_assign, |a, b: Wrapping<T>| a - b.0;
    Mul mul mul_assign, |a, b: Wrapping<T>| a * b.0;
    BitAnd and and_assign, |a, b: Wrapping<T>| a & b.0;
    BitOr or or_assign, |a, b: Wrapping<T>| a | b.0;
    BitXor xor xor_assign, |a, b: Wrapping<T>| a ^ b.0;
    Shl shl shl_assign, |a, count: usize| a << count;
    Shr shr shr_assign, |a, count: usize| a >> count;
}

#[kernel_fn]
pub fn not<T: Integer>(x: Wrapping<T>) -> Wrapping<T> {
    Wrapping(!x.0)
}

#[kernel_fn]
pub fn neg<T: Integer>(x: Wrapping<T>) -> Wrapping<T> {
    Wrapping(x.0.wrapping_neg())
}

impl<T: Integer> Operator<op::Not, Self> for Wrapping<T> {
    type Marker = not<T>;
}

impl<T: Integer> Operator<op::Neg, Self> for Wrapping<T> {
    type Marker = neg<T>;
}
