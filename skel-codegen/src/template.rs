//! A schedule's C file, and what is generated ahead of it.

use skel_runtime::fault::Cause;
use skel_runtime::op::NodeId;

/// The most bytes that a thread loads or stores at once. A GPU needs such accesses to reach its
/// full bandwidth.
pub const WIDEST_ACCESS: usize = 16;

/// The entry points of a program, written by hand.
///
/// Their parameters are `LAUNCH`, their own, and `PARAMETERS`. They know an operand by its name:
///
/// | Operand | What the text can use |
/// |---|---|
/// | any `x` | `X_TYPE`, the type of its items or its result |
/// | a value `x` | `X` |
/// | a container `x` | `X_AT(i)` |
/// | a chain `x` | `x_at(&fault, i ARGUMENTS)`, or what [`Loading`] says |
/// | an output `x` | `store_x(&fault, i, n, pack ARGUMENTS)` |
/// | a kernel `x` | `x(&fault, .. ARGUMENTS)`; a reference is a pointer, a slice a pointer and a length |
#[derive(Clone, Debug)]
pub struct Template {
    /// It identifies the text.
    pub name: &'static str,
    pub text: &'static str,
    pub entries: &'static [&'static str],
    pub loading: Loading,
    /// Macros for numbers.
    pub constants: Vec<(&'static str, usize)>,
    /// Macros for the sites that the text passes to `fail`.
    pub faults: &'static [(&'static str, Cause)],
}

/// How a template gets the items of a chain `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loading {
    /// One by one.
    Items,
    /// `x_pack_at(&fault, i, n ARGUMENTS)` gives an `X_PACK` with the `n` items from `i` on.
    /// `PACK` is this number, the most that `n` may be.
    Packs(usize),
    /// This window reads a tile of `TILE_TYPE`s in shared memory, so `x_at` also takes a pointer
    /// to its centre and the tile's width. `fetch(&fault, i, down, right ARGUMENTS)` gives what
    /// belongs in the tile at an offset from item `i`. An `X_PACK` has one item.
    Tile(NodeId),
}

impl Loading {
    /// The items in a pack.
    pub fn pack(self) -> usize {
        match self {
            Self::Packs(len) => len,
            Self::Items | Self::Tile(_) => 1,
        }
    }
}
