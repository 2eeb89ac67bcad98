//! How generated code describes a function. Each method but `define` adds an input or a fact.
//!
//! A description runs once. Inlined into it, the methods would take as long to compile as a kernel's
//! lane code.

use std::sync::Arc;

use skel_runtime::fault::Site;
use skel_runtime::ir::{Assumption, Constant, Expr, Fact, Function, Kind, Members};
use skel_runtime::stack::with_stack;

use super::report::message;
use super::{
    Evaluation, Indexer, Marker, NUMBERS_ONLY, Naming, Ownable, Reported, Slot, Value, is_number,
    same_bits,
};
use crate::Element;
use crate::element::{Found, Variants};

/// The bytes of stack for describing a function. Its constants pass through the stack, and their
/// size is not yet known.
const CONSTANTS: usize = 64 << 20;

pub struct Builder(Function);

pub(crate) fn constant<V: Value>(value: V) -> Constant {
    let (kind, bytes) = (V::KIND, value.skel_bytes());
    Constant { kind, bytes }
}

impl Builder {
    pub(crate) fn build(describe: &dyn Fn(&mut Self)) -> Function {
        let mut builder = Self(Function {
            name: "",
            cold: false,
            is_inlined: false,
            captures: 0,
            inputs: Vec::new(),
            locals: &[],
            facts: Vec::new(),
            assumptions: Vec::new(),
            body: &Expr::Sequence(&[]),
        });
        with_stack(CONSTANTS, || describe(&mut builder));
        builder.0
    }

    pub fn define(
        &mut self,
        name: &'static str,
        cold: bool,
        locals: &'static [&'static str],
        body: &'static Expr,
    ) {
        (self.0.name, self.0.cold, self.0.locals, self.0.body) = (name, cold, locals, body);
    }

    #[inline(never)]
    pub fn capture<V: Value>(&mut self, _: Slot<V>) {
        self.0.captures += 1;
        self.0.inputs.push(V::KIND);
    }

    #[inline(never)]
    pub fn parameter<V: Value>(&mut self, _: Slot<V>) {
        self.0.inputs.push(V::KIND);
    }

    pub fn closure_parameter(&mut self) {
        self.0.inputs.push(Kind::Bundle(Members(Vec::new)));
        self.0.is_inlined = true;
    }

    pub fn returns_slice(&mut self) {
        self.0.is_inlined = true;
    }

    #[inline(never)]
    pub fn ty<T: Ownable>(&mut self, _: Slot<T>) {
        self.0.facts.push(Fact::Type(T::SkelOwned::TYPE));
    }

    #[inline(never)]
    pub fn variant<T: Ownable<SkelOwned = E>, E: Variants>(
        &mut self,
        _: Slot<T>,
        found: Found<E, 0>,
    ) {
        self.0
            .facts
            .push(match E::SKEL_VARIANTS.get(found.variant) {
                Some(&variant) => Fact::Constant(constant(variant)),
                None => Fact::Variant(E::TYPE, found.variant),
            });
    }

    #[inline(never)]
    pub fn message<A, B>(
        &mut self,
        _: Slot<A>,
        _: Slot<B>,
        text: impl Fn(Reported, Reported) -> String + Copy,
    ) {
        self.0.facts.push(Fact::Message(message::<A, B, _>(text)));
    }

    /// Notes the local that has the captures of the callee just added, if that is a kernel.
    pub fn captures_in(&mut self, local: usize) {
        if let Some(Fact::Kernel(_, captures)) = self.0.facts.last_mut() {
            *captures = local;
        }
    }

    /// The type `T` in `T::from(x)`, where `x` is an `A`.
    #[inline(never)]
    pub fn conversion<A: Element, T: Element>(&mut self, _: Slot<A>, to: Slot<T>) {
        const { assert!(is_number::<A>() && is_number::<T>(), "{}", NUMBERS_ONLY) };
        self.ty(to);
    }

    #[inline(never)]
    pub fn constant<V: Value>(&mut self, value: V) {
        self.0.facts.push(Fact::Constant(constant(value)));
    }

    /// Adds the result of `evaluate` as a constant, and the assumption that it does not change.
    #[inline(never)]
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
        self.0.facts.push(match first {
            Ok(value) => Fact::Constant(constant(value)),
            Err(message) => Fact::Fault(message, site),
        });
    }

    pub(crate) fn assume(&mut self, holds: impl Fn() -> bool + Send + Sync + 'static) {
        self.0.assumptions.push(Assumption(Arc::new(holds)));
    }

    /// The assertion stands here so that rustc names the user's expression as its origin.
    #[inline(never)]
    pub fn callee<M: Marker>(&mut self, _: Slot<M>) {
        const {
            if let Some(refusal) = M::REFUSAL {
                panic!("{}", refusal);
            }
        };
        let fact = M::fact(self);
        self.0.facts.push(fact);
    }

    /// Turns the callee just added into a fault, unless its path names a `#[kernel_fn]`.
    #[inline(never)]
    pub fn naming<N: Naming>(&mut self, _: Slot<N>, site: Site) {
        if let (false, Some(callee)) = (N::is_marked(), self.0.facts.last_mut()) {
            *callee = Fact::Fault(N::MESSAGE, site);
        }
    }

    pub fn site(&mut self, site: Site) {
        self.0.facts.push(Fact::Site(site));
    }

    /// The site of an index, which is the caller's if there is none.
    #[inline(never)]
    pub fn index<I: Indexer>(&mut self, _: Slot<I>, site: Option<Site>) {
        self.0.facts.push(I::fact(site));
    }

    pub fn caller(&mut self) {
        self.0.facts.push(Fact::Caller);
    }
}
