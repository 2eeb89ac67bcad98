//! An operation's operands by name, and the nodes of its chains.

use std::ops::Range;

use super::{Geometry, Placement};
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
    /// The address of a container's storage, which tells operands that are one container.
    pub storage: usize,
    pub extent: Extent,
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
    Index(Geometry),
    Zip {
        tuple: &'static Type,
        inputs: Vec<NodeId>,
    },
    /// Item `i / width` of `rows` with item `i % width` of `cols`. The operand is the width.
    Pairs {
        tuple: &'static Type,
        rows: NodeId,
        cols: NodeId,
        geometry: Geometry,
    },
    /// The items of `first`, and then those of `second`. The operand is the length of `first`.
    Concatenation {
        first: NodeId,
        second: NodeId,
        geometry: Geometry,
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
        placement: Placement,
    },
    Apply {
        input: NodeId,
        kernel: Call,
        result: &'static Type,
    },
}

impl Node {
    /// The shape in which it needs its item's coordinates.
    pub fn geometry(&self) -> Option<Geometry> {
        match *self {
            Self::Index(geometry)
            | Self::Pairs { geometry, .. }
            | Self::Concatenation { geometry, .. } => Some(geometry),
            Self::Window(window) => Some(window.geometry),
            Self::View { placement, .. } => Some(placement.geometry),
            _ => None,
        }
    }

    /// The inputs whose item `i` is what its own item `i` needs.
    pub fn pointwise_inputs(&self) -> &[NodeId] {
        match self {
            Self::Zip { inputs, .. } => inputs,
            Self::WithTable { input, .. } | Self::Apply { input, .. } => {
                std::slice::from_ref(input)
            }
            _ => &[],
        }
    }
}

/// The neighbourhood of item `i` of a stencil's output.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub ty: &'static WindowType,
    /// A `Load`, unless the plan has fused the stencil's input.
    pub input: NodeId,
    /// The shape of the output. Its operand has three axes, of which a lower rank uses the last.
    pub geometry: Geometry,
    /// The value beyond each axis.
    pub fills: OperandId,
    pub radius: [usize; 3],
    /// How many items at each end of the input have no output.
    pub margin: [usize; 3],
    pub wraps: [bool; 3],
}

/// Where item `i` is written.
#[derive(Clone, Debug)]
pub enum Store {
    Items(OperandId),
    /// At the place that a layout gives.
    View {
        items: OperandId,
        placement: Placement,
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
    pub stores: Vec<Store>,
}

impl Graph {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub fn store(&self, id: StoreId) -> &Store {
        &self.stores[id.0]
    }

    /// The type of a node's items. A window, or an item with a table, has that of its input's.
    pub fn item_of(&self, node: NodeId) -> &'static Type {
        match *self.node(node) {
            Node::Load { items } => self.operands[items].ty,
            Node::Index(geometry) => Type::index(geometry.rank),
            Node::Zip { tuple, .. } | Node::Pairs { tuple, .. } => tuple,
            Node::Apply { result, .. } => result,
            Node::WithTable { input, .. }
            | Node::View { input, .. }
            | Node::Concatenation { first: input, .. } => self.item_of(input),
            Node::Window(window) => window.ty.item,
        }
    }

    /// `root`, and the nodes that are computed for the same item as it is.
    pub fn pointwise(&self, root: NodeId) -> Vec<NodeId> {
        let inputs = self.node(root).pointwise_inputs().iter();
        let below = inputs.flat_map(|&input| self.pointwise(input));
        [root].into_iter().chain(below).collect()
    }

    /// The stores of an output that write a container.
    pub fn leaves(&self, root: StoreId) -> Vec<&Store> {
        match self.store(root) {
            Store::Fields(stores) => stores.iter().flat_map(|&it| self.leaves(it)).collect(),
            leaf => vec![leaf],
        }
    }

    /// The shapes of all nodes and stores.
    pub fn geometries(&self) -> impl Iterator<Item = Geometry> {
        let of_nodes = self.nodes.iter().filter_map(Node::geometry);
        of_nodes.chain(self.stores.iter().filter_map(|store| match store {
            Store::View { placement, .. } => Some(placement.geometry),
            Store::Items(_) | Store::Fields(_) => None,
        }))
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
