//! The values that integer variables can have at a point of a function.

use std::collections::HashMap;

use skel_runtime::ir::{Scalar, Type};

use crate::tree::{CType, Expr, Operator, Unary, VariableId};

/// A variable, or a field of one.
type Key = (VariableId, Option<&'static str>);

/// A value is congruent, in the bits of its type, to one from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Interval {
    ty: Scalar,
    least: i128,
    most: i128,
}

impl Interval {
    fn all(ty: Scalar) -> Self {
        let (least, most) = ty.range();
        Self { ty, least, most }
    }

    /// The same values, as the type reads them.
    fn wrapped(self) -> Self {
        let (all, period) = (Self::all(self.ty), 1_i128 << self.ty.bits());
        let shift = (self.least - all.least).div_euclid(period) * period;
        let (least, most) = (self.least - shift, self.most - shift);
        if most <= all.most {
            Self {
                least,
                most,
                ..self
            }
        } else {
            all
        }
    }

    fn to(self, ty: Scalar) -> Self {
        Self {
            ty,
            ..self.wrapped()
        }
        .unless_wide(self)
    }

    /// Where no bits are added, congruent values serve as well, and may be fewer.
    fn unless_wide(self, original: Self) -> Self {
        match self.ty.bits() <= original.ty.bits() {
            true => Self {
                ty: self.ty,
                ..original
            },
            false => self,
        }
    }

    /// Both in the type in which C computes with them.
    fn promote(a: Self, b: Self) -> [Self; 2] {
        let bits = a.ty.bits().max(b.ty.bits()).max(32);
        let ty = match [a.ty, b.ty].contains(&Scalar::Unsigned(bits)) {
            true => Scalar::Unsigned(bits),
            false => Scalar::Signed(bits),
        };
        [a.to(ty), b.to(ty)]
    }

    fn hull(self, other: Self) -> Self {
        let (least, most) = (self.least.min(other.least), self.most.max(other.most));
        Self {
            least,
            most,
            ..self
        }
    }
}

/// What is not listed may have any value.
#[derive(Clone)]
pub(super) struct Ranges<'a> {
    /// Each variable's type. One whose address is taken has none.
    types: &'a [Option<CType>],
    known: HashMap<Key, Interval>,
}

impl<'a> Ranges<'a> {
    pub(super) fn new(types: &'a [Option<CType>]) -> Self {
        let known = HashMap::new();
        Self { types, known }
    }

    fn place(&self, place: &Expr) -> Option<(Key, Scalar)> {
        let (key, ty) = match *place {
            Expr::Variable(id) => ((id, None), self.types[id]?),
            Expr::Field(ref whole, name) => match (&**whole, self.types[whole.root()?]?) {
                (&Expr::Variable(id), CType::Value(ty)) => {
                    ((id, Some(name)), CType::Value(ty.field(name)?.ty))
                }
                _ => return None,
            },
            _ => return None,
        };
        match ty {
            CType::Value(&Type::Scalar(scalar)) if scalar.is_integer() => Some((key, scalar)),
            _ => None,
        }
    }

    /// `None` if even the type is unknown.
    fn of(&self, value: &Expr) -> Option<Interval> {
        Some(match value {
            &Expr::Integer(ty, value) if ty.is_integer() => {
                let (least, most) = (value, value);
                Interval { ty, least, most }
            }
            &Expr::Convert {
                from,
                to,
                ref value,
            } if from.is_integer() && to.is_integer() => {
                self.of(value).unwrap_or(Interval::all(from)).to(to)
            }
            Expr::Unary(Unary::Neg, value) => {
                let [it, _] = self.of(value).map(|it| Interval::promote(it, it))?;
                let (least, most) = (-it.most, -it.least);
                Interval { least, most, ..it }
            }
            Expr::Binary(operator, sides) => {
                arithmetic(*operator, self.of(&sides[0])?, self.of(&sides[1])?)?
            }
            Expr::Select(parts) => {
                let arm = |k: usize| match self.clone().given(&parts[0], k == 1) {
                    Some(ranges) => ranges.of(&parts[k]),
                    None => self.of(&parts[k]),
                };
                let [a, b] = Interval::promote(arm(1)?, arm(2)?);
                a.wrapped().hull(b.wrapped())
            }
            place => {
                let (key, ty) = self.place(place)?;
                self.known.get(&key).copied().unwrap_or(Interval::all(ty))
            }
        })
    }

    pub(super) fn assign(&mut self, place: &Expr, value: &Expr) {
        let value = self.of(value);
        self.forget(place);
        if let (Some((key, ty)), Some(value)) = (self.place(place), value) {
            self.known.insert(key, value.to(ty).wrapped());
        }
    }

    pub(super) fn forget(&mut self, place: &Expr) {
        match (self.place(place), place) {
            (Some((key, _)), _) => _ = self.known.remove(&key),
            (None, &Expr::Variable(id)) => self.known.retain(|key, _| key.0 != id),
            (None, _) => {}
        }
    }

    /// The ranges where either of two paths leads.
    pub(super) fn join(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let (mut a, b) = match (a, b) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => return a.or(b),
        };
        (a.known).retain(|key, own| {
            b.known
                .get(key)
                .map(|other| *own = own.hull(*other))
                .is_some()
        });
        Some(a)
    }

    /// The ranges where a condition has this outcome. `None` if it cannot.
    pub(super) fn given(mut self, condition: &Expr, holds: bool) -> Option<Self> {
        use Operator::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
        let (operator, [a, b]) = match condition {
            Expr::Unary(Unary::Not, inner) => return self.given(inner, !holds),
            Expr::Binary(operator, sides) => (*operator, &**sides),
            _ => return Some(self),
        };
        // The left side plus a gap is at most the right side.
        let (left, gap, right) = match (operator, holds) {
            (And, true) | (Or, false) => return self.given(a, holds)?.given(b, holds),
            (And, false) | (Or, true) => {
                return Self::join(self.clone().given(a, holds), self.given(b, holds));
            }
            (Eq, true) | (Ne, false) => {
                self.order(a, 0, b)?;
                (b, 0, a)
            }
            (Lt, true) | (Ge, false) => (a, 1, b),
            (Le, true) | (Gt, false) => (a, 0, b),
            (Gt, true) | (Le, false) => (b, 1, a),
            (Ge, true) | (Lt, false) => (b, 0, a),
            _ => return Some(self),
        };
        self.order(left, gap, right).map(|()| self)
    }

    /// Notes that `left + gap <= right`. `None` if that cannot be.
    fn order(&mut self, left: &Expr, gap: i128, right: &Expr) -> Option<()> {
        let (Some(a), Some(b)) = (self.of(left), self.of(right)) else {
            return Some(());
        };
        let [low, high] = Interval::promote(a, b).map(Interval::wrapped);
        let bounds = [
            (left, low.least, low.most.min(high.most - gap)),
            (right, high.least.max(low.least + gap), high.most),
        ];
        for (side, least, most) in bounds {
            // The bounds are in the promoted type, which must hold all values of the variable's.
            let fits =
                |ty: Scalar| low.ty.range().0 <= ty.range().0 && ty.range().1 <= low.ty.range().1;
            if let Some((key, ty)) = self.place(side).filter(|place| fits(place.1)) {
                self.known.insert(key, Interval { ty, least, most });
            }
        }
        (low.least + gap <= high.most).then_some(())
    }
}

/// `None` for an operator that gives no integer.
fn arithmetic(operator: Operator, a: Interval, b: Interval) -> Option<Interval> {
    let [a, b] = match operator {
        Operator::Shr => [Interval::promote(a, a)[0], b],
        _ => Interval::promote(a, b),
    };
    let (x, y, all) = (a.wrapped(), b.wrapped(), Interval::all(a.ty));
    let (least, most) = match operator {
        Operator::Add => (a.least + b.least, a.most + b.most),
        Operator::Sub => (a.least - b.most, a.most - b.least),
        Operator::Mul if x.least >= 0 && y.least >= 0 && x.most.max(y.most) < 1 << 62 => {
            (x.least * y.least, x.most * y.most)
        }
        Operator::Div if x.least >= 0 && y.least > 0 => (x.least / y.most, x.most / y.least),
        Operator::Rem if x.least >= 0 && y.least > 0 => (0, x.most.min(y.most - 1)),
        Operator::BitAnd if x.least >= 0 && y.least >= 0 => (0, x.most.min(y.most)),
        Operator::Shr if x.least >= 0 && (0..64).contains(&y.least) => (0, x.most >> y.least),
        Operator::Mul | Operator::Div | Operator::Rem | Operator::BitAnd | Operator::Shr => {
            return Some(all);
        }
        _ => return None,
    };
    let ty = a.ty;
    Some(if most - least < 1 << ty.bits() {
        Interval { ty, least, most }
    } else {
        all
    })
}
