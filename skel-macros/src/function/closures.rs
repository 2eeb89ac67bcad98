//! Parameters that are closures. For the marker and the twin, a function pointer stands for each.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    FnArg, GenericParam, Generics, PathArguments, Result, Signature, Token, Type, TypeParamBound,
    WherePredicate,
};

use super::definition::arguments_of;
use super::spelling::spell;
use crate::names::{self, code};

/// Turns each `impl Trait` among the parameters into a type parameter, which the marker can have too.
pub(super) fn name_impl_traits(signature: &mut Signature) {
    struct Name<'a>(&'a mut Generics);
    impl VisitMut for Name<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(syn::TypeImplTrait { bounds, impl_token }) = ty {
                let name = Ident::new(
                    &format!("Impl{}", self.0.params.len()),
                    names::generated(impl_token.span),
                );
                self.0.params.push(syn::parse_quote!(#name: #bounds));
                *ty = syn::parse_quote!(#name);
            }
        }
    }
    for input in &mut signature.inputs {
        Name(&mut signature.generics).visit_fn_arg_mut(input);
    }
}

/// The function pointer that meets a bound such as `Fn(f64) -> f64`.
fn pointer(bounds: &Punctuated<TypeParamBound, Token![+]>) -> Option<TokenStream> {
    bounds.iter().find_map(|bound| {
        let TypeParamBound::Trait(bound) = bound else {
            return None;
        };
        let last = bound.path.segments.last()?;
        match &last.arguments {
            PathArguments::Parenthesized(signature) => {
                Some(code!(last.ident.span() => fn #signature))
            }
            _ => None,
        }
    })
}

/// The signature with function pointers for its closures, and the generic arguments that make it so.
pub(super) fn with_pointers(signature: &Signature) -> Result<(Signature, Vec<TokenStream>)> {
    let (mut changed, mut pointers) = (signature.clone(), Vec::new());
    pointers.extend(
        signature
            .generics
            .type_params()
            .filter_map(|ty| Some((ty.ident.to_string(), pointer(&ty.bounds)?))),
    );
    for predicate in signature
        .generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates)
    {
        if let WherePredicate::Type(predicate) = predicate {
            pointers.extend(
                pointer(&predicate.bounds)
                    .map(|it| (predicate.bounded_ty.to_token_stream().to_string(), it)),
            );
        }
    }
    let is_closure = |name: &dyn ToTokens| {
        pointers
            .iter()
            .any(|it| it.0 == name.to_token_stream().to_string())
    };
    let generics = &mut changed.generics;
    generics.params = (generics
        .params
        .iter()
        .filter(|it| !matches!(it, GenericParam::Type(ty) if is_closure(&ty.ident)))
        .cloned())
    .collect();
    if let Some(clause) = &mut generics.where_clause {
        clause.predicates = (clause
            .predicates
            .iter()
            .filter(|it| !matches!(it, WherePredicate::Type(it) if is_closure(&it.bounded_ty)))
            .cloned())
        .collect();
    }
    let spelled = |tokens| {
        pointers.iter().fold(tokens, |tokens, (name, pointer)| {
            spell(tokens, name, pointer)
        })
    };
    let arguments = arguments_of(&signature.generics)
        .into_iter()
        .map(|name| spelled(name.to_token_stream()));
    for input in &mut changed.inputs {
        if let FnArg::Typed(typed) = input {
            typed.ty = syn::parse2(spelled(typed.ty.to_token_stream()))?;
        }
    }
    Ok((changed, arguments.collect()))
}
