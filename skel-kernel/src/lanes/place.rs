//! Places and references. A reference is the place that it points to, so a
//! reference to a reference is the same thing and auto-deref costs nothing.

use std::marker::PhantomData;

use skel_runtime::ir::{Scalar, Type};

use super::{Address, Lanes, Local, Mask, Primitive, Shared, Simd, arch};
use crate::Element;
use crate::kernel::{Ownable, Slot, Value};

/// A place that holds a `T`.
pub struct Ref<T, A>(pub(super) A, PhantomData<fn() -> T>);

impl<T, A: Copy> Clone for Ref<T, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, A: Copy> Copy for Ref<T, A> {}

impl<T, A> Ref<T, A> {
    #[inline(always)]
    pub(super) fn at(address: A) -> Self {
        Self(address, PhantomData)
    }
}

impl<T> Ref<T, Shared> {
    #[inline(always)]
    pub fn shared(value: *const T) -> Self {
        Self::at(Shared(value.cast()))
    }
}

impl<T> Ref<T, Local> {
    #[inline(always)]
    pub fn local(lanes: *mut Lanes<T>) -> Self {
        Self::at(Local(lanes.cast()))
    }

    /// Overwrites all lanes.
    #[inline(always)]
    pub unsafe fn set(self, value: Lanes<T>) {
        self.0.0.cast::<Lanes<T>>().write(value);
    }
}

/// A place that holds a `[T]`.
pub struct Slice<T, A> {
    pub(super) first: Ref<T, A>,
    /// Equal in all lanes if all lanes have the same address.
    pub(super) len: Lanes<u64>,
}

impl<T, A: Copy> Clone for Slice<T, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, A: Copy> Copy for Slice<T, A> {}

impl<T> Slice<T, Shared> {
    #[inline(always)]
    pub unsafe fn shared(items: &[T]) -> Self {
        let (first, len) = (Ref::shared(items.as_ptr()), u64::splat(items.len() as u64));
        Self { first, len }
    }
}

impl<T> Slice<T, Local> {
    /// Each lane has its own `len` items.
    #[inline(always)]
    pub unsafe fn local(items: *mut Lanes<T>, len: usize) -> Self {
        let (first, len) = (Ref::local(items), u64::splat(len as u64));
        Self { first, len }
    }
}

/// A kernel parameter that is not an element. Arguments reach lane code as a
/// `Lanes<Args>`, in which such a parameter's storage holds its lane form.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}` as a parameter",
    note = "items are passed by value; the references are `&[T]` for a table, `&mut T` for the state of `unfold` and `&mut [T]` for `update_rows`"
)]
pub trait Handle {
    type Wide: Wide;
}

impl<T: Element> Handle for &[T] {
    type Wide = Slice<T, Shared>;
}

impl<T: Element> Handle for &mut T {
    type Wide = Ref<T, Local>;
}

impl<T: Element> Handle for &mut [T] {
    type Wide = Slice<T, Local>;
}

impl<T: Handle> Lanes<T> {
    #[inline(always)]
    pub unsafe fn handle(wide: T::Wide) -> Self {
        const { assert!(size_of::<T::Wide>() <= size_of::<Self>()) };
        let mut storage = Self::uninit();
        storage.bytes().cast::<T::Wide>().write_unaligned(wide);
        storage
    }
}

/// The lane form of a parameter that is no element.
///
/// # Safety
/// `Lanes::handle` made the argument.
#[inline(always)]
pub unsafe fn take<T: Handle>(argument: Ref<T, Local>) -> T::Wide {
    argument.0.0.cast::<T::Wide>().read_unaligned()
}

/// Anything that a variable of lane code holds.
pub trait Wide: Copy {
    type Place: Place;
    /// What a pattern binds for a part of this: a copy, or a reference.
    type Part<F: Element, A: Address>: Wide;

    /// Whether this holds the value itself, and is not a reference.
    const OWNS: bool = false;

    /// The value in lane 0, if the type is `usize`.
    #[inline(always)]
    unsafe fn as_index(self) -> usize {
        0
    }

    /// The variable's storage, or what it refers to.
    unsafe fn place(variable: *mut Self) -> Self::Place;
    unsafe fn part<F: Element, A: Address>(part: Ref<F, A>) -> Self::Part<F, A>;
}

pub trait Place: Wide {
    type Value: Wide;

    unsafe fn read(self) -> Self::Value;
}

impl<T: Element> Wide for Lanes<T> {
    type Place = Ref<T, Local>;
    type Part<F: Element, A: Address> = Lanes<F>;
    const OWNS: bool = true;

    #[inline(always)]
    unsafe fn place(variable: *mut Self) -> Self::Place {
        Ref::local(variable)
    }

    #[inline(always)]
    unsafe fn part<F: Element, A: Address>(part: Ref<F, A>) -> Lanes<F> {
        part.read()
    }
}

/// The items of [`Wide`] for a type that is its own place, such as a reference.
macro_rules! refers {
    () => {
        type Place = Self;
        type Part<F: Element, B: $crate::lanes::Address> = $crate::lanes::Ref<F, B>;

        #[inline(always)]
        unsafe fn place(variable: *mut Self) -> Self {
            // SAFETY: the variable is live, by the contract of lane code.
            unsafe { *variable }
        }

        #[inline(always)]
        unsafe fn part<F: Element, B: $crate::lanes::Address>(
            part: $crate::lanes::Ref<F, B>,
        ) -> Self::Part<F, B> {
            part
        }
    };
}
pub(crate) use refers;

/// The items of [`Place`] for a type that cannot be read as a whole, such as a slice.
macro_rules! opaque {
    () => {
        type Value = Self;

        #[inline(always)]
        unsafe fn read(self) -> Self {
            self
        }
    };
}
pub(crate) use opaque;

impl<T: Element, A: Address> Wide for Ref<T, A> {
    refers!();

    #[inline(always)]
    unsafe fn as_index(self) -> usize {
        if const { matches!(T::TYPE, Type::Scalar(Scalar::Unsigned(64))) } {
            self.read().cast::<u64>().first() as usize
        } else {
            0
        }
    }
}

impl<T: Element, A: Address> Place for Ref<T, A> {
    type Value = Lanes<T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn read(self) -> Lanes<T> {
        self.0.load()
    }
}

impl<T: Element, A: Address> Wide for Slice<T, A> {
    refers!();
}

impl<T: Element, A: Address> Place for Slice<T, A> {
    opaque!();
}

/// The place of a value that is the same in all lanes.
#[inline(always)]
pub unsafe fn share<V: Value + ?Sized>(value: &V) -> V::Shared {
    value.skel_share()
}

#[inline(always)]
pub unsafe fn part<W: Wide, F: Element, A: Address>(
    _whole: *const W,
    part: Ref<F, A>,
) -> W::Part<F, A> {
    W::part(part)
}

/// `Self` has a field of type `F`. `KEY` is a tuple index, or a hash of the field's name.
///
/// # Safety
/// The field lies at `OFFSET`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no such field of its own",
    note = "if `Deref` leads to it, name the field that holds it"
)]
pub unsafe trait Field<const KEY: u64, F> {
    const OFFSET: usize;
}

#[inline(always)]
pub unsafe fn field<const KEY: u64, T: Field<KEY, F>, F, A: Address>(
    place: Ref<T, A>,
) -> Ref<F, A> {
    Ref::at(place.0.advance(T::OFFSET))
}

impl<A, B> Lanes<(A, B)> {
    #[inline(always)]
    pub unsafe fn zip(a: Lanes<A>, b: Lanes<B>) -> Self {
        let mut pair = Self::uninit();
        let place = Ref::local(&raw mut pair);
        field::<0, _, _, _>(place).set(a);
        field::<1, _, _, _>(place).set(b);
        pair
    }

    #[inline(always)]
    pub unsafe fn unzip(mut self) -> (Lanes<A>, Lanes<B>)
    where
        A: Element,
        B: Element,
    {
        let place = Ref::local(&raw mut self);
        (
            field::<0, _, _, _>(place).read(),
            field::<1, _, _, _>(place).read(),
        )
    }
}

impl<T: Element> Lanes<(T, T, T)> {
    #[inline(always)]
    pub unsafe fn unzip3(mut self) -> [Lanes<T>; 3] {
        let place = Ref::local(&raw mut self);
        [
            field::<0, _, _, _>(place).read(),
            field::<1, _, _, _>(place).read(),
            field::<2, _, _, _>(place).read(),
        ]
    }
}

/// Overwrites the active lanes of a place.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn store<T: Element, A: Address>(place: Ref<T, A>, value: Lanes<T>, mask: Mask) {
    place.0.store(value, mask);
}

/// The lanes that a write through `variable` may change, if idle ones never use it again.
#[inline(always)]
pub unsafe fn spare<W: Wide>(_variable: *const W, mask: Mask) -> Mask {
    if W::OWNS { Mask::all() } else { mask }
}

/// Storage for a value that is about to be filled in.
#[inline(always)]
pub unsafe fn blank<T: Ownable>(_: Slot<T>) -> Lanes<T::SkelOwned> {
    Lanes::zeroed()
}

#[inline(always)]
pub unsafe fn set_item<T: Element, const N: usize>(
    array: *mut Lanes<[T; N]>,
    index: usize,
    item: Lanes<T>,
) {
    array.cast::<Lanes<T>>().add(index).write(item);
}

#[inline(always)]
pub unsafe fn repeat<S: Ownable<SkelOwned = T>, T: Element, const N: usize>(
    _: Slot<[S; N]>,
    item: Lanes<T>,
) -> Lanes<[T; N]> {
    let mut array = Lanes::uninit();
    for index in 0..N {
        set_item(&raw mut array, index, item);
    }
    array
}

/// `from as B`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn convert<A: Element, B: Element>(_: Slot<B>, from: Lanes<A>) -> Lanes<B> {
    const {
        assert!(
            A::Primitive::SCALAR.is_some() && B::Primitive::SCALAR.is_some(),
            "a kernel casts only numbers, `bool` and enums"
        );
    }
    arch::convert::<A::Primitive, B::Primitive>(from.primitive()).cast()
}
