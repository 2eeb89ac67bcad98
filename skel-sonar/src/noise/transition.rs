//! What a run of silence does to the filter's state.
//!
//! The filter is linear, so its state after a run is this, plus the state that the run's
//! own samples give from rest. That lets runs be filtered side by side.

use std::array;

use skel::prelude::*;

use super::filter::{self, AT_REST, Delays, Filter, SECTIONS};

/// The transition matrix: what each delay value becomes if it alone is one.
#[derive(Clone, Copy, Debug, Element)]
#[repr(C)]
pub struct Transition {
    columns: [[Delays; 2]; SECTIONS],
}

impl Transition {
    pub fn new(filter: &Filter, run: usize) -> Self {
        let column = |section: usize, k: usize| {
            let mut delays = AT_REST;
            delays[section][k] = 1.0;
            for _ in 0..run {
                filter::step(filter, &mut delays, 0.0);
            }
            delays
        };
        Self {
            columns: array::from_fn(|section| [column(section, 0), column(section, 1)]),
        }
    }
}

#[kernel_fn]
impl Transition {
    /// The state after a run, from that `before` it and what it gives `from_rest`.
    pub fn carry(&self, before: &Delays, from_rest: Delays) -> Delays {
        let mut after = from_rest;
        for from in 0..SECTIONS {
            // A section feeds only those that follow it.
            for to in from..SECTIONS {
                for k in 0..2 {
                    after[to][k] += self.columns[from][0][to][k] * before[from][0]
                        + self.columns[from][1][to][k] * before[from][1];
                }
            }
        }
        after
    }
}
