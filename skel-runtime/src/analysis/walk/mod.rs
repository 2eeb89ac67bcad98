//! The walk through one function, which infers its types and counts as it goes.
//!
//! Where a method gives `None`, control never gets past the expression.

mod calls;
mod control;

use super::cost::Cost;
use super::formula::Formula;
use super::frame::OpenFrame;
use super::rounds::LoopFacts;
use super::summary::{Code, Summary};
use super::value::{Known, Value};
use crate::ir::{Callee, Expr, Fact, Function, FunctionRef, Intrinsic, Kind, Scalar, Type};

/// Gives a callee's summary.
type Callees<'a> = &'a mut dyn FnMut(FunctionRef) -> &'static Summary;

struct Walk<'a> {
    function: &'a Function,
    callees: Callees<'a>,
    is_double: bool,
    locals: Vec<Option<Value>>,
    /// The label of each open block, and what a `Break` has given it.
    blocks: Vec<(usize, Option<Kind>)>,
    loops: Vec<LoopFacts>,
    /// Whether this is the first of a loop's two walks, which only looks for its counter.
    is_scouting: bool,
    frame: OpenFrame,
    code: Code,
    /// The cost so far of the innermost loop's body.
    cost: Cost,
    /// How likely the present branch is, within that body.
    chance: f64,
}

pub(super) fn walk<'a>(function: &'a Function, callees: Callees<'a>) -> Summary {
    let inputs = function.inputs.iter().enumerate();
    let mut locals = Vec::from_iter(inputs.map(|(input, &kind)| Some(Value::input(kind, input))));
    locals.resize(function.locals.len().max(locals.len()), None);
    let mut walk = Walk {
        function,
        callees,
        is_double: uses_f64(function),
        locals,
        blocks: Vec::new(),
        loops: Vec::new(),
        is_scouting: false,
        frame: OpenFrame::default(),
        code: Code::default(),
        cost: Cost::default(),
        chance: 1.0,
    };
    (function.parameters().iter()).for_each(|&kind| walk.frame.value(kind));
    let result = walk.value(function.body);
    if function.cold {
        walk.code.cold = walk.code.instructions;
    }
    Summary {
        frame: walk.frame.close(result.as_ref().map(|result| result.kind)),
        code: walk.code,
        cost: match function.cold {
            true => Cost::default(),
            false => walk.cost,
        },
        result,
    }
}

/// Whether the function itself has an `f64`.
fn uses_f64(function: &Function) -> bool {
    let of_facts = function.facts.iter().filter_map(|fact| match fact {
        Fact::Type(ty)
        | Fact::Variant(ty, _)
        | Fact::Callee(Callee::Transmute(ty) | Callee::Convert(ty)) => Some(*ty),
        Fact::Constant(constant) => Some(constant.kind.item()),
        _ => None,
    });
    let of_inputs = (function.inputs.iter().flat_map(|kind| kind.operands())).map(Kind::item);
    (of_inputs.chain(of_facts)).any(|ty| ty.holds(Scalar::Float(64)))
}

impl Walk<'_> {
    /// Counts an instruction that takes as long as `time` simple ones.
    fn compute(&mut self, time: f64) {
        self.code.instructions = self.code.instructions.saturating_add(1);
        match self.is_double {
            true => self.cost.once.double += time * self.chance,
            false => self.cost.once.single += time * self.chance,
        }
    }

    /// Walks code whose values count towards the frame, but whose work does not count.
    fn unexecuted<R>(&mut self, walk: impl FnOnce(&mut Self) -> R) -> R {
        let (code, cost) = (self.code, std::mem::take(&mut self.cost));
        let result = walk(self);
        (self.code, self.cost) = (code, cost);
        result
    }

    fn value(&mut self, expr: &Expr) -> Option<Value> {
        let value = self.place(expr)?;
        self.frame.value(value.kind);
        Some(value)
    }

    fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Value>> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    /// Walks what is indexed, borrowed or called on. It adds to the frame only if it is no place.
    fn base(&mut self, expr: &Expr) -> Option<Value> {
        match expr.is_place() {
            true => self.place(expr),
            false => self.value(expr),
        }
    }

    fn fact(&mut self, fact: usize) -> Option<Value> {
        match &self.function.facts[fact] {
            Fact::Type(ty) | Fact::Variant(ty, _) => Some(Value::unknown(Kind::Element(ty))),
            Fact::Constant(constant) => {
                self.frame.constant(constant.bytes.len());
                Some(Value::constant(constant))
            }
            Fact::Fault(..) => None,
            other => unreachable!("{other:?} has no type"),
        }
    }

    /// Walks `expr`. Only the values inside it add to the frame, and not its own.
    fn place(&mut self, expr: &Expr) -> Option<Value> {
        Some(match *expr {
            Expr::Constant(fact) => self.fact(fact)?,
            Expr::Local(local) => self.locals[local].clone()?.through(Some(local)),
            Expr::Field(base, name) => self.base(base)?.field(name),
            Expr::Is(base, _) => {
                self.base(base)?;
                self.compute(1.0);
                Value::WORD
            }
            Expr::Payload(base, variant, name) => {
                let (whole, fact) = (self.base(base)?, &self.function.facts[variant]);
                match *fact {
                    Fact::Variant(Type::Enum(layout), variant) => {
                        Value::unknown(Kind::Element(layout.variants[variant].ty)).field(name)
                    }
                    _ => whole.field(name),
                }
            }
            Expr::Index(base, index, site)
                if matches!(self.function.facts[site], Fact::Indexer(..)) =>
            {
                self.method(site, Some(base), std::slice::from_ref(index))?
            }
            Expr::Index(base, index, _) => self.index(base, index)?,
            Expr::Slice(base, start, end, _) => self.slice(base, start, end)?,
            Expr::Deref(reference) => match self.base(reference)? {
                Value {
                    kind: Kind::Reference(ty),
                    known,
                } => Value {
                    kind: Kind::Element(ty),
                    known,
                },
                view => view,
            },
            Expr::Borrow(place) => match self.base(place)? {
                Value {
                    kind: Kind::Element(ty),
                    known,
                } => Value {
                    kind: Kind::Reference(ty),
                    known,
                },
                view => view,
            },
            Expr::Part(_, part) => self.place(part)?,
            Expr::Call {
                callee,
                receiver,
                arguments,
                ..
            } => self.method(callee, receiver, arguments)?,
            // The callee may call it any number of times, and it counts once.
            Expr::Closure(parameters, body) => {
                for &(local, ty) in parameters {
                    self.fact(ty).map(|value| self.bind(local, value))?;
                }
                self.value(body);
                Value::UNIT
            }
            Expr::Apply(_, arguments, ty) => self.values(arguments).and_then(|_| self.fact(ty))?,
            Expr::Update {
                callee,
                place,
                value,
                ..
            } => self.update(callee, place, value)?,
            Expr::Convert(value, ty) => self.convert(value, ty)?,
            Expr::Repeat(ty, item) => self.value(item).and_then(|_| self.fact(ty))?,
            Expr::Record(ty, fields, rest) => {
                self.values(fields.iter().map(|field| &field.1).chain(rest))?;
                self.fact(ty)?
            }
            Expr::Array(ty, items) => self.values(items).and_then(|_| self.fact(ty))?,
            Expr::Let(local, value) => self.value(value).map(|value| self.bind(local, value))?,
            Expr::Declare(local, ty) => self.fact(ty).map(|value| self.bind(local, value))?,
            Expr::Assign(place, value) => {
                self.value(value)?;
                self.unexecuted(|walk| walk.place(place))?;
                self.assign(place, None);
                Value::UNIT
            }
            Expr::Sequence([]) => Value::UNIT,
            Expr::Sequence([statements @ .., last]) => {
                self.values(statements)?;
                self.place(last)?
            }
            Expr::Block(label, inside) => self.block(label, inside)?,
            Expr::Loop(body) => {
                self.repeat(body);
                return None;
            }
            Expr::If(condition, then, otherwise) => self.branch(condition, [then, otherwise])?,
            Expr::Break(label, value) => {
                let kind = self.value(value)?.kind;
                self.leave(label, kind);
                return None;
            }
            Expr::Fault(..) | Expr::Report(..) => return None,
        })
    }

    fn bind(&mut self, local: usize, value: Value) -> Value {
        self.frame.value(value.kind);
        self.locals[local] = Some(value);
        Value::UNIT
    }

    fn index(&mut self, base: &Expr, index: &Expr) -> Option<Value> {
        let items = self.base(base)?;
        self.value(index)?;
        self.compute(if items.is_table() { 0.0 } else { 1.0 });
        self.cost.once.reads += if items.is_table() { self.chance } else { 0.0 };
        Some(Value::unknown(Kind::Element(items.item())))
    }

    fn slice(&mut self, base: &Expr, start: Option<&Expr>, end: Option<&Expr>) -> Option<Value> {
        let items = self.base(base)?;
        let mut limit = |expr: Option<&Expr>, default| match expr {
            Some(expr) => self.value(expr).map(|value| value.formula()),
            None => Some(default),
        };
        let start = limit(start, Some(Formula::Known(0.0)))?;
        let ends = limit(end, items.len(0))?.zip(start);
        Some(items.slice(ends.and_then(|(end, start)| Formula::apply(Intrinsic::Sub, end, start))))
    }

    fn convert(&mut self, value: &Expr, ty: usize) -> Option<Value> {
        let (from, mut to) = (self.value(value)?, self.fact(ty)?);
        match (&from.known, to.kind) {
            (Known::Integer(..), Kind::Element(Type::Scalar(ty))) if ty.is_integer() => {
                to.known = from.known;
            }
            _ => self.compute(1.0),
        }
        Some(to)
    }
}
