//! `#[kernel_fn]` on an `impl`: methods, constructors and operators.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Error, FnArg, ImplItem, ImplItemFn, ItemImpl, PathArguments, Result, Type};

use super::attributes::{self, allowances};
use super::definition::Definition;
use super::spelling::{brace_constructors, spell_self};
use super::twins::{Takes, twins};
use super::{make_scalar, rewrite};
use crate::generate::alike;
use crate::names::{self, code};
use crate::tree::Operator;

pub(super) fn expand(mut block: ItemImpl) -> Result<TokenStream> {
    attributes::check(&block.attrs)?;
    let original = block.clone();
    let mut markers = TokenStream::new();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            markers.extend(method(&original, function)?);
            make_scalar(&mut function.attrs, &function.sig, &mut function.block)?;
        }
    }
    Ok(code!(Span::call_site() => #block #markers))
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
fn method(block: &ItemImpl, function: &ImplItemFn) -> Result<TokenStream> {
    let (span, name) = (Span::call_site(), &function.sig.ident);
    // The messages of `assert!` quote the source, so they are made before `Self` is spelled out.
    let mut expanded = function.clone();
    expanded.block = rewrite(&function.block, |_| {})?;
    brace_constructors(&mut expanded.block);
    let mut spelled: ImplItemFn = syn::parse2(spell_self(expanded.to_token_stream(), block))?;
    if let Some(FnArg::Receiver(receiver)) = spelled.sig.inputs.first_mut() {
        receiver.ty = syn::parse2(spell_self(receiver.ty.to_token_stream(), block))?;
    }
    let is_reserved = names::is_reserved(name);
    if is_reserved && Takes::of(&function.sig) == Some(Takes::Mut) {
        return Err(Error::new_spanned(
            function.sig.receiver(),
            format!(
                "`{name}` is also a built-in method, so in a kernel it cannot take `&mut self`; rename it"
            ),
        ));
    }
    let operator = operator(block, function)?;
    let definition = Definition::new(
        Ident::new("__Marker", span),
        &block.generics,
        &function.attrs,
        &spelled.sig,
        &spelled.block,
    )?;
    let lookup = match &operator {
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
            return Err(Error::new_spanned(
                &block.self_ty,
                "in a kernel, only the structs and enums of this crate can gain methods; write a free `#[kernel_fn]`",
            ));
        }
        None => twins(block, function, &spelled, &definition),
    };
    let (imports, declaration) = (
        names::imports(),
        definition.declaration(&syn::parse_quote!(pub)),
    );
    let implementations = definition.implementations(operator.is_some() || is_reserved);
    let (outer, own) = (allowances(&block.attrs), allowances(&function.attrs));
    let conditions = function
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"));
    Ok(
        code!(span => #(#conditions)* #outer #own const _: () = { #imports #declaration #lookup #implementations };),
    )
}

/// If the `impl` is of an operator's trait: the `Operator<..>` to implement, and the proof that the
/// trait is std's.
fn operator(block: &ItemImpl, function: &ImplItemFn) -> Result<Option<(TokenStream, TokenStream)>> {
    let Some((_, path, _)) = &block.trait_ else {
        return Ok(None);
    };
    let last = path.segments.last().expect("a path has a segment");
    let (name, span) = (last.ident.to_string(), last.span());
    if ["PartialOrd", "Ord", "Index", "IndexMut", "Deref"].contains(&name.as_str())
        || (name == "PartialEq" && function.sig.ident != "eq")
    {
        return Err(Error::new(
            span,
            "a kernel can use the arithmetic and bit operators and `PartialEq::eq`; write this as a method",
        ));
    }
    let Some(operator) = Operator::named(
        name.trim_start_matches("Partial")
            .trim_end_matches("Assign"),
    ) else {
        return Ok(None);
    };
    let operation = format_ident!("{}", operator.name);
    let mut operation = code!(span => __skel::op::#operation);
    if name.ends_with("Assign") {
        operation = code!(span => __skel::Assign<#operation>);
    }
    let right = match &last.arguments {
        PathArguments::AngleBracketed(list) => spell_self(list.args.to_token_stream(), block),
        _ => block.self_ty.to_token_stream(),
    };
    let (ty, method) = (&block.self_ty, &function.sig.ident);
    let module = if operator.compares() {
        code!(span => cmp)
    } else {
        code!(span => ops)
    };
    let [written, of_std] = [
        path.to_token_stream(),
        code!(span => ::core::#module::#last),
    ]
    .map(|path| names::quiet(spell_self(code!(span => <#ty as #path>::#method), block)));
    let alike = alike(&written, &of_std, span);
    Ok(Some((
        code!(span => __skel::Operator<#operation, #right>),
        code!(span => __skel::builtin((#alike,));),
    )))
}
