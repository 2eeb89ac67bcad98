//! Integers of 128 bits, which no dialect is sure to have. `print/wide.cl` has their operations.

use skel_runtime::fault::{Cause, Site};
use skel_runtime::ir::{Intrinsic, Scalar, Type};

use super::body::Body;
use super::value::Place;
use crate::tree::{Builtin, Expr, Operator, Unary};

const HALF: Scalar = Scalar::Unsigned(64);

fn call<const N: usize>(name: &'static str, arguments: [Expr; N]) -> Expr {
    Expr::Builtin(Builtin::Wide(name), arguments.into())
}

fn literal(bits: u128) -> Expr {
    let half = |bits: u128| Expr::Integer(HALF, (bits as u64).into());
    call("from_halves", [half(bits >> 64), half(bits)])
}

fn equals(x: &Expr, bits: u128) -> Expr {
    call("equal", [x.clone(), literal(bits)])
}

impl Body<'_> {
    pub(super) fn wide_constant(&mut self, ty: &'static Type, bytes: &[u8]) -> Place {
        let bits = u128::from_ne_bytes(bytes.try_into().expect("it has 16 bytes"));
        self.temporary(ty, literal(bits))
    }

    /// `last` is the second operand, if there is one.
    pub(super) fn wide(
        &mut self,
        intrinsic: Intrinsic,
        site: Site,
        first: &Place,
        last: &Place,
    ) -> Place {
        use Intrinsic::*;
        let (a, b, is_signed) = (
            first.expr.clone(),
            last.expr.clone(),
            first.ty == Type::I128,
        );
        let pick = |signed, unsigned| if is_signed { signed } else { unsigned };
        let less = |a, b| call(pick("signed_less", "less"), [a, b]);
        if let Div | Rem = intrinsic {
            let no_numbers = || [0, 0].map(Expr::number);
            self.check(equals(&b, 0), Cause::DivisionByZero, site, no_numbers());
            if is_signed {
                let overflows = equals(&b, !0).binary(Operator::And, equals(&a, 1 << 127));
                self.check(overflows, Cause::DivisionOverflow, site, no_numbers());
            }
        }
        let value = match intrinsic {
            Add => call("add", [a, b]),
            Sub => call("subtract", [a, b]),
            Mul => call("multiply", [a, b]),
            Div => call(pick("signed_quotient", "quotient"), [a, b]),
            Rem => call(pick("signed_remainder", "remainder"), [a, b]),
            BitAnd => call("and", [a, b]),
            BitOr => call("or", [a, b]),
            BitXor => call("xor", [a, b]),
            Not => call("xor", [a, literal(!0)]),
            Neg => call("negate", [a]),
            Shl | Shr => {
                let by = self.convert(last.clone(), Type::U32).expr;
                let right = pick("signed_shift_right", "shift_right");
                call(
                    if intrinsic == Shl {
                        "shift_left"
                    } else {
                        right
                    },
                    [a, by],
                )
            }
            Min => less(a.clone(), b.clone()).select(a, b),
            Max => less(a.clone(), b.clone()).select(b, a),
            CountOnes => return self.temporary(Type::U32, call("count_ones", [a])),
            LeadingZeros => return self.temporary(Type::U32, call("leading_zeros", [a])),
            Eq => return self.temporary(Type::BOOL, call("equal", [a, b])),
            Lt => return self.temporary(Type::BOOL, less(a, b)),
            Gt => return self.temporary(Type::BOOL, less(b, a)),
            Le => return self.temporary(Type::BOOL, less(b, a).unary(Unary::Not)),
            Ge => return self.temporary(Type::BOOL, less(a, b).unary(Unary::Not)),
            _ => unreachable!("integers have no {intrinsic:?}"),
        };
        self.temporary(first.ty, value)
    }

    /// `from as to`, where either has 128 bits.
    pub(super) fn convert_wide(&mut self, from: Place, to: &'static Type) -> Place {
        let is_signed = [from.ty, to].contains(&Type::I128);
        let with_sign = |name, x| call(name, [x, Expr::number(is_signed.into())]);
        let value = match (from.ty, to) {
            (Type::Scalar(Scalar::Float(32)), _) => with_sign("from_float", from.expr),
            (Type::Scalar(Scalar::Float(_)), _) => with_sign("from_double", from.expr),
            (Type::Scalar(Scalar::Signed(_)), _) => call("from_signed", [from.expr]),
            (Type::Scalar(_), _) => call("from_halves", [Expr::number(0), from.expr]),
            (_, Type::Scalar(Scalar::Float(32))) => with_sign("to_float", from.expr),
            (_, Type::Scalar(Scalar::Float(_))) => with_sign("to_double", from.expr),
            (_, &Type::Scalar(to)) => from.field("low").expr.convert(HALF, to),
            _ => from.expr,
        };
        self.temporary(to, value)
    }
}
