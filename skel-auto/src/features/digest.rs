//! A hash of an operation's kernels that is the same in every process.

use std::any::TypeId;
use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hasher;
use std::mem::discriminant;

use fnv::FnvHasher;
use skel_runtime::ir::{Callee, Fact, FunctionRef};
use skel_runtime::op::{Graph, Named, Node};

/// Hashes trees, types and constants, but neither the names of locals nor places in the source.
pub(crate) fn of(graph: &Graph) -> u64 {
    let mut digest = Digest::default();
    for node in &graph.nodes {
        digest.mix(discriminant(node));
        if let Node::Apply { kernel, .. } = node {
            digest.function(kernel.function);
        }
    }
    for (name, named) in &graph.names {
        digest.mix((name, graph.ty(name)));
        if let Named::Kernel { kernel, .. } = named {
            digest.function(kernel.function);
        }
    }
    digest.hasher.finish()
}

#[derive(Default)]
struct Digest {
    hasher: FnvHasher,
    callees: HashSet<TypeId>,
}

impl Digest {
    fn mix(&mut self, what: impl Debug) {
        self.hasher.write(format!("{what:?};").as_bytes());
    }

    fn function(&mut self, function: FunctionRef) {
        let function = (function.describe)();
        self.mix((&function.inputs, function.body));
        for fact in &function.facts {
            match *fact {
                Fact::Callee(Callee::Function(callee))
                | Fact::Indexer(Callee::Function(callee), _)
                | Fact::Kernel(callee, _) => {
                    if self.callees.insert(callee.id) {
                        self.function(callee);
                    }
                }
                Fact::Site(_) | Fact::Caller => {}
                _ => self.mix(fact),
            }
        }
    }
}
