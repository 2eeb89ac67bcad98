//! What a pass does for each item, from its description.

mod cost;
mod formula;
mod library;
mod rounds;
#[cfg(test)]
mod tests;
mod value;
mod walk;

use skel_core::ir::{Function, Kind};
use skel_core::plan::{Description, Node, Part};

use crate::work::Work;
use cost::Cost;
use formula::Formula;
pub(crate) use formula::Probe;
use library::Library;
use value::Value;
use walk::Walk;

pub(crate) struct Features {
    /// Equal for equal kernels, in any process.
    pub(crate) digest: u64,
    /// Whether its chain has more items than any container shows: indices alone, or pairs.
    pub(crate) has_own_items: bool,
    /// The numbers on which the lengths of its loops depend.
    pub(crate) probes: Vec<Probe>,
    cost: Cost,
}

/// Each kernel with what is known of its inputs, and what the rest of a description does.
#[derive(Default)]
struct Outline<'a> {
    library: Library,
    kernels: Vec<(&'a Function, Vec<Value>)>,
    /// The number of the next operand.
    operand: usize,
    loads: usize,
    windows: usize,
    has_pairs: bool,
}

impl Features {
    pub(crate) fn of(description: &Description) -> Self {
        let mut outline = Outline::default();
        description.parts.iter().for_each(|part| outline.part(part));
        let mut walk = Walk::new(&outline.library);
        for (kernel, inputs) in outline.kernels {
            walk.function(kernel, inputs);
        }
        let (mut cost, mut probes) = (walk.cost, Vec::new());
        cost.once.reads += outline.loads as f64;
        cost.once.writes += 1.0;
        cost.list_probes(&mut probes);
        Self {
            digest: outline.library.digest(),
            has_own_items: outline.has_pairs || outline.loads + outline.windows == 0,
            probes,
            cost,
        }
    }

    /// The work of one call of the kernels, with these values of the probes.
    pub(crate) fn work(&self, numbers: &[f64]) -> Work {
        self.cost.work(&|wanted| {
            let mut probes = self.probes.iter().zip(numbers);
            (probes.find(|(probe, _)| *probe == wanted)).map_or(f64::NAN, |(_, &number)| number)
        })
    }
}

impl<'a> Outline<'a> {
    fn part(&mut self, part: &'a Part) {
        let next = self.operand + part.operands();
        match part {
            Part::Chain(name, ty, node)
            | Part::Packs(name, ty, node)
            | Part::Tiled(name, ty, node) => {
                self.library.mix((name, ty));
                self.node(node);
            }
            // The pass counts a call for each item of such a slice.
            Part::Kernel { kernel, .. } => {
                let slice = kernel
                    .inputs
                    .last()
                    .filter(|kind| matches!(kind, Kind::Slice(_)));
                let one = [Some(Formula::Known(1.0)), None];
                self.kernel(kernel, slice.map(|kind| Value::Table(kind.item(), one)));
            }
            Part::Operand(name) | Part::Target(name, ..) | Part::Fault(name, ..) => {
                self.library.mix(name);
            }
            Part::Type(name, ty) => self.library.mix((name, ty)),
            Part::Number(name, number) => self.library.mix((name, number)),
        }
        self.operand = next;
    }

    /// Gives the table that the node passes to a kernel, if any.
    fn node(&mut self, node: &'a Node) -> Option<Value> {
        self.library.mix(std::mem::discriminant(node));
        match node {
            Node::Load => (self.operand, self.loads) = (self.operand + 1, self.loads + 1),
            Node::Index => self.operand += 1,
            Node::Window(_) => (self.operand, self.windows) = (self.operand + 3, self.windows + 1),
            Node::Zip(_, inputs) => inputs.iter().for_each(|input| _ = self.node(input)),
            Node::Pairs(_, inputs) => {
                (self.operand, self.has_pairs) = (self.operand + 1, true);
                inputs.iter().for_each(|input| _ = self.node(input));
            }
            Node::View(input, _) => {
                self.operand += 1;
                return self.node(input);
            }
            Node::WithTable(input, kind) => {
                self.node(input);
                return Some(self.take(*kind));
            }
            Node::Apply(input, kernel) => {
                let table = self.node(input);
                self.kernel(kernel, table);
            }
        }
        None
    }

    fn take(&mut self, kind: Kind) -> Value {
        self.operand += 1;
        Value::of(kind, Some(self.operand - 1))
    }

    /// `table` is its last argument.
    fn kernel(&mut self, kernel: &'a Function, table: Option<Value>) {
        self.library.add(kernel);
        let captures = &kernel.inputs[..kernel.captures];
        let mut inputs: Vec<_> = captures.iter().map(|&kind| self.take(kind)).collect();
        if let Some(table) = table {
            inputs.resize(kernel.inputs.len() - 1, Value::Unknown);
            inputs.push(table);
        }
        self.kernels.push((kernel, inputs));
    }
}
