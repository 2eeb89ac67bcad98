//! `#[kernel_fn]` on an `impl`: methods, constructors and operators.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Error, FnArg, ImplItem, ImplItemFn, ItemImpl, Result, Type};

use super::attributes::{self, allowances};
use super::definition::Definition;
use super::operators::{conversion, indexing, operator};
use super::spelling::{brace_constructors, spell_self};
use super::twins::{guards, implementor, importable, twins};
use super::{make_scalar, name_impl_traits, rewrite, traits};
use crate::names::{self, code};

pub(super) fn expand(mut block: ItemImpl) -> Result<TokenStream> {
    attributes::check(&block.attrs)?;
    for item in &mut block.items {
        if let (ImplItem::Fn(function), None) = (item, &block.trait_) {
            name_impl_traits(&mut function.sig);
        }
    }
    let (span, original, imports) = (Span::call_site(), block.clone(), names::imports());
    let mut all = Method::default();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            let own = method(&original, function)?;
            all.marker.extend(own.marker);
            all.lookup.extend(own.lookup);
            all.hidden.extend(own.hidden);
            make_scalar(&mut function.attrs, &function.sig, &mut function.block)?;
        }
    }
    let Method {
        marker,
        lookup,
        hidden,
    } = all;
    let allowances = allowances(&block.attrs);
    let (Some((_, path, _)), false) = (&original.trait_, hidden.is_empty() && !lookup.is_empty())
    else {
        return Ok(code!(span => #block #allowances const _: () = { #imports #marker #lookup };));
    };

    // A trait with `#[kernel_fn]` has a macro of its name, which then hides the outer one. Each `use`
    // has a block of its own, as rustc resolves none beside a macro that it has yet to expand.
    let (import, required, [generics, ty, conditions]) =
        (importable(path), traits::required(), implementor(&original));
    let kind = if is_nominal(&block.self_ty) {
        code!(span => nominal)
    } else {
        code!(span => other)
    };
    block.items.push(syn::parse2(
        code!(span => __Trait! { items { #required = (); #hidden } }),
    )?);
    Ok(code!(span => #allowances const _: () = {
        use ::skel::__private::unmarked_trait as __Trait;
        const _: () = {
            use #import as __Trait;
            const _: () = {
                #imports
                #block
                #marker
                __Trait! { beside { #lookup } #kind [#generics] [#ty] [#conditions] }
            };
        };
    };))
}

/// What a function adds to its `impl`.
#[derive(Default)]
struct Method {
    /// The marker, and the way to find it.
    marker: TokenStream,
    /// What the `impl` needs unless its trait has `#[kernel_fn]`.
    lookup: TokenStream,
    /// The items that such a trait asks for.
    hidden: TokenStream,
}

/// Whether `ty` can have an inherent `impl`, which twins need.
fn is_nominal(ty: &Type) -> bool {
    match ty {
        Type::Group(inner) => is_nominal(&inner.elem),
        Type::Path(path) => !path.path.get_ident().is_some_and(names::is_primitive),
        other => matches!(other, Type::Macro(_)),
    }
}

/// The marker of one function, and the way to find it.
fn method(block: &ItemImpl, function: &ImplItemFn) -> Result<Method> {
    let (span, name) = (Span::call_site(), &function.sig.ident);
    // The messages of `assert!` quote the source, so they are made before `Self` is spelled out.
    let mut expanded = function.clone();
    expanded.block = rewrite(&function.block, |_| {})?;
    brace_constructors(&mut expanded.block);
    let mut spelled: ImplItemFn = syn::parse2(spell_self(expanded.to_token_stream(), block))?;
    if let Some(FnArg::Receiver(receiver)) = spelled.sig.inputs.first_mut() {
        receiver.ty = syn::parse2(spell_self(receiver.ty.to_token_stream(), block))?;
    }
    let is_reserved = super::check_name(&function.sig)?;
    let operator = operator(block, function)?;
    let definition = Definition::new(
        format_ident!("__Marker_{name}", span = span),
        &block.generics,
        &function.attrs,
        &spelled.sig,
        &spelled.block,
    )?;
    let mut lookup = TokenStream::new();
    let twins = match &operator {
        Some((operator, proof)) => {
            let ((generics, _, conditions), ty, marker) = (
                definition.generics.split_for_impl(),
                &block.self_ty,
                definition.marker(),
            );
            code!(span =>
                impl #generics #operator for #ty #conditions { type Marker = #marker; }
                impl #generics #marker #conditions { fn __is_of_std() { #proof } }
            )
        }
        None if !is_nominal(&block.self_ty) => {
            let message = "only the structs and enums of this crate can gain methods in this way; put `#[kernel_fn]` on the trait too, or write a free `#[kernel_fn]`";
            lookup = Error::new_spanned(&block.self_ty, message).into_compile_error();
            TokenStream::new()
        }
        None => {
            lookup = guards(&implementor(block), &function.sig, block.trait_.is_some());
            let mut twins = twins(block, function, &spelled, &definition);
            twins.extend(conversion(block, &definition));
            twins.extend(indexing(block, &definition));
            twins
        }
    };
    let (declaration, implementations) = (
        definition.declaration(&syn::parse_quote!(pub)),
        definition.implementations(operator.is_some() || is_reserved),
    );
    let conditions = function
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"));
    let (conditions, allowances) = (code!(span => #(#conditions)*), allowances(&function.attrs));
    let may_be_marked = block.trait_.is_some() && operator.is_none();
    let hidden = may_be_marked
        .then(|| traits::hidden_items(&definition, Some(definition.marker()), &conditions));
    Ok(Method {
        marker: code!(span => #conditions #[allow(non_camel_case_types)] #declaration #conditions #allowances const _: () = { #twins #implementations };),
        lookup: code!(span => #conditions #allowances const _: () = { #lookup };),
        hidden: hidden.unwrap_or_default(),
    })
}
