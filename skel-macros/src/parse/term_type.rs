//! The types of terms, as the typed copy learns them.

use proc_macro2::{Span, TokenStream};
use syn::Result;
use syn::spanned::Spanned;

use super::{Parser, Term, refuse};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Slot};

impl Parser {
    /// An expression of the typed copy that has the type of a settled term.
    pub(super) fn typed(&self, term: &Term) -> Option<TokenStream> {
        let span = Span::call_site();
        let node = |node: &Node| match node.kind {
            Kind::Local(local) => {
                let name = names::local(local, node.span);
                Some(code!(node.span => __skel::reuse(&#name)))
            }
            _ => None,
        };
        match term {
            Term::Node(value) => node(value),
            Term::Tuple(parts, _) => {
                let parts = parts
                    .iter()
                    .map(|part| self.typed(part))
                    .collect::<Option<Vec<_>>>()?;
                Some(code!(span => (#(#parts,)*)))
            }
            Term::Ref(inner) => self
                .typed(inner)
                .map(|inner| code!(span => (&*__skel::again(&#inner)))),
            Term::Maybe(_, value) => self
                .typed(value)
                .map(|value| code!(span => __skel::Some(#value))),
            Term::Range(range) => {
                let [start, end] =
                    [&range.start, &range.end].map(|end| end.as_ref().and_then(node));
                Some(match range.is_closed {
                    true => code!(span => (#start..=#end)),
                    false => code!(span => (#start..#end)),
                })
            }
            _ => None,
        }
    }

    /// Settles a term, and gives it the type of all others that are tied to this slot.
    pub(super) fn tie(
        &mut self,
        slot: Slot,
        term: Term,
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Term {
        let (term, name) = (self.settle(term, statements), names::slot(slot, span));
        let (mut parts, mut slots) = (Vec::new(), vec![slot]);
        if term.any(&|it| matches!(it, Term::Iterator(_) | Term::Closure(_))) {
            self.typed_parts(&term, &mut parts, &mut slots);
        } else {
            parts.extend(self.typed(&term));
        }
        if !parts.is_empty() {
            statements
                .push(Kind::Proof(code!(span => #name.peek(&(#(#parts),*));), slots).at(span));
        }
        term
    }

    /// The typed copy has no iterators or closures. These are the parts that fix the type of one.
    fn typed_parts(&mut self, term: &Term, parts: &mut Vec<TokenStream>, slots: &mut Vec<Slot>) {
        let inner = match term {
            Term::Tuple(inner, _) => inner.clone(),
            Term::Ref(inner) | Term::Maybe(_, inner) => vec![(**inner).clone()],
            Term::Iterator(items) => items.parts(),
            Term::Closure(closure) => {
                for &slot in self.tie_calls(closure) {
                    let name = names::slot(slot, closure.span());
                    parts.push(code!(closure.span() => #name.make()));
                    slots.push(slot);
                }
                Vec::new()
            }
            other => return parts.extend(self.typed(other)),
        };
        for term in &inner {
            self.typed_parts(term, parts, slots);
        }
    }

    /// Settles a term that is no node, and gives it the type that the user wrote.
    pub(super) fn annotate(
        &mut self,
        term: Term,
        ty: &syn::Type,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let (term, span) = (self.settle(term, statements), ty.span());
        let Some(typed) = self.typed(&term) else {
            return refuse(ty, "a kernel cannot give this value a type; leave it out");
        };
        statements.push(
            Kind::Proof(
                code!(span => let __value = [#typed]; let _: [#ty; 1] = __value;),
                Vec::new(),
            )
            .at(span),
        );
        Ok(term)
    }
}
