//! Closures, and the functions that take one or return a slice. Their bodies stand in for their calls.

use std::mem::swap;
use std::rc::Rc;

use skel_runtime::fault::Site;
use skel_runtime::ir::{Expr, Function, Kind};

use super::body::{Body, Origin};
use super::value::{Nature, Place, Value};

/// What the locals of some statements are.
#[derive(Clone, Debug)]
struct Frame {
    origin: Origin,
    locals: Vec<Option<Value>>,
    bound_within: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Closure {
    frame: Frame,
    parameters: &'static [(usize, usize)],
    body: &'static Expr,
}

impl Body<'_> {
    pub(super) fn closure(
        &self,
        parameters: &'static [(usize, usize)],
        body: &'static Expr,
    ) -> Value {
        let frame = Frame {
            origin: self.origin.clone(),
            locals: self.locals.clone(),
            bound_within: self.bound_within.clone(),
        };
        Value::Closure(Rc::new(Closure {
            frame,
            parameters,
            body,
        }))
    }

    pub(super) fn apply_closure(&mut self, local: usize, arguments: &[Expr]) -> Option<Value> {
        let Some(Value::Closure(closure)) = self.locals[local].clone() else {
            unreachable!("only a closure is applied")
        };
        let mut frame = closure.frame.clone();
        for (&(local, _), argument) in closure.parameters.iter().zip(arguments) {
            frame.locals[local] = Some(self.element(argument)?.into());
        }
        self.within(frame, closure.body)
    }

    pub(super) fn inline(
        &mut self,
        function: Function,
        site: Option<Site>,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        self.module
            .assumptions
            .extend_from_slice(&function.assumptions);
        let (count, body) = (function.locals.len(), function.body);
        let mut locals = vec![None; count];
        for (input, (&kind, argument)) in function.inputs.iter().zip(arguments).enumerate() {
            locals[input] = Some(match (kind, argument) {
                (Kind::Reference(_), Value::Place(place)) if place.nature != Nature::Literal => {
                    Place {
                        borrowed: true,
                        ..place
                    }
                    .into()
                }
                (Kind::Element(ty) | Kind::Reference(ty), Value::Place(place)) => {
                    let copy = self.variable(Some(function.locals[input]), ty, Some(place.expr));
                    Place {
                        borrowed: kind == Kind::Reference(ty),
                        ..copy
                    }
                    .into()
                }
                (Kind::Slice(_), items) => Value::View(items.items()),
                (_, other) => other,
            });
        }
        let (origin, bound_within) = (
            Origin::of(function.into(), site),
            vec![self.loops.len(); count],
        );
        self.within(
            Frame {
                origin,
                locals,
                bound_within,
            },
            body,
        )
    }

    fn within(&mut self, mut frame: Frame, body: &Expr) -> Option<Value> {
        let mut exchange = |this: &mut Self| {
            swap(&mut this.origin, &mut frame.origin);
            swap(&mut this.locals, &mut frame.locals);
            swap(&mut this.bound_within, &mut frame.bound_within);
        };
        exchange(self);
        let value = self.value(body);
        exchange(self);
        value
    }
}
