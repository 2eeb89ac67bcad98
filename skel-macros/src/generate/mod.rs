//! From the tree to code.

mod calls;
mod closures;
mod control;
mod copies;
mod describe;
mod lanes;
mod mentions;
mod operators;
mod places;
mod proofs;
mod rust;
mod scalar;
mod statements;
mod ties;
mod twins;
mod variants;
mod varying;
mod writer;

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
pub use proofs::alike;
pub use scalar::scalar;
pub use twins::twin_or;

use crate::names::{self, code, local, slot};
use crate::tree::{Body, Kind, Label};

/// Generates the forms of one body.
#[derive(Clone, Copy)]
pub struct Generator<'a> {
    pub body: &'a Body,
    /// Whether faults are reported at the call, which lane code has in `__site`.
    pub track_caller: bool,
    pub returns: Returns,
}

/// What kind of value a body gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Returns {
    Element,
    /// A shared reference to an element, for which lanes and devices have a copy.
    Reference,
    Slice,
}

fn label(label: Label, span: Span) -> syn::Lifetime {
    syn::Lifetime::new(&format!("'__l{label}"), names::generated(span))
}

impl Generator<'_> {
    /// The body's items and slots, which the other forms need in scope.
    pub fn declarations(self) -> TokenStream {
        let (mut slots, mut seen) = (TokenStream::new(), BTreeSet::new());
        self.body.root.walk(&mut |node| {
            for name in node
                .slots()
                .into_iter()
                .filter(|number| seen.insert(*number))
                .map(|number| slot(number, node.span))
            {
                slots.extend(code!(node.span => let #name = __skel::Slot::NEW;));
            }
        });
        // Scalar code has its own copy of each item, and reports it if it is unused.
        let items = self
            .body
            .items
            .iter()
            .map(|item| names::quiet(quote::ToTokens::to_token_stream(item)));
        code!(Span::call_site() => #(#items)* #slots)
    }

    /// The slots of the body's callees.
    pub fn callees(self) -> Vec<Ident> {
        let mut callees = Vec::new();
        self.body.root.walk(&mut |node| {
            if let Kind::Operator { callee, .. }
            | Kind::Update { callee, .. }
            | Kind::Method { callee, .. }
            | Kind::Call { callee, .. } = node.kind
            {
                callees.push(slot(callee, node.span));
            }
        });
        callees
    }

    fn site(self, span: Span) -> TokenStream {
        if self.track_caller {
            code!(span => __site)
        } else {
            names::site(span)
        }
    }
}
