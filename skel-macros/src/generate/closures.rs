//! Closures that are given to a `#[kernel_fn]`, and the calls of them there.
//!
//! In the typed copy, a function pointer stands for such a closure, and its body follows the call.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};

use super::rust::Printer;
use super::writer::Writer;
use super::{local, slot};
use crate::names::code;
use crate::tree::{Kind, Node};

impl Printer<'_> {
    /// A printed call, and then the bodies of its closures.
    pub(super) fn with_closures(self, call: &Node, printed: TokenStream) -> TokenStream {
        let bodies = call.children().into_iter().filter_map(|argument| {
            let (Kind::Closure(parameters, body, pointer), span) = (&argument.kind, argument.span)
            else {
                return None;
            };
            let (names, types): (Vec<_>, Vec<_>) = parameters
                .iter()
                .map(|it| (local(it.0, span), slot(it.1, span)))
                .unzip();
            let (pointer, body) = (slot(*pointer, span), self.result(body, false));
            Some(code!(span => {
                #(let #names = #types.make();)*
                let __result = #pointer.make()(#(__skel::reuse(&#names)),*);
                __skel::same_type(__result, #body);
            }))
        });
        match TokenStream::from_iter(bodies) {
            bodies if bodies.is_empty() => printed,
            bodies => code!(call.span => ({ let __value = #printed; #bodies __value })),
        }
    }
}

impl Writer<'_> {
    /// Lane code takes a mutable pointer to a variable even to read a part of it. A closure that did so would
    /// borrow the variable for itself alone, so it is given the pointer.
    fn point_at_variables(&mut self, closure: &Node) {
        let (mut used, mut own) = (BTreeSet::new(), BTreeSet::new());
        closure.walk(&mut |node| match &node.kind {
            Kind::Local(number) | Kind::Part(number, _) => _ = used.insert(*number),
            Kind::Let { local, .. } | Kind::Declare { local, .. } => _ = own.insert(*local),
            Kind::Closure(parameters, ..) => own.extend(parameters.iter().map(|it| it.0)),
            _ => {}
        });
        for &number in used.difference(&own) {
            if self.varying.varies(number) {
                let (span, variable) = (closure.span, self.variable(number, closure.span));
                let pointer = self.temporary(span, code!(span => &raw mut #variable));
                self.pointers.push((number, pointer));
            }
        }
    }

    pub(super) fn closure(&mut self, node: &Node) -> Option<Ident> {
        let span = node.span;
        let value = match &node.kind {
            Kind::Closure(parameters, body, _) => {
                let (names, regions) = (
                    parameters.iter().map(|it| local(it.0, span)),
                    std::mem::take(&mut self.regions),
                );
                let open = self.pointers.len();
                self.point_at_variables(node);
                let (statements, result) = self.nested(|this| this.value(body));
                self.pointers.truncate(open);
                self.regions = regions;
                let body = super::lanes::ending(statements, result);
                let closure = self.temporary(span, code!(span => __skel::lane_closure(#[inline(always)] |(#(mut #names,)*), mut __mask| { #body })));
                code!(span => __skel::LaneClosure(&raw mut #closure))
            }
            Kind::Apply(closure, arguments, _) => {
                let (closure, arguments) = (
                    local(*closure, span),
                    arguments
                        .iter()
                        .map(|it| self.passed(it))
                        .collect::<Option<Vec<_>>>()?,
                );
                code!(span => __skel::Applies::apply(#closure, (#(#arguments,)*), __mask))
            }
            _ => unreachable!("only these nodes are of closures"),
        };
        Some(self.temporary(span, value))
    }
}
