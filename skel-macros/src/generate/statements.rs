//! Statements and control flow in the typed copy and in plain code.

use proc_macro2::TokenStream;

use super::rust::Printer;
use super::{label, local, proofs, slot};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Refers, Role};

impl Printer<'_> {
    /// A value that lanes may have to merge. It is an element, unless one of those that it merges
    /// with `may_borrow`: see `skel_kernel::kernel::merged`.
    pub(super) fn result(self, node: &Node, may_borrow: bool) -> TokenStream {
        let value = self.value(node);
        match may_borrow {
            _ if !self.typed || node.diverges() || node.is_unit() => value,
            true => code!(node.span => ({ let __value = [#value]; __value })),
            false => code!(node.span => __skel::element(#value)),
        }
    }

    /// A branch or a block, whose values have been through [`Self::result`].
    fn merged(self, node: &Node, printed: TokenStream) -> TokenStream {
        match self.typed && self.may_borrow(node) && !node.diverges() {
            true => code!(node.span => __skel::merged(#printed)),
            false => printed,
        }
    }

    pub(super) fn control(self, node: &Node) -> TokenStream {
        let (span, body) = (node.span, self.generator.body);
        match &node.kind {
            Kind::Let {
                local: number,
                ty,
                value,
                reuse,
            } => {
                let is_reference = matches!(ty.as_deref(), Some(syn::Type::Reference(_)));
                let may_coerce = (is_reference || body.borrows.refers(value) > Refers::Never)
                    && !value.diverges();
                let (name, value) = (local(*number, span), self.value(value));
                if let (Some(ty), true, Some(_)) = (ty, may_coerce, self.proving) {
                    return code!(span =>
                        let __value = __skel::again(&#value);
                        let mut #name: #ty = #value;
                        __skel::uncoerced(__value, &#name)
                    );
                }
                let ty = ty.iter();
                let value = if *reuse && self.typed {
                    code!(span => __skel::reuse(&#value))
                } else {
                    value
                };
                code!(span => let mut #name #(: #ty)* = #value)
            }
            Kind::Declare {
                local: number,
                ty,
                slot: type_slot,
            } => {
                let (name, ty, slot) = (local(*number, span), ty.iter(), slot(*type_slot, span));
                code!(span => let mut #name #(: #ty)* = #slot.make())
            }
            Kind::Assign(place, value) => {
                // A parameter that is a reference is its caller's place, and cannot become a copy.
                let is_handle = matches!(place.kind, Kind::Local(local) if !matches!(body.locals[local].role, Role::Let | Role::Counter));
                let may_borrow = !is_handle
                    && !value.diverges()
                    && (self.may_borrow(value) || self.may_borrow(place));
                let is_operator = matches!(value.kind, Kind::Operator { .. });
                let (place, mut value) = (self.print(place), self.result(value, may_borrow));
                // Clippy would ask the user to write `+=` in the expansion of `sum`.
                if is_operator && !self.typed {
                    value = code!(span => ::core::convert::identity(#value));
                }
                match self.typed && may_borrow {
                    true => {
                        code!(span => (match #value { __value => __skel::assign(&#place, __value) }))
                    }
                    false => code!(span => (#place = #value)),
                }
            }
            Kind::Sequence(nodes) => {
                let statements = self.values(nodes);
                if node.diverges() {
                    // Clippy warns of a nested block whose first statement diverges.
                    return code!(span => ({ {} #(#statements;)* }));
                }
                code!(span => ({ #(#statements);* }))
            }
            Kind::Block(number, inside) => {
                let (label, inside) = (
                    label(*number, span),
                    self.result(inside, self.may_borrow(node)),
                );
                self.merged(node, code!(span => (#label: { #inside })))
            }
            Kind::Loop(inside) => {
                let inside = self.value(inside);
                code!(span => (loop { #inside; }))
            }
            Kind::If(condition, then, otherwise) => {
                let condition = self.value(condition);
                let [then, otherwise] =
                    [then, otherwise].map(|arm| self.result(arm, self.may_borrow(node)));
                self.merged(
                    node,
                    code!(span => (if (#condition) { #then } else { #otherwise })),
                )
            }
            Kind::Break(number, value) => {
                let (label, value) = (
                    label(*number, span),
                    self.result(value, body.borrows.block_may_borrow(*number)),
                );
                code!(span => (break #label #value))
            }
            Kind::Fault(message) => {
                let site = if self.typed {
                    names::site(span)
                } else {
                    self.generator.site(span)
                };
                code!(span => __skel::fail(#message, #site))
            }
            Kind::Report {
                text,
                arguments,
                slots,
            } => {
                let (values, site, slots) = (
                    self.values(arguments),
                    self.generator.site(span),
                    slots.map(|it| slot(it, span)),
                );
                match self.typed {
                    true => code!(span => ({ #(#slots.peek_owned(&#values);)* __skel::diverge() })),
                    false => code!(span => __skel::report(#(&#values,)* #text, #site)),
                }
            }
            Kind::Proof(statements, _) if self.typed => code!(span => ({ #statements })),
            Kind::Lookup {
                receiver,
                name,
                arguments,
            } if self.proving.is_some() => {
                let (receiver, lookup) = (
                    local(*receiver, span),
                    proofs::lookup(body, name, *arguments),
                );
                code!(span => ({ let (__on, __twin) = (__skel::again(&#receiver), __skel::expanded()); #lookup }))
            }
            Kind::Proof(..) | Kind::Lookup { .. } => code!(span => ({})),
            _ => unreachable!("`print` handles the other nodes"),
        }
    }
}
