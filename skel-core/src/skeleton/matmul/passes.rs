//! The passes of a product.
//!
//! Backends share and stream a product by its rows, and each strip needs all of the right factor. If
//! that is too large for a device, the chains run in several passes, each over a slice of `k`. The
//! threads of one process instead share blocks of rows and columns, as a block that is about square
//! packs the fewest items.

use std::marker::PhantomData;
use std::ops::Range;

use skel_kernel::lanes::LANES;
use skel_kernel::{Element, Kernel};
use skel_runtime::Result;
use skel_runtime::op::{Op, OpKind, Operand, Operands, Product, Strides};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Step;
use super::block::{Block, Lines};
use crate::chain::{Producer, Source, TypedOperands};
use crate::skeleton::line_input::{LineInput, Placed};

/// The fewest rows that repay packing the right factor for them.
const STRIP: usize = 128;

/// A block's sides are multiples of these, which are whole tiles.
const UNIT: [usize; 2] = [6, 4 * LANES];

/// Blocks for each thread, so that busy cores even out, if each still has so many totals.
const BLOCKS_PER_THREAD: usize = 4;
const SPARE_BLOCK: usize = 2048;

/// A block has at least so many steps, where reading a factor's item counts as [`READ`] of them.
const LEAST_BLOCK: usize = 1 << 20;
const READ: usize = 8;

/// A slice of the factors takes at most this part of a device's budget. Several strips are on the
/// device at once, each with its own copy.
const SLICES_IN_BUDGET: usize = 4;

pub struct Multiplication<A, B, T, K> {
    pub(super) left: LineInput<A>,
    pub(super) right: LineInput<B>,
    pub(super) initial: T,
    /// Whether the chains go on from the totals in the output, and not from `initial`.
    pub(super) continues: bool,
    pub(super) step: K,
}

impl<A, B, T, K> Producer for Multiplication<A, B, T, K>
where
    A: Source<Item: Element>,
    B: Source<Item: Element>,
    T: Element,
    K: Step<T, A::Item, B::Item>,
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (rows, cols, depth) = (self.left.lines(), self.right.lines(), self.left.line_len());
        let slice = (runner.device.and(runner.budget)).map(|budget| budget / SLICES_IN_BUDGET);
        // A slice of such a factor lies all over it.
        let cannot_be_sliced = |right: Strides| {
            let items = right.hull(0..cols, depth).len();
            let is_large = |slice| items.saturating_mul(size_of::<B::Item>()) > slice;
            let is_broadcast = right.across == 0 || right.along == 0;
            !is_broadcast && right.has_compact_lines() && slice.is_some_and(is_large)
        };
        let streams = runner.divides(
            (rows * depth)
                .saturating_mul(size_of::<A::Item>())
                .saturating_add((depth * cols).saturating_mul(size_of::<B::Item>()))
                .saturating_add((rows * cols).saturating_mul(size_of::<T>())),
        );
        let left = self.left.place(runner, |_| true)?;
        let right = (self.right).place(runner, |right| !(streams && cannot_be_sliced(right)))?;
        let whole = Chains {
            storages: [left.storage, right.storage],
            output,
            rows,
            product: Product {
                cols,
                depth,
                left: left.strides,
                right: right.strides,
                continues: self.continues,
            },
            initial: &self.initial,
            kernel: &self.step.kernel(),
            items: PhantomData,
        };
        match (runner.own_threads(), slice.filter(|_| streams)) {
            _ if rows == 0 || cols == 0 => Ok(()),
            (Some(threads), _) => whole.in_blocks(threads, runner),
            (_, Some(bytes)) => whole.in_slices(slice_depth(left, right, depth, bytes), runner),
            _ => whole.by_rows(runner),
        }
    }
}

/// How many `k` a pass takes, so that what all its strips need of the factors has at most `bytes`.
fn slice_depth(left: Placed<'_>, right: Placed<'_>, depth: usize, bytes: usize) -> usize {
    let each = |it: Placed<'_>| it.strides.along.unsigned_abs() * it.storage.item_size();
    match bytes.checked_div(each(left) + each(right)) {
        Some(fit @ 1..) => fit,
        _ => depth,
    }
}

/// The rows and the columns of a block, if `threads` share a product.
fn block_shape(lens: [usize; 2], depth: usize, threads: usize) -> [usize; 2] {
    let work = ((lens[0] + READ).saturating_mul(lens[1] + READ)).saturating_mul(depth.max(1));
    let units = [if lens[1] == 1 { LANES } else { UNIT[0] }, UNIT[1]];
    let shape = |parts: [usize; 2]| {
        [0, 1].map(|axis| {
            let side = lens[axis].div_ceil(parts[axis]);
            side.next_multiple_of(units[axis]).min(lens[axis])
        })
    };
    let mut parts = [1, 1];
    loop {
        let (blocks, [rows, cols]) = (parts[0] * parts[1], shape(parts));
        let evens_out =
            threads > 1 && blocks < threads * BLOCKS_PER_THREAD && rows * cols >= 2 * SPARE_BLOCK;
        let is_wanted = (blocks < threads || evens_out) && work / blocks >= 2 * LEAST_BLOCK;
        // Cutting the rows packs the right factor again, which costs more than reading the left again.
        match (is_wanted, rows > units[0], cols > units[1]) {
            (true, _, true) if 2 * (cols + units[0]) >= rows => parts[1] *= 2,
            (true, true, _) => parts[0] *= 2,
            _ => return [rows, cols],
        }
    }
}

/// The chains of a product over some `k`. Their code is the same for all factors with these items.
struct Chains<'a, T, A, B, K> {
    /// Those of the left factor and of the right.
    storages: [&'a Storage; 2],
    output: &'a Storage,
    rows: usize,
    product: Product,
    initial: &'a T,
    kernel: &'a K,
    items: PhantomData<fn(A, B)>,
}

impl<T: Element, A: Element, B: Element, K: Kernel<(T, A, B), Output = T>> Chains<'_, T, A, B, K> {
    /// Names all operands of these rows but the output.
    fn describe(&self, rows: Range<usize>, operands: &mut Operands<'_>) {
        let (product, [left, right]) = (&self.product, self.storages);
        let reads =
            |storage, strides, lines| Placed { storage, strides }.reads(lines, product.depth);
        operands.named("left", reads(left, product.left, rows));
        operands.named("right", reads(right, product.right, 0..product.cols));
        operands.named("initial", skel_kernel::storage::operand(self.initial));
        operands.named_kernel("accumulate", self.kernel, &[T::KIND, A::KIND, B::KIND]);
    }

    /// The pass that any backend can run and split.
    fn by_rows(&self, runner: Runner<'_>) -> Result<()> {
        let Product { cols, depth, .. } = self.product;
        let describe = |rows: Range<usize>, operands: &mut Operands<'_>| {
            let totals = rows.start * cols..rows.end * cols;
            self.describe(rows, operands);
            let output = match self.product.continues {
                true => Operand::Changes(self.output, totals),
                false => Operand::Writes(self.output, totals),
            };
            operands.named("output", output);
        };
        let (kind, extent) = (OpKind::Product(self.product), Extent::column(self.rows));
        runner.run(&Pass {
            op: Op::new::<Self>(kind, extent, &describe),
            grain: STRIP,
            calls_per_item: cols.saturating_mul(depth.max(1)),
            // SAFETY: the executor has made the operands ready, and these rows ours.
            action: Action::Each(&|rows, mode| unsafe { self.run(rows, 0..cols, mode) }),
        })
    }

    fn in_slices(&self, slice: usize, runner: Runner<'_>) -> Result<()> {
        let whole = self.product;
        let mut starts = (0..whole.depth.max(1)).step_by(slice.max(1));
        starts.try_for_each(|k| {
            let product = Product {
                depth: slice.min(whole.depth - k),
                left: whole.left.from(0, k),
                right: whole.right.from(0, k),
                continues: whole.continues || k > 0,
                ..whole
            };
            let outcome = Self { product, ..*self }.by_rows(runner);
            if let (Err(error), 1..) = (&outcome, k) {
                // The sums of the earlier slices must not pass for the product.
                self.output.spoil(error);
            }
            outcome
        })
    }

    /// A pass for the threads of one process. Its items are the blocks, row by row.
    fn in_blocks(&self, threads: usize, runner: Runner<'_>) -> Result<()> {
        let (rows, Product { cols, depth, .. }) = (self.rows, self.product);
        let [height, width] = block_shape([rows, cols], depth, threads);
        let across = cols.div_ceil(width);
        let describe = |blocks, operands: &mut Operands<'_>| {
            self.describe(0..rows, operands);
            operands.add(Operand::scattered(self.output, &blocks));
        };
        runner.run(&Pass {
            op: Op::on_host(Extent::column(rows.div_ceil(height) * across), &describe),
            grain: 1,
            calls_per_item: (height * width).saturating_mul(depth.max(1)),
            action: Action::Each(&|blocks, mode| {
                for block in blocks {
                    let (row, col) = (block / across * height, block % across * width);
                    let (rows, cols) = (row..rows.min(row + height), col..cols.min(col + width));
                    // SAFETY: the executor has made the operands ready, and this block ours.
                    unsafe { self.run(rows, cols, mode) };
                }
            }),
        })
    }

    /// # Safety
    /// The operands are ready on the host, the CPU supports the mode, and these totals are the
    /// caller's.
    unsafe fn run(&self, rows: Range<usize>, cols: Range<usize>, mode: Mode) {
        let (product, [left, right]) = (&self.product, self.storages);
        let first = rows.start * product.cols + cols.start;
        let block = Block {
            kernel: self.kernel,
            initial: (!product.continues).then_some(self.initial),
            left: Lines::<A>::new(left, product.left.from(rows.start, 0), rows.len()),
            right: Lines::<B>::new(right, product.right.from(cols.start, 0), cols.len()),
            depth: product.depth,
            totals: self.output.host::<T>().wrapping_add(first),
            pitch: product.cols,
        };
        // SAFETY: the caller's promise is passed on.
        unsafe { block.run(mode) }
    }
}
