//! Gives a name to a range's bound that only the host can compute, such as `self.width()`.

use proc_macro2::{Ident, Span};
use syn::Expr;
use syn::visit_mut::{self, VisitMut};

use super::path::Variables;
use crate::names;

/// Whether a nest can hold the expression.
fn is_arithmetic(expr: &mut Expr) -> bool {
    struct Find(bool);
    impl VisitMut for Find {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            self.0 &= match expr {
                Expr::Lit(_)
                | Expr::Path(_)
                | Expr::Field(_)
                | Expr::Paren(_)
                | Expr::Group(_)
                | Expr::Unary(_) => true,
                Expr::Binary(binary) => matches!(
                    binary.op,
                    syn::BinOp::Add(_) | syn::BinOp::Sub(_) | syn::BinOp::Mul(_)
                ),
                _ => false,
            };
            visit_mut::visit_expr_mut(self, expr);
        }
    }
    let mut find = Find(true);
    find.visit_expr_mut(expr);
    find.0
}

/// Rewrites the range with which an iterator begins, as that is evaluated first, and gives each new
/// name with its value.
pub fn bounds(iterator: &mut Expr, variables: &mut Variables) -> Vec<(Ident, Expr)> {
    let range = match iterator {
        Expr::Range(range) => range,
        Expr::MethodCall(syn::ExprMethodCall {
            receiver: inner, ..
        })
        | Expr::Paren(syn::ExprParen { expr: inner, .. })
        | Expr::Group(syn::ExprGroup { expr: inner, .. }) => return bounds(inner, variables),
        _ => return Vec::new(),
    };
    let mut ends = Vec::from_iter([&mut range.start, &mut range.end].into_iter().flatten());
    if ends.iter_mut().all(|end| is_arithmetic(end)) {
        return Vec::new();
    }
    let mut named = Vec::new();
    for (k, end) in ends
        .into_iter()
        .enumerate()
        .filter(|end| !matches!(**end.1, Expr::Lit(_)))
    {
        let name = names::numbered("bound", k, Span::call_site());
        named.push((
            name.clone(),
            std::mem::replace(&mut **end, syn::parse_quote!(#name)),
        ));
        variables.add(name);
    }
    named
}
