//! A schedule's C file, and what is generated ahead of it.

use skel_runtime::fault::Cause;
use skel_runtime::op::{NodeId, OperandId};

/// The most bytes that a thread loads or stores at once. A GPU needs such accesses to reach its
/// full bandwidth.
pub const WIDEST_ACCESS: usize = 16;

/// The entry points of a program, written by hand.
///
/// Their parameters are `LAUNCH`, their own, and `PARAMETERS`, and they start with `BEGIN`, which
/// declares `fault`. `print/launch.cl` has these macros. They know an operand by its name:
///
/// | Operand | What the text can use |
/// |---|---|
/// | any `x` | `X_TYPE`, the type of its items or its result |
/// | a value `x` | `X` |
/// | a container `x` | `X_AT(i)` |
/// | a chain `x` | `x_at(fault, i CELL(row, col) ARGUMENTS)`, and what [`Loading`] says |
/// | an output `x` | `store_x(fault, i, value ARGUMENTS)` |
/// | a kernel `x` | `x(fault, .. ARGUMENTS)`; a reference is a pointer, a slice a pointer and a length |
/// | a size `X` | `X`. If it is an operand, `OVER_X(n)` divides by it quickly. |
#[derive(Clone, Debug)]
pub struct Template {
    pub text: &'static str,
    pub entries: &'static [&'static str],
    /// Macros for the sites that the text passes to `fail`.
    pub faults: &'static [(&'static str, Cause)],
    pub variant: Variant,
}

/// All that tells the programs of one operation apart. Lowering reads no length from the graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// It identifies the text.
    pub name: &'static str,
    /// Whether the types `idx` and `sidx` have 32 bits. If not, they have 64.
    pub is_narrow: bool,
    /// The most threads that a block should have. `BLOCK_SIZE` is then a constant, and a power of
    /// two. Without one, each launch chooses.
    pub block: Option<usize>,
    /// Whether threads wait for each other. Only if not may a fault end its thread.
    pub has_barriers: bool,
    /// Whether `CELL` passes a row and a column to a chain.
    pub has_cells: bool,
    pub loading: Loading,
    pub sizes: Vec<(&'static str, Size)>,
    /// One for each of the graph's geometries, by its operand.
    pub shapes: Vec<(OperandId, Shape)>,
    /// The tables whose lengths are constants.
    pub tables: Vec<(OperandId, [usize; 3])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    Known(usize),
    /// This `u64` has it, as [`number`] encodes it.
    Operand(OperandId),
}

/// What a program knows of a geometry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The rows and the columns, by which an item's number is divided. `None` if the template
    /// gives the coordinates.
    pub divisors: Option<[Size; 2]>,
    /// Whether a row is a whole number of packs.
    pub has_whole_packs: bool,
    /// Whether it is a view whose items lie side by side.
    pub is_contiguous: bool,
    /// A window's radius and margin.
    pub reach: Option<[[usize; 3]; 2]>,
}

/// How a template gets the items of a chain `x`, and stores those of an output `y`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Loading {
    /// One by one.
    #[default]
    Items,
    /// An `X_PACK` has `PACK` items. If `x_is_aligned(fault, i ARGUMENTS)`, then
    /// `x_pack_at(fault, i CELL(row, col), k ARGUMENTS)` gives the pack that lies `k` packs beyond
    /// item `i`. Likewise `store_y_pack(fault, i, k, pack ARGUMENTS)`.
    ///
    /// With a `tile`, so many items of each container whose packs are no single access go through
    /// a pool of `POOL` bytes in shared memory. The block copies them by `stage_x(fault, i, pool
    /// ARGUMENTS)` and `unstage_y`. After `k`, packs take the pool and the number of `i`'s pack in it.
    Packs { len: usize, tile: Option<usize> },
    /// `row_item(fault, row ARGUMENTS)` and `column_item` give a `ROW_TYPE` and a `COLUMN_TYPE` for
    /// these pairs, and `x_at` takes the two last.
    Pairs(NodeId),
    /// `PHASES(X)` lists the phases, as `tiles.cl` of skel-gpu takes them.
    Tiles(Tiling),
}

/// How a block computes a tile of a map's outputs: in phases, of which all but the last fill a tile
/// in a pool of shared memory. A cell's *place* is counted from the block's first output.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    pub tiles: Vec<Tile>,
    pub phases: Vec<Phase>,
    /// The axes along which tiles go on round the ends.
    pub wraps: [Size; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The byte in the pool at which the cell at place zero lies.
    pub origin: Size,
    /// The cells from layer to layer, and from row to row.
    pub strides: [Size; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phase {
    /// It computes this node, and reads those that have tiles.
    pub node: NodeId,
    pub reads: Vec<(NodeId, usize)>,
    /// The tile that it fills. `None` stands for the output.
    pub writes: Option<usize>,
    /// The axis along which a thread has a run of cells, and how far apart those lie.
    pub run: (usize, usize),
    /// The template's own numbers for it.
    pub sizes: Vec<Size>,
}

/// The operand for a size. With 32-bit indices, its upper half is the multiplier with which
/// `divide` in `launch.cl` divides by it, after Granlund and Montgomery.
pub fn number(value: usize, is_narrow: bool) -> u64 {
    let low = u64::from(value as u32);
    match (is_narrow, low) {
        (false, _) => value as u64,
        (true, 1..0x8000_0000) => ((((low.next_power_of_two() - low) << 32) / low + 1) << 32) | low,
        (true, _) => low,
    }
}

/// Whether a thread moves so many items of this size in one access.
pub fn is_one_access(len: usize, item_size: usize) -> bool {
    (len * item_size).is_power_of_two() && len * item_size <= WIDEST_ACCESS
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn the_multiplier_divides_exactly() {
        let near = |x: u64| x.saturating_sub(2).max(1)..(x + 3).min(1 << 31);
        for divisor in (0..32).flat_map(|bit| near(1 << bit)).chain(3..700) {
            let multiplier = number(divisor as usize, true) >> 32;
            let multiples = [divisor, 7 * divisor, (1 << 31) / divisor * divisor, 1 << 31];
            for n in multiples.into_iter().flat_map(near) {
                let sum = u32::try_from(((n * multiplier) >> 32) + n).unwrap();
                let shift = 32 - (divisor as u32 - 1).leading_zeros();
                assert_eq!(u64::from(sum >> shift), n / divisor, "{n} / {divisor}");
            }
        }
    }
}
