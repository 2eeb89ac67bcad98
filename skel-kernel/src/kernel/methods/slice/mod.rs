//! The methods of slices and arrays. The macros expand those that take a closure or give slices.

pub mod items;
pub mod sorting;

use std::cmp::Ordering;
use std::ops::RangeBounds;
use std::slice::{Chunks, ChunksExact, ChunksExactMut, ChunksMut, SliceIndex, Windows};

use items::*;
pub use items::{equal, is_empty};
use skel_macros::built_in_methods;
use skel_runtime::fault::here;
use sorting::*;

use crate::Element;
use crate::kernel::{Bounds, Derives, OfSlice, Ownable, Total, check_step};
use crate::lanes::{Builtin, op};

const EMPTY_RUN: &str = "windows or chunks of length zero";

/// What `select_nth_unstable` gives.
type Parted<'a, T> = (&'a mut [T], &'a mut T, &'a mut [T]);

built_in_methods! {
    /// Where std leaves a result open, as among equal items, scalar code takes the steps of lanes and devices.
    pub trait RunSlice<T>: AsRef<[T]> + AsMut<[T]>;

    #[origin(OfSlice)]
    pub trait SliceMethods<T: Ownable>: AsRef<[T]> {
        fn len(&self) -> usize = Builtin<op::Len, T::SkelOwned>;
        fn is_empty(&self) -> bool = is_empty<T::SkelOwned>;
        fn first(&self) -> Option<&T> = first<T::SkelOwned>;
        fn last(&self) -> Option<&T> = last<T::SkelOwned>;
        fn get(&self, index: usize) -> Option<&T> = get<T::SkelOwned>;
        fn first_chunk<const N: usize>(&self) -> Option<&[T; N]> = first_chunk<T::SkelOwned, N>;
        fn last_chunk<const N: usize>(&self) -> Option<&[T; N]> = last_chunk<T::SkelOwned, N>;
        fn contains(&self, item: &T) -> bool where T: Derives<op::Eq> = contains<T::SkelOwned>;
        fn starts_with(&self, other: &[T]) -> bool where T: Derives<op::Eq> = starts_with<T::SkelOwned>;
        fn ends_with(&self, other: &[T]) -> bool where T: Derives<op::Eq> = ends_with<T::SkelOwned>;
        fn reverse(&mut self) = reverse<T::SkelOwned>;
        fn fill(&mut self, item: T) = fill<T::SkelOwned>;
        fn swap(&mut self, a: usize, b: usize) where T: Copy = swap<T::SkelOwned> { swap(self.as_mut(), a, b) }
        fn rotate_left(&mut self, count: usize) where T: Copy = rotate_left<T::SkelOwned> { rotate_left(self.as_mut(), count) }
        fn rotate_right(&mut self, count: usize) where T: Copy = rotate_right<T::SkelOwned> { rotate_right(self.as_mut(), count) }
        fn copy_from_slice(&mut self, from: &[T]) where T: Copy = copy_from<T::SkelOwned> { copy_from(self.as_mut(), from) }
        fn clone_from_slice(&mut self, from: &[T]) where T: Copy = copy_from<T::SkelOwned> { copy_from(self.as_mut(), from) }
        fn swap_with_slice(&mut self, other: &mut [T]) where T: Copy = swap_with<T::SkelOwned> { swap_with(self.as_mut(), other) }
        fn is_sorted(&self) -> bool where T: Derives<op::Lt> = is_sorted<T::SkelOwned>;
        fn sort(&mut self) where T: Derives<Total> = sort<T::SkelOwned>;
        fn sort_unstable(&mut self) where T: Derives<Total> = sort<T::SkelOwned>;
        fn binary_search(&self, item: &T) -> Result<usize, usize> where T: Element + Derives<Total> = binary_search<T> {
            binary_search(self.as_ref(), *item)
        }

        // These twins only prove which method is meant, for all that the macros expand.
        fn iter(&self) = ();
        fn iter_mut(&mut self) = ();

        /// `len` for loops and patterns, which no user's trait can hide.
        fn skel_len(&self) -> usize = Builtin<op::Len, T::SkelOwned> { self.as_ref().len() }
        fn skel_holds(&self, _number: usize) -> bool = holds<T::SkelOwned> { true }
        fn skel_nth(&self, number: usize) -> T = nth<T::SkelOwned> { self.as_ref()[number] }
        fn skel_mapped<U: Ownable, const N: usize>(&self, results: [U; N]) -> [U; N] = mapped<T::SkelOwned, U::SkelOwned, N>;

        fn windows(&self, len: usize) -> Windows<'_, T> = _ { self.as_ref().windows(check_step(len, EMPTY_RUN, here())) }
        fn chunks(&self, len: usize) -> Chunks<'_, T> = _ { self.as_ref().chunks(check_step(len, EMPTY_RUN, here())) }
        fn chunks_mut(&mut self, len: usize) -> ChunksMut<'_, T> = _ { self.as_mut().chunks_mut(check_step(len, EMPTY_RUN, here())) }
        fn chunks_exact(&self, len: usize) -> ChunksExact<'_, T> = _ { self.as_ref().chunks_exact(check_step(len, EMPTY_RUN, here())) }
        fn chunks_exact_mut(&mut self, len: usize) -> ChunksExactMut<'_, T> = _ {
            self.as_mut().chunks_exact_mut(check_step(len, EMPTY_RUN, here()))
        }
        fn split_at(&self, middle: usize) -> (&[T], &[T]) = _ {
            (..middle).check(self.as_ref().len(), here());
            self.as_ref().split_at(middle)
        }
        fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]) = _ {
            (..middle).check(self.as_ref().len(), here());
            self.as_mut().split_at_mut(middle)
        }
        fn copy_within<R>(&mut self, from: R, to: usize) where T: Copy, R: RangeBounds<usize> + Bounds + SliceIndex<[T], Output = [T]> + Clone = _ {
            from.check(self.as_ref().len(), here());
            let count = self.as_ref()[from.clone()].len();
            (to..to.saturating_add(count)).check(self.as_ref().len(), here());
            self.as_mut().copy_within(from, to);
        }
        fn sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) = _ { insertion_sort(self.as_mut(), compare) }
        fn sort_unstable_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) = _ { self.__run_sort_by(compare) }
        fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) = _ { self.__run_sort_by(|a, b| key(a).cmp(&key(b))) }
        fn sort_unstable_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) = _ { self.__run_sort_by_key(key) }
        fn select_nth_unstable(&mut self, index: usize) -> Parted<'_, T> where T: Ord = _ {
            self.as_mut().sort_unstable();
            part_at(self.as_mut(), index, here())
        }
        fn select_nth_unstable_by(&mut self, index: usize, compare: impl FnMut(&T, &T) -> Ordering) -> Parted<'_, T> = _ {
            self.__run_sort_by(compare);
            part_at(self.as_mut(), index, here())
        }
        fn partition_point(&self, holds: impl FnMut(&T) -> bool) -> usize = _ { bisect(self.as_ref(), holds) }
        fn binary_search_by<'a>(&'a self, compare: impl FnMut(&'a T) -> Ordering) -> Result<usize, usize> where T: 'a = _ {
            search_by(self.as_ref(), compare)
        }
        fn binary_search_by_key<'a, K: Ord>(&'a self, wanted: &K, mut key: impl FnMut(&'a T) -> K) -> Result<usize, usize> where T: 'a = _ {
            search_by(self.as_ref(), |item| key(item).cmp(wanted))
        }
    }

    #[origin(OfSlice)]
    pub trait AsciiMethods {
        fn is_ascii(&self) -> bool = is_ascii;
        fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool = eq_ignore_ascii_case;
        fn trim_ascii(&self) -> &[u8] = trim_ascii<true, true>;
        fn trim_ascii_start(&self) -> &[u8] = trim_ascii<true, false>;
        fn trim_ascii_end(&self) -> &[u8] = trim_ascii<false, true>;
        fn make_ascii_uppercase(&mut self) = make_ascii_uppercase;
        fn make_ascii_lowercase(&mut self) = make_ascii_lowercase;
    }
}

impl<T> RunSlice<T> for [T] {}
impl<T: Ownable> SliceMethods<T> for [T] {}
impl AsciiMethods for [u8] {}
