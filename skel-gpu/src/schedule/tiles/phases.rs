//! Which nodes of a map's chain get a tile, and how far each must reach beyond a block's outputs.

use std::array::from_fn;

use skel_runtime::op::{Geometry, Graph, Named, Node, NodeId, Store, StoreId, Window};

use super::phase::{Extension, Order, Phase, Tile};
use crate::schedule::Task;
use crate::schedule::builder::SMALL_RADIUS;

/// Larger items get no tile, and a window of them is not worth one edge test a block.
const LARGEST_ITEM: usize = 64;

/// In a vector, a window of this radius or more reads a tile, and a thread has consecutive outputs.
const WIDE_RADIUS: usize = 4;

/// The phases of a map, each after those whose tiles it reads.
pub(super) struct Phases<'a> {
    graph: &'a Graph,
    /// The shape of the outputs.
    pub(super) shape: Geometry,
    pub(super) phases: Vec<Phase>,
    pub(super) tiles: Vec<Tile>,
    pub(super) given: Vec<Geometry>,
    /// How far any window looks beyond a block's outputs, where that may cross an edge.
    pub(super) reach: [usize; 3],
    /// Whether the windows that read tiles wrap, on each axis along which any of them looks.
    pub(super) wraps: [Option<bool>; 3],
    /// The most items in a window.
    pub(super) area: usize,
    /// The storage of the step before and its tile, if the map takes several steps.
    previous: Option<(usize, usize)>,
    /// How far the last step that was added reads that tile.
    previous_halo: Option<[usize; 3]>,
}

fn is_transposed(store: &Store) -> Option<Geometry> {
    match store {
        Store::View { placement, .. } if placement.is_transposed => Some(placement.geometry),
        _ => None,
    }
}

impl<'a> Phases<'a> {
    /// `None` if the map has no stencil and no transpose, or if tiles cannot compute it.
    pub(super) fn of(task: &'a Task<'_>, depth: usize) -> Option<Self> {
        let (graph, root, output) = (task.graph(), task.input(), task.output()?);
        let shapes = graph
            .pointwise(root)
            .into_iter()
            .filter_map(|node| match graph.node(node) {
                Node::Window(window) => Some(window.geometry),
                Node::View { placement, .. } => {
                    Some(placement.geometry).filter(|_| placement.is_transposed)
                }
                _ => None,
            });
        let stores = graph.leaves(output).into_iter().filter_map(is_transposed);
        let mut all = Self {
            graph,
            shape: shapes
                .chain(stores)
                .find(|shape| shape.extent == task.op.extent)?,
            phases: Vec::new(),
            tiles: Vec::new(),
            given: Vec::new(),
            reach: [0; 3],
            wraps: [None; 3],
            area: 1,
            previous: None,
            previous_halo: None,
        };
        match depth {
            1 => all.add_output(root, output)?,
            _ => all.add_steps(root, depth)?,
        }
        // Each fused window has been met, or there is one that no phase gives a tile.
        let has_tile = |window: &Window| {
            all.given
                .iter()
                .any(|it| it.operand == window.geometry.operand)
        };
        super::fused_windows(graph).all(has_tile).then_some(all)
    }

    fn add_output(&mut self, root: NodeId, output: StoreId) -> Option<()> {
        let leaves = self.graph.leaves(output).into_iter();
        let transposed = leaves
            .filter_map(is_transposed)
            .filter(|it| it.lens() == self.shape.lens());
        let (transposed, none) = (Vec::from_iter(transposed), Extension::default());
        if transposed.is_empty() {
            return self.add_phase(root, none, Order::Rows, None);
        }
        self.given.extend(transposed);
        let tile = self.new_tile(root, none, true)?;
        self.add_phase(root, none, Order::Rows, Some(tile))?;
        self.phases.push(Phase {
            node: root,
            reads: vec![(root, tile)],
            writes: None,
            extension: none,
            order: Order::Columns,
        });
        Some(())
    }

    /// The steps read and write two tiles in turn. They are added from the last to the first.
    fn add_steps(&mut self, root: NodeId, depth: usize) -> Option<()> {
        let (graph, Named::Operand(operand)) = (self.graph, self.graph.named("previous")) else {
            return None;
        };
        let (storage, mut extension) = (graph.operands[*operand].storage, Extension::default());
        let pair = [
            self.new_tile(root, extension, false)?,
            self.new_tile(root, extension, false)?,
        ];
        let mut steps = Vec::new();
        for step in 0..depth {
            (self.previous, self.previous_halo) = (Some((storage, pair[step % 2])), None);
            let writes = (step > 0).then(|| pair[(step + 1) % 2]);
            self.add_phase(root, extension, Order::Rows, writes)?;
            steps.push(std::mem::take(&mut self.phases));
            extension.halo = self.previous_halo?;
            self.tiles[pair[step % 2]].halo = extension.halo;
        }
        // All uses of the step before, but the operation's own, must be reads of its tile.
        let uses = graph
            .operands
            .iter()
            .filter(|it| it.storage == storage)
            .count()
            - 1;
        let reads = steps[0].iter().flat_map(|phase| &phase.reads);
        let loads = Vec::from_iter(reads.filter(|read| read.1 == pair[0]).map(|read| read.0));
        self.previous = None;
        self.add_phase(
            *loads.first()?,
            extension,
            Order::Rows,
            Some(pair[(depth - 1) % 2]),
        )?;
        self.phases.extend(steps.into_iter().rev().flatten());
        (loads.len() == uses).then_some(())
    }

    fn new_tile(
        &mut self,
        node: NodeId,
        extension: Extension,
        is_transposed: bool,
    ) -> Option<usize> {
        let item_size = self.graph.item_of(node).size();
        self.tiles.push(Tile {
            item_size,
            halo: extension.halo,
            is_transposed,
        });
        (1..=LARGEST_ITEM)
            .contains(&item_size)
            .then_some(self.tiles.len() - 1)
    }

    fn add_phase(
        &mut self,
        node: NodeId,
        extension: Extension,
        order: Order,
        writes: Option<usize>,
    ) -> Option<()> {
        let mut phase = Phase {
            node,
            reads: Vec::new(),
            writes,
            extension,
            order,
        };
        self.visit(node, &mut phase)?;
        self.phases.push(phase);
        Some(())
    }

    /// Gives `node` a tile and a phase, and has `reader` read that.
    fn split(
        &mut self,
        node: NodeId,
        extension: Extension,
        order: Order,
        reader: &mut Phase,
    ) -> Option<()> {
        let tile = self.new_tile(node, extension, order == Order::Columns)?;
        reader.reads.push((node, tile));
        self.add_phase(node, extension, order, Some(tile))
    }

    /// Has the phase read the tile of the step before, if `node` loads that.
    fn reads_previous(&mut self, node: NodeId, extension: Extension, phase: &mut Phase) -> bool {
        let (Some((storage, tile)), &Node::Load { items }) = (self.previous, self.graph.node(node))
        else {
            return false;
        };
        if self.graph.operands[items].storage != storage {
            return false;
        }
        let known = self.previous_halo.unwrap_or_default();
        self.previous_halo = Some(from_fn(|axis| known[axis].max(extension.halo[axis])));
        phase.reads.push((node, tile));
        true
    }

    fn visit(&mut self, node: NodeId, phase: &mut Phase) -> Option<()> {
        let (own, extension) = (self.graph.node(node), phase.extension);
        let lens = from_fn(|axis| self.shape.lens()[axis] + 2 * extension.margin[axis]);
        let geometry = own.geometry().filter(|geometry| geometry.lens() == lens);
        match own {
            _ if self.reads_previous(node, extension, phase) => {}
            Node::Apply { input, .. } if phase.order != Order::Runs && self.is_wide(*input) => {
                return self.split(node, extension, Order::Runs, phase);
            }
            Node::View { placement, .. }
                if placement.is_transposed
                    && phase.order != Order::Columns
                    && geometry.is_some() =>
            {
                return self.split(node, extension, Order::Columns, phase);
            }
            Node::Window(window) if geometry.is_some_and(|it| it.rank == self.shape.rank) => {
                self.visit_window(window, phase)?;
            }
            // Its place in the block would say nothing of its edges.
            Node::Window(_) => return None,
            _ => (own.pointwise_inputs().iter()).try_for_each(|&input| self.visit(input, phase))?,
        }
        self.given.extend(geometry);
        Some(())
    }

    fn is_wide(&self, node: NodeId) -> bool {
        matches!(self.graph.node(node), Node::Window(it) if it.ty.rank == 1 && it.radius[2] >= WIDE_RADIUS)
    }

    fn visit_window(&mut self, window: &Window, phase: &mut Phase) -> Option<()> {
        if window.radius.iter().any(|it| *it > SMALL_RADIUS) || window.ty.item.size() > LARGEST_ITEM
        {
            return None;
        }
        let (input, extension) = (window.input, phase.extension.through(window));
        self.reach =
            from_fn(|axis| self.reach[axis].max(extension.halo[axis] - extension.margin[axis]));
        self.area = self
            .area
            .max(window.radius.iter().map(|it| 2 * it + 1).product());
        if !self.reads_previous(input, extension, phase) {
            if matches!(self.graph.node(input), Node::Load { .. }) && phase.order != Order::Runs {
                return Some(());
            }
            self.split(input, extension, Order::Rows, phase)?;
        }
        let agrees = |axis: usize| {
            window.radius[axis] == 0
                || *self.wraps[axis].get_or_insert(window.wraps[axis]) == window.wraps[axis]
        };
        (0..3).all(agrees).then_some(())
    }
}
