//! What an operation does for each item, from its graph and the summaries of its kernels.

use super::cost::Cost;
use super::formula::Formula;
use super::summary::{Code, Summary};
use super::value::{Known, Value};
use crate::ir::Kind;
use crate::op::{Call, Graph, Named, Node, NodeId, OperandId};

/// Which items of an operand item `i` of a chain reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Item `i`, but for an offset.
    Contiguous,
    /// The item at a place that a view or a concatenation gives.
    Strided,
    /// An item that a whole row, or a whole column, of pairs shares.
    Uniform,
    /// The items of a window.
    Window,
}

#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub operand: OperandId,
    pub access: Access,
}

pub struct Analysis<'a> {
    pub graph: &'a Graph,
    /// What the operation's chains read. Tables are left out.
    pub loads: Vec<Load>,
    /// The size of all the operation's kernels together.
    pub code: Code,
    /// Each kernel, and the table that is its last argument.
    kernels: Vec<(&'a Call, Option<Value>)>,
}

impl<'a> Analysis<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        let mut analysis = Self {
            graph,
            loads: Vec::new(),
            code: Code::default(),
            kernels: Vec::new(),
        };
        for (_, named) in &graph.names {
            match named {
                Named::Chain(_, node) => _ = analysis.node(*node, Access::Contiguous),
                Named::Kernel {
                    kernel, parameters, ..
                } => {
                    // The pass counts a call for each item of such a slice.
                    let slice = parameters.last().filter(|it| matches!(it, Kind::Slice(_)));
                    let known = Known::Lengths([Some(Formula::Known(1.0)), None]);
                    analysis.kernel(kernel, slice.map(|&kind| Value { kind, known }));
                }
                Named::Operand(_) | Named::Output(..) => {}
            }
        }
        analysis
    }

    /// The cost of one item: a call of each kernel, the loads, and a store. Its probes read
    /// operands.
    pub fn cost(&self) -> Cost {
        let mut cost = Cost::default();
        for (call, table) in &self.kernels {
            let kinds = (call.function.describe)().inputs;
            let mut inputs = Vec::from_iter(kinds.iter().copied().map(Value::unknown));
            let mut operands = call.captures.clone();
            for input in &mut inputs {
                let own = Vec::from_iter(operands.by_ref().take(input.kind.operands().len()));
                if let [operand] = own[..] {
                    *input = Value::input(input.kind, operand);
                }
            }
            if let (Some(last), Some(table)) = (inputs.last_mut(), table) {
                last.known = table.known.clone();
            }
            let substitute = |probe: &_| Value::probe(&inputs, probe);
            cost.add_call(&Summary::of(call.function).cost, 1.0, &substitute);
        }
        let loads = self.loads.iter();
        cost.once.reads += loads.filter(|load| load.access != Access::Window).count() as f64;
        cost.once.writes += 1.0;
        cost
    }

    /// Gives the table that the node passes to a kernel, if any.
    fn node(&mut self, node: NodeId, access: Access) -> Option<Value> {
        match *self.graph.node(node) {
            Node::Load { items: operand } => self.loads.push(Load { operand, access }),
            Node::Index(_) => {}
            Node::Zip { ref inputs, .. } => {
                (inputs.iter()).for_each(|&input| _ = self.node(input, access));
            }
            Node::Pairs { rows, cols, .. } => {
                self.node(rows, Access::Uniform);
                self.node(cols, Access::Uniform);
            }
            Node::Concatenation { first, second, .. } => {
                self.node(first, Access::Strided);
                self.node(second, Access::Strided);
            }
            Node::WithTable { input, table, kind } => {
                self.node(input, access);
                return Some(Value::input(kind, table));
            }
            Node::Window(window) => _ = self.node(window.input, Access::Window),
            Node::View { input, placement } if placement.is_contiguous => {
                return self.node(input, access);
            }
            Node::View { input, .. } => return self.node(input, Access::Strided),
            Node::Apply {
                input, ref kernel, ..
            } => {
                let table = self.node(input, access);
                self.kernel(kernel, table);
            }
        }
        None
    }

    fn kernel(&mut self, kernel: &'a Call, table: Option<Value>) {
        self.code.add(Summary::of(kernel.function).code);
        self.kernels.push((kernel, table));
    }
}
