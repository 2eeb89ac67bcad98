//! How many bytes a function's values take, with those of its callees.

use std::any::TypeId;
use std::collections::HashMap;

use super::{Callee, Expr, Fact, Function, Kind, Op, Type};
use crate::Element;

/// A compiler keeps values of up to this size in registers, or in slots that it uses again.
const LARGEST_SMALL: usize = 256;

/// Stands for the result of any primitive operation.
const WORD: Kind = Kind::Element(u64::TYPE);

/// The sizes of a function's values, as if each variable and each intermediate result had a place
/// of its own. Generated code may make several copies of each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    /// The small values, along the chain of calls that has most.
    pub(crate) small: usize,
    /// The large values, once for each call, as all may be inlined.
    pub(crate) large: usize,
    /// The constants that are large. Lanes share them.
    pub(crate) uniform: usize,
    pub(crate) result: usize,
}

impl Frame {
    pub(crate) fn of(function: &Function) -> Self {
        measure(function, &mut Callees::new()).0
    }
}

/// Each callee's frame, and its result unless it never returns.
type Callees = HashMap<TypeId, (Frame, Option<Kind>)>;

fn measure(function: &Function, callees: &mut Callees) -> (Frame, Option<Kind>) {
    let mut walk = Walk {
        function,
        callees,
        locals: function.inputs.iter().copied().enumerate().collect(),
        exits: HashMap::new(),
        frame: Frame::default(),
        deepest: 0,
    };
    for &parameter in function.parameters() {
        walk.count(parameter);
    }
    let result = walk.value(function.body);
    let frame = Frame {
        small: walk.frame.small.saturating_add(walk.deepest),
        result: result.map_or(0, |kind| kind.item().size()),
        ..walk.frame
    };
    (frame, result)
}

/// Infers the types in a body. Where a method gives `None`, control never gets past the expression.
struct Walk<'a> {
    function: &'a Function,
    callees: &'a mut Callees,
    locals: HashMap<usize, Kind>,
    /// What the breaks so far give each open block.
    exits: HashMap<usize, Kind>,
    frame: Frame,
    /// The most small values of any callee.
    deepest: usize,
}

impl Walk<'_> {
    fn count(&mut self, kind: Kind) -> Kind {
        let size = match kind {
            Kind::Element(ty) => ty.size(),
            _ => size_of::<&[u8]>(),
        };
        let total = match size {
            ..=LARGEST_SMALL => &mut self.frame.small,
            _ => &mut self.frame.large,
        };
        *total = total.saturating_add(size);
        kind
    }

    fn value(&mut self, expr: &Expr) -> Option<Kind> {
        let kind = self.place(expr)?;
        Some(self.count(kind))
    }

    fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<()> {
        (exprs.into_iter()).try_for_each(|expr| self.value(expr).map(drop))
    }

    /// What is indexed, borrowed or called on. It takes room only if it is not already somewhere.
    fn base(&mut self, expr: &Expr) -> Option<Kind> {
        match expr.is_place() {
            true => self.place(expr),
            false => self.value(expr),
        }
    }

    fn fact(&mut self, fact: usize) -> Kind {
        match &self.function.facts[fact] {
            Fact::Type(ty) => Kind::Element(ty),
            Fact::Constant(constant) => {
                if constant.bytes.len() > LARGEST_SMALL {
                    self.frame.uniform = self.frame.uniform.saturating_add(constant.bytes.len());
                }
                constant.kind
            }
            other => unreachable!("{other:?} has no type"),
        }
    }

    /// The type of `expr`. Only the values inside it are counted.
    fn place(&mut self, expr: &Expr) -> Option<Kind> {
        let unit = Kind::Element(<()>::TYPE);
        Some(match *expr {
            Expr::Constant(fact) if matches!(self.function.facts[fact], Fact::Fault(..)) => {
                return None;
            }
            Expr::Constant(fact) => self.fact(fact),
            Expr::Local(local) => *self.locals.get(&local)?,
            Expr::Field(base, name) => match self.base(base)?.item() {
                Type::Record { fields, .. } => {
                    Kind::Element(fields.iter().find(|field| field.name == name)?.ty)
                }
                _ => WORD,
            },
            Expr::Index(base, index, _) => {
                let item = item_of(self.base(base)?);
                self.value(index)?;
                Kind::Element(item)
            }
            Expr::Slice(base, start, end, _) => {
                let item = item_of(self.base(base)?);
                self.values(start.into_iter().chain(end))?;
                Kind::Slice(item)
            }
            Expr::Deref(reference) => match self.base(reference)? {
                Kind::Reference(ty) => Kind::Element(ty),
                view => view,
            },
            Expr::Borrow(place) => match self.base(place)? {
                Kind::Element(ty) => Kind::Reference(ty),
                view => view,
            },
            Expr::Part(_, part) => self.place(part)?,
            Expr::Call {
                callee,
                receiver,
                arguments,
                ..
            } => {
                let receiver = receiver.map_or(Some(WORD), |receiver| self.base(receiver))?;
                self.values(arguments)?;
                self.call(callee, receiver)?
            }
            Expr::Update {
                callee,
                place,
                value,
                ..
            } => {
                self.value(value)?;
                let place = self.base(place)?;
                self.call(callee, place)?
            }
            Expr::Convert(inner, ty) | Expr::Repeat(ty, inner) => {
                self.value(inner)?;
                self.fact(ty)
            }
            Expr::Record(ty, fields, rest) => {
                self.values(fields.iter().map(|field| &field.1).chain(rest))?;
                self.fact(ty)
            }
            Expr::Array(ty, items) => {
                self.values(items)?;
                self.fact(ty)
            }
            Expr::Let(local, value) => {
                let kind = self.value(value)?;
                self.bind(local, kind)
            }
            Expr::Declare(local, ty) => {
                let kind = self.fact(ty);
                self.bind(local, kind)
            }
            Expr::Assign(place, value) => {
                self.value(value)?;
                self.place(place).and(Some(unit))?
            }
            Expr::Sequence([]) => unit,
            Expr::Sequence([statements @ .., last]) => {
                self.values(statements)?;
                self.place(last)?
            }
            Expr::Block(label, inside) => {
                let last = self.value(inside);
                self.exits.remove(&label).or(last)?
            }
            Expr::Loop(inside) => self.value(inside).and(None)?,
            Expr::If(condition, then, otherwise) => {
                self.value(condition)?;
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                then.or(otherwise)?
            }
            Expr::Break(label, value) => {
                let kind = self.value(value)?;
                self.exits.insert(label, kind);
                return None;
            }
            Expr::Fault(..) => return None,
        })
    }

    fn bind(&mut self, local: usize, kind: Kind) -> Kind {
        self.count(kind);
        self.locals.insert(local, kind);
        Kind::Element(<()>::TYPE)
    }

    fn call(&mut self, callee: usize, receiver: Kind) -> Option<Kind> {
        let (id, describe) = match self.function.facts[callee] {
            Fact::Callee(Callee::Function(id, describe)) => (id, describe),
            Fact::Callee(Callee::Op(Op::Row)) => return Some(Kind::Slice(receiver.item())),
            _ => return Some(WORD),
        };
        if !self.callees.contains_key(&id) {
            // A function that calls itself finds this entry.
            self.callees.insert(id, (Frame::default(), None));
            let measured = measure(&Function::describe(describe), self.callees);
            self.callees.insert(id, measured);
        }
        let (frame, result) = self.callees[&id];
        self.deepest = self.deepest.max(frame.small);
        self.frame.large = self.frame.large.saturating_add(frame.large);
        self.frame.uniform = self.frame.uniform.saturating_add(frame.uniform);
        result
    }
}

/// The item of an array or a view.
fn item_of(sequence: Kind) -> &'static Type {
    match sequence {
        Kind::Element(Type::Array(item, _)) | Kind::Reference(Type::Array(item, _)) => item,
        view => view.item(),
    }
}
