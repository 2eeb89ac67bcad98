//! A radix sort on a device that accepts it: one pass counts all digits, and one sweep moves the items
//! by each.

use skel_kernel::kernel::Value;
use skel_kernel::{Element, Kernel, storage};
use skel_runtime::Result;
use skel_runtime::op::{DIGIT_BITS, Footprint, Op, OpKind, Operand, Operands, Sort};
use skel_runtime::plan::Runner;
use skel_runtime::storage::{Extent, Storage};

use super::radix::Radix;
use crate::chain::{Source, TypedOperands, load};
use crate::skeleton::generate::fill;

/// These tell the passes' programs apart.
struct CountDigits;
struct SweepDigit;

/// How far a sort by radix has come.
pub enum Progress {
    Refused,
    /// The output has all items, and equal ones are still in their order.
    Begun,
    Done,
}

pub(super) fn sort<T: Element, B: Kernel<(T, usize), Output = u64>, P>(
    radix: &Radix<T, B, P>,
    [input, items]: [&Storage; 2],
    runner: Runner<'_>,
) -> Result<Progress> {
    let (digits, all) = (
        radix.width.div_ceil(DIGIT_BITS),
        Extent::column(items.all().len()),
    );
    let (counts, spare) = (
        storage::vacant::<u32>(Extent::column(digits << DIGIT_BITS)),
        items.vacant_like(),
    );
    let read = |from: &Storage, operands: &mut Operands<'_>| {
        operands.named("input", Operand::Reads(from, Footprint::point(from.all())));
        operands.named_kernel("bits", &radix.bits, &[T::KIND, usize::KIND]);
    };
    let describe = |_, operands: &mut Operands<'_>| {
        read(input, operands);
        operands.named("counts", Operand::Changes(&counts, counts.all()));
    };
    let count =
        Op::new::<(CountDigits, T, B)>(OpKind::Sort(Sort::Digits { digits }), all, &describe);
    let fits = !runner.divides(all.items() * size_of::<T>());
    if digits == 0 || !fits || !runner.device.is_some_and(|device| device.accepts(&count)) {
        return Ok(Progress::Refused);
    }
    fill(&counts, 0_u32, runner)?;
    if !runner.offer(count, 1)? {
        return Ok(Progress::Refused);
    }
    // The last sweep fills the output, unless the first would then write what it reads.
    let mut buffers = [&spare, items];
    if digits % 2 == 1 && !std::ptr::eq(input, items) {
        buffers.reverse();
    }
    let (mut from, mut progress) = (input, Progress::Done);
    for digit in 0..digits {
        let to = buffers[digit % 2];
        let describe = |_, operands: &mut Operands<'_>| {
            read(from, operands);
            operands.named(
                "counts",
                Operand::Reads(&counts, Footprint::among(counts.all())),
            );
            operands.named("output", Operand::Writes(to, to.all()));
        };
        let kind = OpKind::Sort(Sort::Sweep { digit });
        if !runner.offer(Op::new::<(SweepDigit, T, B)>(kind, all, &describe), 3)? {
            progress = Progress::Begun;
            break;
        }
        from = to;
    }
    if !std::ptr::eq(from, items) {
        load::<T>(from).store(items, runner)?;
    }
    Ok(progress)
}
