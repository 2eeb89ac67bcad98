//! One value for each lane.

use std::mem::MaybeUninit;
use std::ops::RangeInclusive;

use skel_runtime::ir::Type;

use super::words::{canonical, each_word};
use super::{LANES, Mask, Simd, arch};
use crate::Element;
use crate::element::Variants;

/// Sixteen values, stored scalar by scalar: the scalar at byte `n` of a `T` has
/// its sixteen copies side by side from byte `16 * n`. So a field of a
/// `Lanes<Struct>` is itself a `Lanes<Field>`, and touching it touches nothing else.
///
/// Scalars can thus lie where a `[T; 16]` has padding. rustc copies a `MaybeUninit` whole, but the
/// language does not promise that, and Miri's validation drops those bytes. Stable Rust cannot
/// name `[u8; 16 * size_of::<T>()]`, so only a lane type for each element would avoid this.
#[repr(transparent)]
pub struct Lanes<T>(MaybeUninit<[T; LANES]>);

impl<T: Copy> Clone for Lanes<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Copy> Copy for Lanes<T> {}

/// How many bytes ahead of a gang to prefetch. The hardware does not look past a page's end.
const AHEAD: usize = 4096;

/// Gangs of larger items are too far apart for that prefetch.
const LARGEST_PREFETCHED: usize = 128;

/// Aligns a value that stays in memory through a hot loop, so no vector straddles two cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// An operation on each scalar of an element.
pub trait Leaves {
    unsafe fn leaf<P: Simd>(&self, offset: usize);

    /// An enum that has fields. Whatever reads ordinary memory must override this.
    #[inline(always)]
    unsafe fn variants<E: Variants>(&self, offset: usize) {
        each_word::<E>(self, offset);
    }
}

/// Consecutive items that run together. Lanes beyond `count` repeat the last
/// item, so every lane holds real data and a kernel starts with all lanes active.
#[derive(Clone, Copy, Debug)]
pub struct Gang {
    pub start: usize,
    pub count: usize,
}

impl Gang {
    #[inline(always)]
    pub fn full(start: usize) -> Self {
        let count = LANES;
        Self { start, count }
    }

    #[inline(always)]
    pub fn item(self, lane: usize) -> usize {
        self.start + lane.min(self.count - 1)
    }

    #[inline(always)]
    pub unsafe fn indices(self) -> Lanes<usize> {
        let steps = match self.count {
            LANES => Lanes::counting(1),
            _ => u64::min_lanes(Lanes::counting(1), u64::splat(self.count as u64 - 1)),
        };
        u64::add_lanes(u64::splat(self.start as u64), steps).cast()
    }
}

/// The sixteen copies of the scalar at `offset`.
#[inline(always)]
pub(super) unsafe fn leaf_at<P>(lanes: *mut u8, offset: usize) -> *mut Lanes<P> {
    lanes.add(offset * LANES).cast()
}

impl<T> Lanes<T> {
    #[inline(always)]
    pub fn zeroed() -> Self {
        Self(MaybeUninit::zeroed())
    }

    #[inline(always)]
    pub fn uninit() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub(super) fn bytes(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }

    /// The same bits as another type of the same size.
    ///
    /// # Safety
    /// `U` has that size, and its scalars lie where those of `T` do.
    #[inline(always)]
    pub unsafe fn cast<U>(self) -> Lanes<U> {
        debug_assert!(size_of::<T>() == size_of::<U>());
        (&raw const self).cast::<Lanes<U>>().read_unaligned()
    }
}

impl<P: Simd> Lanes<P> {
    #[inline(always)]
    pub fn each(mut value: impl FnMut(usize) -> P) -> Self {
        let mut lanes = [MaybeUninit::<P>::uninit(); LANES];
        for (lane, slot) in lanes.iter_mut().enumerate() {
            slot.write(value(lane));
        }
        if const { size_of::<P>() == 16 } {
            let (from, mut halves) = (lanes.as_ptr().cast::<u64>(), Self::uninit());
            for word in 0..2 * LANES {
                // SAFETY: such an integer is two words, and each has sixteen copies side by side.
                unsafe {
                    *halves.bytes().cast::<u64>().add(word) =
                        *from.add(word % LANES * 2 + word / LANES)
                };
            }
            return halves;
        }
        // SAFETY: the lanes of a scalar are a plain array.
        unsafe { lanes.as_ptr().cast::<Self>().read() }
    }

    /// Lane 0. Reading it from a copy keeps the optimiser from cutting the original into scalars.
    #[inline(always)]
    pub unsafe fn first(self) -> P {
        arch::copied(self).lane(0)
    }

    /// # Safety
    /// `lane` is below [`LANES`], and has been written.
    #[inline(always)]
    pub unsafe fn lane(&self, lane: usize) -> P {
        if const { size_of::<P>() == 16 } {
            let word = self.0.as_ptr().cast::<u64>().add(lane);
            return [*word, *word.add(LANES)]
                .as_ptr()
                .cast::<P>()
                .read_unaligned();
        }
        self.0.as_ptr().cast::<P>().add(lane).read()
    }
}

impl Lanes<u64> {
    /// `0, step, 2 * step, ..`
    #[inline(always)]
    pub unsafe fn counting(step: usize) -> Self {
        const COUNT: [u64; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        u64::mul_lanes(
            COUNT.as_ptr().cast::<Self>().read(),
            u64::splat(step as u64),
        )
    }
}

impl<T: Element> Lanes<T> {
    #[inline(always)]
    pub unsafe fn splat(value: *const T) -> Self {
        struct Splat(*const u8, *mut u8);
        impl Leaves for Splat {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                *leaf_at(self.1, offset) = P::splat(*self.0.add(offset).cast());
            }

            #[inline(always)]
            unsafe fn variants<E: Variants>(&self, offset: usize) {
                let mut whole = MaybeUninit::<E>::uninit();
                canonical(self.0.add(offset).cast(), whole.as_mut_ptr());
                each_word::<E>(&Splat(whole.as_ptr().cast(), self.1.add(offset * LANES)), 0);
            }
        }
        let mut lanes = Self::uninit();
        T::leaves(&Splat(value.cast(), lanes.bytes()), 0);
        lanes
    }

    /// Reads each lane's value from where `from` says.
    #[inline(always)]
    pub unsafe fn gather(from: impl Fn(usize) -> *const T) -> Self {
        struct Gather<F>(F, *mut u8);
        impl<T, F: Fn(usize) -> *const T> Leaves for Gather<F> {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                *leaf_at(self.1, offset) = P::assemble(
                    #[inline(always)]
                    |lane| *(self.0)(lane).byte_add(offset).cast(),
                );
            }

            #[inline(always)]
            unsafe fn variants<E: Variants>(&self, offset: usize) {
                let mut all = MaybeUninit::<[E; LANES]>::uninit();
                let first = all.as_mut_ptr().cast::<E>();
                for lane in 0..LANES {
                    canonical((self.0)(lane).byte_add(offset).cast(), first.add(lane));
                }
                let words = Gather(
                    #[inline(always)]
                    |lane| first.add(lane).cast_const(),
                    self.1.add(offset * LANES),
                );
                each_word::<E>(&words, 0);
            }
        }
        let mut lanes = Self::uninit();
        T::leaves(&Gather(from, lanes.bytes()), 0);
        lanes
    }

    /// Reads sixteen consecutive values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn read_all(from: *const T) -> Self {
        if const { is_scalar::<T>() } {
            from.cast::<Self>().read()
        } else if let Some(records) = arch::read_records(from) {
            records
        } else {
            Self::gather(
                #[inline(always)]
                |lane| from.add(lane),
            )
        }
    }

    /// Hints that the gangs after the one at `from` will be read in turn.
    #[inline(always)]
    pub fn read_ahead(from: *const T) {
        if const { size_of::<T>() <= LARGEST_PREFETCHED } {
            for line in 0..size_of::<Self>().div_ceil(64) {
                arch::prefetch_near(from.wrapping_byte_add(AHEAD + 64 * line));
            }
        }
    }

    /// Reads a gang's items from the array that starts at `items`.
    #[inline(always)]
    pub unsafe fn read(items: *const T, gang: Gang) -> Self {
        Self::read_ahead(items.add(gang.start));
        Self::read_now(items, gang)
    }

    /// The same, for a caller that does not go on along the array.
    #[inline(always)]
    pub unsafe fn read_now(items: *const T, gang: Gang) -> Self {
        #[cold]
        #[inline(never)]
        unsafe fn pad<T>(items: *const T, gang: Gang, padded: *mut T) {
            (0..LANES).for_each(|lane| padded.add(lane).copy_from(items.add(gang.item(lane)), 1));
        }
        let mut padded = MaybeUninit::<[T; LANES]>::uninit();
        let mut from = items.add(gang.start);
        if gang.count < LANES {
            pad(items, gang, padded.as_mut_ptr().cast());
            from = padded.as_ptr().cast();
        }
        Self::read_all(from)
    }

    /// Writes the values of the first `count` lanes side by side.
    ///
    /// # Safety
    /// `count` is at most [`LANES`].
    #[inline(always)]
    pub unsafe fn write(self, to: *mut T, count: usize) {
        if count == LANES {
            self.write_all(to);
        } else {
            let mut all = MaybeUninit::<[T; LANES]>::uninit();
            self.write_all(all.as_mut_ptr().cast());
            to.copy_from_nonoverlapping(all.as_ptr().cast(), count);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn write_all(mut self, to: *mut T) {
        struct Interleave<T>(*mut u8, *mut T);
        impl<T> Leaves for Interleave<T> {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                let leaf = *leaf_at::<P>(self.0, offset);
                for lane in 0..LANES {
                    *self.1.add(lane).byte_add(offset).cast() = leaf.lane(lane);
                }
            }
        }
        if const { is_scalar::<T>() } {
            to.cast::<Self>().write(self);
        } else if !arch::write_records(self, to) {
            T::leaves(&Interleave(self.bytes(), to), 0);
        }
    }

    /// Overwrites `to` scalar by scalar, in whole vectors. A plain copy would take the padding along,
    /// and so keep the value in memory. The scalar at the offset `except` is left out.
    #[inline(always)]
    pub unsafe fn copy_into(mut self, to: *mut Self, except: Option<usize>) {
        struct Copy(*mut u8, *mut u8, Option<usize>);
        impl Leaves for Copy {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                if self.2 != Some(offset) {
                    *leaf_at::<P>(self.1, offset) = arch::copied(*leaf_at(self.0, offset));
                }
            }
        }
        T::leaves(&Copy(self.bytes(), to.cast(), except), 0);
    }

    /// Keeps the optimiser from putting off the arithmetic that gives these scalars.
    #[inline(always)]
    pub unsafe fn settle(self) {
        if const { is_scalar::<T>() } {
            arch::settle(self.primitive());
        }
    }

    /// Overwrites the active lanes of `to`.
    #[inline(always)]
    pub unsafe fn blend_into(mut self, to: *mut Self, mask: Mask) {
        struct Blend(*mut u8, *mut u8, Mask);
        impl Leaves for Blend {
            #[inline(always)]
            unsafe fn leaf<P: Simd>(&self, offset: usize) {
                let to = leaf_at::<P>(self.1, offset);
                *to = P::select(self.2, *leaf_at(self.0, offset), *to);
            }
        }
        T::leaves(&Blend(self.bytes(), to.cast(), mask), 0);
    }

    /// The lanes of a scalar, as those of its primitive. A [`Marker`](crate::kernel::Marker)
    /// refuses other types.
    #[inline(always)]
    pub unsafe fn primitive(self) -> Lanes<T::Primitive> {
        self.cast()
    }
}

/// Whether the lanes of a `T` are a plain array.
pub(super) const fn is_scalar<T: Element>() -> bool {
    matches!(T::TYPE, Type::Scalar(_))
}

/// Whether each byte of a `T` belongs to a scalar of this size.
pub(super) const fn is_made_of<T: Element>(size: usize) -> bool {
    size_of::<T>() > 0 && scalar_bytes(T::TYPE, &(size..=size)) == size_of::<T>()
}

/// The bytes of a value that belong to scalars of these sizes, outside any enum.
pub(super) const fn scalar_bytes(ty: &Type, sizes: &RangeInclusive<usize>) -> usize {
    match ty {
        Type::Scalar(_) if *sizes.start() <= ty.size() && ty.size() <= *sizes.end() => ty.size(),
        Type::Scalar(_) | Type::Enum(_) => 0,
        Type::Array(item, len) => scalar_bytes(item, sizes) * *len,
        Type::Record { fields, .. } => {
            let (mut total, mut field) = (0, 0);
            while field < fields.len() {
                total += scalar_bytes(fields[field].ty, sizes);
                field += 1;
            }
            total
        }
    }
}
