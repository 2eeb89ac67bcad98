//! Expressions and control flow.

use skel_runtime::fault::{Cause, Site};
use skel_runtime::ir::{Constant, Expr, Fact, Kind, Scalar, Type};

use super::body::Body;
use super::value::{Place, Value};
use crate::tree::{self, CType, Label, Operator, Space, Statement};

impl Body<'_> {
    /// The value of `expr` now: a reference, or an element that later statements cannot change.
    pub(super) fn value(&mut self, expr: &Expr) -> Option<Value> {
        Some(match self.for_reading(expr)? {
            Value::Place(place) if !place.borrowed => self.read(place).into(),
            reference => reference,
        })
    }

    /// The same, looking through a reference.
    pub(super) fn element(&mut self, expr: &Expr) -> Option<Place> {
        let place = self.for_reading(expr)?.place();
        Some(self.read(place))
    }

    fn for_reading(&mut self, expr: &Expr) -> Option<Value> {
        match *expr {
            Expr::Index(base, index, site) => self.item(base, index, site, true),
            _ => self.lower(expr),
        }
    }

    fn item(&mut self, base: &Expr, index: &Expr, site: usize, is_read: bool) -> Option<Value> {
        match *self.origin.fact(site) {
            Fact::Indexer(callee, site) => {
                self.call(callee, site, Some(base), std::slice::from_ref(index))
            }
            _ => self
                .index(base, index, self.origin.site(site), is_read)
                .map(Value::Place),
        }
    }

    /// Lowers `expr` without reading the place that it names.
    pub(super) fn lower(&mut self, expr: &Expr) -> Option<Value> {
        let (origin, unit) = (self.origin.clone(), || Some(Place::unit().into()));
        match *expr {
            Expr::Constant(fact) => match origin.fact(fact) {
                Fact::Constant(constant) => Some(self.constant(constant)),
                &Fact::Fault(message, site) => self.fault(message, site),
                other => unreachable!("{other:?} is not a constant"),
            },
            Expr::Local(local) => self.locals[local].clone(),
            Expr::Field(base, name) => Some(self.base(base)?.field(name)),
            Expr::Is(base, variant) => {
                let place = self.base(base)?.place();
                let test = match origin.fact(variant) {
                    Fact::Constant(known) => {
                        (place.expr).binary(Operator::Eq, self.constant(known).place().expr)
                    }
                    _ => place.is_variant(origin.variant(variant).1),
                };
                Some(self.temporary(Type::BOOL, test).into())
            }
            Expr::Payload(base, variant, name) => {
                let fields = self.base(base)?.place().variant(origin.variant(variant).1);
                Some(fields.field(name).into())
            }
            Expr::Index(base, index, site) => self.item(base, index, site, false),
            Expr::Slice(base, start, end, site) => self.slice(base, start, end, origin.site(site)),
            Expr::Deref(reference) => Some(borrow(self.lower(reference)?, false)),
            Expr::Borrow(place) => Some(borrow(self.base(place)?, true)),
            Expr::Part(whole, part) => {
                let by_value =
                    matches!(&self.locals[whole], Some(Value::Place(whole)) if !whole.borrowed);
                Some(borrow(self.lower(part)?, !by_value))
            }
            Expr::Call {
                callee,
                site,
                receiver,
                arguments,
            } => match (origin.fact(callee), arguments) {
                (&Fact::Fault(message, site), _) => self.fault(message, site),
                (Fact::Table(table), [a, b]) => {
                    let operands = [self.element(a)?, self.element(b)?];
                    Some(self.look_up(table, operands))
                }
                (&Fact::Kernel(kernel, captures), _) => {
                    let arguments = arguments.iter().map(|argument| self.value(argument));
                    let arguments = arguments.collect::<Option<_>>()?;
                    self.call_kernel(kernel, vec![self.locals[captures].clone()?], arguments)
                }
                _ => self.call(
                    origin.callee(callee),
                    origin.site(site),
                    receiver,
                    arguments,
                ),
            },
            Expr::Closure(parameters, body) => Some(self.closure(parameters, body)),
            Expr::Apply(closure, arguments, _) => self.apply_closure(closure, arguments),
            Expr::Update {
                callee,
                site,
                place,
                value,
            } => {
                let (value, place) = (self.value(value)?, self.base(place)?);
                self.invoke(origin.callee(callee), origin.site(site), vec![place, value])
            }
            Expr::Convert(from, to) => {
                let from = self.element(from)?;
                Some(self.convert(from, origin.ty(to)).into())
            }
            Expr::Record(ty, fields, rest) => self.record(origin.variant(ty), fields, rest),
            Expr::Array(ty, items) => self.array(origin.ty(ty), items),
            Expr::Repeat(ty, item) => self.repeat(origin.ty(ty), item),
            Expr::Let(local, value) => {
                self.bound_within[local] = self.loops.len();
                self.locals[local] = Some(self.bind(origin.locals()[local], value)?);
                unit()
            }
            Expr::Declare(local, ty) => {
                let variable = self.variable(Some(origin.locals()[local]), origin.ty(ty), None);
                self.locals[local] = Some(variable.into());
                unit()
            }
            Expr::Assign(place, value) => {
                let value = self.element(value)?;
                let place = self.lower(place)?.place();
                self.assign(&place, &value);
                unit()
            }
            Expr::Sequence([]) => unit(),
            Expr::Sequence([statements @ .., last]) => {
                for statement in statements {
                    self.statement(|body| body.lower(statement))?;
                }
                self.value(last)
            }
            Expr::Block(label, inside) => self.block(label, inside),
            Expr::Loop(inside) => {
                self.loops.push(false);
                let body = self.nested(|body| body.lower(inside)).0;
                let unroll = self.loops.pop() == Some(true);
                self.push(Statement::Loop { unroll, body });
                None
            }
            Expr::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Expr::Break(label, value) => self.leave(label, value),
            Expr::Fault(message, site) => self.fault(message, origin.site(site)),
            Expr::Report(message, site, a, b) => {
                let Fact::Message(message) = *origin.fact(message) else {
                    unreachable!("a report has a message")
                };
                let numbers = [self.element(a)?, self.element(b)?].map(|it| self.bits(it));
                let cause = Cause::Formatted(message);
                self.check(tree::Expr::number(1), cause, origin.site(site), numbers);
                None
            }
        }
    }

    /// A new variable with this value, or a name for a reference.
    fn bind(&mut self, name: &str, value: &Expr) -> Option<Value> {
        let first = self.temporaries.live.len();
        Some(match self.lower(value)? {
            Value::Place(place) if !place.borrowed => (self.temporaries.adopt(&place, first))
                .unwrap_or_else(|| self.variable(Some(name), place.ty, Some(place.expr)))
                .into(),
            reference => {
                self.temporaries.references += 1;
                reference
            }
        })
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Value {
        let own = match constant.kind {
            Kind::Element(ty) if ty.is_wide() => Some(self.wide_constant(ty, &constant.bytes)),
            Kind::Element(ty) => self.enum_constant(ty, &constant.bytes),
            _ => None,
        };
        let value = own.map_or_else(|| self.module.constant(constant), Value::Place);
        self.reads_constants |= value.space() == Space::Global;
        value
    }

    fn fault(&mut self, message: &'static str, site: Site) -> Option<Value> {
        let [always, a, b] = [1, 0, 0].map(tree::Expr::number);
        self.check(always, Cause::Message(message), site, [a, b]);
        None
    }

    /// What a fault reports of a value.
    fn bits(&mut self, value: Place) -> tree::Expr {
        let number = match value.ty {
            Type::Scalar(Scalar::Float(32)) => self.transmute(value, Type::U32),
            Type::Scalar(Scalar::Float(_)) => self.transmute(value, Type::U64),
            Type::Scalar(_) => value,
            _ => return tree::Expr::number(0),
        };
        self.convert(number, Type::U64).expr
    }

    fn record(
        &mut self,
        (ty, variant): (&'static Type, usize),
        fields: &[(&str, Expr)],
        rest: Option<&Expr>,
    ) -> Option<Value> {
        let values = fields.iter().map(|field| self.element(&field.1));
        let values = values.collect::<Option<Vec<_>>>()?;
        let rest = match rest {
            Some(rest) => Some(self.element(rest)?.expr),
            None => None,
        };
        let record = self.variable(None, ty, rest);
        self.start_variant(&record, variant);
        for ((name, _), value) in fields.iter().zip(&values) {
            self.assign(&record.variant(variant).field(name), value);
        }
        Some(record.fixed().into())
    }

    fn array(&mut self, ty: &'static Type, items: &[Expr]) -> Option<Value> {
        let items = items.iter().map(|item| self.element(item));
        let items = items.collect::<Option<Vec<_>>>()?;
        let array = self.variable(None, ty, None);
        for (index, item) in items.iter().enumerate() {
            self.assign(&array.at(index), item);
        }
        Some(array.fixed().into())
    }

    fn repeat(&mut self, ty: &'static Type, item: &Expr) -> Option<Value> {
        let item = self.element(item)?;
        let array = self.variable(None, ty, None);
        if !array.is_empty() {
            let k = self.declare_id(Some("k"), CType::Value(Type::U64), false);
            let each = array.item(tree::Expr::Variable(k));
            let body = vec![Statement::Assign(each.expr, item.expr)];
            self.push(Statement::For(k, array.len(), body));
        }
        Some(array.fixed().into())
    }

    fn block(&mut self, label: usize, inside: &Expr) -> Option<Value> {
        self.labels += 1;
        self.blocks.push((label, Label::End(self.labels), None));
        let value = self.element(inside);
        let (_, end, mut join) = self.blocks.pop().expect("the block is open");
        if let Some(value) = value {
            self.reach(&mut join, value);
        }
        self.push(Statement::Label(end));
        join.map(Value::Place)
    }

    fn leave(&mut self, label: usize, value: &Expr) -> Option<Value> {
        let value = self.element(value)?;
        let depth = self.blocks.iter().rposition(|block| block.0 == label);
        let depth = depth.expect("a break is inside its block");
        let mut join = self.blocks[depth].2.take();
        self.reach(&mut join, value);
        self.blocks[depth].2 = join;
        self.push(Statement::Goto(self.blocks[depth].1));
        None
    }

    fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Value> {
        // An arm that never runs adds no fault and no `f64` to the program.
        if let Expr::Constant(fact) = *condition
            && let Fact::Constant(known) = self.origin.fact(fact)
        {
            let arm = if known.bytes == [0] { otherwise } else { then };
            return self.element(arm).map(Value::Place);
        }
        let (condition, mut join) = (self.element(condition)?, None);
        let [then, otherwise] = [then, otherwise].map(|arm| {
            let lower = |body: &mut Self| body.element(arm).map(|it| body.reach(&mut join, it));
            self.nested(lower).0
        });
        self.push(Statement::If(condition.expr, then, otherwise));
        join.map(Value::Place)
    }
}

fn borrow(value: Value, borrowed: bool) -> Value {
    match value {
        Value::Place(place) => Place { borrowed, ..place }.into(),
        view => view,
    }
}
