//! A reduction in strips. Each strip gives whole nodes of the reduction's tree, and the host joins
//! them.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::run_timed;
use crate::op::LEAF;
use crate::plan::{Action, Executor, Mode, Pass, Reduce};
use crate::stack::with_stack;
use crate::storage::Storage;
use crate::{Result, fault};

/// The two children of a node that has several leaves.
pub fn halve_node(node: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let half = node.len().div_ceil(LEAF).next_power_of_two() / 2 * LEAF;
    (half > 0).then(|| [node.start..node.start + half, node.start + half..node.end])
}

/// The results of nodes that together make one node.
pub struct Partials<'a> {
    pass: &'a Pass<'a>,
    reduce: Reduce<'a>,
    whole: Range<usize>,
    /// In order, each with a storage of one item.
    nodes: Vec<(Range<usize>, Storage)>,
}

impl<'a> Partials<'a> {
    /// `None` unless the pass is a reduction. The `strips` are in order, and make a node.
    pub fn new(pass: &'a Pass<'a>, strips: &[Range<usize>]) -> Option<Self> {
        let Action::Reduce(reduce) = pass.action else {
            return None;
        };
        let whole = strips.first()?.start..strips.last()?.end;
        let (mut nodes, mut open) = (Vec::new(), vec![whole.clone()]);
        while let Some(node) = open.pop() {
            match halve_node(&node).filter(|_| !strips.iter().any(|strip| holds(strip, &node))) {
                Some([left, right]) => open.extend([right, left]),
                None => nodes.push((node, reduce.output.vacant_like())),
            }
        }
        Some(Self {
            pass,
            reduce,
            whole,
            nodes,
        })
    }

    /// Where the results of a strip's nodes are.
    pub fn of(&self, strip: &Range<usize>) -> impl Iterator<Item = &Storage> {
        self.nodes
            .iter()
            .filter(|node| holds(strip, &node.0))
            .map(|node| &node.1)
    }

    /// Has `backend` compute the nodes of a strip.
    pub fn run(&self, backend: &dyn Executor, strip: &Range<usize>) -> Result<()> {
        for (node, output) in self.nodes.iter().filter(|node| holds(strip, &node.0)) {
            let action = Action::Reduce(Reduce {
                output,
                ..self.reduce
            });
            // SAFETY: the items are a node of the pass's tree.
            unsafe {
                run_timed(
                    backend,
                    &Pass {
                        action,
                        ..*self.pass
                    },
                    node.clone(),
                )?
            };
        }
        Ok(())
    }

    /// Writes the pass's output, on the host.
    pub fn join(&self) -> Result<()> {
        let output = self.reduce.output;
        self.nodes
            .iter()
            .try_for_each(|node| node.1.read_on_host(0..1))?;
        output.reserve_on_host()?;
        let stack = self.pass.sizes()?.stack(Mode::Baseline);
        fault::catch(|| {
            let root = with_stack(stack, || self.root(self.whole.clone()));
            let root = root.cast::<MaybeUninit<u8>>();
            // SAFETY: `root` and `output` each have memory for one item on the host.
            unsafe { root.copy_to_nonoverlapping(output.host(), output.item_size()) };
        })?;
        output.wrote_on_host(output.all());
        Ok(())
    }

    /// Joins the results below `node` into the first of them, and gives its address.
    fn root(&self, node: Range<usize>) -> *mut u8 {
        let first = &self.nodes[self
            .nodes
            .partition_point(|known| known.0.start < node.start)];
        if let Some([left, right]) = halve_node(&node).filter(|_| first.0 != node) {
            (self.reduce.join)(self.root(left), self.root(right));
        }
        first.1.host()
    }
}

fn holds(strip: &Range<usize>, node: &Range<usize>) -> bool {
    strip.start <= node.start && node.end <= strip.end
}
