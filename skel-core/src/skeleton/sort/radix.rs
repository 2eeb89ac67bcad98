//! A radix sort on one thread.
//!
//! It sorts by the highest bits in which the keys differ, least digit first, and takes just enough
//! of them to tell most items apart. Items that still agree are then sorted in the same way.

use std::marker::PhantomData;
use std::slice;

use skel_kernel::{Element, Kernel};
use skel_runtime::plan::Mode;

use super::merge::{disorder, insert_each};
use crate::chain::in_scalars;

/// The widest digit. Its counts, and a line for each, stay in the cache.
pub(super) const WIDEST: usize = 11;

/// So many items are sorted by insertion.
const FEW: usize = 24;

/// With so many bits more than their number has, few random items agree.
const SPARE_BITS: usize = 4;

/// The keys of `T`s, as numbers of `width` bits. The `unsafe` methods need the captures current, and a
/// CPU that supports the mode.
pub(super) struct Radix<T, B, P> {
    /// The 64 bits of an item's key from a bit on.
    pub(super) bits: B,
    precedes: P,
    pub(super) width: usize,
    item: PhantomData<T>,
}

/// The places that are left for the items with one value of a digit.
#[derive(Clone, Copy, Default)]
pub(super) struct Places {
    next: usize,
    end: usize,
}

impl Places {
    /// Moves places that were counted from zero, and gives their end.
    pub(super) fn move_to(&mut self, next: usize) -> usize {
        *self = Self {
            next,
            end: next + self.end,
        };
        self.end
    }
}

/// `width` bits from bit `from` on.
#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub(super) from: usize,
    pub(super) width: usize,
}

impl<T: Element, B: Kernel<(T, usize), Output = u64>, P: Kernel<(T, T), Output = bool>>
    Radix<T, B, P>
{
    pub(super) fn new(bits: B, precedes: P, width: usize) -> Self {
        Self {
            bits,
            precedes,
            width,
            item: PhantomData,
        }
    }

    /// Calls `work` with what gives an item's bits from `from` on.
    #[inline(always)]
    unsafe fn with_bits<R>(
        &self,
        from: usize,
        mode: Mode,
        work: impl FnOnce(Bits<'_, B, T>) -> R,
    ) -> R {
        // SAFETY: by the caller's promise.
        unsafe {
            in_scalars(
                mode,
                #[inline(always)]
                || {
                    work(Bits {
                        kernel: &self.bits,
                        env: self.bits.bind(),
                        from,
                    })
                },
            )
        }
    }

    /// The width of the keys less the high bits in which all equal that of `first`. From `below` on
    /// they are known to.
    pub(super) unsafe fn differing(
        &self,
        items: &[T],
        first: T,
        mut below: usize,
        mode: Mode,
    ) -> usize {
        while below > 0 {
            below = (below - 1) / 64 * 64;
            // SAFETY: by the caller's promise.
            let differences = unsafe {
                self.with_bits(
                    below,
                    mode,
                    #[inline(always)]
                    |bits| {
                        let first = bits.of(first);
                        items
                            .iter()
                            .fold(0, |all, &item| all | (bits.of(item) ^ first))
                    },
                )
            };
            if differences != 0 {
                return below + differences.ilog2() as usize + 1;
            }
        }
        0
    }

    /// Adds a place for each item, to those for the value of its digit.
    pub(super) unsafe fn count(
        &self,
        items: &[T],
        digit: Digit,
        counts: &mut [Places],
        mode: Mode,
    ) {
        let mask = counts[..1 << digit.width].len() - 1;
        // SAFETY: by the caller's promise.
        unsafe {
            self.with_bits(
                digit.from,
                mode,
                #[inline(always)]
                |bits| {
                    items.iter().for_each(|&item| {
                        counts.get_unchecked_mut(bits.of(item) as usize & mask).end += 1
                    })
                },
            );
        }
    }

    /// Moves each item to the next of its digit's `places`, counted from `to`.
    ///
    /// # Safety
    /// Those places are the caller's, and overlap no item.
    pub(super) unsafe fn scatter(
        &self,
        items: &[T],
        digit: Digit,
        places: &mut [Places],
        to: *mut T,
        mode: Mode,
    ) {
        let mask = places[..1 << digit.width].len() - 1;
        // SAFETY: by the caller's promise. A key may differ from when it was counted, as through an
        // impure `Default`. But if no value's places run out, each is filled once.
        unsafe {
            self.with_bits(
                digit.from,
                mode,
                #[inline(always)]
                |bits| {
                    for &item in items {
                        let place = places.get_unchecked_mut(bits.of(item) as usize & mask);
                        let at = place.next;
                        if at == place.end {
                            disorder();
                        }
                        place.next = at + 1;
                        to.add(at).write(item);
                    }
                },
            );
        }
    }

    /// Sorts items whose keys agree from bit `below` on.
    ///
    /// # Safety
    /// `spare` has space for the items.
    pub(super) unsafe fn sort(&self, items: &mut [T], spare: *mut T, below: usize, mode: Mode) {
        let (mut next, mut open) = (Some((items, below)), Vec::new());
        // SAFETY: by the caller's promise.
        unsafe {
            let env = self.precedes.bind();
            let insert =
                |items: &mut [T]| insert_each(items, |a, b| self.precedes.one(&env, (a, b)));
            while let Some((items, below)) = next.take().or_else(|| open.pop()) {
                if items.len() <= FEW {
                    insert(items);
                    continue;
                }
                let below = self.differing(items, items[0], below, mode);
                let from @ 1.. = self.sort_by_high_bits(items, spare, below, mode) else {
                    continue;
                };
                self.with_bits(
                    from,
                    mode,
                    #[inline(always)]
                    |bits| {
                        for alike in items.chunk_by_mut(|&a, &b| bits.of(a) == bits.of(b)) {
                            match alike.len() {
                                ..=FEW => insert(alike),
                                _ => open.push((alike, from)),
                            }
                        }
                    },
                );
            }
        }
    }

    /// Sorts by some bits under `below`, and gives the lowest of them.
    unsafe fn sort_by_high_bits(
        &self,
        items: &mut [T],
        spare: *mut T,
        below: usize,
        mode: Mode,
    ) -> usize {
        let (len, magnitude) = (items.len(), items.len().ilog2() as usize);
        let widest = WIDEST.min(magnitude + 1);
        let digits = below.min(magnitude + SPARE_BITS).div_ceil(widest);
        let lowest = below.saturating_sub(digits * widest);
        let (first, width) = (items.as_mut_ptr(), (below - lowest).div_ceil(digits.max(1)));
        let (mut from, mut to) = (first, spare);
        let mut table = std::mem::MaybeUninit::<[Places; 1 << WIDEST]>::uninit();
        // SAFETY: by the caller's promise. The counts add up to `len`, and each digit fills the other buffer.
        unsafe {
            for digit in (0..digits).map(|digit| Digit {
                from: lowest + digit * width,
                width,
            }) {
                let table = table.as_mut_ptr().cast::<Places>();
                table.write_bytes(0, 1 << width);
                let (items, places) = (
                    slice::from_raw_parts(from, len),
                    slice::from_raw_parts_mut(table, 1 << width),
                );
                self.count(items, digit, places, mode);
                (places.iter_mut()).fold(0, |next, places| places.move_to(next));
                self.scatter(items, digit, places, to, mode);
                (from, to) = (to, from);
            }
            if from != first {
                first.copy_from_nonoverlapping(from, len);
            }
        }
        lowest
    }
}

struct Bits<'a, B: Kernel<(T, usize)>, T> {
    kernel: &'a B,
    env: B::Env,
    from: usize,
}

impl<T: Element, B: Kernel<(T, usize), Output = u64>> Bits<'_, B, T> {
    #[inline(always)]
    fn of(&self, item: T) -> u64 {
        self.kernel.one(&self.env, (item, self.from))
    }
}
