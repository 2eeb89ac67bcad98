//! A function's tree with the facts that complete it.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use super::{Expr, Kind, Op, Type};
use crate::Element;
use crate::fault::Site;
use crate::kernel::{Evaluation, Marker, NUMBERS_ONLY, Naming, Slot, Value, is_number, same_bits};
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

impl Constant {
    pub(crate) fn of<V: Value>(value: V) -> Self {
        let (kind, bytes) = (V::KIND, value.skel_bytes());
        Self { kind, bytes }
    }

    pub(crate) fn element<T: Element>(value: &T) -> Self {
        Self::of(*value)
    }
}

/// A hand-written comparison of enums.
#[derive(Debug)]
pub struct TruthTable {
    pub rows: Vec<Constant>,
    pub columns: Vec<Constant>,
    /// A slice of `bool`, row by row.
    pub results: Constant,
}

/// A test of whether user code that the host ran for a description still gives what it gave then.
#[derive(Clone)]
pub struct Assumption(Arc<dyn Fn() -> bool + Send + Sync>);

impl Assumption {
    pub fn holds(&self) -> bool {
        self.0()
    }
}

impl fmt::Debug for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assumption").finish_non_exhaustive()
    }
}

/// One thing that rustc knows and a macro cannot.
#[derive(Debug)]
pub enum Fact {
    Type(&'static Type),
    Constant(Constant),
    Callee(Callee),
    /// A callee that is a table.
    Table(TruthTable),
    /// It stands in the place of a constant or a callee that cannot be had.
    Fault(&'static str, Site),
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
    pub assumptions: Vec<Assumption>,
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
            assumptions: Vec::new(),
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

    pub fn parameter<V: Value>(&mut self, _: Slot<V>) {
        self.inputs.push(V::KIND);
    }

    pub fn ty<T: Element>(&mut self, _: Slot<T>) {
        self.facts.push(Fact::Type(T::TYPE));
    }

    /// The type `T` in `T::from(x)`, where `x` is an `A`.
    pub fn conversion<A: Element, T: Element>(&mut self, _: Slot<A>, to: Slot<T>) {
        const { assert!(is_number::<A>() && is_number::<T>(), "{}", NUMBERS_ONLY) };
        self.ty(to);
    }

    pub fn constant<V: Value>(&mut self, value: V) {
        self.facts.push(Fact::Constant(Constant::of(value)));
    }

    /// A constant for as long as `evaluate` gives the same.
    pub fn evaluated<T: Element>(
        &mut self,
        _: Slot<T>,
        evaluate: fn() -> Evaluation<T>,
        site: Site,
    ) {
        let first = evaluate();
        self.assume(move || match (&first, &evaluate()) {
            (Ok(first), Ok(now)) => same_bits(first, now),
            (first, now) => first.is_err() && now.is_err(),
        });
        self.facts.push(match first {
            Ok(value) => Fact::Constant(Constant::of(value)),
            Err(message) => Fact::Fault(message, site),
        });
    }

    pub(crate) fn assume(&mut self, holds: impl Fn() -> bool + Send + Sync + 'static) {
        self.assumptions.push(Assumption(Arc::new(holds)));
    }

    /// The assertion stands here so that rustc names the user's expression as its origin.
    pub fn callee<M: Marker>(&mut self, _: Slot<M>) {
        const {
            if let Some(refusal) = M::REFUSAL {
                panic!("{}", refusal);
            }
        };
        let fact = M::fact(self);
        self.facts.push(fact);
    }

    /// Follows a callee that a path names.
    pub fn naming<N: Naming>(&mut self, _: Slot<N>, site: Site) {
        if let (false, Some(callee)) = (N::is_marked(), self.facts.last_mut()) {
            *callee = Fact::Fault(N::MESSAGE, site);
        }
    }

    pub fn site(&mut self, site: Site) {
        self.facts.push(Fact::Site(site));
    }

    pub fn caller(&mut self) {
        self.facts.push(Fact::Caller);
    }
}
