//! Intrinsics and casts, with Rust's meaning and none of C's undefined behaviour.

use skel_runtime::fault::{Cause, Site};
use skel_runtime::ir::{Intrinsic, Scalar, TruthTable, Type};

use super::body::Body;
use super::value::{Place, Value};
use crate::tree::{Builtin, CType, Expr, Operator, Unary};

const I32: Scalar = Scalar::Signed(32);
const U32: Scalar = Scalar::Unsigned(32);

fn scalar(ty: &Type) -> Scalar {
    let Type::Scalar(scalar) = ty else {
        unreachable!("{ty:?} is not a scalar")
    };
    *scalar
}

/// C's operator for it. For `min` and `max`, that is the test for the first operand.
fn operator(intrinsic: Intrinsic) -> Operator {
    match intrinsic {
        Intrinsic::Add => Operator::Add,
        Intrinsic::Sub => Operator::Sub,
        Intrinsic::Mul => Operator::Mul,
        Intrinsic::Div => Operator::Div,
        Intrinsic::Rem => Operator::Rem,
        Intrinsic::BitAnd => Operator::BitAnd,
        Intrinsic::BitOr => Operator::BitOr,
        Intrinsic::BitXor => Operator::BitXor,
        Intrinsic::Eq => Operator::Eq,
        Intrinsic::Lt | Intrinsic::Min => Operator::Lt,
        Intrinsic::Le => Operator::Le,
        Intrinsic::Gt | Intrinsic::Max => Operator::Gt,
        Intrinsic::Ge => Operator::Ge,
        _ => unreachable!("{intrinsic:?} has no operator"),
    }
}

impl Body<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        site: Site,
        mut operands: Vec<Value>,
    ) -> Value {
        use Intrinsic::*;
        if let Shape | Position | Len | Rows | Cols | Row = intrinsic {
            let view = operands.remove(0).items();
            return match (intrinsic, operands.pop()) {
                (Shape | Position, _) => self.geometry(intrinsic, &view),
                (_, Some(row)) => Value::View(self.row(&view, row.place().expr, site)),
                _ => Place::number(view.parts[usize::from(intrinsic == Cols)].clone()).into(),
            };
        }
        let operands = Vec::from_iter(operands.into_iter().map(Value::place));
        let (first, last) = (&operands[0], &operands[operands.len() - 1]);
        if first.ty.is_wide() {
            return self.wide(intrinsic, site, first, last).into();
        } else if !matches!(first.ty, Type::Scalar(_)) {
            return self.compare(intrinsic, first, last).into();
        }
        let last = &match last.ty.is_wide() {
            true => self.convert(last.clone(), Type::U32),
            false => last.clone(),
        };
        let (a, b) = (first.expr.clone(), last.expr.clone());
        let (ty, value) = match (intrinsic, scalar(first.ty)) {
            (Eq | Lt | Le | Gt | Ge, own) => (Type::BOOL, compare_scalars(intrinsic, own, a, b)),
            (_, Scalar::Float(_)) => (first.ty, float(intrinsic, &operands)),
            (Not, Scalar::Bool) => (first.ty, a.unary(Unary::Not)),
            (CountOnes | LeadingZeros, scalar) => (Type::U32, count(intrinsic, scalar, a)),
            (Shl | Shr, own) => (first.ty, shift(intrinsic, own, a, last)),
            (_, scalar) => {
                if let Div | Rem = intrinsic {
                    self.check_division(scalar, &a, &b, site);
                }
                (first.ty, wrapping(intrinsic, scalar, a, b))
            }
        };
        self.temporary(ty, value).into()
    }

    /// A comparison of two enums, by the positions of their variants.
    pub(super) fn look_up(&mut self, table: &TruthTable, [a, b]: [Place; 2]) -> Value {
        let [row, column] = [(&table.rows, a), (&table.columns, b)].map(|(variants, operand)| {
            let terms = variants.iter().enumerate().map(|(position, variant)| {
                let variant = self.module.constant(variant).place().expr;
                let is_it = operand.expr.clone().binary(Operator::Eq, variant);
                is_it.select(Expr::number(position), Expr::number(0))
            });
            terms
                .reduce(|sum, term| sum + term)
                .unwrap_or(Expr::number(0))
        });
        let index = row * Expr::number(table.columns.len()) + column;
        let result = self.constant(&table.results).items().item(index);
        self.temporary(Type::BOOL, result.expr).into()
    }

    fn check_division(&mut self, scalar: Scalar, a: &Expr, b: &Expr, site: Site) {
        let is = |x: &Expr, value| x.clone().binary(Operator::Eq, Expr::Integer(scalar, value));
        let no_numbers = || [0, 0].map(Expr::number);
        self.check(is(b, 0), Cause::DivisionByZero, site, no_numbers());
        if let Scalar::Signed(_) = scalar {
            let overflows = is(b, -1).binary(Operator::And, is(a, scalar.range().0));
            self.check(overflows, Cause::DivisionOverflow, site, no_numbers());
        }
    }

    /// `from as to`.
    pub(super) fn convert(&mut self, from: Place, to: &'static Type) -> Place {
        if from.ty.is_wide() || to.is_wide() {
            return self.convert_wide(from, to);
        }
        let (x, source, target) = (from.expr, scalar(from.ty), scalar(to));
        let mut value = x.clone().convert(source, target);
        if let (Scalar::Float(bits), true) = (source, target.is_integer()) {
            // The least value and one past the greatest are exact in any float.
            let (least, greatest) = target.range();
            let limits = [
                (
                    Operator::Ge,
                    Expr::Float(bits, (greatest + 1) as f64),
                    greatest,
                ),
                (Operator::Le, Expr::Float(bits, least as f64), least),
                (Operator::Ne, x.clone(), 0),
            ];
            for (test, limit, result) in limits {
                let is_beyond = x.clone().binary(test, limit);
                value = is_beyond.select(Expr::Integer(target, result), value);
            }
        }
        self.temporary(to, value)
    }

    /// The bits of `from` as a type of the same width.
    pub(super) fn transmute(&mut self, from: Place, to: &'static Type) -> Place {
        if !matches!(from.ty, Type::Scalar(_)) && !from.ty.is_wide() {
            let whole = self.variable(None, to, None);
            for (to, from) in whole.scalars().iter().zip(from.scalars()) {
                self.assign(to, &from);
            }
            return whole.fixed();
        }
        let builtin = match (from.ty, to) {
            (&Type::Scalar(Scalar::Float(bits)), _) => Builtin::ToBits(bits),
            (_, &Type::Scalar(Scalar::Float(bits))) => Builtin::FromBits(bits),
            _ => return self.convert(from, to),
        };
        self.temporary(to, Expr::Builtin(builtin, vec![from.expr]))
    }
}

pub(super) fn compare_scalars(intrinsic: Intrinsic, scalar: Scalar, a: Expr, b: Expr) -> Expr {
    match scalar {
        Scalar::Float(_) if intrinsic != Intrinsic::Eq => compare_floats(intrinsic, a, b),
        _ => a.binary(operator(intrinsic), b),
    }
}

/// NVRTC and LLVM take `x < 0.0f ? x : 0.0f` for a minimum, and then give the wrong zero for `-0.0`.
/// An operand may turn out to be zero once functions are inlined, unless it is another literal.
fn compare_floats(intrinsic: Intrinsic, a: Expr, b: Expr) -> Expr {
    let is_no_zero = |x: &Expr| matches!(*x, Expr::Float(_, value) if value != 0.0);
    match operator(intrinsic) {
        plain if is_no_zero(&a) || is_no_zero(&b) => a.binary(plain, b),
        Operator::Lt => Expr::Builtin(Builtin::Less, vec![a, b]),
        Operator::Gt => Expr::Builtin(Builtin::Less, vec![b, a]),
        Operator::Le => Expr::Builtin(Builtin::AtMost, vec![a, b]),
        _ => Expr::Builtin(Builtin::AtMost, vec![b, a]),
    }
}

fn float(intrinsic: Intrinsic, operands: &[Place]) -> Expr {
    let operand = |index: usize| operands[index].expr.clone();
    match intrinsic {
        Intrinsic::Neg => operand(0).unary(Unary::Neg),
        Intrinsic::Mul => operand(0).binary(Operator::FloatMul, operand(1)),
        Intrinsic::Add | Intrinsic::Sub | Intrinsic::Div => {
            operand(0).binary(operator(intrinsic), operand(1))
        }
        // `fmin` and `fmax` may give either of two zeros.
        Intrinsic::Min | Intrinsic::Max => {
            let is_first = compare_floats(intrinsic, operand(0), operand(1));
            let is_nan = operand(1).binary(Operator::Ne, operand(1));
            (is_first.binary(Operator::Or, is_nan)).select(operand(0), operand(1))
        }
        _ => Expr::Builtin(
            Builtin::Float(intrinsic),
            (0..operands.len()).map(operand).collect(),
        ),
    }
}

/// Unsigned arithmetic wraps, and at 32 bits or more is not promoted to `int`.
fn wide(scalar: Scalar) -> Scalar {
    Scalar::Unsigned(scalar.bits().max(32))
}

fn wrapping(intrinsic: Intrinsic, scalar: Scalar, a: Expr, b: Expr) -> Expr {
    let widen = |x: Expr| x.convert(scalar, wide(scalar));
    let unsigned = match intrinsic {
        Intrinsic::Add | Intrinsic::Sub | Intrinsic::Mul => {
            widen(a).binary(operator(intrinsic), widen(b))
        }
        Intrinsic::Neg => Expr::Integer(U32, 0) - widen(a),
        Intrinsic::Not => widen(a).unary(Unary::BitNot),
        // The results of the others are in range as they are.
        Intrinsic::Min | Intrinsic::Max => {
            return (a.clone().binary(operator(intrinsic), b.clone())).select(a, b);
        }
        _ => return a.binary(operator(intrinsic), b),
    };
    unsigned.convert(wide(scalar), scalar)
}

fn shift(intrinsic: Intrinsic, own: Scalar, value: Expr, by: &Place) -> Expr {
    let last_bit = i128::from(own.bits() - 1);
    let by = match by.expr.clone().convert(scalar(by.ty), U32) {
        Expr::Integer(_, by) => Expr::Integer(I32, by & last_bit),
        by => by.binary(Operator::BitAnd, Expr::Integer(U32, last_bit)),
    };
    if intrinsic == Intrinsic::Shr {
        return value.binary(Operator::Shr, by);
    }
    let shifted = value.convert(own, wide(own)).binary(Operator::Shl, by);
    shifted.convert(wide(own), own)
}

fn count(intrinsic: Intrinsic, scalar: Scalar, x: Expr) -> Expr {
    let (unsigned, bits) = (Scalar::Unsigned(scalar.bits()), wide(scalar).bits());
    let x = x.convert(scalar, unsigned).convert(unsigned, wide(scalar));
    let (builtin, surplus) = match intrinsic {
        Intrinsic::CountOnes => (Builtin::CountOnes(bits), 0),
        _ => (Builtin::LeadingZeros(bits), bits - scalar.bits()),
    };
    // The dialects differ in the type of the result, so its cast must never cancel out.
    let count = Expr::Builtin(builtin, vec![x]).cast(CType::Value(Type::U32));
    match surplus {
        0 => count,
        _ => count - Expr::Integer(U32, surplus.into()),
    }
}
