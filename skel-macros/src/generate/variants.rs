//! Structs and variants that a path names. rustc finds out which: see `skel_kernel::element::Search`.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Member, Path};

use super::rust::Printer;
use super::slot;
use crate::names::{self, code};
use crate::tree::{Kind, Node};

/// A constant with the variant's number, and the offsets of these fields.
pub(super) fn found<'a>(
    path: &Path,
    fields: impl IntoIterator<Item = &'a Member>,
    span: Span,
) -> TokenStream {
    let path = names::quiet(path.to_token_stream());
    let keys = fields
        .into_iter()
        .map(|member| names::key_of(&names::member_name(member)));
    code!(span => const {
        let mut __search = __skel::Search::NEW;
        while let __skel::Some(__sample) = __search.next() {
            if let #path { .. } = __sample { break; }
        }
        __search.found([#(#keys),*])
    })
}

/// Whether the path is that of a variant of `Option` or `Result`, whose field takes any type as it is.
pub(super) fn may_hold_a_reference(path: &Path) -> bool {
    let is_of_std =
        names::owner(path).is_none_or(|owner| names::among("Option Result __skel", owner));
    names::among("Some Ok Err", names::last(path)) && is_of_std && !names::has_generics(path)
}

impl Printer<'_> {
    pub(super) fn variant(self, node: &Node) -> TokenStream {
        let (Kind::Is { place, path, whole }
        | Kind::Payload {
            place, path, whole, ..
        }) = &node.kind
        else {
            unreachable!("only these nodes look into a variant")
        };
        let (span, place, path) = (
            node.span,
            self.print(place),
            names::quiet(path.to_token_stream()),
        );
        let whole = slot(*whole, span);
        match (&node.kind, self.typed) {
            (Kind::Payload { member, field, .. }, true) => {
                let field = slot(*field, span);
                code!(span => (*{
                    let __on = &*__skel::again(&#place);
                    #whole.peek_owned(__on);
                    let #path { #member: __field, .. } = __on else { __skel::diverge() };
                    #field.peek(__field);
                    __skel::again(__field)
                }))
            }
            (Kind::Payload { member, .. }, false) => {
                code!(span => (*match &#place { #path { #member: __field, .. } => __field, _ => __skel::diverge() }))
            }
            (_, true) => {
                code!(span => (match &#place { __on => { #whole.peek_owned(__on); ::core::matches!(__on, #path { .. }) } }))
            }
            (_, false) => code!(span => (match &#place { #path { .. } => true, _ => false })),
        }
    }
}
