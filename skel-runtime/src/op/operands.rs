//! How a skeleton hands over its operands.
//!
//! One function of the skeleton serves two ends. Called to visit the operands, it allocates
//! nothing. Called to record a [`Graph`], it gets a number for each operand, which its nodes then
//! hold. So a program's parameters and a launch's arguments cannot disagree.

use std::cell::RefCell;

use super::graph::{
    Call, Declaration, Graph, Named, Node, NodeId, OperandId, Role, Store, StoreId,
};
use super::operand::{Footprint, Operand, Visit};
use crate::ir::{FunctionRef, Kind, Type};
use crate::storage::{Extent, Storage};

/// Receives a skeleton's operands. Unless it records a graph, it does not call the closures that it
/// is given, and the numbers that it returns mean nothing.
pub struct Operands<'a> {
    visit: Visit<'a>,
    graph: Option<&'a RefCell<Graph>>,
}

impl<'a> Operands<'a> {
    #[inline]
    pub fn visiting(visit: Visit<'a>) -> Self {
        Self { visit, graph: None }
    }

    pub fn record(describe: &dyn Fn(&mut Operands<'_>)) -> Graph {
        let graph = RefCell::new(Graph::default());
        let mut declare = |operand: Operand<'_>| {
            let (ty, role) = match operand {
                Operand::Kernel(_) => return,
                Operand::Value(ty, _) => (ty, Role::Value),
                Operand::Table(storage) => (storage.ty(), Role::Table),
                Operand::Reads(storage, _)
                | Operand::Writes(storage, _)
                | Operand::Changes(storage, _) => (storage.ty(), Role::Items),
            };
            let storage = operand.storage();
            graph.borrow_mut().operands.push(Declaration {
                ty,
                role,
                storage: storage.map_or(0, |storage| std::ptr::from_ref(storage).addr()),
                extent: storage.map_or(Extent::column(1), Storage::extent),
            });
        };
        describe(&mut Operands {
            visit: &mut declare,
            graph: Some(&graph),
        });
        graph.into_inner()
    }

    #[inline]
    fn edit(&self, edit: &dyn Fn(&mut Graph) -> usize) -> usize {
        #[cold]
        fn recorded(graph: &RefCell<Graph>, edit: &dyn Fn(&mut Graph) -> usize) -> usize {
            edit(&mut graph.borrow_mut())
        }
        match self.graph {
            Some(graph) => recorded(graph, edit),
            None => 0,
        }
    }

    #[inline]
    fn next(&self) -> OperandId {
        #[cold]
        fn count(graph: &RefCell<Graph>) -> usize {
            graph.borrow().operands.len()
        }
        self.graph.map_or(0, count)
    }

    #[inline(always)]
    pub fn add(&mut self, operand: Operand<'_>) -> OperandId {
        let id = self.next();
        (self.visit)(operand);
        id
    }

    /// Adds a kernel, and the operands that `captures` visits.
    pub fn call(&mut self, function: FunctionRef, captures: &dyn Fn(Visit<'_>)) -> Call {
        let first = self.next();
        (self.visit)(Operand::Kernel(function));
        captures(self.visit);
        Call {
            function,
            captures: first..self.next(),
        }
    }

    pub fn node(&mut self, node: &dyn Fn() -> Node) -> NodeId {
        NodeId(self.edit(&|graph| {
            graph.nodes.push(node());
            graph.nodes.len() - 1
        }))
    }

    /// The node that reads the `wanted` items of a storage.
    pub fn load(&mut self, storage: &Storage, wanted: Footprint) -> NodeId {
        let items = self.add(Operand::Reads(storage, wanted));
        self.node(&|| Node::Load { items })
    }

    pub fn zip(&mut self, tuple: &'static Type, inputs: &[NodeId]) -> NodeId {
        self.node(&|| Node::Zip {
            tuple,
            inputs: inputs.to_vec(),
        })
    }

    pub fn apply(&mut self, input: NodeId, kernel: Call, result: &'static Type) -> NodeId {
        self.node(&|| Node::Apply {
            input,
            kernel: kernel.clone(),
            result,
        })
    }

    pub fn store(&mut self, store: &dyn Fn() -> Store) -> StoreId {
        StoreId(self.edit(&|graph| {
            graph.stores.push(store());
            graph.stores.len() - 1
        }))
    }

    #[inline]
    fn name(&mut self, name: &'static str, named: &dyn Fn() -> Named) {
        self.edit(&|graph| {
            graph.names.push((name, named()));
            0
        });
    }

    /// Adds an operand that the operation knows by this name.
    pub fn named(&mut self, name: &'static str, operand: Operand<'_>) {
        let id = self.add(operand);
        self.name(name, &|| Named::Operand(id));
    }

    pub fn name_chain(&mut self, name: &'static str, item: &'static Type, node: NodeId) {
        self.name(name, &|| Named::Chain(item, node));
    }

    pub fn name_output(&mut self, name: &'static str, item: &'static Type, store: StoreId) {
        self.name(name, &|| Named::Output(item, store));
    }

    pub fn name_kernel(
        &mut self,
        name: &'static str,
        kernel: Call,
        parameters: &[Kind],
        result: &'static Type,
    ) {
        self.name(name, &|| Named::Kernel {
            kernel: kernel.clone(),
            parameters: parameters.to_vec(),
            result,
        });
    }
}
