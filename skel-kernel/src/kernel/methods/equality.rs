//! `==` on arrays and tuples of scalars. Other parts could have a `PartialEq` that a kernel cannot
//! see.

use crate::kernel::Operator;
use crate::lanes::op;
use crate::{Element, kernel_fn};

/// A number or a `bool`.
pub trait Plain: Element + PartialEq {}

macro_rules! plain {
    ($($ty:ty),*) => {$(impl Plain for $ty {})*};
}

plain!(
    bool, f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize
);

#[kernel_fn]
pub fn arrays<T: Plain, const N: usize>(a: [T; N], b: [T; N]) -> bool {
    let mut equal = true;
    for i in 0..N {
        equal &= a[i] == b[i];
    }
    equal
}

impl<T: Plain, const N: usize> Operator<op::Eq, Self> for [T; N] {
    type Marker = arrays<T, N>;
}

macro_rules! tuples {
    ($($name:ident($($index:tt $part:ident),*))*) => {$(
        #[kernel_fn]
        pub fn $name<$($part: Plain),*>(a: ($($part,)*), b: ($($part,)*)) -> bool {
            $(a.$index == b.$index)&&*
        }

        impl<$($part: Plain),*> Operator<op::Eq, Self> for ($($part,)*) {
            type Marker = $name<$($part),*>;
        }
    )*};
}

tuples! {
    singles(0 A)
    pairs(0 A, 1 B)
    triples(0 A, 1 B, 2 C)
    quadruples(0 A, 1 B, 2 C, 3 D)
    quintuples(0 A, 1 B, 2 C, 3 D, 4 E)
    sextuples(0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    septuples(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    octuples(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}
