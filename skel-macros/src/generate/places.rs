//! Places in lane code.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use super::writer::Writer;
use super::{slot, variants};
use crate::names::{self, code};
use crate::tree::{Kind, Node};

impl Writer<'_> {
    /// The place that a node names or refers to. If it may be written, a
    /// temporary that all lanes share is first copied to each.
    pub(super) fn place(&mut self, node: &Node, written: bool) -> Option<Ident> {
        let (span, site) = (node.span, self.generator.site(node.span));
        if self.varying.is_plain(node)
            && (!written || matches!(node.root().kind, Kind::Local(_) | Kind::Constant(_)))
        {
            let plain = self.generator.plain_place(node);
            let reference = match node.kind {
                Kind::Constant(_) => {
                    self.temporary(span, code!(span => __skel::Table(&#plain).__flat()))
                }
                _ => self.flat(node, code!(span => &#plain)),
            };
            return Some(self.temporary(span, code!(span => __skel::share(&#reference))));
        }
        let holder = match &node.kind {
            Kind::Local(number) => self.variable(*number, span),
            Kind::Deref(reference) => return self.place(reference, written),
            Kind::Field(base, member) => {
                let (base, key) = (self.place(base, written)?, names::field_key(member));
                return Some(
                    self.temporary(span, code!(span => __skel::member::<#key, _, _>(#base))),
                );
            }
            Kind::Payload {
                place,
                path,
                member,
                field,
                ..
            } => {
                let (whole, found, field) = (
                    self.place(place, written)?,
                    variants::found(path, [member], span),
                    slot(*field, span),
                );
                return Some(self.temporary(
                    span,
                    code!(span => __skel::payload(#whole, #found, #field, __mask)),
                ));
            }
            Kind::Index(base, index, _) => {
                let base = self.place(base, written)?;
                let mut terms = Vec::new();
                let (method, index) = match self.varying.is_plain(index) {
                    true if matches!(index.kind, Kind::Literal(..)) => {
                        (code!(span => fixed), self.generator.plain(index))
                    }
                    true => (code!(span => same), self.generator.plain(index)),
                    false => match self.index(index, &mut terms)? {
                        index if terms.is_empty() => (code!(span => each), code!(span => #index)),
                        index => (code!(span => sum), code!(span => #index, [#(#terms),*])),
                    },
                };
                self.temporary(
                    span,
                    code!(span => __skel::Index::#method(#base, #index, __mask, #site)),
                )
                .into_token_stream()
            }
            Kind::Slice(base, start, end) => {
                let base = self.place(base, written)?;
                return self.slice(base, [start, end].map(Option::as_deref), span);
            }
            _ => self.value(node)?.into_token_stream(),
        };
        Some(self.temporary(span, code!(span => __skel::Wide::place(&raw mut #holder))))
    }

    /// A varying index. `terms` gets the uniform terms that are added to it, the last first.
    fn index(&mut self, node: &Node, terms: &mut Vec<TokenStream>) -> Option<Ident> {
        let Kind::Operator {
            operator,
            callee,
            operands,
        } = &node.kind
        else {
            return self.value(node);
        };
        let shared = match operator.name {
            "Add" | "Sub" if self.varying.is_plain(&operands[1]) => 1,
            "Add" if self.varying.is_plain(&operands[0]) => 0,
            _ => return self.value(node),
        };
        let mut values = Vec::new();
        for (number, operand) in operands.iter().enumerate() {
            values.push(match number == shared {
                true => self.argument(operand)?,
                false => self.index(operand, terms)?,
            });
        }
        let (span, term) = (node.span, &values[shared]);
        let sign = Ident::new(operator.name, span);
        terms.insert(
            0,
            code!(span => __skel::Term::#sign(__skel::Wide::as_index(#term))),
        );
        Some(self.call(*callee, values, span))
    }

    /// The items of a place, from `start` to `end`.
    pub(super) fn slice(
        &mut self,
        base: Ident,
        [start, end]: [Option<&Node>; 2],
        span: Span,
    ) -> Option<Ident> {
        let (mut items, site) = (
            code!(span => __skel::whole(#base)),
            self.generator.site(span),
        );
        if start.is_some() || end.is_some() {
            let start = start.map_or(Some(code!(span => __skel::Lanes::zeroed())), |start| {
                Some(self.value(start)?.into_token_stream())
            })?;
            let end = end.map_or(Some(code!(span => None)), |end| {
                self.value(end).map(|end| code!(span => Some(#end)))
            })?;
            items = code!(span => __skel::range(#items, #start, ::core::option::Option::#end, __mask, #site));
        }
        Some(self.temporary(span, items))
    }
}
