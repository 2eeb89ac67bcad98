//! Calls of functions and of intrinsics.

use super::Walk;
use crate::analysis::formula::Formula;
use crate::analysis::value::{Known, Value};
use crate::ir::{Callee, Expr, Fact, FunctionRef, Intrinsic};

/// A division or a root takes as long as this many other operations.
const SLOW: f64 = 6.0;

impl Walk<'_> {
    pub(super) fn method(
        &mut self,
        callee: usize,
        receiver: Option<&Expr>,
        arguments: &[Expr],
    ) -> Option<Value> {
        let mut inputs = Vec::new();
        if let Some(receiver) = receiver {
            inputs.push(self.base(receiver)?);
        }
        inputs.extend(self.values(arguments)?);
        self.call(callee, &inputs)
    }

    pub(super) fn update(&mut self, callee: usize, place: &Expr, value: &Expr) -> Option<Value> {
        let (value, old) = (self.value(value)?, self.base(place)?);
        let step = match self.function.facts[callee] {
            Fact::Callee(Callee::Assign(op @ (Intrinsic::Add | Intrinsic::Sub))) => value
                .formula()
                .and_then(|step| Formula::apply(op, Formula::Known(0.0), step)),
            _ => None,
        };
        let result = self.call(callee, &[old, value]);
        self.assign(place, step);
        result
    }

    fn call(&mut self, callee: usize, inputs: &[Value]) -> Option<Value> {
        match self.function.facts[callee] {
            Fact::Callee(Callee::Intrinsic(op) | Callee::Assign(op)) => {
                Some(self.intrinsic(op, inputs))
            }
            Fact::Kernel(function, _) => self.call_function(function, &[]),
            Fact::Callee(Callee::Function(function))
            | Fact::Indexer(Callee::Function(function), _) => self.call_function(function, inputs),
            _ => Some(Value::WORD),
        }
    }

    fn call_function(&mut self, function: FunctionRef, inputs: &[Value]) -> Option<Value> {
        let summary = (self.callees)(function);
        self.frame.call(summary.frame);
        self.code.add(summary.code);
        let substitute = |probe: &_| Value::probe(inputs, probe);
        self.cost.add_call(&summary.cost, self.chance, &substitute);
        Some(summary.result.as_ref()?.returned(inputs))
    }

    fn intrinsic(&mut self, op: Intrinsic, inputs: &[Value]) -> Value {
        use Intrinsic::{Cols, Div, Eq, Ge, Gt, Le, Len, Lt, Neg, Rem, Row, Rows, Sqrt, Sub};
        match (op, inputs) {
            (Len | Rows, [items, ..]) => return Value::integer(items.len(0)),
            (Cols, [items, ..]) => return Value::integer(items.len(1)),
            (Row, [items, ..]) => return items.slice(items.len(1)),
            _ => {}
        }
        let is_first = self.cost.is_empty();
        self.compute(match op {
            Div | Rem | Sqrt => SLOW,
            _ => 1.0,
        });
        let apply = |op, a: Option<_>, b: &Value| Formula::apply(op, a?, b.formula()?);
        match (op, inputs, self.loops.last_mut()) {
            (Lt | Le | Gt | Ge | Eq, [a, b], Some(facts)) => Value {
                known: (facts.compare(op, [a, b], is_first)).map_or(Known::Nothing, Known::Test),
                ..Value::WORD
            },
            (Neg, [a], _) => Value::integer(apply(Sub, Some(Formula::Known(0.0)), a)),
            (_, [a, b], _) => Value::integer(apply(op, a.formula(), b)),
            _ => Value::WORD,
        }
    }
}
