//! Expressions, with the parentheses that C needs and those that a reader expects.

use skel_runtime::ir::{Intrinsic, Scalar, Type};

use super::function::FunctionPrinter;
use super::{literals, names};
use crate::tree::{Builtin, CType, Expr, Name, Operator, SpanField, Unary};

/// How loosely an expression binds. Shifts and bitwise operators are never left to C's order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Postfix,
    Prefix,
    Product,
    Sum,
    Comparison,
    Bitwise,
    Logical,
    Select,
}

/// The symbol, its precedence, and the loosest right side that needs no parentheses.
fn syntax(operator: Operator) -> (&'static str, Precedence, Precedence) {
    use Precedence::{Bitwise, Comparison, Logical, Prefix, Product, Sum};
    match operator {
        Operator::Mul | Operator::FloatMul => ("*", Product, Prefix),
        Operator::Div => ("/", Product, Prefix),
        Operator::Rem => ("%", Product, Prefix),
        Operator::Add => ("+", Sum, Product),
        Operator::Sub => ("-", Sum, Product),
        Operator::Shl => ("<<", Bitwise, Prefix),
        Operator::Shr => (">>", Bitwise, Prefix),
        Operator::BitAnd => ("&", Bitwise, Prefix),
        Operator::BitOr => ("|", Bitwise, Prefix),
        Operator::BitXor => ("^", Bitwise, Prefix),
        Operator::Eq => ("==", Comparison, Sum),
        Operator::Ne => ("!=", Comparison, Sum),
        Operator::Lt => ("<", Comparison, Sum),
        Operator::Le => ("<=", Comparison, Sum),
        Operator::Gt => (">", Comparison, Sum),
        Operator::Ge => (">=", Comparison, Sum),
        Operator::And => ("&&", Logical, Comparison),
        Operator::Or => ("||", Logical, Comparison),
    }
}

fn precedence(expression: &Expr) -> Precedence {
    match expression {
        Expr::Select(_) => Precedence::Select,
        Expr::Binary(operator, _) => syntax(*operator).1,
        Expr::Unary(..) | Expr::Convert { .. } | Expr::Cast(..) => Precedence::Prefix,
        Expr::Integer(scalar, value) if *value < 0 || scalar.bits() == 64 => Precedence::Prefix,
        Expr::Float(_, value) if value.is_sign_negative() => Precedence::Prefix,
        _ => Precedence::Postfix,
    }
}

fn builtin(builtin: Builtin) -> String {
    match builtin {
        Builtin::ToBits(bits) => format!("F{bits}_TO_BITS"),
        Builtin::FromBits(bits) => format!("F{bits}_FROM_BITS"),
        Builtin::CountOnes(bits) => format!("COUNT_ONES_{bits}"),
        Builtin::LeadingZeros(bits) => format!("LEADING_ZEROS_{bits}"),
        Builtin::Less => "LESS".into(),
        Builtin::AtMost => "AT_MOST".into(),
        Builtin::Wide(name) => format!("wide_{name}"),
        Builtin::Divide => "divide".into(),
        Builtin::CopyIn => "copy_in".into(),
        Builtin::CopyOut => "copy_out".into(),
        Builtin::Float(Intrinsic::Rem) => "fmod".into(),
        Builtin::Float(Intrinsic::Abs) => "fabs".into(),
        Builtin::Float(Intrinsic::RoundTiesEven) => "rint".into(),
        Builtin::Float(Intrinsic::MulAdd) => "fma".into(),
        // C's name for the others is Rust's.
        Builtin::Float(other) => format!("{other:?}").to_lowercase(),
    }
}

impl FunctionPrinter<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> String {
        use Precedence::{Comparison, Logical, Postfix, Prefix, Product, Sum};
        match expression {
            Expr::Empty => unreachable!("a value of size zero has no code"),
            Expr::Integer(scalar, value) => literals::integer(*scalar, *value),
            Expr::Float(bits, value) => {
                self.types.scalar(Scalar::Float(*bits));
                literals::float(*bits, *value)
            }
            Expr::Variable(id) => self.variable(*id),
            Expr::Operand(id) => format!("operand{id}"),
            Expr::Span(id, SpanField::First) => format!("span{id}.first"),
            Expr::Span(id, SpanField::Len(axis)) => format!("span{id}.len{axis}"),
            Expr::Constant(number) => format!("constants.c{number}"),
            Expr::LargeConstants => "large_constants".into(),
            Expr::Fault => "fault".into(),
            Expr::Member(whole, name) => self.member(whole, name),
            Expr::Field(record, name) => self.member(record, &names::field(name)),
            Expr::Items(array) => self.member(array, "items"),
            Expr::Item(parts) => {
                let items = self.member(&parts[0], "items");
                format!("{items}[{}]", self.index(&parts[1]))
            }
            Expr::Index(parts) => {
                let pointer = self.within(Postfix, &parts[0]);
                format!("{pointer}[{}]", self.index(&parts[1]))
            }
            Expr::Unary(operator, value) => {
                let (symbol, loosest) = match operator {
                    Unary::Neg => ("-", Postfix),
                    Unary::Not => ("!", Prefix),
                    Unary::BitNot => ("~", Prefix),
                    Unary::Deref => ("*", Prefix),
                    Unary::Address => ("&", Postfix),
                };
                format!("{symbol}{}", self.within(loosest, value))
            }
            Expr::Binary(operator, sides) => {
                let (symbol, own, right) = syntax(*operator);
                let is_chained = matches!(sides[0], Expr::Binary(same, _) if same == *operator);
                let left = match own {
                    Product | Sum => own,
                    _ if is_chained && own != Comparison => own,
                    _ => right,
                };
                let (left, right) = (self.within(left, &sides[0]), self.within(right, &sides[1]));
                format!("{left} {symbol} {right}")
            }
            Expr::Select(parts) => {
                let (condition, then) = (self.within(Logical, &parts[0]), &parts[1]);
                let (then, otherwise) = (self.within(Logical, then), self.expression(&parts[2]));
                format!("{condition} ? {then} : {otherwise}")
            }
            Expr::Convert { to, value, .. } => {
                format!("({}){}", self.types.scalar(*to), self.within(Prefix, value))
            }
            Expr::Cast(to, value) => {
                format!("({}){}", self.types.name(*to), self.within(Prefix, value))
            }
            Expr::Builtin(name, arguments) => {
                if let Builtin::Wide(name) = name {
                    self.types.name(CType::Value(Type::U128));
                    self.types.uses_f64 |= name.ends_with("double");
                }
                format!("{}({})", builtin(*name), self.list(arguments))
            }
            Expr::Call(id, arguments) => {
                let callee = &self.unit.functions[*id];
                let last = callee.takes_constants.then_some(&Expr::LargeConstants);
                let mut list = self.list(arguments.iter().chain(last));
                if let Name::Template(_) = callee.name {
                    list += " ARGUMENTS";
                }
                format!("{}({list})", self.functions[*id])
            }
        }
    }

    pub(super) fn list<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>) -> String {
        Vec::from_iter(items.into_iter().map(|item| self.expression(item))).join(", ")
    }

    /// In parentheses, if it binds less tightly than `loosest`.
    fn within(&mut self, loosest: Precedence, expression: &Expr) -> String {
        match self.expression(expression) {
            text if precedence(expression) > loosest => format!("({text})"),
            text => text,
        }
    }

    fn member(&mut self, whole: &Expr, name: &str) -> String {
        let (whole, symbol) = match whole {
            Expr::Unary(Unary::Deref, pointer) => (&**pointer, "->"),
            _ => (whole, "."),
        };
        format!("{}{symbol}{name}", self.within(Precedence::Postfix, whole))
    }

    /// An index needs no type.
    fn index(&mut self, index: &Expr) -> String {
        match index {
            Expr::Integer(_, value) if i32::try_from(*value).is_ok() => value.to_string(),
            _ => self.expression(index),
        }
    }
}
