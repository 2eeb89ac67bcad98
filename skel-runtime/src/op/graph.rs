//! An operation's operands by name, and the nodes of its chains.

use std::ops::Range;

use crate::ir::{FunctionRef, Kind, Type, WindowType};
use crate::storage::Extent;

/// An operand's place among those that are visited. Kernels have none.
pub type OperandId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(super) usize);

#[derive(Clone, Copy, Debug)]
pub struct StoreId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One element.
    Value,
    /// A container, of which each item of the pass uses a few.
    Items,
    /// A container, of which a kernel may read any item.
    Table,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub ty: &'static Type,
    pub role: Role,
}

/// A kernel with its captures.
#[derive(Clone, Debug)]
pub struct Call {
    pub function: FunctionRef,
    pub captures: Range<OperandId>,
}

/// How item `i` of a chain is computed.
#[derive(Clone, Debug)]
pub enum Node {
    Load {
        items: OperandId,
    },
    /// The item's index in a shape.
    Index {
        shape: OperandId,
    },
    Zip {
        tuple: &'static Type,
        inputs: Vec<NodeId>,
    },
    /// Item `i / width` of `rows` with item `i % width` of `cols`.
    Pairs {
        tuple: &'static Type,
        rows: NodeId,
        cols: NodeId,
        width: OperandId,
    },
    /// Two arguments of a kernel: an item, and a whole container.
    WithTable {
        input: NodeId,
        table: OperandId,
        kind: Kind,
    },
    Window(Window),
    /// The item at the place that a layout gives.
    View {
        input: NodeId,
        layout: OperandId,
        rank: usize,
    },
    Apply {
        input: NodeId,
        kernel: Call,
    },
}

/// The neighbourhood of item `i` of a stencil's output.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub ty: &'static WindowType,
    /// A `Load`, unless the plan has fused the stencil's input for CPU code.
    pub input: NodeId,
    /// Three axes, of which a lower rank uses the last. `fills` has the value beyond each.
    pub axes: OperandId,
    pub fills: OperandId,
    pub radius: [usize; 3],
    pub outputs: Extent,
}

/// Where item `i` is written.
#[derive(Clone, Debug)]
pub enum Store {
    Items(OperandId),
    /// At the place that a layout gives.
    View {
        items: OperandId,
        layout: OperandId,
        rank: usize,
    },
    /// Each field of a tuple has a store of its own.
    Fields(Vec<StoreId>),
}

/// What a name stands for.
#[derive(Clone, Debug)]
pub enum Named {
    Operand(OperandId),
    /// A chain whose items have this type.
    Chain(&'static Type, NodeId),
    /// An output for items of this type.
    Output(&'static Type, StoreId),
    /// A kernel, as the operation calls it. It may write through a reference or a slice.
    Kernel {
        kernel: Call,
        parameters: Vec<Kind>,
        result: &'static Type,
    },
}

#[derive(Debug, Default)]
pub struct Graph {
    pub operands: Vec<Declaration>,
    pub names: Vec<(&'static str, Named)>,
    /// Each node comes after its inputs.
    pub nodes: Vec<Node>,
    pub(super) stores: Vec<Store>,
}

impl Graph {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub fn store(&self, id: StoreId) -> &Store {
        &self.stores[id.0]
    }

    /// # Panics
    /// If the operation has no such name.
    pub fn named(&self, name: &str) -> &Named {
        let found = self.names.iter().find(|named| named.0 == name);
        &found
            .unwrap_or_else(|| panic!("no operand is named `{name}`"))
            .1
    }

    /// The type of the items that a name holds or gives.
    pub fn ty(&self, name: &str) -> &'static Type {
        match *self.named(name) {
            Named::Operand(id) => self.operands[id].ty,
            Named::Chain(ty, _) | Named::Output(ty, _) | Named::Kernel { result: ty, .. } => ty,
        }
    }
}
