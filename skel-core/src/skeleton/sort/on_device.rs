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

/// If this gives false, the items may have moved, but equal ones are still in their order.
pub(super) fn sort<T: Element, B: Kernel<(T, usize), Output = u64>, P>(
    radix: &Radix<T, B, P>,
    items: &Storage,
    runner: Runner<'_>,
) -> Result<bool> {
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
        read(items, operands);
        operands.named("counts", Operand::Changes(&counts, counts.all()));
    };
    let count =
        Op::new::<(CountDigits, T, B)>(OpKind::Sort(Sort::Digits { digits }), all, &describe);
    let fits = !runner.divides(all.items() * size_of::<T>());
    if digits == 0 || !fits || !runner.device.is_some_and(|device| device.accepts(&count)) {
        return Ok(digits == 0);
    }
    fill(&counts, 0_u32, runner)?;
    let (mut is_accepted, mut done) = (runner.offer(count, 1)?, 0);
    while is_accepted && done < digits {
        let [from, to] = if done % 2 == 0 {
            [items, &spare]
        } else {
            [&spare, items]
        };
        let describe = |_, operands: &mut Operands<'_>| {
            read(from, operands);
            operands.named(
                "counts",
                Operand::Reads(&counts, Footprint::among(counts.all())),
            );
            operands.named("output", Operand::Writes(to, to.all()));
        };
        let kind = OpKind::Sort(Sort::Sweep { digit: done });
        is_accepted = runner.offer(Op::new::<(SweepDigit, T, B)>(kind, all, &describe), 3)?;
        done += usize::from(is_accepted);
    }
    if done % 2 == 1 {
        load::<T>(&spare).store(items, runner)?;
    }
    Ok(is_accepted)
}
