//! `#[kernel_fn]`. Each function gets a *marker* type, which carries its lane
//! code and its description, and a *twin*, whose return type names the marker.

mod attributes;
mod closures;
mod definition;
mod implementation;
mod marker;
mod operators;
mod spelling;
mod traits;
mod twins;

use attributes::{allowances, has};
use closures::name_impl_traits;
use definition::Definition;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Block, Error, Expr, Item, ItemFn, Result, Signature};

use crate::names::{self, Takes, code};

pub fn expand(item: Item) -> Result<TokenStream> {
    match item {
        Item::Fn(function) => free(function),
        Item::Impl(block) => implementation::expand(block),
        Item::Trait(declared) => traits::expand(declared),
        other => Err(Error::new_spanned(
            other,
            "`#[kernel_fn]` goes on a function, an `impl` or a trait",
        )),
    }
}

/// The marker is a struct with the function's name, so that `use` brings both.
fn free(mut function: ItemFn) -> Result<TokenStream> {
    if let Some(receiver) = function.sig.receiver() {
        return Err(Error::new_spanned(
            receiver,
            "put `#[kernel_fn]` on the `impl`, not on its methods",
        ));
    }
    name_impl_traits(&mut function.sig);
    let span = Span::call_site();
    let mut name = function.sig.ident.clone();
    name.set_span(span.located_at(name.span()));
    let definition = Definition::new(
        name,
        &Default::default(),
        &function.attrs,
        &function.sig,
        &function.block,
    )?;
    make_scalar(&mut function.attrs, &function.sig, &mut function.block)?;

    let (visibility, imports, allowances) =
        (&function.vis, names::imports(), allowances(&function.attrs));
    let (declaration, marker, implementations) = (
        definition.declaration(visibility),
        definition.marker(),
        definition.implementations(false),
    );
    let ((generics, _, conditions), result) = (
        definition.generics.split_for_impl(),
        &definition.written_result,
    );
    let signature = definition.signature(&names::quiet(function.sig.ident.to_token_stream()));
    let types = definition
        .parameters
        .iter()
        .map(|parameter| names::quiet(parameter.ty.to_token_stream()));
    Ok(code!(span =>
        #function
        #declaration
        #allowances
        const _: () = {
            #imports
            impl #generics #marker #conditions {
                #visibility fn __kernel_fn(#(_: #types),*) -> __skel::Typed<#result, Self, __skel::takes::Value, __skel::Free> {
                    __skel::never()
                }
            }
            #signature
            #implementations
        };
    ))
}

/// Whether a method has the name of a built-in one, of which lane code assumes that it changes nothing.
fn check_name(signature: &Signature) -> Result<bool> {
    let name = &signature.ident;
    if names::is_reserved(name) && Takes::of(signature) == Some(Takes::Mut) {
        let message = format!(
            "`{name}` is also a built-in method, so in a kernel it cannot take `&mut self`; rename it"
        );
        return Err(Error::new_spanned(signature.receiver(), message));
    }
    Ok(names::is_reserved(name))
}

/// The `inline` attribute. It is only a hint in a debug build, which gives every inlined temporary
/// a stack slot of its own.
fn inlined(span: Span) -> TokenStream {
    code!(span => #[cfg_attr(debug_assertions, inline)] #[cfg_attr(not(debug_assertions), inline(always))])
}

fn expression(block: &Block) -> Expr {
    Expr::Block(syn::ExprBlock {
        attrs: Vec::new(),
        label: None,
        block: block.clone(),
    })
}

/// `block`, normalised and then changed by `change`.
fn rewrite(block: &Block, change: impl FnOnce(&mut Expr)) -> Result<Block> {
    let mut body = expression(block);
    crate::parse::normalise(&[], &mut body, false)?;
    change(&mut body);
    let Expr::Block(body) = body else {
        unreachable!("a block stays one")
    };
    Ok(body.block)
}

/// Rewrites a function into its scalar code.
fn make_scalar(
    attributes: &mut Vec<Attribute>,
    signature: &Signature,
    block: &mut Block,
) -> Result<()> {
    let plain = rewrite(block, |_| {})?;
    *block = rewrite(block, crate::generate::scalar)?;
    if signature.constness.is_some()
        && plain.to_token_stream().to_string() != block.to_token_stream().to_string()
    {
        let message = "a `const` `#[kernel_fn]` cannot index, assert or divide by a variable, as skel's checks are not `const`; drop the `const`";
        return Err(Error::new_spanned(signature.constness, message));
    }
    block.stmts.insert(0, syn::parse2(names::imports())?);
    // The function gets a pass's CPU features only if it is inlined into that pass.
    if !has(attributes, "inline") && !has(attributes, "cold") {
        attributes.extend(syn::parse::Parser::parse2(
            Attribute::parse_outer,
            inlined(signature.ident.span()),
        )?);
    }
    Ok(())
}
