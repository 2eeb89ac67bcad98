//! What sorts take as keys, and the bits that have their order.

use std::cmp::Reverse;

use crate::{Element, Kernel, kernel};

/// The keys that `sort` takes: integers, floats, `bool`, `char`, and tuples and arrays of keys,
/// which go field by field. `-0.0` comes before `0.0`, and every NaN last. [`Reverse`] turns
/// a key's order round.
#[diagnostic::on_unimplemented(
    message = "a key is a number, or a tuple or an array of them, but this is `{Self}`",
    note = "`sort_by_key` can make a key of each item, and `sort_by` takes any comparison"
)]
pub trait Sortable: Element {
    /// The width of the unsigned number that has the key's order.
    #[doc(hidden)]
    const SKEL_BITS: usize;

    /// The 64 bits of that number from a bit on, which lies below its width.
    #[doc(hidden)]
    fn skel_bits() -> impl Kernel<(Self, usize), Output = u64>;
}

macro_rules! scalars {
    ($($ty:ty, $width:expr, |$key:ident| $number:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Sortable for $ty {
            const SKEL_BITS: usize = $width as usize;

            #[allow(clippy::unnecessary_cast)]
            fn skel_bits() -> impl Kernel<(Self, usize), Output = u64> {
                kernel!(|$key: $ty, from: usize| ($number).wrapping_shr(from as u32) as u64)
            }
        }
    )*};
}

macro_rules! integers {
    ($($signed:ident $unsigned:ident),*) => {$(
        scalars! {
            $unsigned, $unsigned::BITS, |key| key;
            $signed, $signed::BITS, |key| (key ^ $signed::MIN) as $unsigned;
        }
    )*};
}

macro_rules! floats {
    ($($float:ident $signed:ident $unsigned:ident),*) => {$(
        scalars! {
            $float, $signed::BITS, |key| {
                let bits = key.to_bits() as $signed;
                let ordered = bits ^ ((bits >> ($signed::BITS - 1)) | $signed::MIN);
                (ordered | -(key.is_nan() as $signed)) as $unsigned
            };
        }
    )*};
}

integers!(i8 u8, i16 u16, i32 u32, i64 u64, i128 u128, isize usize);
floats!(f32 i32 u32, f64 i64 u64);
scalars! {
    bool, 1, |key| key as u32;
    char, 21, |key| key as u32;
}

#[diagnostic::do_not_recommend]
impl<T: Sortable> Sortable for Reverse<T> {
    const SKEL_BITS: usize = T::SKEL_BITS;

    fn skel_bits() -> impl Kernel<(Self, usize), Output = u64> {
        let bits = T::skel_bits();
        kernel!(move |key: Reverse<T>, from: usize| {
            let beyond = (from + 64).saturating_sub(T::SKEL_BITS);
            bits(key.0, from) ^ (u64::MAX >> beyond)
        })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Sortable, const N: usize> Sortable for [T; N] {
    const SKEL_BITS: usize = {
        assert!(N > 0, "an array in a key needs at least one item");
        N * T::SKEL_BITS
    };

    fn skel_bits() -> impl Kernel<(Self, usize), Output = u64> {
        let bits = T::skel_bits();
        kernel!(move |key: [T; N], from: usize| {
            let (mut behind, within) = (from / T::SKEL_BITS, from % T::SKEL_BITS);
            let mut word = bits(key[N - 1 - behind], within);
            let mut filled = T::SKEL_BITS - within;
            while behind + 1 < N && filled < 64 {
                behind += 1;
                word |= bits(key[N - 1 - behind], 0) << filled;
                filled += T::SKEL_BITS;
            }
            word
        })
    }
}

macro_rules! tuples {
    ($(($($field:tt $ty:ident $bits:ident),*))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($ty: Sortable),*> Sortable for ($($ty,)*) {
            const SKEL_BITS: usize = 0 $(+ $ty::SKEL_BITS)*;

            fn skel_bits() -> impl Kernel<(Self, usize), Output = u64> {
                $(let $bits = $ty::skel_bits();)*
                kernel!(move |key: ($($ty,)*), from: usize| {
                    let (mut word, mut start) = (0_u64, $($ty::SKEL_BITS +)* 0);
                    $(
                        start -= $ty::SKEL_BITS;
                        if from < start + $ty::SKEL_BITS && start < from + 64 {
                            word |= $bits(key.$field, from.saturating_sub(start)) << start.saturating_sub(from);
                        }
                    )*
                    word
                })
            }
        }
    )*};
}

tuples! {
    (0 A a, 1 B b)
    (0 A a, 1 B b, 2 C c)
    (0 A a, 1 B b, 2 C c, 3 D d)
    (0 A a, 1 B b, 2 C c, 3 D d, 4 E e)
    (0 A a, 1 B b, 2 C c, 3 D d, 4 E e, 5 F f)
    (0 A a, 1 B b, 2 C c, 3 D d, 4 E e, 5 F f, 6 G g)
    (0 A a, 1 B b, 2 C c, 3 D d, 4 E e, 5 F f, 6 G g, 7 H h)
}
