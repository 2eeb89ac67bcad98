//! Values that hold shared references.
//!
//! Nothing can change an element while it is borrowed, and a kernel cannot see an address. So a copy
//! serves for a shared reference, and lanes and devices keep an `Option<&f32>` as an `Option<f32>`.

use super::{Plain, Slot, Value, never};
use crate::Element;
use crate::lanes::{Ref, Shared};

const BORROWS: &str = "a kernel cannot read references from here; copy what they refer to";

/// An element, a shared reference to one, or a tuple, an array, an `Option` or a `Result` of these.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot store, assign or choose a value of type `{Self}`",
    note = "it can with elements and shared references to them; elements are numbers, `bool`, `char`, tuples, arrays, `Option`, `Result`, and types with `#[derive(Element)]`",
    note = "bind a slice or a `&mut` by `let`, or keep its index"
)]
pub trait Ownable: Copy + Value {
    /// The element with a copy in the place of each reference.
    type SkelOwned: Element;

    /// Whether that is another type.
    const SKEL_BORROWS: bool = false;

    fn skel_owned(value: &Self) -> Self::SkelOwned;
}

/// The items of `Ownable` for an element.
#[doc(hidden)]
#[macro_export]
macro_rules! owns_itself {
    () => {
        type SkelOwned = Self;

        #[inline(always)]
        fn skel_owned(value: &Self) -> Self {
            *value
        }
    };
}

#[diagnostic::do_not_recommend]
impl<T: Ownable> Ownable for &T {
    type SkelOwned = T::SkelOwned;
    const SKEL_BORROWS: bool = true;

    #[inline(always)]
    fn skel_owned(value: &Self) -> T::SkelOwned {
        T::skel_owned(value)
    }
}

#[inline(always)]
pub fn owned<T: Ownable>(value: T) -> T::SkelOwned {
    T::skel_owned(&value)
}

/// `x.__owned()` is `owned(x)` in the typed copy. It needs no projection for a number, whose type may
/// still be open.
pub trait OwnedNumber: Plain {
    fn __owned(self) -> Self {
        self
    }
}

impl<T: Plain> OwnedNumber for T {}

pub trait OwnedOther: Ownable {
    fn __owned(&self) -> Self::SkelOwned {
        never()
    }
}

impl<T: Ownable> OwnedOther for T {}

/// Demands that a value be one that lanes can merge. The typed copy passes it in an array of one,
/// in which rustc cannot coerce a reference through `Deref`.
pub fn merged<T: Ownable>(_: [T; 1]) -> T {
    never()
}

/// The same for the items of an array.
pub fn each_merged<T: Ownable, const N: usize>(_: [[T; 1]; N]) -> [T; N] {
    never()
}

/// The same for an assignment.
pub fn assign<T: Ownable>(_place: &T, _value: [T; 1]) {}

/// The items, which must hold no references.
#[inline(always)]
pub(super) fn owned_items<T: Ownable>(items: &[T]) -> &[T::SkelOwned] {
    const { assert!(!T::SKEL_BORROWS, "{}", BORROWS) };
    // SAFETY: a type that borrows nothing is its own owned type.
    unsafe { &*(std::ptr::from_ref(items) as *const [T::SkelOwned]) }
}

#[inline(always)]
pub fn shared_place<T: Ownable>(value: &T) -> Ref<T::SkelOwned, Shared> {
    const { assert!(!T::SKEL_BORROWS, "{}", BORROWS) };
    Ref::shared(std::ptr::from_ref(value).cast())
}

/// The bytes of a constant.
pub fn owned_bytes<T: Ownable>(value: &T) -> Vec<u8> {
    let ty = T::SkelOwned::TYPE;
    // SAFETY: each pointer is to a value of the owned type.
    unsafe {
        if const { T::SKEL_BORROWS } {
            ty.bytes(std::ptr::from_ref(&T::skel_owned(value)).cast())
        } else {
            ty.bytes(std::ptr::from_ref(value).cast())
        }
    }
}

/// A uniform value that may hold references, in a form that lanes can share.
pub trait Flatten {
    type Flat: Value;

    fn flat(value: &Self) -> Self::Flat;
}

impl<T: Ownable> Flatten for T {
    type Flat = T::SkelOwned;

    #[inline(always)]
    fn flat(value: &T) -> T::SkelOwned {
        T::skel_owned(value)
    }
}

impl<'a, T: Element> Flatten for &'a [T] {
    type Flat = &'a [T];

    #[inline(always)]
    fn flat(value: &Self) -> &'a [T] {
        value
    }
}

impl<'a, T: Element> Flatten for &&'a [T] {
    type Flat = &'a [T];

    #[inline(always)]
    fn flat(value: &Self) -> &'a [T] {
        value
    }
}

#[inline(always)]
pub fn flat<T: Flatten>(value: T) -> T::Flat {
    T::flat(&value)
}

/// `Table(&CONSTANT).__flat()` is the reference itself, unless the constant is an array of references.
pub struct Table<R>(pub R);

impl<T: Ownable, const N: usize> Table<&[&T; N]> {
    #[inline(always)]
    pub fn __flat(self) -> [T::SkelOwned; N] {
        owned(self.0)
    }
}

pub trait FlatTable<R> {
    fn __flat(self) -> R;
}

impl<R> FlatTable<R> for Table<R> {
    #[inline(always)]
    fn __flat(self) -> R {
        self.0
    }
}

impl<T: Element> Slot<T> {
    /// Notes the type that lanes and devices have for what `value` is or refers to.
    pub fn peek_owned<V: Value<Target: Ownable<SkelOwned = T>> + ?Sized>(self, _value: &V) {}
}
