//! A map. Each thread computes a pack of neighbouring items, so that its loads and stores are wide.

use skel_codegen::{Loading, Template, WIDEST_ACCESS};
use skel_runtime::analysis::Access;

use super::{Mapping, Schedule, Task, template};

const MOST_ITEMS: usize = 4;

/// A chain of more instructions than this, or with a loop, is not bound by memory. Packs would only
/// leave it fewer threads, and multiply its code.
const MOST_INSTRUCTIONS: usize = 64;

pub(super) fn schedule(task: &Task<'_>) -> Schedule {
    let pack = pack(task);
    let template = Template {
        loading: Loading::Packs(pack),
        ..template!("map.cl")
    };
    let mapping = Mapping::Threads {
        run: pack,
        threads: 1,
    };
    task.in_one_launch(template, mapping)
}

/// How many items of `input` a thread takes at once. If a chain reads other items than its own,
/// neighbouring threads had better have neighbouring items.
pub(super) fn pack(task: &Task<'_>) -> usize {
    let (graph, code, loads) = (
        task.analysis.graph,
        task.analysis.code,
        &task.analysis.loads,
    );
    let is_contiguous = loads.iter().all(|load| load.access == Access::Contiguous);
    if !is_contiguous || code.has_loops || code.instructions > MOST_INSTRUCTIONS {
        return 1;
    }
    let sizes = loads.iter().map(|it| graph.operands[it.operand].ty.size());
    let largest = sizes.fold(task.item_size("input"), usize::max);
    1 << (WIDEST_ACCESS / largest).clamp(1, MOST_ITEMS).ilog2()
}
