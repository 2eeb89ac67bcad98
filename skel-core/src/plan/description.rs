//! A pass's device code, before it is emitted.

use crate::fault::{Cause, Site};
use crate::ir::{Function, Kind, Type};
use crate::{Element, Kernel};

/// A template from `emit/templates`, and what it names. The parts take the pass's operands in order.
///
/// The template of an [`Each`](super::Action::Each) has one entry point, `run`.
pub struct Description {
    pub template: &'static str,
    pub parts: Vec<Part>,
}

/// Something that a template names.
pub enum Part {
    /// The next operand as `NAME`, and its element type as `NAME_TYPE`. For a container,
    /// `NAME` is the buffer and `NAME_AT(i)` is item `i`.
    Operand(&'static str),
    /// The function `T name(Fault*, u64 i ARGUMENTS)`, which computes item `i` of a chain.
    Chain(&'static str, &'static Type, Node),
    /// The function `T name(Fault*, parameters ARGUMENTS)`, which calls a kernel. A reference
    /// is a private pointer. A slice is a `GLOBAL` pointer and a length, and may be written.
    Kernel {
        name: &'static str,
        kernel: Function,
        parameters: Vec<Kind>,
        result: &'static Type,
    },
    /// The function `name_pack name(Fault*, u64 i, u32 n ARGUMENTS)`, which computes the `n`
    /// items from `i` on, in `items[..]`. `PACK` is the most, so that a load takes up to 16 bytes.
    Packs(&'static str, &'static Type, Node),
    /// As `Packs`, of one item, whose first window is in shared memory. See `tile.cl`.
    Tiled(&'static str, &'static Type, Node),
    /// The function `void name(Fault*, u64 i, u32 n, pack ARGUMENTS)`, which writes what
    /// the `Packs` or `Tiled` before it gives.
    Target(&'static str, &'static Type, Target),
    Type(&'static str, &'static Type),
    Number(&'static str, usize),
    /// The number that the template passes to `fail` for a fault of its own.
    Fault(&'static str, Cause, Site),
}

/// How one item is computed.
pub enum Node {
    /// The item of one operand.
    Load,
    /// The item's index in a shape, which is the one operand.
    Index,
    /// A tuple of this type.
    Zip(&'static Type, Vec<Node>),
    /// A tuple of this type: the first node's item for the row, and the second's for the
    /// column. The number of columns comes before their operands.
    Pairs(&'static Type, Box<[Node; 2]>),
    /// An item, and one whole operand as a slice or a matrix.
    WithTable(Box<Node>, Kind),
    /// A window of this rank. Its operands are the input, its axes and their fills.
    Window(usize),
    /// An item at the place that a layout of this rank gives. The layout is the first operand.
    View(Box<Node>, usize),
    /// A kernel on its arguments. Their operands come first, then its captures.
    Apply(Box<Node>, Function),
}

/// Where one item is written.
pub enum Target {
    /// To one operand.
    Items,
    /// To the second operand, at the place that the first, a layout of this rank, gives.
    View(usize),
    /// Each field of a tuple to a target of its own.
    Fields(Vec<Target>),
}

impl Target {
    fn operands(&self) -> usize {
        match self {
            Self::Items => 1,
            Self::View(_) => 2,
            Self::Fields(targets) => targets.iter().map(Self::operands).sum(),
        }
    }
}

impl Part {
    /// The function `combine`, which calls the operator of a reduction or a scan.
    pub(crate) fn operator<T: Element>(operator: &impl Kernel<(T, T), Output = T>) -> Self {
        Self::Kernel {
            name: "combine",
            kernel: operator.function(),
            parameters: vec![T::KIND; 2],
            result: T::TYPE,
        }
    }

    /// How many operands it takes.
    pub fn operands(&self) -> usize {
        match self {
            Self::Operand(_) => 1,
            Self::Chain(_, _, node) | Self::Packs(_, _, node) | Self::Tiled(_, _, node) => {
                node.operands()
            }
            Self::Kernel { kernel, .. } => kernel.captures,
            Self::Target(_, _, target) => target.operands(),
            Self::Type(..) | Self::Number(..) | Self::Fault(..) => 0,
        }
    }
}

impl Node {
    fn operands(&self) -> usize {
        match self {
            Self::Load | Self::Index => 1,
            Self::Zip(_, inputs) => inputs.iter().map(Self::operands).sum(),
            Self::Pairs(_, inputs) => inputs[0].operands() + inputs[1].operands() + 1,
            Self::WithTable(input, _) | Self::View(input, _) => input.operands() + 1,
            Self::Window(_) => 3,
            Self::Apply(input, kernel) => input.operands() + kernel.captures,
        }
    }
}
