//! Counting a function's work, with its callees inlined.

use std::mem;

use skel_core::ir::{Callee, Expr, Fact, Function, Op, Type};

use super::cost::{Cost, Loop};
use super::formula::Formula;
use super::library::{Library, uses_f64};
use super::rounds::Clues;
use super::value::Value;

/// The expressions after which a walk gives up, as inlining can grow without bound.
const MOST_EXPRESSIONS: usize = 300_000;

/// Deeper calls are taken for recursion.
const DEEPEST: usize = 24;

/// A division or a root takes as long as so many other operations.
const SLOW: f64 = 6.0;

pub(super) struct Walk<'a> {
    library: &'a Library,
    /// That of the innermost loop's body.
    pub(super) cost: Cost,
    /// How likely the present branch is, within that body.
    chance: f64,
    expressions: usize,
    depth: usize,
}

/// A function that is being walked.
struct Frame<'a> {
    facts: &'a [Fact],
    is_double: bool,
    locals: Vec<Value>,
    /// The label of each open block, and whether a `Break` leaves it.
    blocks: Vec<(usize, bool)>,
    loops: Vec<Clues>,
}

impl Frame<'_> {
    fn element(&self, fact: usize) -> Value {
        match &self.facts[fact] {
            Fact::Type(ty) => Value::Element(ty, None),
            Fact::Constant(constant) => Value::constant(constant),
            _ => Value::Unknown,
        }
    }

    fn callee(&self, fact: usize) -> Option<Callee> {
        match self.facts[fact] {
            Fact::Callee(callee) => Some(callee),
            _ => None,
        }
    }

    /// Inside a loop the local keeps its value, so that a later comparison shows its start.
    fn change(&mut self, local: usize, step: Option<Formula>) {
        match self.loops.last_mut() {
            Some(clues) => clues.changes.push((local, step)),
            None => self.locals[local] = self.locals[local].changed(),
        }
    }

    fn leave(&mut self, label: usize) {
        let Some(block) = self.blocks.iter().rposition(|block| block.0 == label) else {
            return;
        };
        self.blocks[block].1 = true;
        if let Some(clues) = self.loops.last_mut() {
            clues.exits += usize::from(block < clues.outer_blocks);
        }
    }
}

fn breaks(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Break(..) | Expr::Sequence([Expr::Break(..), ..])
    )
}

impl<'a> Walk<'a> {
    pub(super) fn new(library: &'a Library) -> Self {
        Self {
            library,
            cost: Cost::default(),
            chance: 1.0,
            expressions: 0,
            depth: 0,
        }
    }

    /// Inputs that are missing or unknown are known by their kinds.
    pub(super) fn function(&mut self, function: &Function, inputs: Vec<Value>) -> Value {
        if function.cold || self.depth == DEEPEST {
            return Value::Unknown;
        }
        let (mut locals, mut inputs) = (Vec::new(), inputs.into_iter());
        for &kind in &function.inputs {
            locals.push(match inputs.next() {
                None | Some(Value::Unknown) => Value::of(kind, None),
                Some(known) => known,
            });
        }
        locals.resize(function.locals.len().max(locals.len()), Value::Unknown);
        let mut frame = Frame {
            facts: &function.facts,
            is_double: uses_f64(function),
            locals,
            blocks: Vec::new(),
            loops: Vec::new(),
        };
        self.depth += 1;
        let result = self.expr(&mut frame, function.body);
        self.depth -= 1;
        result.through(None)
    }

    fn compute(&mut self, frame: &Frame<'_>, operations: f64) {
        let work = &mut self.cost.once;
        match frame.is_double {
            true => work.double += operations * self.chance,
            false => work.single += operations * self.chance,
        }
    }

    fn all<'e>(
        &mut self,
        frame: &mut Frame<'_>,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Value> {
        exprs
            .into_iter()
            .map(|expr| self.expr(frame, expr))
            .collect()
    }

    fn expr(&mut self, frame: &mut Frame<'_>, expr: &Expr) -> Value {
        self.expressions += 1;
        match *expr {
            _ if self.expressions > MOST_EXPRESSIONS => {}
            Expr::Constant(fact) => return frame.element(fact),
            Expr::Local(local) => return frame.locals[local].clone().through(Some(local)),
            Expr::Field(base, name) => return self.expr(frame, base).field(name),
            Expr::Index(base, index, _) => {
                let items = self.all(frame, [base, index]).remove(0);
                match items {
                    Value::Table(..) => self.cost.once.reads += self.chance,
                    _ => self.compute(frame, 1.0),
                }
                return items.item();
            }
            Expr::Slice(base, start, end, _) => {
                let items = self.expr(frame, base);
                let mut limit = |expr| self.expr(frame, expr).formula();
                let start = start.map_or(Some(Formula::Known(0.0)), &mut limit);
                let ends = end.map_or(items.len(0), limit).zip(start);
                return items
                    .slice(ends.and_then(|(end, start)| Formula::apply(Op::Sub, end, start)));
            }
            Expr::Deref(inner) | Expr::Borrow(inner) | Expr::Part(_, inner) => {
                return self.expr(frame, inner);
            }
            Expr::Call {
                callee,
                receiver,
                arguments,
                ..
            } => {
                let values = self.all(frame, receiver.into_iter().chain(arguments));
                return self.call(frame, callee, values);
            }
            Expr::Update {
                callee,
                place,
                value,
                ..
            } => {
                let (value, old) = (self.expr(frame, value), self.expr(frame, place));
                let step = value.formula().and_then(|step| match frame.callee(callee) {
                    Some(Callee::Assign(op @ (Op::Add | Op::Sub))) => {
                        Formula::apply(op, Formula::Known(0.0), step)
                    }
                    _ => None,
                });
                self.call(frame, callee, vec![old, value]);
                self.assign(frame, place, step);
            }
            Expr::Assign(place, value) => {
                self.expr(frame, value);
                self.assign(frame, place, None);
            }
            Expr::Convert(value, ty) => {
                let value = self.expr(frame, value);
                if let (Value::Integer(..), Fact::Type(Type::Scalar(to))) =
                    (&value, &frame.facts[ty])
                    && to.is_integer()
                {
                    return value;
                }
                self.compute(frame, 1.0);
            }
            Expr::Record(ty, fields, rest) => {
                self.all(frame, fields.iter().map(|field| &field.1).chain(rest));
                return frame.element(ty);
            }
            Expr::Array(ty, items) => {
                self.all(frame, items);
                return frame.element(ty);
            }
            Expr::Repeat(ty, item) => {
                self.expr(frame, item);
                return frame.element(ty);
            }
            Expr::Let(local, value) => frame.locals[local] = self.expr(frame, value),
            Expr::Declare(local, ty) => frame.locals[local] = frame.element(ty),
            Expr::Sequence(exprs) => return self.all(frame, exprs).pop().unwrap_or(Value::Unknown),
            Expr::Block(label, inner) => {
                frame.blocks.push((label, false));
                let value = self.expr(frame, inner);
                if frame.blocks.pop() == Some((label, false)) {
                    return value;
                }
            }
            Expr::Loop(body) => self.repeat(frame, body),
            Expr::If(condition, then, otherwise) => {
                self.branch(frame, condition, [then, otherwise])
            }
            Expr::Break(label, value) => {
                self.expr(frame, value);
                frame.leave(label);
            }
            Expr::Fault(..) => {}
        }
        Value::Unknown
    }

    fn assign(&mut self, frame: &mut Frame<'_>, place: &Expr, step: Option<Formula>) {
        match *place {
            Expr::Local(local) => frame.change(local, step),
            Expr::Field(whole, _) => self.assign(frame, whole, None),
            Expr::Index(..) | Expr::Deref(_) => self.cost.once.writes += self.chance,
            _ => {}
        }
    }

    /// Each side counts half.
    fn branch(&mut self, frame: &mut Frame<'_>, condition: &Expr, sides: [&Expr; 2]) {
        if let (Value::Test(test), Some(clues)) =
            (self.expr(frame, condition), frame.loops.last_mut())
            && sides.into_iter().any(breaks)
        {
            clues.exit_on(test);
        }
        self.cost.once.branches += self.chance;
        self.chance /= 2.0;
        self.all(frame, sides);
        self.chance *= 2.0;
    }

    /// One walk finds the counter. Another counts the work, knowing which locals change.
    fn repeat(&mut self, frame: &mut Frame<'_>, body: &Expr) {
        let (outside, chance) = (
            mem::take(&mut self.cost),
            mem::replace(&mut self.chance, 1.0),
        );
        let mut walk = |frame: &mut Frame<'_>| {
            let mut clues = Clues::default();
            clues.outer_blocks = frame.blocks.len();
            frame.loops.push(clues);
            self.expr(frame, body);
            let clues = frame.loops.pop().unwrap_or_default();
            for &(local, _) in &clues.changes {
                frame.locals[local] = frame.locals[local].changed();
            }
            (clues, mem::take(&mut self.cost))
        };
        let (rounds, (clues, body)) = (walk(frame).0.rounds(), walk(frame));
        (clues.changes.iter()).for_each(|change| frame.change(change.0, None));
        (self.cost, self.chance) = (outside, chance);
        self.cost.loops.push(Loop {
            chance,
            rounds,
            body,
        });
    }

    fn call(&mut self, frame: &mut Frame<'_>, callee: usize, values: Vec<Value>) -> Value {
        match frame.callee(callee) {
            Some(Callee::Op(op) | Callee::Assign(op)) => self.operation(frame, op, &values),
            Some(Callee::Function(id, _)) => self.function(self.library.get(id), values),
            Some(Callee::Transmute(_)) | None => Value::Unknown,
        }
    }

    fn operation(&mut self, frame: &mut Frame<'_>, op: Op, values: &[Value]) -> Value {
        match (op, values) {
            (Op::Len | Op::Rows, [items, ..]) => return Value::integer(items.len(0)),
            (Op::Cols, [items, ..]) => return Value::integer(items.len(1)),
            (Op::Row, [items, ..]) => return items.slice(items.len(1)),
            _ => {}
        }
        let is_first = self.cost.once.operations() == 0.0 && self.cost.loops.is_empty();
        let is_slow = matches!(op, Op::Div | Op::Rem | Op::Sqrt);
        self.compute(frame, if is_slow { SLOW } else { 1.0 });
        let apply = |op, a: Option<_>, b: &Value| Formula::apply(op, a?, b.formula()?);
        match (op, values, frame.loops.last_mut()) {
            (Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Eq, _, Some(clues)) => {
                clues.compare(op, values, is_first)
            }
            (Op::Neg, [a], _) => Value::integer(apply(Op::Sub, Some(Formula::Known(0.0)), a)),
            (_, [a, b], _) => Value::integer(apply(op, a.formula(), b)),
            _ => Value::Unknown,
        }
    }
}
