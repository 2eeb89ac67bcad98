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
    let (span, twin) = (name.span(), names::twin(name));
    // An array has these two itself, and its slice's other methods.
    match names::among("cmp partial_cmp", name) {
        true => code!(span => (*#receiver.__target()).#twin(#(#arguments),*)),
        false => code!(span => (*(*#receiver.__target()).__unsize()).#twin(#(#arguments),*)),
    }
}

/// The twin of a function, free or associated, that takes `count` arguments. If it `is_captured`, its
/// name may be a variable's.
pub(super) fn function(
    path: &ExprPath,
    count: usize,
    is_captured: bool,
    span: Span,
) -> TokenStream {
    let name = names::quiet(names::last(&path.path).to_token_stream());
    let stand_in = match names::std_function(path, count) {
        _ if count > MOST_PARAMETERS => None,
        Some(_) => Some(code!(span => __skel::std_functions::#name)),
        None => Some(code!(span => __skel::Unmarked<#count>)),
    };
    twin_or(path, stand_in, is_captured, span)
}

/// The twin of a function. A free one that has none gets that of the type `stand_in`.
pub fn twin_or(
    path: &ExprPath,
    stand_in: Option<TokenStream>,
    is_captured: bool,
    span: Span,
) -> TokenStream {
    if names::associated(path).is_some() {
        return names::renamed(path, names::twin).into_token_stream();
    }
    let Some(stand_in) = stand_in.filter(|_| !names::has_generics(&path.path)) else {
        return code!(span => #path::__kernel_fn);
    };
    // `use` hides the alias only if the name is a type too, as a `#[kernel_fn]`'s is. It cannot name a
    // variable, so it gets a function to find.
    let path = names::quiet(path.to_token_stream());
    let function = is_captured.then(|| code!(span => fn #path() {}));
    code!(span => ({
        type __Callee = #stand_in;
        { #function use #path as __Callee; __Callee::__kernel_fn }
    }))
}

/// Whether the twin is looked up on the receiver as it stands, and so has no stand-in.
fn is_direct(name: &Ident, generics: &TokenStream) -> bool {
    !generics.is_empty() || names::is_test(name) || names::is_conversion(name)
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
            only_reads,
            ..
        } = &node.kind
        else {
            unreachable!("only a method has a receiver");
        };
        let twin = if !is_direct(name, generics) {
            method(printed, name, arguments)
        } else {
            let twin = names::twin(name);
            code!(node.span => #printed.#twin #generics(#(#arguments),*))
        };
        let is_capture = matches!(receiver.root().kind, Kind::Local(local) if self.body.locals[local].role == Role::Capture);
        match is_capture || *only_reads {
            true => code!(node.span => __skel::on_capture(#twin)),
            false => twin,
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
                if !is_direct(name, generics) {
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
