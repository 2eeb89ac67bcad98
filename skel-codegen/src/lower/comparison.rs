//! Derived comparisons. The first pair of scalars that differ decides.

use skel_runtime::ir::{Enum, Intrinsic, Scalar, Type};

use super::body::Body;
use super::operations::compare_scalars;
use super::value::Place;
use crate::tree::{CType, Expr, Operator, Statement};

/// An array of more items is compared by a loop.
const MOST_UNROLLED: usize = 4;

struct Comparison {
    intrinsic: Intrinsic,
    /// Whether all scalars so far have been equal.
    is_open: Expr,
    result: Expr,
}

fn truth(value: bool) -> Expr {
    Expr::Integer(Scalar::Bool, value.into())
}

impl Body<'_> {
    pub(super) fn compare(&mut self, intrinsic: Intrinsic, a: &Place, b: &Place) -> Place {
        use Intrinsic::{Eq, Gt, Lt};
        let result = self.variable(None, Type::BOOL, Some(truth(!matches!(intrinsic, Lt | Gt))));
        let is_open = match intrinsic {
            Eq => result.clone(),
            _ => self.variable(Some("is_open"), Type::BOOL, Some(truth(true))),
        };
        let comparison = Comparison {
            intrinsic,
            is_open: is_open.expr,
            result: result.expr.clone(),
        };
        self.compare_parts(&comparison, a, b);
        result.fixed()
    }

    fn compare_parts(&mut self, comparison: &Comparison, a: &Place, b: &Place) {
        match *a.ty {
            _ if a.is_empty() => {}
            Type::Scalar(scalar) => self.decide(comparison, scalar, a.expr.clone(), b.expr.clone()),
            _ if a.ty == Type::I128 => {
                let (unsigned, signed) = (Scalar::Unsigned(64), Scalar::Signed(64));
                let high = |place: &Place| place.field("high").expr.convert(unsigned, signed);
                self.decide(comparison, signed, high(a), high(b));
                self.compare_parts(comparison, &a.field("low"), &b.field("low"));
            }
            Type::Array(_, len @ ..=MOST_UNROLLED) => {
                (0..len).for_each(|k| self.compare_parts(comparison, &a.at(k), &b.at(k)));
            }
            Type::Array(_, len) => {
                let k = self.declare_id(Some("k"), CType::Value(Type::U64), false);
                let [a, b] = [a, b].map(|array| array.item(Expr::Variable(k)));
                let body = self.nested(|body| body.compare_parts(comparison, &a, &b));
                self.push(Statement::For(k, len, body.0));
            }
            Type::Record { fields, .. } => {
                for name in fields.iter().map(|field| field.name) {
                    self.compare_parts(comparison, &a.field(name), &b.field(name));
                }
            }
            Type::Enum(layout) => self.compare_variants(comparison, layout, a, b),
        }
    }

    fn compare_variants(&mut self, comparison: &Comparison, layout: &Enum, a: &Place, b: &Place) {
        let rank = |place: &Place| match layout.tag.untagged {
            None => place.tag(layout),
            Some(untagged) => (0..layout.variants.len())
                .filter(|&variant| variant != untagged)
                .fold(Expr::number(untagged), |others, variant| {
                    (place.is_variant(variant)).select(Expr::number(variant), others)
                }),
        };
        self.decide(comparison, layout.tag.scalar, rank(a), rank(b));
        for variant in 0..layout.variants.len() {
            let (own, other) = (a.variant(variant), b.variant(variant));
            let (then, ()) = self.nested(|body| body.compare_parts(comparison, &own, &other));
            let applies = (comparison.is_open.clone()).binary(Operator::And, a.is_variant(variant));
            if !then.is_empty() {
                self.push(Statement::If(applies, then, Vec::new()));
            }
        }
    }

    fn decide(&mut self, comparison: &Comparison, scalar: Scalar, a: Expr, b: Expr) {
        let is_open = comparison.is_open.clone();
        let same =
            (is_open.clone()).binary(Operator::And, a.clone().binary(Operator::Eq, b.clone()));
        if comparison.intrinsic != Intrinsic::Eq {
            let (result, holds) = (
                &comparison.result,
                compare_scalars(comparison.intrinsic, scalar, a, b),
            );
            let result = Statement::Assign(
                result.clone(),
                is_open.clone().select(holds, result.clone()),
            );
            self.push(result);
        }
        self.push(Statement::Assign(is_open, same));
    }
}
