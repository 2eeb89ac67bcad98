//! A thread's private memory: how much a function takes, and how large values take less.
//!
//! A device compiler may give every variable a place of its own, and inlining adds those of the
//! callees. So a temporary for a large value is used again after its statement, and a function
//! that has large values stays out of line.

use skel_runtime::ir::Type;

use super::body::Body;
use super::value::{Nature, Place};
use crate::tree::{Expr, is_large};

/// The bytes of a function's arrays and structs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Private {
    /// In its own frame, with the callees that may be inlined.
    frame: usize,
    /// In the frames below it, at most.
    below: usize,
    pub(super) has_large: bool,
}

impl Private {
    pub(super) fn add(&mut self, ty: &Type) {
        if !matches!(ty, Type::Scalar(_)) {
            self.frame = self.frame.saturating_add(ty.size());
            self.has_large |= is_large(ty);
        }
    }

    pub(super) fn call(&mut self, callee: Self) {
        if callee.has_large {
            self.below = self.below.max(callee.bytes());
        } else {
            self.frame = self.frame.saturating_add(callee.frame);
            self.below = self.below.max(callee.below);
        }
    }

    pub(crate) fn bytes(self) -> usize {
        self.frame.saturating_add(self.below)
    }
}

/// A function's temporaries for large values.
#[derive(Default)]
pub(super) struct Temporaries {
    /// Those of the open statements, oldest first.
    pub(super) live: Vec<Place>,
    free: Vec<Place>,
    /// How many references have been bound. One may keep a temporary past its statement.
    pub(super) references: usize,
}

impl Temporaries {
    /// One that an earlier statement has left.
    pub(super) fn reuse(&mut self, ty: &Type) -> Option<Expr> {
        let index = self.free.iter().position(|free| free.ty == ty)?;
        Some(self.free.swap_remove(index).expr)
    }

    /// Turns `value` into a variable, if it is one of the temporaries from number `first` on.
    pub(super) fn adopt(&mut self, value: &Place, first: usize) -> Option<Place> {
        let is_value = |live: &Place| live.expr == value.expr && value.nature == Nature::Fixed;
        let index = self.live[first..].iter().position(is_value)?;
        Some(self.live.remove(first + index))
    }
}

impl Body<'_> {
    /// Writes a statement, whose temporaries then end.
    pub(super) fn statement<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        let (first, references) = (self.temporaries.live.len(), self.temporaries.references);
        let result = write(self);
        let ended = self.temporaries.live.split_off(first);
        if self.temporaries.references == references {
            self.temporaries.free.extend(ended);
        }
        result
    }
}
