//! How the typed copy finds a callee's twin, or else a stand-in that says what is missing.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::ExprPath;

use super::Generator;
use crate::names::{self, code};
use crate::tree::{Kind, Node, Role};

/// The most parameters that `skel_kernel::kernel::Unmarked` takes.
const MOST_PARAMETERS: usize = 7;

pub(super) fn method(
    receiver: &TokenStream,
    name: &Ident,
    arguments: &[TokenStream],
) -> TokenStream {
    let twin = names::twin(name);
    code!(name.span() => (*(*#receiver.__target()).__unsize()).#twin(#(#arguments),*))
}

/// The twin of a function, free or associated, that takes `count` arguments.
pub(super) fn function(path: &ExprPath, count: usize, span: Span) -> TokenStream {
    let is_generic = path
        .path
        .segments
        .iter()
        .any(|segment| !segment.arguments.is_none());
    if names::associated(path).is_some() {
        names::renamed(path, names::twin).into_token_stream()
    } else if is_generic || count > MOST_PARAMETERS {
        code!(span => #path::__kernel_fn)
    } else {
        // `use` hides the alias only if the name is a type too, as a `#[kernel_fn]`'s is.
        let path = names::quiet(path.to_token_stream());
        code!(span => ({
            type __Callee = __skel::Unmarked<#count>;
            { use #path as __Callee; __Callee::__kernel_fn }
        }))
    }
}

impl Generator<'_> {
    /// A call of the twin of the method that `node` calls.
    pub(super) fn method_twin(
        self,
        node: &Node,
        printed: &TokenStream,
        arguments: &[TokenStream],
    ) -> TokenStream {
        let Kind::Method {
            name,
            generics,
            receiver,
            ..
        } = &node.kind
        else {
            unreachable!("only a method has a receiver");
        };
        let twin = if generics.is_empty() && !names::is_test(name) {
            method(printed, name, arguments)
        } else {
            let twin = names::twin(name);
            code!(node.span => #printed.#twin #generics(#(#arguments),*))
        };
        match receiver.root().kind {
            Kind::Local(local) if self.body.locals[local].role == Role::Capture => {
                code!(node.span => __skel::on_capture(#twin))
            }
            _ => twin,
        }
    }

    /// Traits with a stand-in for each method and associated function that the body calls.
    pub(super) fn stand_ins(self) -> TokenStream {
        let (mut methods, mut functions, mut direct) =
            (BTreeMap::new(), BTreeMap::new(), Vec::new());
        self.body.root.walk(&mut |node| match &node.kind {
            Kind::Method {
                name,
                generics,
                arguments,
                ..
            } => {
                if generics.is_empty() && !names::is_test(name) {
                    methods.insert(name.clone(), arguments.len());
                } else {
                    direct.push(name.clone());
                }
            }
            Kind::Call {
                path, arguments, ..
            } => {
                if let Some(name) = names::path_method(path, arguments.len()) {
                    methods.insert(name.clone(), arguments.len() - 1);
                } else if let Some(name) = names::associated(path) {
                    functions.insert(name.clone(), arguments.len());
                }
            }
            _ => {}
        });
        // Any other lookup could reach a method's stand-in before the real twin.
        methods.retain(|name, _| !functions.contains_key(name) && !direct.contains(name));

        let span = Span::call_site();
        let stand_ins = |calls: BTreeMap<Ident, usize>, receiver: TokenStream, marked: &str| {
            let stand_in = |(name, count): (Ident, usize)| {
                let (twin, marked) = (
                    names::twin(&name),
                    Ident::new(marked, names::generated(name.span())),
                );
                let parameters = vec![code!(span => _: impl ::core::marker::Sized); count];
                code!(name.span() => fn #twin<__R>(#receiver #(#parameters),*) -> __skel::RefusedMethod<__R>
                    where Self: __skel::#marked<__R> { __skel::never() })
            };
            (!calls.is_empty()).then(|| TokenStream::from_iter(calls.into_iter().map(stand_in)))
        };
        let methods = stand_ins(methods, code!(span => &mut self,), "MarkedMethod").into_iter();
        let functions = stand_ins(functions, TokenStream::new(), "MarkedFunction").into_iter();
        code!(span =>
            #(trait __Method { #methods } impl<__T: ?::core::marker::Sized> __Method for __T {})*
            #(trait __Function { #functions } impl<__T: __skel::Derived> __Function for __T {})*
        )
    }
}
