//! Exact arithmetic on the integers of indices and bounds.

use std::ops::{Add, Mul, Sub};

use super::Primitive;

/// An integer, or nothing after an overflow or a division by zero. No test passes on nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Int(pub Option<i64>);

impl Int {
    #[inline(always)]
    pub const fn new(value: i64) -> Self {
        Self(Some(value))
    }

    #[inline(always)]
    pub fn of<T: Primitive>(value: T) -> Self {
        Self(value.integer())
    }

    #[inline(always)]
    fn with(self, other: Self, operation: impl FnOnce(i64, i64) -> Option<i64>) -> Self {
        Self(self.0.zip(other.0).and_then(|(a, b)| operation(a, b)))
    }

    #[inline(always)]
    pub fn quotient(self, other: Self) -> Self {
        self.with(other, i64::checked_div)
    }

    #[inline(always)]
    pub fn remainder(self, other: Self) -> Self {
        self.with(other, i64::checked_rem)
    }

    /// Of numbers that are not negative.
    #[inline(always)]
    pub fn div_ceil(self, other: Self) -> Self {
        self.with(other, |a, b| {
            (a >= 0 && b > 0).then(|| a.cast_unsigned().div_ceil(b.cast_unsigned()).cast_signed())
        })
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.with(other, |a, b| Some(a.min(b)))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.with(other, |a, b| Some(a.max(b)))
    }

    /// Two to this power.
    #[inline(always)]
    pub fn power(self, _: Self) -> Self {
        Self(self.0.filter(|it| (0..63).contains(it)).map(|it| 1 << it))
    }

    /// The bits of a number that has passed its tests.
    #[inline(always)]
    pub fn bits(self) -> usize {
        self.0.unwrap_or(0) as usize
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $checked:ident,)*) => {$(
        impl $operator for Int {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, i64::$checked)
            }
        }
    )*};
}

operators! {
    Add add checked_add,
    Sub sub checked_sub,
    Mul mul checked_mul,
}
