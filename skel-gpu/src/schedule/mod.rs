//! How each operation runs on a device: which template, and which launches.
//!
//! A schedule is plain data. It is made anew for each pass, and only its program is kept.

mod filter;
mod histogram;
mod launch;
mod map;
mod reduce;
mod reduce_segments;
mod scan;
mod slide;
mod stencil;
#[cfg(test)]
mod tests;
mod unfold;
mod update_rows;

use std::ops::Range;

pub(crate) use launch::{Buffer, Launch, Mapping};
pub(crate) use reduce::scratch_bytes;
use skel_codegen::{Loading, Template};
use skel_runtime::analysis::Analysis;
use skel_runtime::driver::DeviceInfo;
use skel_runtime::ir::Type;
use skel_runtime::op::{Op, OpKind, Operand, Operands, Reduction};

/// What schedules know of a device.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    /// The threads that run in step. OpenCL 1.2 does not say, and gets CUDA's number.
    pub(crate) warp: usize,
    /// The bytes of shared memory for a block. Several such blocks fit on a multiprocessor.
    pub(crate) shared: usize,
    pub(crate) multiprocessors: usize,
}

impl Target {
    pub(crate) fn of(device: &DeviceInfo) -> Self {
        Self {
            warp: 32,
            shared: 16 << 10,
            multiprocessors: device.multiprocessors.max(1),
        }
    }
}

/// What a schedule is made from.
pub(crate) struct Task<'a> {
    pub(crate) op: &'a Op<'a>,
    pub(crate) analysis: &'a Analysis<'a>,
    /// Those of the operation's items that are to run.
    pub(crate) items: Range<usize>,
    pub(crate) target: Target,
}

impl Task<'_> {
    /// The bytes of an item of this operand.
    fn item_size(&self, name: &str) -> usize {
        self.analysis.graph.ty(name).size()
    }

    /// One launch of the template's one entry point, for all items.
    fn in_one_launch(&self, template: Template, mapping: Mapping) -> Schedule {
        Schedule {
            template,
            numbers: Vec::new(),
            scratch: Vec::new(),
            launches: vec![Launch::new(self.items.clone(), mapping)],
        }
    }
}

pub(crate) struct Schedule {
    /// The program depends on this template and on the operation's key, and on nothing else.
    pub(crate) template: Template,
    /// Further operands, which the template gets as `u64`s.
    pub(crate) numbers: Vec<(&'static str, usize)>,
    /// The bytes of each scratch buffer.
    pub(crate) scratch: Vec<usize>,
    pub(crate) launches: Vec<Launch>,
}

/// # Panics
/// If only the host can run the operation.
pub(crate) fn schedule(task: &Task<'_>) -> Schedule {
    match task.op.kind {
        OpKind::Map => stencil::schedule(task).unwrap_or_else(|| map::schedule(task)),
        OpKind::Reduce(Reduction::All { is_commutative }) => reduce::schedule(task, is_commutative),
        OpKind::Reduce(Reduction::Segments(segments)) => reduce_segments::schedule(task, segments),
        OpKind::Scan(step) => scan::schedule(task, step),
        OpKind::Filter(step) => filter::schedule(task, step),
        OpKind::Slide(lines, step) => slide::schedule(task, lines, step),
        OpKind::Unfold { steps, width } => unfold::schedule(task, steps, width),
        OpKind::Histogram { len, bins } => histogram::schedule(task, len, bins),
        OpKind::UpdateRows {
            offset,
            stride,
            cols,
        } => update_rows::schedule(task, offset, stride, cols),
        OpKind::Host => panic!("a device was handed an operation of the host"),
    }
}

impl Schedule {
    fn with_numbers(mut self, numbers: &[(&'static str, usize)]) -> Self {
        self.numbers.extend(numbers);
        self
    }

    fn with_constants(mut self, constants: &[(&'static str, usize)]) -> Self {
        self.template.constants.extend(constants);
        self
    }

    /// Calls `work` with the operation as the template knows it: with `numbers` as last operands.
    pub(crate) fn extend<R>(&self, op: &Op<'_>, work: impl FnOnce(&Op<'_>) -> R) -> R {
        let describe = |items, operands: &mut Operands<'_>| {
            (op.describe)(items, operands);
            for (name, number) in &self.numbers {
                let number = std::ptr::from_ref(number).cast();
                operands.named(name, Operand::Value(Type::U64, number));
            }
        };
        work(&Op {
            describe: &describe,
            ..*op
        })
    }
}

/// The template that is made of these files. It has the entry point `run`, and loads items singly.
macro_rules! template {
    ($($file:literal),+) => {
        $crate::schedule::plain_template(&[$($file),+], concat!($(include_str!($file)),+))
    };
}
use template;

fn plain_template(files: &[&'static str], text: &'static str) -> Template {
    Template {
        name: files[files.len() - 1],
        text,
        entries: &["run"],
        loading: Loading::Items,
        constants: Vec::new(),
        faults: &[],
    }
}
