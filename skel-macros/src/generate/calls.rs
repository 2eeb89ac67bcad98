//! Calls in the typed copy and in plain code.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::ExprPath;

use super::rust::Printer;
use super::{local, proofs, scalar, slot, ties, twins};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Slot};

/// The `Evaluation` of a [`Kind::Evaluated`].
pub(super) fn evaluation(tokens: &TokenStream, from: &Option<ExprPath>, span: Span) -> TokenStream {
    match from {
        Some(_) => code!(span => __skel::convert_constant(const { #tokens })),
        None => code!(span => __skel::steady(|| #tokens)),
    }
}

/// A call's arguments in the typed copy.
#[derive(Default)]
struct Arguments {
    /// Statements that come before the call.
    bindings: TokenStream,
    values: Vec<TokenStream>,
    /// The arguments' forms in lane code, if the typed copy must show that none is coerced.
    shared: Option<Vec<TokenStream>>,
}

impl Printer<'_> {
    fn arguments(self, call: &Node, arguments: &[Node]) -> Arguments {
        let (span, values) = (call.span, self.values(arguments));
        if !self.proving.is_some_and(|varying| varying.is_plain(call)) || call.diverges() {
            return Arguments {
                values,
                ..Default::default()
            };
        }
        let names =
            Vec::from_iter((0..values.len()).map(|number| names::numbered("a", number, span)));
        Arguments {
            bindings: code!(span => #(let #names = __skel::again(&#values);)*),
            values: names.iter().map(|name| code!(span => *#name)).collect(),
            shared: Some(
                names
                    .iter()
                    .map(|name| code!(span => __skel::shared(#name)))
                    .collect(),
            ),
        }
    }

    pub(super) fn method(self, node: &Node) -> TokenStream {
        let Kind::Method {
            name,
            written,
            generics,
            callee,
            receiver,
            arguments,
            ..
        } = &node.kind
        else {
            unreachable!("only a method has a receiver");
        };
        let (span, receiver, callee) = (node.span, self.print(receiver), slot(*callee, node.span));
        if !self.typed {
            let arguments = self.values(arguments);
            let name = names::in_scalar_code(name, arguments.len());
            // `#[track_caller]` reports the user's line only if the parentheses have its span.
            let call = quote_spanned!(span=> #receiver.#name #generics(#(#arguments),*));
            return match ties::compares(&name) {
                true => ties::unforeseen(&call),
                false => call,
            };
        }
        if !(*written && self.proving.is_some()) {
            let twin = (self.generator).method_twin(node, &receiver, &self.values(arguments));
            return code!(span => #callee.call(#twin));
        }
        let Arguments {
            bindings,
            values,
            shared,
        } = self.arguments(node, arguments);
        let twin = (self.generator).method_twin(node, &code!(span => (*__on)), &values);
        let mut lookup = proofs::lookup(self.generator.body, name, values.len());
        if names::is_conversion(name) {
            lookup = TokenStream::new();
        } else if values.len() == 1 && names::among("cmp partial_cmp", name) {
            lookup.extend(proofs::order_method(name));
        }
        let callable = shared.map(|shared| {
            code!(span => __skel::callable(#callee, (__skel::received(#callee, __skel::shared(__on)), #(#shared,)*));)
        });
        code!(span => ({
            let __on = __skel::again(&#receiver);
            #bindings
            let __twin = #twin;
            #lookup
            let __value = #callee.call(__twin);
            #callable
            __value
        }))
    }

    /// The whole slice that is the receiver of a method which the parser has expanded.
    pub(super) fn iterated(
        self,
        slice: &Node,
        (method, arguments): &(Ident, usize),
        mutable: bool,
    ) -> TokenStream {
        let (span, items) = (slice.span, self.print(slice.children()[0]));
        let like = Ident::new(if mutable { "iter_mut" } else { "iter" }, span);
        let twin = twins::method(&code!(span => __items), &like, &[]);
        let lookup = proofs::lookup(self.generator.body, method, *arguments);
        code!(span => (*{
            let __on = __skel::again(&#items);
            let __items = __skel::again(&(*__skel::indexable(__on))[..]);
            let __twin = #twin;
            #lookup
            __items
        }))
    }

    pub(super) fn call(self, node: &Node) -> TokenStream {
        let Kind::Call {
            path,
            callee,
            naming,
            captured,
            arguments,
            ..
        } = &node.kind
        else {
            unreachable!("only a call has a path");
        };
        let (span, callee) = (node.span, slot(*callee, node.span));
        if !self.typed {
            let arguments = self.values(arguments);
            if let Some(captured) = captured {
                let (capture, method) = (
                    local(*captured, span),
                    names::numbered("of", arguments.len(), span),
                );
                let callee = code!(span => #capture.#method());
                return quote_spanned!(span=> (#callee)(#(#arguments),*));
            }
            let call = quote_spanned!(span=> #path(#(#arguments),*));
            return match names::associated(path) {
                Some(name) if names::is_replaced(name) => scalar::replaced_call(path, &arguments),
                Some(name) if ties::compares(name) => ties::unforeseen(&call),
                _ => call,
            };
        }
        let Some(naming) = naming else {
            let (arguments, name) = (self.values(arguments), names::last(&path.path));
            let proof = self
                .proving
                .map(|_| proofs::path_method(path, arguments.len()));
            let receiver = scalar::receiver(path, &arguments, proof);
            let twin = twins::method(&receiver, name, &arguments[1..]);
            return code!(span => #callee.call(#twin));
        };
        let Arguments {
            bindings,
            values,
            shared,
        } = self.arguments(node, arguments);
        let (twin, naming) = (
            twins::function(path, values.len(), captured.is_some(), span),
            slot(*naming, span),
        );
        let function = match captured.map(|captured| local(captured, span)) {
            Some(capture) => code!(span => #capture.__named()),
            None => names::quiet(path.to_token_stream()),
        };
        let of_std = names::std_function(path, values.len());
        let mut link = (names::associated(path).is_some() || of_std.is_some())
            .then(|| proofs::link(&twin, values.len(), span));
        if let (Some(link), Some((module, takes))) = (&mut link, of_std) {
            link.extend(proofs::std_function(path, module, takes));
        }
        let callable =
            shared.map(|shared| code!(span => __skel::callable(#callee, (#(#shared,)*));));
        code!(span => ({
            #bindings
            let (__twin, __function) = (#twin(#(#values),*), #function);
            __twin.named(#naming, __function);
            #link
            let __value = #callee.call(__twin);
            #callable
            __value
        }))
    }

    pub(super) fn evaluated(
        self,
        tokens: &TokenStream,
        from: &Option<ExprPath>,
        ty: Slot,
        span: Span,
    ) -> TokenStream {
        match from {
            _ if !self.typed => {
                let (evaluation, site) =
                    (evaluation(tokens, from, span), self.generator.site(span));
                code!(span => __skel::or_fault(#evaluation, #site))
            }
            None => code!(span => __skel::element(#tokens)),
            Some(path) => {
                let (proof, ty) = (proofs::conversion(path, true, ty, span), slot(ty, span));
                code!(span => ({ let __value = #tokens; #proof #ty.make() }))
            }
        }
    }
}
