//! What a pass computes, as data. Nothing here says how a backend runs it.

pub mod fourier;
mod geometry;
mod graph;
mod irregular;
mod kind;
mod operand;
mod operands;
mod product;
mod strides;

use std::any::TypeId;
use std::ops::Range;

pub use geometry::{Geometry, Placement};
pub use graph::{
    Call, Declaration, Graph, Named, Node, NodeId, OperandId, Role, Store, StoreId, Window,
};
pub use irregular::{Bins, DIGIT_BITS, MARKS, SEGMENT_RUN, Segmented, Sort, Tiles, sort_tile};
pub use kind::{
    ACCUMULATORS, Filter, HISTOGRAM_RUN, LEAF, Lines, OpKind, RUN, Reduction, SCAN_TILE,
    SUM_ACCUMULATORS, Scan, ScanLines, Segments, Slide, WORD, scan_segment,
};
pub use operand::{Footprint, Operand, Visit};
pub use operands::Operands;
pub use product::Product;
pub use strides::Strides;

use crate::storage::Extent;

/// Names the operands that a range of an operation's items uses.
pub type Describe<'a> = &'a dyn Fn(Range<usize>, &mut Operands<'_>);

/// An operation on named operands. It lives on the stack.
#[derive(Clone, Copy)]
pub struct Op<'a> {
    pub kind: OpKind,
    /// The items that the operation loops over. Each may stand for much work, such as a row.
    pub extent: Extent,
    /// Equal for operations whose graphs have the same nodes, types and kernels.
    pub key: TypeId,
    pub describe: Describe<'a>,
}

impl<'a> Op<'a> {
    /// The type `Key` determines what `describe` names, apart from values and sizes.
    #[inline]
    pub fn new<Key: ?Sized>(kind: OpKind, extent: Extent, describe: Describe<'a>) -> Self {
        Self {
            kind,
            extent,
            key: typeid::of::<Key>(),
            describe,
        }
    }

    /// An operation that only CPU code can run.
    #[inline]
    pub fn on_host(extent: Extent, describe: Describe<'a>) -> Self {
        Self::new::<()>(OpKind::Host, extent, describe)
    }

    /// Whether a device can run it.
    #[inline]
    pub fn has_schedule(&self) -> bool {
        !matches!(self.kind, OpKind::Host)
    }

    #[inline]
    pub fn all(&self) -> Range<usize> {
        0..self.extent.items()
    }

    /// Visits what `items` use. It allocates nothing.
    #[inline]
    pub fn visit(&self, items: Range<usize>, visit: Visit<'_>) {
        (self.describe)(items, &mut Operands::visiting(visit));
    }

    pub fn graph(&self) -> Graph {
        Operands::record(&|operands| (self.describe)(self.all(), operands))
    }
}
