//! How a chain names its operands, for every backend, and its nodes, for those that generate code.

use skel_kernel::{Element, Kernel, Shape, storage};
use skel_runtime::ir::Kind;
use skel_runtime::op::{Call, Footprint, Geometry, Node, NodeId, OperandId, Operands};
use skel_runtime::storage::Extent;

use super::Evaluate;

pub trait Describe {
    /// Adds the operands of the `wanted` items, which may be none. Gives the node for one item.
    fn describe(&self, wanted: Footprint, operands: &mut Operands<'_>) -> NodeId;
}

/// Methods of [`Operands`] for operands that have a Rust type.
pub(crate) trait TypedOperands {
    fn value<T: Element>(&mut self, value: &T) -> OperandId;

    /// The node for each index of a shape, which has been checked.
    fn indices<S: Shape>(&mut self, shape: &S) -> NodeId;

    fn kernel<Args, K: Kernel<Args>>(&mut self, kernel: &K) -> Call;

    /// Adds a kernel that the operation itself calls. `with` has the kinds of its parameters.
    fn named_kernel<Args, K: Kernel<Args>>(
        &mut self,
        name: &'static str,
        kernel: &K,
        with: &[Kind],
    );

    /// Adds a chain under the name `input`.
    fn input<S: Describe + Evaluate<Item: Element>>(&mut self, source: &S, wanted: Footprint);

    /// Adds the operator under the name `combine`.
    #[inline]
    fn combine<T: Element>(&mut self, operator: &impl Kernel<(T, T), Output = T>) {
        self.named_kernel("combine", operator, &[T::KIND; 2]);
    }
}

impl TypedOperands for Operands<'_> {
    #[inline(never)]
    fn value<T: Element>(&mut self, value: &T) -> OperandId {
        self.add(storage::operand(value))
    }

    #[inline(never)]
    fn indices<S: Shape>(&mut self, shape: &S) -> NodeId {
        let operand = self.value(shape);
        self.node(&|| {
            Node::Index(Geometry {
                operand,
                extent: Extent::of(*shape).expect("the shape has been checked"),
                rank: S::RANK,
            })
        })
    }

    #[inline]
    fn kernel<Args, K: Kernel<Args>>(&mut self, kernel: &K) -> Call {
        self.call(K::describe(), &|visit| kernel.captures(visit))
    }

    #[inline]
    fn named_kernel<Args, K: Kernel<Args>>(
        &mut self,
        name: &'static str,
        kernel: &K,
        with: &[Kind],
    ) {
        let kernel = self.kernel(kernel);
        self.name_kernel(name, kernel, with, K::Output::TYPE);
    }

    #[inline]
    fn input<S: Describe + Evaluate<Item: Element>>(&mut self, source: &S, wanted: Footprint) {
        let node = source.describe(wanted, self);
        self.name_chain("input", S::Item::TYPE, node);
    }
}
