//! Operators in the typed copy and in plain code.

use proc_macro2::{Punct, Spacing, Span, TokenStream};
use quote::format_ident;

use super::rust::Printer;
use super::{proofs, scalar, slot, ties};
use crate::names::code;
use crate::tree::{Kind, Node, Operator};

/// An operator's tokens, with the user's span, so that rustc merges the copies of an error there.
fn symbol(text: &str, span: Span) -> TokenStream {
    let punct = |(index, c): (usize, char)| {
        let mut punct = Punct::new(
            c,
            if index + 1 < text.len() {
                Spacing::Joint
            } else {
                Spacing::Alone
            },
        );
        punct.set_span(span);
        proc_macro2::TokenTree::from(punct)
    };
    text.char_indices().map(punct).collect()
}

/// A statement that leaves an operator's marker in a slot.
fn resolve(
    operation: TokenStream,
    callee: usize,
    left: &TokenStream,
    right: &TokenStream,
    span: Span,
) -> TokenStream {
    let callee = slot(callee, span);
    code!(span => #callee.see((&&&&__skel::probe::<#operation, _, _>(&#left, &#right)).__resolve());)
}

fn operation(operator: Operator, span: Span) -> TokenStream {
    let name = format_ident!("{}", operator.name);
    code!(span => __skel::op::#name)
}

fn may_be_zero(operand: &Node) -> bool {
    match &operand.kind {
        Kind::Literal(tokens, _) => {
            syn::parse2(tokens.clone()).map_or(true, |it| ties::may_be_zero(&it))
        }
        _ => true,
    }
}

impl Printer<'_> {
    pub(super) fn update(self, node: &Node) -> TokenStream {
        let Kind::Update {
            operator,
            callee,
            place,
            value,
            order,
        } = &node.kind
        else {
            unreachable!("only a compound assignment updates");
        };
        let (span, site) = (node.span, self.generator.site(node.span));
        let (place, value, symbol) = (
            self.print(place),
            self.value(value),
            symbol(&format!("{}=", operator.symbol), span),
        );
        if !self.typed && operator.divides() {
            return scalar::divide_in_place(&place, &symbol, &value, site);
        }
        if !self.typed {
            return code!(span => ({ let __b = #value; #place #symbol __b }));
        }
        let (operation, a, b) = (
            operation(*operator, span),
            code!(span => *__a),
            code!(span => __b),
        );
        let resolve = resolve(
            code!(span => __skel::Assign<#operation>),
            *callee,
            &a,
            &b,
            span,
        );
        let order = order.map(|order| proofs::order(*operator, order, span));
        code!(span => ({ let __b = #value; let __a = __skel::again(&#place); #resolve #order #a #symbol __b }))
    }

    pub(super) fn operator(
        self,
        operator: Operator,
        callee: usize,
        operands: &[Node],
        span: Span,
    ) -> TokenStream {
        let is_literal = |node: &Node| matches!(node.kind, Kind::Literal(..) | Kind::Array(..));
        let depths =
            (self.proving.is_some() && operator.compares() && !operands.iter().any(is_literal))
                .then(|| code!(span => __skel::equally_deep(&__a, &__b);));
        let (symbol, a, b) = (
            symbol(operator.symbol, span),
            code!(span => __a),
            code!(span => __b),
        );
        let resolve = |right| resolve(operation(operator, span), callee, &a, right, span);
        match (&self.values(operands)[..], self.typed) {
            ([only], false) => code!(span => (#symbol #only)),
            ([only], true) => {
                let resolve = resolve(&a);
                code!(span => ({ let __a = #only; #resolve #symbol __a }))
            }
            // With `==` itself, clippy would warn of floats that the user may compare freely, such
            // as zero.
            ([left, right], false) if operator.name == "Eq" => {
                code!(span => __skel::equal(#left, #right))
            }
            ([left, right], false) if operator.name == "NotNe" => {
                code!(span => (!__skel::unequal(#left, #right)))
            }
            ([left, right], true) if matches!(operator.name, "Eq" | "NotNe") => {
                let resolve = resolve(&b);
                code!(span => ({ let __a = #left; let __b = #right; #resolve #depths (&&__skel::probe::<(), _, _>(&__a, &__b)).__equal() }))
            }
            ([left, right], false) if operator.divides() => {
                scalar::divide(left, &symbol, right, self.generator.site(span))
            }
            ([left, right], false) if operator.compares() && operands.iter().all(may_be_zero) => {
                ties::compare(left, &symbol, right)
            }
            ([left, right], false) => code!(span => (#left #symbol #right)),
            ([left, right], true) => {
                let resolve = resolve(&b);
                code!(span => ({ let __a = #left; let __b = #right; #resolve #depths __a #symbol __b }))
            }
            _ => unreachable!("an operator has one or two operands"),
        }
    }
}
