//! Primitive operations and casts, with Rust's meaning and none of C's undefined behaviour.

use super::body::Body;
use super::types::{integer, scalar_name};
use super::value::{Place, Value};
use crate::Element;
use crate::fault::{Cause, Site};
use crate::ir::{Op, Scalar, TruthTable, Type};

fn scalar(ty: &Type) -> Scalar {
    let Type::Scalar(scalar) = ty else {
        unreachable!("{ty:?} is not a scalar")
    };
    *scalar
}

fn symbol(op: Op) -> &'static str {
    match op {
        Op::Add => "+",
        Op::Sub | Op::Neg => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Rem => "%",
        Op::BitAnd => "&",
        Op::BitOr => "|",
        Op::BitXor => "^",
        Op::Eq => "==",
        Op::Lt | Op::Min => "<",
        Op::Le => "<=",
        Op::Gt | Op::Max => ">",
        Op::Ge => ">=",
        _ => unreachable!("{op:?} has no symbol"),
    }
}

impl Body<'_> {
    pub(super) fn operation(&mut self, op: Op, site: Site, mut operands: Vec<Value>) -> Value {
        if let Op::Shape | Op::Position = op {
            let view = self.items(operands.remove(0));
            return self.geometry(op, &view);
        }
        if let Op::Len | Op::Rows | Op::Cols | Op::Row = op {
            let view = self.items(operands.remove(0));
            return match operands.pop() {
                Some(row) => Value::View(self.row(&view, &row.place(), site)),
                None => Place::number(&view.parts[usize::from(op == Op::Cols)]).into(),
            };
        }
        let operands: Vec<_> = operands.into_iter().map(Value::place).collect();
        let codes: Vec<_> = operands
            .iter()
            .map(|operand| operand.code.as_str())
            .collect();
        let ty = operands[0].ty;
        let (ty, code) = match (op, scalar(ty)) {
            (Op::Eq | Op::Lt | Op::Le | Op::Gt | Op::Ge, _) => (
                bool::TYPE,
                format!("{} {} {}", codes[0], symbol(op), codes[1]),
            ),
            (_, Scalar::Float(_)) => (ty, float(op, &codes)),
            (Op::Not, Scalar::Bool) => (ty, format!("!{}", codes[0])),
            (Op::CountOnes | Op::LeadingZeros, scalar) => (u32::TYPE, count(op, scalar, codes[0])),
            (_, scalar) => {
                if let Op::Div | Op::Rem = op {
                    self.check_division(scalar, codes[0], codes[1], site);
                }
                (
                    ty,
                    format!(
                        "({})({})",
                        scalar_name(scalar),
                        wrapping(op, scalar, &codes)
                    ),
                )
            }
        };
        self.temporary(ty, &code).into()
    }

    /// A comparison of two enums, by the positions of their variants.
    pub(super) fn look_up(&mut self, table: &TruthTable, operands: [Place; 2]) -> Value {
        let [row, column] = [(&table.rows, &operands[0]), (&table.columns, &operands[1])].map(
            |(variants, operand)| {
                let terms = variants.iter().enumerate().map(|(position, variant)| {
                    let variant = self.module.constant(variant).place().code;
                    format!("({} == {variant} ? {position}u : 0u)", operand.code)
                });
                Vec::from_iter(terms).join(" + ")
            },
        );
        let results = self.constant(&table.results);
        let index = format!("({row}) * {}u + {column}", table.columns.len());
        let result = self.items(results).item(&index);
        self.temporary(bool::TYPE, &result.code).into()
    }

    fn check_division(&mut self, scalar: Scalar, a: &str, b: &str, site: Site) {
        self.check(
            &format!("{b} == 0"),
            Cause::DivisionByZero,
            site,
            ["0", "0"],
        );
        if let Scalar::Signed(_) = scalar {
            let overflows = format!("{b} == -1 && {a} == {}", integer(scalar, scalar.range().0));
            self.check(&overflows, Cause::DivisionOverflow, site, ["0", "0"]);
        }
    }

    /// `from as to`.
    pub(super) fn convert(&mut self, from: Place, to: &'static Type) -> Place {
        let (x, target) = (&from.code, scalar(to));
        let cast = format!("({}){x}", scalar_name(target));
        let code = match scalar(from.ty) {
            Scalar::Float(bits) if target.is_integer() => {
                // The least value and one past the greatest are exact in any float.
                let ((least, greatest), suffix) =
                    (target.range(), if bits == 32 { ".0f" } else { ".0" });
                format!(
                    "{x} != {x} ? {} : {x} <= {least}{suffix} ? {} : {x} >= {}{suffix} ? {} : {cast}",
                    integer(target, 0),
                    integer(target, least),
                    greatest + 1,
                    integer(target, greatest),
                )
            }
            _ => cast,
        };
        self.temporary(to, &code)
    }

    /// The bits of `from` as a type of the same width.
    pub(super) fn transmute(&mut self, from: Place, to: &'static Type) -> Place {
        match (scalar(from.ty), scalar(to)) {
            (Scalar::Float(bits), _) => {
                self.temporary(to, &format!("F{bits}_TO_BITS({})", from.code))
            }
            (_, Scalar::Float(bits)) => {
                self.temporary(to, &format!("F{bits}_FROM_BITS({})", from.code))
            }
            _ => self.convert(from, to),
        }
    }
}

fn float(op: Op, operands: &[&str]) -> String {
    let function = match op {
        Op::Neg => return format!("-{}", operands[0]),
        Op::Rem => "fmod",
        // `fmin` and `fmax` may give either of two zeros.
        Op::Min | Op::Max => {
            let (a, b) = (operands[0], operands[1]);
            return format!("{a} {} {b} || {b} != {b} ? {a} : {b}", symbol(op));
        }
        Op::Abs => "fabs",
        Op::Sqrt => "sqrt",
        Op::Floor => "floor",
        Op::Ceil => "ceil",
        Op::Trunc => "trunc",
        Op::RoundTiesEven => "rint",
        Op::Copysign => "copysign",
        Op::MulAdd => "fma",
        _ => return format!("{} {} {}", operands[0], symbol(op), operands[1]),
    };
    format!("{function}({})", operands.join(", "))
}

/// Unsigned arithmetic wraps, and at 32 bits or more is not promoted to `int`.
fn wrapping(op: Op, scalar: Scalar, operands: &[&str]) -> String {
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let (wide, last_bit) = (format!("u{}", scalar.bits().max(32)), scalar.bits() - 1);
    match op {
        Op::Add | Op::Sub | Op::Mul => format!("({wide}){a} {} ({wide}){b}", symbol(op)),
        Op::Neg => format!("0u - ({wide}){a}"),
        Op::Not => format!("~{a}"),
        Op::Shl => format!("({wide}){a} << ((u32){b} & {last_bit}u)"),
        Op::Shr => format!("{a} >> ((u32){b} & {last_bit}u)"),
        Op::Min | Op::Max => format!("{a} {} {b} ? {a} : {b}", symbol(op)),
        _ => format!("{a} {} {b}", symbol(op)),
    }
}

fn count(op: Op, scalar: Scalar, x: &str) -> String {
    let (bits, wide) = (scalar.bits(), scalar.bits().max(32));
    match op {
        Op::CountOnes => format!("(u32)COUNT_ONES_{wide}((u{wide})(u{bits}){x})"),
        _ => format!(
            "(u32)LEADING_ZEROS_{wide}((u{wide})(u{bits}){x}) - {}u",
            wide - bits
        ),
    }
}
