//! A function's tree with the facts that complete it.

use std::any::TypeId;

use super::{Expr, Kind, Op, Type};
use crate::Element;
use crate::fault::Site;
use crate::kernel::{Marker, Slot, Value};
use crate::stack::with_stack;

/// The stack for describing a function. Its constants pass through it, and their size is not yet known.
const CONSTANTS: usize = 64 << 20;

/// What a call means.
#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Op(Op),
    /// The compound assignment of an operator, such as `+=`.
    Assign(Op),
    /// A scalar's bits, as this type of the same width.
    Transmute(&'static Type),
    /// A function's identity, and the code that describes it.
    Function(TypeId, fn(&mut Function)),
}

/// A value that is known when the program is emitted.
#[derive(Debug, PartialEq, Eq, Hash, Clone)]
pub struct Constant {
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

/// One thing that rustc knows and a macro cannot.
#[derive(Debug)]
pub enum Fact {
    Type(&'static Type),
    Constant(Constant),
    Callee(Callee),
    Site(Site),
    /// The site of the call, in a `#[track_caller]` function.
    Caller,
}

/// A kernel or a `#[kernel_fn]`. Generated code fills it in through its methods.
#[derive(Debug)]
pub struct Function {
    pub(crate) name: &'static str,
    pub cold: bool,
    pub captures: usize,
    /// The captures, then the parameters.
    pub inputs: Vec<Kind>,
    pub locals: &'static [&'static str],
    pub facts: Vec<Fact>,
    pub body: &'static Expr,
}

impl Function {
    pub fn describe(describe: impl FnOnce(&mut Self)) -> Self {
        let mut function = Self {
            name: "",
            cold: false,
            captures: 0,
            inputs: Vec::new(),
            locals: &[],
            facts: Vec::new(),
            body: &Expr::Sequence(&[]),
        };
        with_stack(CONSTANTS, || describe(&mut function));
        function
    }

    pub(crate) fn parameters(&self) -> &[Kind] {
        &self.inputs[self.captures..]
    }

    pub fn define(
        &mut self,
        name: &'static str,
        cold: bool,
        locals: &'static [&'static str],
        body: &'static Expr,
    ) {
        (self.name, self.cold, self.locals, self.body) = (name, cold, locals, body);
    }

    pub fn capture<V: Value>(&mut self, _: Slot<V>) {
        self.captures += 1;
        self.inputs.push(V::KIND);
    }

    pub fn parameter<V: Value>(&mut self) {
        self.inputs.push(V::KIND);
    }

    pub fn ty<T: Element>(&mut self, _: Slot<T>) {
        self.facts.push(Fact::Type(T::TYPE));
    }

    pub fn constant<V: Value>(&mut self, value: V) {
        let (kind, bytes) = (V::KIND, value.skel_bytes());
        self.facts.push(Fact::Constant(Constant { kind, bytes }));
    }

    pub fn callee<M: Marker>(&mut self, _: Slot<M>) {
        self.facts.push(Fact::Callee(M::callee()));
    }

    pub fn site(&mut self, site: Site) {
        self.facts.push(Fact::Site(site));
    }

    pub fn caller(&mut self) {
        self.facts.push(Fact::Caller);
    }
}
