//! All functions that a pass can call, and a name for them that outlasts the process.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hasher;

use fnv::FnvHasher;
use skel_core::ir::{Callee, Fact, Function, Scalar};

#[derive(Default)]
pub(super) struct Library {
    /// A function is `None` while its own callees are being added.
    functions: HashMap<TypeId, Option<Function>>,
    /// Of trees, types and constants. Neither the names of locals nor places in the source count.
    digest: FnvHasher,
}

/// Whether the function itself has an `f64`.
pub(super) fn uses_f64(function: &Function) -> bool {
    let of_facts = function.facts.iter().filter_map(|fact| match fact {
        Fact::Type(ty) | Fact::Callee(Callee::Transmute(ty)) => Some(*ty),
        Fact::Constant(constant) => Some(constant.kind.item()),
        _ => None,
    });
    let mut types = function
        .inputs
        .iter()
        .map(|kind| kind.item())
        .chain(of_facts);
    types.any(|ty| ty.holds(Scalar::Float(64)))
}

impl Library {
    pub(super) fn mix(&mut self, what: impl Debug) {
        self.digest.write(format!("{what:?};").as_bytes());
    }

    pub(super) fn digest(&self) -> u64 {
        self.digest.finish()
    }

    /// Adds a kernel, and all that it calls.
    pub(super) fn add(&mut self, function: &Function) {
        self.mix((&function.inputs, function.body));
        for fact in &function.facts {
            match *fact {
                Fact::Callee(Callee::Function(id, _)) if self.functions.contains_key(&id) => {}
                Fact::Callee(Callee::Function(id, describe)) => {
                    self.functions.insert(id, None);
                    let callee = Function::describe(describe);
                    self.add(&callee);
                    self.functions.insert(id, Some(callee));
                }
                Fact::Site(_) | Fact::Caller => {}
                _ => self.mix(fact),
            }
        }
    }

    pub(super) fn get(&self, id: TypeId) -> &Function {
        self.functions[&id]
            .as_ref()
            .expect("its caller has been added")
    }
}
