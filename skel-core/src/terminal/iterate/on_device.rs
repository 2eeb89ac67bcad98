//! Several steps of `iterate` in one pass, on a device that accepts them.

use skel_kernel::Element;
use skel_runtime::op::{Op, OpKind, Operand, Operands};
use skel_runtime::plan::{Pass, Resources, Runner};
use skel_runtime::storage::Storage;
use skel_runtime::{Error, ErrorKind, Result};

use crate::chain::{Source, describe_map};

/// The steps that a launch may take, the most wanted first.
const DEPTHS: [usize; 3] = [4, 2, 1];

/// Tells these programs from that of one step.
struct Steps;

/// Takes up to `limit` steps from the first storage, and says how many. If there are any, the
/// second storage has their result.
pub(super) fn take_steps<S: Source<Item: Element>>(
    source: &S,
    [previous, output]: [&Storage; 2],
    limit: usize,
    runner: Runner<'_>,
) -> Result<usize> {
    let refuse = |_: &Pass<'_>| Err(Error::new(ErrorKind::Unsupported, "an earlier pass"));
    let trial = Runner::new(&refuse, Resources::default()).fusing(true);
    if previous.all().is_empty() || source.earlier(trial).is_err() {
        return Ok(0);
    }
    let describe = |items, operands: &mut Operands<'_>| {
        describe_map(source, &output, items, operands);
        operands.named("previous", Operand::Changes(previous, previous.all()));
    };
    for depth in DEPTHS.into_iter().filter(|&depth| depth <= limit) {
        let most = limit / depth;
        for launches in [most - (most + 1) % 2, 1] {
            let kind = OpKind::Steps { depth, launches };
            let op = Op::new::<(Steps, S)>(kind, source.extent(), &describe);
            if depth * launches > 1 && runner.offer(op, depth)? {
                return Ok(depth * launches);
            }
        }
    }
    Ok(0)
}
