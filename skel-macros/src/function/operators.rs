//! The traits of std that a kernel reaches by an operator or a conversion, and not by a method's name.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Error, ImplItemFn, ItemImpl, PathArguments, Result, Type};

use super::definition::Definition;
use super::spelling::spell_self;
use crate::generate::alike;
use crate::names::{self, code};
use crate::tree::Operator;

/// What `into` needs, if the `impl` is of `From`.
pub(super) fn conversion(block: &ItemImpl, definition: &Definition) -> Option<TokenStream> {
    let (_, path, _) = block
        .trait_
        .as_ref()
        .filter(|it| names::last(&it.1) == "From")?;
    let [source] = &definition.parameters[..] else {
        return None;
    };
    let (span, ty, source, marker) = (
        Span::call_site(),
        &block.self_ty,
        source.erased(),
        definition.marker(),
    );
    let (generics, _, conditions) = definition.generics.split_for_impl();
    let written = names::quiet(spell_self(code!(span => <#ty as #path>::from), block));
    let alike = alike(
        &written,
        &code!(span => <#ty as ::core::convert::From<#source>>::from),
        span,
    );
    Some(code!(span =>
        impl #generics __skel::Operator<__skel::Conversion, #source> for #ty #conditions { type Marker = #marker; }
        impl #generics #marker #conditions { fn __is_of_std() { __skel::builtin((#alike,)); } }
    ))
}

/// If the `impl` is of an operator's trait: the `Operator<..>` to implement, and the proof that the
/// trait is std's.
pub(super) fn operator(
    block: &ItemImpl,
    function: &ImplItemFn,
) -> Result<Option<(TokenStream, TokenStream)>> {
    let Some((_, path, _)) = &block.trait_ else {
        return Ok(None);
    };
    let last = path.segments.last().expect("a path has a segment");
    let (name, span) = (last.ident.to_string(), last.span());
    if ["PartialOrd", "Ord", "IndexMut", "Deref"].contains(&name.as_str())
        || (name == "PartialEq" && function.sig.ident != "eq")
    {
        return Err(Error::new(
            span,
            "a kernel can use the arithmetic and bit operators, `Index` and `PartialEq::eq`; write this as a method",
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

/// What `value[index]` needs, if the `impl` is of `Index`.
pub(super) fn indexing(block: &ItemImpl, definition: &Definition) -> Option<TokenStream> {
    let (_, path, _) = block
        .trait_
        .as_ref()
        .filter(|it| names::last(&it.1) == "Index")?;
    let ([_, index], Type::Reference(syn::TypeReference { elem: item, .. })) =
        (&definition.parameters[..], &definition.result)
    else {
        return None;
    };
    let (span, ty, index, marker) = (
        Span::call_site(),
        &block.self_ty,
        index.erased(),
        definition.marker(),
    );
    let ((generics, _, conditions), (own, _, own_conditions)) = (
        definition.generics.split_for_impl(),
        block.generics.split_for_impl(),
    );
    let of_std = code!(span => <#ty as ::core::ops::Index<#index>>::index);
    let alike = alike(
        &names::quiet(spell_self(code!(span => <#ty as #path>::index), block)),
        &of_std,
        span,
    );
    Some(code!(span =>
        impl #generics __skel::Indexed for #ty #conditions {
            type Index = #index;
            type Item = #item;
            type Marker = #marker;
        }
        impl #generics __skel::Indexable for #ty #conditions {
            type View = __skel::IndexedView<Self>;
            type Indexer = __skel::IndexedView<Self>;
        }
        impl #own __skel::CheckIndexed<#index> for #ty #own_conditions {}
        #[doc(hidden)]
        impl #own ::core::ops::Index<__skel::At<#index>> for #ty #own_conditions {
            type Output = #item;

            #[inline(always)]
            fn index(&self, at: __skel::At<#index>) -> &#item {
                #of_std(self, at.0)
            }
        }
        impl #generics #marker #conditions { fn __is_of_std() { __skel::builtin((#alike,)); } }
    ))
}
