//! How many bytes a function's values take, with those of its callees.

use crate::ir::Kind;

/// A compiler keeps values of up to this size in registers, or in slots that it uses again.
const LARGEST_SMALL: usize = 256;

/// The sizes of a function's values, as if each variable and each intermediate result had a place
/// of its own. Generated code may make several copies of each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// The bytes of small values, along the chain of calls that has most.
    pub(crate) small: usize,
    /// The bytes of large values, counted once for each call, as all calls may be inlined.
    pub(crate) large: usize,
    /// The bytes of large constants. Lanes share them.
    pub(crate) uniform: usize,
    pub(crate) result: usize,
}

/// A frame while its function is walked.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenFrame {
    own: Frame,
    /// The most bytes of small values in any callee.
    deepest: usize,
}

impl OpenFrame {
    pub(super) fn value(&mut self, kind: Kind) {
        let size = match kind {
            Kind::Element(ty) => ty.size(),
            _ => size_of::<&[u8]>(),
        };
        let total = match size {
            ..=LARGEST_SMALL => &mut self.own.small,
            _ => &mut self.own.large,
        };
        *total = total.saturating_add(size);
    }

    pub(super) fn constant(&mut self, bytes: usize) {
        if bytes > LARGEST_SMALL {
            self.own.uniform = self.own.uniform.saturating_add(bytes);
        }
    }

    pub(super) fn call(&mut self, callee: Frame) {
        self.deepest = self.deepest.max(callee.small);
        self.own.large = self.own.large.saturating_add(callee.large);
        self.own.uniform = self.own.uniform.saturating_add(callee.uniform);
    }

    pub(super) fn close(self, result: Option<Kind>) -> Frame {
        Frame {
            small: self.own.small.saturating_add(self.deepest),
            result: result.map_or(0, |kind| kind.item().size()),
            ..self.own
        }
    }
}
