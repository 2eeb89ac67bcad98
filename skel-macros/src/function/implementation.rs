//! `#[kernel_fn]` on an `impl`: methods, constructors and operators.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Error, FnArg, ImplItem, ImplItemFn, ItemImpl, PathArguments, Result, Type, Visibility};

use super::marker::{Definition, of_elements};
use super::{allowances, make_scalar, rewrite};
use crate::names::{self, code};
use crate::tree::Operator;

pub(super) fn expand(mut block: ItemImpl) -> Result<TokenStream> {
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

/// Whether it can have an inherent `impl`, as twins need.
fn is_nominal(ty: &Type) -> bool {
    match ty {
        Type::Group(inner) => is_nominal(&inner.elem),
        Type::Path(path) => !path.path.get_ident().is_some_and(names::is_primitive),
        other => matches!(other, Type::Macro(_)),
    }
}

fn takes_mutable_self(function: &ImplItemFn) -> bool {
    function.sig.receiver().is_some_and(|receiver| {
        matches!(&*receiver.ty, Type::Reference(reference) if reference.mutability.is_some())
    })
}

/// The marker of one function, and the way to find it.
fn method(block: &ItemImpl, function: &ImplItemFn) -> Result<TokenStream> {
    let (span, name) = (Span::call_site(), &function.sig.ident);
    // The messages of `assert!` quote the source, so they are made before `Self` is spelled out.
    let mut expanded = function.clone();
    expanded.block = rewrite(&function.block, |_| {})?;
    let mut spelled: ImplItemFn = syn::parse2(spell_self(expanded.to_token_stream(), block))?;
    if let Some(FnArg::Receiver(receiver)) = spelled.sig.inputs.first_mut() {
        receiver.ty = syn::parse2(spell_self(receiver.ty.to_token_stream(), block))?;
    }
    let is_reserved = names::is_cheap(name) || names::is_replaced(name);
    if is_reserved && takes_mutable_self(function) {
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
        Some(operator) => {
            let ((generics, _, conditions), ty, marker) = (
                definition.generics.split_for_impl(),
                &block.self_ty,
                definition.marker(),
            );
            code!(span => impl #generics #operator for #ty #conditions { type Marker = #marker; })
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

/// The `Operator<..>` to implement, if the `impl` is of an operator's trait.
fn operator(block: &ItemImpl, function: &ImplItemFn) -> Result<Option<TokenStream>> {
    let Some(last) = block
        .trait_
        .as_ref()
        .and_then(|(_, path, _)| path.segments.last())
    else {
        return Ok(None);
    };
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
    Ok(Some(code!(span => __skel::Operator<#operation, #right>)))
}

/// Hidden methods beside the user's: the twin, and the name that scalar code uses if that differs.
fn twins(
    block: &ItemImpl,
    function: &ImplItemFn,
    spelled: &ImplItemFn,
    definition: &Definition,
) -> TokenStream {
    let (span, ty, name) = (Span::call_site(), &block.self_ty, &function.sig.ident);
    let visibility: Visibility = if block.trait_.is_some() {
        syn::parse_quote!(pub)
    } else {
        function.vis.clone()
    };
    let (mut inputs, mut arguments) = (Vec::new(), Vec::new());
    for (number, input) in spelled.sig.inputs.iter().enumerate() {
        let (argument, ty) = match input {
            FnArg::Receiver(receiver) => (code!(span => self), &receiver.ty),
            FnArg::Typed(typed) => (
                names::numbered("a", number, span).into_token_stream(),
                &typed.ty,
            ),
        };
        let ty = names::quiet(ty.to_token_stream());
        inputs.push(code!(span => #argument: #ty));
        arguments.push(argument);
    }
    let (twin, result, marker) = (names::twin(name), &definition.result, definition.marker());
    let (outer, own) = (
        of_elements(block.generics.clone()),
        of_elements(spelled.sig.generics.clone()),
    );
    let ((generics, _, conditions), own_conditions) = (outer.split_for_impl(), &own.where_clause);
    let access = if takes_mutable_self(function) {
        code!(span => Writes)
    } else {
        code!(span => Reads)
    };
    let mut twins = code!(span => impl #generics #ty #conditions {
        #[doc(hidden)]
        #visibility fn #twin #own(#(#inputs),*) -> __skel::Typed<#result, #marker, __skel::#access> #own_conditions {
            __skel::never()
        }
    });
    if names::is_replaced(name) {
        let (replacement, own) = (
            names::quiet(names::replacement(name).into_token_stream()),
            &spelled.sig.generics,
        );
        let ((generics, _, conditions), own_conditions) =
            (block.generics.split_for_impl(), &own.where_clause);
        twins.extend(code!(span => impl #generics #ty #conditions {
            #[doc(hidden)]
            #[inline(always)]
            #[track_caller]
            #visibility fn #replacement #own(#(#inputs),*) -> #result #own_conditions {
                Self::#name(#(#arguments),*)
            }
        }));
    }
    twins
}

/// Replaces `Self` and `Self::Associated`, as the marker's code stands outside the `impl`.
fn spell_self(tokens: TokenStream, block: &ItemImpl) -> TokenStream {
    let mut ty = (*block.self_ty).clone();
    // With a turbofish, the one spelling serves types, expressions and patterns.
    if let Type::Path(path) = &mut ty
        && let Some(PathArguments::AngleBracketed(list)) = path
            .path
            .segments
            .last_mut()
            .map(|last| &mut last.arguments)
    {
        list.colon2_token.get_or_insert_default();
    }
    let associated = |name: Option<&TokenTree>| {
        block.items.iter().find_map(|item| match (item, name) {
            (ImplItem::Type(alias), Some(TokenTree::Ident(name))) if alias.ident == *name => {
                Some(&alias.ty)
            }
            _ => None,
        })
    };
    let (tokens, mut spelled, mut next): (Vec<_>, _, _) =
        (tokens.into_iter().collect(), TokenStream::new(), 0);
    while let Some(token) = tokens.get(next) {
        next += 1;
        match token {
            TokenTree::Ident(name) if name == "Self" => {
                match associated(tokens.get(next + 2)).filter(|_| tokens[next].to_string() == ":") {
                    Some(alias) => {
                        spelled.extend(spell_self(alias.to_token_stream(), block));
                        next += 3;
                    }
                    None => ty.to_tokens(&mut spelled),
                }
            }
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), spell_self(group.stream(), block));
                inner.set_span(group.span());
                inner.to_tokens(&mut spelled);
            }
            other => other.to_tokens(&mut spelled),
        }
    }
    spelled
}
