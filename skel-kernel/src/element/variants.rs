//! Which variant a path names, and where its fields lie.
//!
//! A macro cannot tell whether `Name { .. }` is a struct or a variant, or which. So generated code
//! tries the path as a pattern on a sample of each variant, while it is compiled:
//!
//! ```text
//! const {
//!     let mut search = Search::NEW;
//!     while let Some(sample) = search.next() { if let Name { .. } = sample { break } }
//!     search.found(["radius"])
//! }
//! ```

use std::marker::PhantomData;

use skel_runtime::ir::{Enum, Field, Scalar, Type};

use crate::Element;
use crate::kernel::key;
use crate::lanes::{Address, Leaves};

/// A struct or an enum.
///
/// # Safety
/// `Samples` is an array of `COUNT` values, one of each variant and in their order. The other items
/// describe the type truthfully.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element, so a kernel cannot build it or match on it",
    note = "put `#[derive(Element)]` on the type"
)]
pub unsafe trait Variants: Element {
    /// A struct has no samples.
    const COUNT: usize;
    type Samples: Copy;
    const SAMPLES: Self::Samples;

    /// See [`Enum::variants`].
    const PAYLOADS: &'static [Field] = &[];

    /// The integer of an enum's `repr`.
    const REPR: Option<Scalar> = None;

    /// The address of the fields, in lane code.
    type At<A: Address>: Address;

    /// # Safety
    /// The contract of lane code holds.
    unsafe fn fields_at<A: Address>(address: A) -> Self::At<A>;

    /// Visits the scalars of a variant's fields, for an enum that lies at `offset`.
    ///
    /// # Safety
    /// As for `Element::leaves`.
    #[inline(always)]
    unsafe fn payload(_visitor: &impl Leaves, _offset: usize, _variant: usize) {}
}

/// The items of [`Variants`] for a type whose fields do not overlap, given its samples.
#[doc(hidden)]
#[macro_export]
macro_rules! disjoint_fields {
    ($count:literal $($sample:expr),*) => {
        const COUNT: usize = $count;
        type Samples = [Self; $count];
        const SAMPLES: [Self; $count] = [$($sample),*];
        type At<__A: $crate::lanes::Address> = __A;

        #[inline(always)]
        unsafe fn fields_at<__A: $crate::lanes::Address>(address: __A) -> __A {
            address
        }
    };
}

/// The layout of an enum that has fields.
#[inline(always)]
pub(crate) const fn layout<E: Element>() -> Option<&'static Enum> {
    match E::TYPE {
        Type::Enum(layout) => Some(layout),
        _ => None,
    }
}

/// The place of a variant in the order of discriminants, which derived comparisons follow.
#[inline(always)]
pub(crate) fn rank<E: Variants>(variant: usize) -> usize {
    let (Some(layout), Some(scalar)) = (const { (layout::<E>(), E::REPR) }) else {
        return variant;
    };
    let flip = u64::from(matches!(scalar, Scalar::Signed(_))) << (scalar.bits() - 1);
    let is_before = |tag: &&u64| **tag ^ flip < layout.tags[variant] ^ flip;
    layout.tags.iter().filter(is_before).count()
}

pub(super) const fn sample<T: Variants>(samples: &T::Samples, variant: usize) -> &T {
    assert!(variant < T::COUNT);
    // SAFETY: the samples are an array of so many.
    unsafe { &*std::ptr::from_ref(samples).cast::<T>().add(variant) }
}

pub struct Search<T: Variants> {
    samples: T::Samples,
    tried: usize,
}

/// A variant's number, and the offsets of some of its fields.
#[derive(Clone, Copy)]
pub struct Found<T, const N: usize> {
    pub(crate) variant: usize,
    pub(crate) offsets: [usize; N],
    ty: PhantomData<T>,
}

impl<T: Variants> Search<T> {
    pub const NEW: Self = Self {
        samples: T::SAMPLES,
        tried: 0,
    };

    pub const fn next(&mut self) -> Option<&T> {
        if self.tried == T::COUNT {
            return None;
        }
        self.tried += 1;
        Some(sample(&self.samples, self.tried - 1))
    }

    /// The variant that was tried last. `keys` are those of fields' names.
    pub const fn found<const N: usize>(self, keys: [u64; N]) -> Found<T, N> {
        let variant = self.tried.saturating_sub(1);
        let fields = match T::TYPE {
            Type::Enum(layout) => layout.variants[variant].ty.fields(),
            other => other.fields(),
        };
        let (mut offsets, mut pair) = ([0; N], 0);
        while pair < N * fields.len() {
            let (wanted, field) = (pair % N, &fields[pair / N]);
            if keys[wanted] == key(field.name) {
                offsets[wanted] = field.offset;
            }
            pair += 1;
        }
        Found {
            variant,
            offsets,
            ty: PhantomData,
        }
    }
}

/// The integer of this size and sign, for an enum that has no `repr`.
pub struct Integer<const SIZE: usize, const IS_SIGNED: bool>;

pub trait IntegerType {
    type Type: Element;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl IntegerType for Integer<{ size_of::<$ty>() }, { <$ty>::MIN != 0 }> {
            type Type = $ty;
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);
