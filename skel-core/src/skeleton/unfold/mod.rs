//! Unfold.

mod panels;
mod steps;

use std::fmt;

use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::storage::{Extent, Storage};
use steps::Steps;

use super::Skeleton;
use crate::chain::{Load, Setup};
use crate::sealed::Sealed;
use crate::{Matrix, Vector};

/// The skeleton that `unfold` builds, on a [`Vector`] or a [`Matrix`] of states.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
pub struct Unfold<S, K> {
    states: S,
    steps: usize,
    kernel: K,
}

impl<T: Element> Vector<T> {
    /// Steps each item `steps` times, as a state of its own.
    ///
    /// `kernel` gets the state, the item's index and the step. What it returns at
    /// step `t` of item `i` lands in row `t`, column `i` of a matrix. The states
    /// change once, when a terminal call runs the chain.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut counters = Vector::from(vec![0, 100]);
    /// let count = kernel!(|n: &mut i32, _item: usize, _step: usize| {
    ///     *n += 1;
    ///     *n
    /// });
    /// assert_eq!(counters.unfold(2, count).collect()?.as_slice()?, [1, 101, 2, 102]);
    /// assert_eq!(counters.as_slice()?, [2, 102]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn unfold<K: Kernel<Step<T, usize>>>(
        &mut self,
        steps: usize,
        kernel: K,
    ) -> Unfold<&mut Self, K> {
        Unfold {
            states: self,
            steps,
            kernel,
        }
    }
}

impl<T: Element> Matrix<T> {
    /// Steps each item `steps` times, as [`Vector::unfold`] does.
    ///
    /// `kernel` gets the state, its `(row, column)` and the step. The results make a tensor
    /// that is indexed by row, step and column: each row of states yields one layer.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut counters = Matrix::from_vec((2, 1), vec![0, 100])?;
    /// let count = kernel!(|n: &mut usize, (row, _col): (usize, usize), _step: usize| {
    ///     *n += row + 1;
    ///     *n
    /// });
    /// let counts = counters.unfold(3, count).collect()?;
    /// assert_eq!(counts.shape(), (2, 3, 1));
    /// assert_eq!(counts.as_slice()?, [1, 2, 3, 102, 104, 106]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn unfold<K>(&mut self, steps: usize, kernel: K) -> Unfold<&mut Self, K>
    where
        K: Kernel<Step<T, (usize, usize)>>,
    {
        Unfold {
            states: self,
            steps,
            kernel,
        }
    }
}

type Step<T, S> = (&'static mut T, S, usize);

impl<S: fmt::Debug, K> fmt::Debug for Unfold<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unfold")
            .field("states", &self.states)
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl<S, K> Sealed for Unfold<S, K> {}

impl<'a, T: Element, K: Kernel<Step<T, usize>>> Skeleton for Unfold<&'a mut Vector<T>, K> {
    type Item = K::Output;
    type Shape = (usize, usize);
    type Source = Load<K::Output, Storage, Steps<'a, T, usize, K>>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        let output = storage::vacant::<K::Output>(Extent::of((self.steps, self.states.len()))?);
        Ok(Load::new(
            output,
            Steps::new(self.states, self.steps, self.kernel),
        ))
    }
}

impl<'a, T: Element, K: Kernel<Step<T, (usize, usize)>>> Skeleton for Unfold<&'a mut Matrix<T>, K> {
    type Item = K::Output;
    type Shape = (usize, usize, usize);
    type Source = Load<K::Output, Storage, Steps<'a, T, (usize, usize), K>>;

    fn into_source(self, _: Setup<'_>) -> Result<Self::Source> {
        let (rows, cols) = self.states.shape();
        let output = storage::vacant::<K::Output>(Extent::of((rows, self.steps, cols))?);
        Ok(Load::new(
            output,
            Steps::new(self.states, self.steps, self.kernel),
        ))
    }
}
