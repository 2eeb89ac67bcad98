//! Scalar code's `zip`, `skip` and `take`.
//!
//! Which items std's own adaptors compute and then drop depends on how they are specialised. These
//! compute just those that the macros' loops do, so all backends meet the same faults.

use std::iter::{Skip, Take};

/// What scalar code calls in place of the methods of `Iterator`.
pub trait RunIterator: Iterator + Sized {
    #[inline(always)]
    fn __run_zip<B: IntoIterator>(self, other: B) -> Zip<Self, B::IntoIter> {
        Zip(self, other.into_iter())
    }

    #[inline(always)]
    fn __run_skip(self, count: usize) -> Unspecialised<Skip<Self>> {
        Unspecialised(self.skip(count))
    }

    #[inline(always)]
    fn __run_take(self, count: usize) -> Unspecialised<Take<Self>> {
        Unspecialised(self.take(count))
    }
}

impl<I: Iterator> RunIterator for I {}

/// The same for `iter::zip`, which is passed so that its import is used.
#[inline(always)]
pub fn run_zip<A: IntoIterator, B: IntoIterator, Z>(
    _: fn(A, B) -> Z,
    a: A,
    b: B,
) -> Zip<A::IntoIter, B::IntoIter> {
    a.into_iter().__run_zip(b)
}

/// Asks a side for an item only if the other has one. One side at least knows its length.
#[derive(Clone)]
pub struct Zip<A, B>(A, B);

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let Self(a, b) = self;
        if b.size_hint().0 > 0 {
            Some((a.next()?, b.next()?))
        } else if a.size_hint().0 > 0 {
            let second = b.next()?;
            Some((a.next()?, second))
        } else {
            None
        }
    }

    #[inline(always)]
    fn nth(&mut self, number: usize) -> Option<Self::Item> {
        if number < self.size_hint().0 {
            return Some((self.0.nth(number)?, self.1.nth(number)?));
        }
        (0..number).try_for_each(|_| self.next().map(drop))?;
        self.next()
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let (a, b) = (self.0.size_hint(), self.1.size_hint());
        (a.0.min(b.0), a.1.into_iter().chain(b.1).min())
    }
}

impl<A: ExactSizeIterator, B: ExactSizeIterator> ExactSizeIterator for Zip<A, B> {}

impl<A, B> DoubleEndedIterator for Zip<A, B>
where
    A: DoubleEndedIterator + ExactSizeIterator,
    B: DoubleEndedIterator + ExactSizeIterator,
{
    #[inline(always)]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.nth_back(0)
    }

    #[inline(always)]
    fn nth_back(&mut self, number: usize) -> Option<Self::Item> {
        let last = self.len().checked_sub(1)?;
        let kept = last.saturating_sub(number);
        let Self(a, b) = self;
        let pair = (
            a.nth_back(a.len() - 1 - kept)?,
            b.nth_back(b.len() - 1 - kept)?,
        );
        (number <= last).then_some(pair)
    }
}

/// Hides an adaptor's type from those that come after it.
#[derive(Clone)]
pub struct Unspecialised<I>(I);

impl<I: Iterator> Iterator for Unspecialised<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }

    #[inline(always)]
    fn nth(&mut self, number: usize) -> Option<I::Item> {
        self.0.nth(number)
    }

    #[inline(always)]
    fn fold<T, F: FnMut(T, I::Item) -> T>(self, start: T, step: F) -> T {
        self.0.fold(start, step)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Unspecialised<I> {}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Unspecialised<I> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<I::Item> {
        self.nth_back(0)
    }

    /// std's `take(0)` would compute every item here.
    #[inline(always)]
    fn nth_back(&mut self, number: usize) -> Option<I::Item> {
        match self.0.size_hint().1 {
            Some(0) => None,
            _ => self.0.nth_back(number),
        }
    }
}
