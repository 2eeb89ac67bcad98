//! Cutting a pass into strips of at most so many bytes.

use std::ops::Range;

use skel_runtime::op::Operand;
use skel_runtime::plan::{Action, Pass};
use skel_runtime::strips::{cut, halve_node};

use crate::schedule::scratch_bytes;

/// The bytes of the tables, and those of all else that `items` need on a device.
pub(crate) fn sizes(pass: &Pass<'_>, items: &Range<usize>) -> (usize, usize) {
    let (mut tables, mut rest) = (0_usize, 0_usize);
    pass.op.visit(items.clone(), &mut |operand| {
        let total = if matches!(operand, Operand::Table(_)) {
            &mut tables
        } else {
            &mut rest
        };
        match (operand.used(), &operand) {
            (Some((storage, used)), _) => {
                *total = total.saturating_add(used.len().saturating_mul(storage.item_size()))
            }
            (_, Operand::Value(ty, _)) => rest = rest.saturating_add(ty.size()),
            _ => {}
        }
    });
    if let Action::Reduce(reduce) = pass.action {
        rest = rest.saturating_add(scratch_bytes(items.len(), reduce.output.item_size()));
    }
    (tables, rest)
}

/// Halves `items` until each strip has at most `slot` bytes. A strip's flag is false if it cannot
/// be made to fit.
pub(crate) fn strips(
    pass: &Pass<'_>,
    items: Range<usize>,
    slot: usize,
) -> Vec<(Range<usize>, bool)> {
    let (cols, fits) = (pass.op.extent.cols(), |items: &Range<usize>| {
        sizes(pass, items).1 <= slot
    });
    let halve = |items: &Range<usize>| {
        match pass.action {
            Action::Reduce(_) => halve_node(items),
            Action::Each(_) => {
                <[_; 2]>::try_from(cut(pass, items.start / cols..items.end / cols, &[0.5; 2])?).ok()
            }
        }
        .filter(|halves| halves.iter().all(|half| !half.is_empty()))
    };
    let smallest_in_the_middle = |items: &Range<usize>| {
        let first = halve(items).map_or(items.clone(), |[_, second]| second);
        std::iter::successors(Some(first), |items| halve(items).map(|[first, _]| first)).last()
    };
    let (mut strips, mut open) = (Vec::new(), vec![items.clone()]);
    if !smallest_in_the_middle(&items).is_some_and(|strip| fits(&strip)) {
        return vec![(items, false)];
    }
    while let Some(items) = open.pop() {
        let does_fit = fits(&items);
        match (!does_fit).then(|| halve(&items)).flatten() {
            Some([first, second]) => open.extend([second, first]),
            None => strips.push((items, does_fit)),
        }
    }
    strips
}
