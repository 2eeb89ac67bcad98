//! `Self`, spelled out.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ImplItem, ItemImpl, PathArguments, Type};

/// Turns `Self(a, b)` into `Self { 0: a, 1: b }`, which also takes the name of a type alias.
pub(super) fn brace_constructors(block: &mut Block) {
    struct Brace;
    impl VisitMut for Brace {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            visit_mut::visit_expr_mut(self, expr);
            if let Expr::Call(call) = expr
                && matches!(&*call.func, Expr::Path(path) if path.path.is_ident("Self"))
                && !call.args.iter().any(|part| matches!(part, Expr::Range(_)))
            {
                let (path, parts, members) = (
                    &call.func,
                    call.args.iter(),
                    (0..call.args.len()).map(syn::Index::from),
                );
                *expr = syn::parse_quote!((#path { #(#members: #parts),* }));
            }
        }
    }
    Brace.visit_block_mut(block);
}

/// Replaces `Self` and `Self::Associated`, as the marker's code stands outside the `impl`.
pub(super) fn spell_self(tokens: TokenStream, block: &ItemImpl) -> TokenStream {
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

/// Replaces each `name` by `tokens`.
pub(super) fn spell(code: TokenStream, name: &str, tokens: &TokenStream) -> TokenStream {
    let spelled = code.into_iter().map(|token| match token {
        TokenTree::Ident(own) if own == name => tokens.clone(),
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), spell(group.stream(), name, tokens));
            inner.set_span(group.span());
            inner.into_token_stream()
        }
        other => other.into(),
    });
    spelled.collect()
}
