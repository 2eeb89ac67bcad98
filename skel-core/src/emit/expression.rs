//! Expressions and control flow. Where a method gives `None`, control never gets past the expression.

use super::body::Body;
use super::value::{Place, Space, Value};
use crate::fault::{Cause, Site};
use crate::ir::{Constant, Expr, Fact, Type};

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
            Expr::Index(base, index, site) => self
                .index(base, index, self.site(site), true)
                .map(Value::Place),
            _ => self.lower(expr),
        }
    }

    /// Emits `expr` without reading the place that it names.
    pub(super) fn lower(&mut self, expr: &Expr) -> Option<Value> {
        let unit = || Some(Place::unit().into());
        match *expr {
            Expr::Constant(fact) => match &self.function.facts[fact] {
                Fact::Constant(constant) => Some(self.constant(constant)),
                &Fact::Fault(message, site) => self.fault(message, site),
                other => unreachable!("{other:?} is not a constant"),
            },
            Expr::Local(local) => self.locals[local].clone(),
            Expr::Field(base, name) => Some(self.base(base)?.place().field(name).into()),
            Expr::Index(base, index, site) => self
                .index(base, index, self.site(site), false)
                .map(Value::Place),
            Expr::Slice(base, start, end, site) => self.slice(base, start, end, self.site(site)),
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
            } => match (&self.function.facts[callee], arguments) {
                (&Fact::Fault(message, site), _) => self.fault(message, site),
                (Fact::Table(table), [a, b]) => {
                    let operands = [self.element(a)?, self.element(b)?];
                    Some(self.look_up(table, operands))
                }
                _ => self.call(self.callee(callee), self.site(site), receiver, arguments),
            },
            Expr::Update {
                callee,
                site,
                place,
                value,
            } => {
                let (value, place) = (self.value(value)?, self.base(place)?);
                self.invoke(self.callee(callee), self.site(site), vec![place, value])
            }
            Expr::Convert(from, to) => {
                let from = self.element(from)?;
                Some(self.convert(from, self.ty(to)).into())
            }
            Expr::Record(ty, fields, rest) => self.record(self.ty(ty), fields, rest),
            Expr::Array(ty, items) => {
                let items = items
                    .iter()
                    .map(|item| self.element(item))
                    .collect::<Option<Vec<_>>>()?;
                let array = self.variable("", self.ty(ty), None);
                for (index, item) in items.iter().enumerate() {
                    self.assign(&array.item(&index.to_string()), item);
                }
                Some(array.fixed().into())
            }
            Expr::Repeat(ty, item) => {
                let item = self.element(item)?;
                let array = self.variable("", self.ty(ty), None);
                if !array.is_empty() {
                    let i = self.name("");
                    let head = format!("for (u64 {i} = 0; {i} < {}; {i}++)", array.len());
                    self.braces(&head, |body| body.assign(&array.item(&i), &item));
                }
                Some(array.fixed().into())
            }
            Expr::Let(local, value) => {
                self.bound_within[local] = self.loops.len();
                self.locals[local] = Some(self.bind(self.function.locals[local], value)?);
                unit()
            }
            Expr::Declare(local, ty) => {
                self.locals[local] = Some(
                    self.variable(self.function.locals[local], self.ty(ty), None)
                        .into(),
                );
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
                self.module.loops = true;
                self.repeat(|body| body.lower(inside));
                None
            }
            Expr::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Expr::Break(label, value) => {
                let value = self.element(value)?;
                let depth = self
                    .blocks
                    .iter()
                    .rposition(|block| block.0 == label)
                    .expect("a break is inside its block");
                let (_, mut join) = self.blocks.remove(depth);
                self.reach(&mut join, value);
                self.line(format!("goto {}_end;", join.name));
                self.blocks.insert(depth, (label, join));
                None
            }
            Expr::Fault(message, site) => self.fault(message, self.site(site)),
        }
    }

    /// A new variable with this value, or a name for a reference.
    fn bind(&mut self, name: &str, value: &Expr) -> Option<Value> {
        let first = self.temporaries.live.len();
        Some(match self.lower(value)? {
            Value::Place(place) if !place.borrowed => (self.temporaries.adopt(&place, first))
                .unwrap_or_else(|| self.variable(name, place.ty, Some(&place.code)))
                .into(),
            reference => {
                self.temporaries.references += 1;
                reference
            }
        })
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Value {
        let value = self.module.constant(constant);
        self.reads_constants |= value.space() == Space::Global;
        value
    }

    fn fault(&mut self, message: &'static str, site: Site) -> Option<Value> {
        self.check("1", Cause::Message(message), site, ["0", "0"]);
        None
    }

    fn record(
        &mut self,
        ty: &'static Type,
        fields: &[(&str, Expr)],
        rest: Option<&Expr>,
    ) -> Option<Value> {
        let values = fields
            .iter()
            .map(|field| self.element(&field.1))
            .collect::<Option<Vec<_>>>()?;
        let rest = match rest {
            Some(rest) => Some(self.element(rest)?.code),
            None => None,
        };
        let record = self.variable("", ty, rest.as_deref());
        for ((name, _), value) in fields.iter().zip(&values) {
            self.assign(&record.field(name), value);
        }
        Some(record.fixed().into())
    }

    fn block(&mut self, label: usize, inside: &Expr) -> Option<Value> {
        let join = self.open_join();
        self.blocks.push((label, join));
        let join = self.braces("", |body| {
            let value = body.element(inside);
            let (_, mut join) = body.blocks.pop().expect("the block is open");
            if let Some(value) = value {
                body.reach(&mut join, value);
            }
            join
        });
        self.line(format!("{}_end:;", join.name));
        self.close_join(join)
    }

    fn branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Value> {
        // An arm that never runs adds no fault and no `f64` to the program.
        if let Expr::Constant(fact) = *condition
            && let Fact::Constant(known) = &self.function.facts[fact]
        {
            let arm = if known.bytes == [0] { otherwise } else { then };
            return self.element(arm).map(Value::Place);
        }
        let condition = self.element(condition)?;
        let mut join = self.open_join();
        for (head, arm) in [
            (format!("if ({})", condition.code), then),
            ("else".into(), otherwise),
        ] {
            if head == "else" && matches!(arm, Expr::Sequence([])) {
                self.reach(&mut join, Place::unit());
                continue;
            }
            self.braces(&head, |body| {
                if let Some(value) = body.element(arm) {
                    body.reach(&mut join, value);
                }
            });
        }
        self.close_join(join)
    }
}

fn borrow(value: Value, borrowed: bool) -> Value {
    match value {
        Value::Place(place) => Place { borrowed, ..place }.into(),
        view => view,
    }
}
