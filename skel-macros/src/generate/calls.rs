//! Calls in the typed copy and in plain code.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::ExprPath;

use super::rust::Printer;
use super::{proofs, scalar, slot, twins};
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
        } = &node.kind
        else {
            unreachable!("only a method has a receiver");
        };
        let (span, receiver, callee) = (node.span, self.print(receiver), slot(*callee, node.span));
        if !self.typed {
            let arguments = self.values(arguments);
            let name = match names::is_replaced(name) {
                true => names::replacement(name),
                false => name.clone(),
            };
            // `#[track_caller]` reports the user's line only if the parentheses have its span.
            return quote_spanned!(span=> #receiver.#name #generics(#(#arguments),*));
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
        let lookup = proofs::lookup(self.generator.body, name, values.len());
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

    /// The whole slice that `method`, which is `iter` or `iter_mut`, goes through.
    pub(super) fn iterated(self, slice: &Node, method: &Ident) -> TokenStream {
        let (span, items) = (slice.span, self.print(slice.children()[0]));
        let twin = twins::method(&code!(span => __items), method, &[]);
        let lookup = proofs::lookup(self.generator.body, method, 0);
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
            arguments,
            ..
        } = &node.kind
        else {
            unreachable!("only a call has a path");
        };
        let (span, callee) = (node.span, slot(*callee, node.span));
        if !self.typed {
            let arguments = self.values(arguments);
            return match names::associated(path).is_some_and(names::is_replaced) {
                true => scalar::replaced_call(path, &arguments),
                false => quote_spanned!(span=> #path(#(#arguments),*)),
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
            twins::function(path, values.len(), span),
            slot(*naming, span),
        );
        let function = names::quiet(path.to_token_stream());
        let link = names::associated(path).map(|_| proofs::link(&twin, values.len(), span));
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
