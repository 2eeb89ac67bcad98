//! Messages with arguments. A device reports two numbers, so a message shows the values of its first
//! two arguments, if they are numbers. For the others it shows their source.

use std::any::TypeId;
use std::fmt;

use skel_runtime::fault::{self, Cause, Message, Site};

use super::checks::as_type;
use crate::Element;
use crate::lanes::{LANES, Lanes, Mask};

/// An argument's type and bits, if it has any.
#[derive(Clone, Copy)]
pub struct Reported(pub Option<(TypeId, u64)>);

/// An argument, and its source.
pub struct Shown(pub Reported, pub &'static str);

fn is<N>(ty: TypeId) -> bool {
    [typeid::of::<N>(), typeid::of::<&N>(), typeid::of::<&&N>()].contains(&ty)
}

macro_rules! formats {
    ($($format:ident $types:tt;)*) => {$(formats!(@one $format $types);)*};
    (@one $format:ident [$($ty:ident)*]) => {
        impl fmt::$format for Shown {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.0.0 {
                    $(Some((ty, bits)) if is::<$ty>(ty) => fmt::$format::fmt(&formats!(@from $ty bits), f),)*
                    _ => write!(f, "{{{}}}", self.1),
                }
            }
        }
    };
    (@from bool $bits:ident) => { ($bits != 0) };
    (@from char $bits:ident) => { char::from_u32($bits as u32).unwrap_or_default() };
    (@from f32 $bits:ident) => { f32::from_bits($bits as u32) };
    (@from f64 $bits:ident) => { f64::from_bits($bits) };
    (@from $ty:ident $bits:ident) => { ($bits as $ty) };
}

formats! {
    Display [i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64 bool char];
    Debug [i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64 bool char];
    LowerExp [i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64];
    UpperExp [i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64];
    Binary [i8 i16 i32 i64 isize u8 u16 u32 u64 usize];
    Octal [i8 i16 i32 i64 isize u8 u16 u32 u64 usize];
    LowerHex [i8 i16 i32 i64 isize u8 u16 u32 u64 usize];
    UpperHex [i8 i16 i32 i64 isize u8 u16 u32 u64 usize];
}

fn bits<T>(value: &T) -> u64 {
    fn number<T, N: Copy>(value: &T) -> Option<N> {
        as_type(value).or_else(|| as_type::<T, &N>(value).copied())
    }
    macro_rules! integers {
        ($($ty:ty)*) => { None$(.or(number::<T, $ty>(value).map(|it| it as u64)))* };
    }
    let single = number::<T, f32>(value).map(|it| it.to_bits().into());
    let floats = single.or(number::<T, f64>(value).map(f64::to_bits));
    (floats.or(integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize bool char))).unwrap_or(0)
}

/// The message that `text` makes of an `A` and a `B`.
pub(super) fn message<A, B, F: Fn(Reported, Reported) -> String + Copy>(_text: F) -> Message {
    const { assert!(size_of::<F>() == 0, "a message captures nothing") };
    Message(|[a, b]| {
        // SAFETY: this is a copy of `_text`, which has no bytes.
        let text = unsafe { std::mem::zeroed::<F>() };
        text(
            Reported(Some((typeid::of::<A>(), a))),
            Reported(Some((typeid::of::<B>(), b))),
        )
    })
}

#[cold]
#[inline(never)]
pub fn report<A, B>(
    a: &A,
    b: &B,
    text: impl Fn(Reported, Reported) -> String + Copy,
    site: Site,
) -> ! {
    fault::raise(
        Cause::Formatted(message::<A, B, _>(text)),
        site,
        bits(a),
        bits(b),
    )
}

/// Reports the arguments of the first active lane.
///
/// # Safety
/// The contract of lane code holds.
#[inline(always)]
pub unsafe fn report_lanes<A: Element, B: Element>(
    (a, b): (Lanes<A>, Lanes<B>),
    text: impl Fn(Reported, Reported) -> String + Copy,
    mask: Mask,
    site: Site,
) -> ! {
    let mut pairs = std::mem::MaybeUninit::<[(A, B); LANES]>::uninit();
    // SAFETY: some lane is active, and an active lane holds a value.
    let (a, b) = unsafe {
        let pairs = pairs.as_mut_ptr().cast();
        Lanes::zip(a, b).write(pairs, LANES);
        pairs.add(mask.bits().trailing_zeros() as usize).read()
    };
    report(&a, &b, text, site)
}
