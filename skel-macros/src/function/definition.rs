//! A function's signature and body, checked and parsed.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, Error, FnArg, GenericParam, Generics, Result, ReturnType, Signature, Type,
};

use super::attributes::{self, has};
use super::{closures, expression};
use crate::generate::Returns;
use crate::names::{self, code};
use crate::signature::{Parameter, bare, translate, with_lifetimes};
use crate::tree::{Body, Kind};

/// A function in which `Self` has been spelled out.
pub(super) struct Definition {
    pub(super) name: Ident,
    pub(super) function: Ident,
    /// The generics of the `impl` and of the function, with each type bounded by `Element`.
    pub(super) generics: Generics,
    pub(super) parameters: Vec<Parameter>,
    /// The function's own generic arguments, with function pointers for its closures.
    pub(super) arguments: Vec<TokenStream>,
    /// The same generics, as parameters.
    pub(super) own_generics: Generics,
    pub(super) written_result: Type,
    /// The result, with every lifetime `'static`.
    pub(super) result: Type,
    pub(super) returns: Returns,
    pub(super) body: Body,
    pub(super) cold: bool,
    pub(super) track_caller: bool,
}

/// Adds the bound that lane code and descriptions need of each type.
pub(super) fn of_elements(mut generics: Generics) -> Generics {
    let bounds: Vec<syn::WherePredicate> = generics
        .type_params()
        .map(|ty| &ty.ident)
        .map(|ty| syn::parse_quote!(#ty: ::skel::Element))
        .collect();
    generics.make_where_clause().predicates.extend(bounds);
    let (list, conditions) = (
        names::quiet(generics.to_token_stream()),
        names::quiet(generics.where_clause.to_token_stream()),
    );
    Generics {
        where_clause: syn::parse_quote!(#conditions),
        ..syn::parse_quote!(#list)
    }
}

fn is_static(ty: TokenStream) -> bool {
    ty.into_iter().any(|token| match token {
        TokenTree::Group(group) => is_static(group.stream()),
        token => matches!(token, TokenTree::Ident(name) if name == "static"),
    })
}

/// The type and const parameters, as arguments.
pub(super) fn arguments_of(generics: &Generics) -> Vec<&Ident> {
    let name = |parameter| match parameter {
        &GenericParam::Type(syn::TypeParam { ref ident, .. })
        | &GenericParam::Const(syn::ConstParam { ref ident, .. }) => Some(ident),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(name).collect()
}

fn check(signature: &Signature) -> Result<()> {
    let qualifier = [
        signature.asyncness.map(|token| token.span),
        signature.unsafety.map(|token| token.span),
    ];
    if let Some(span) = qualifier.into_iter().flatten().next() {
        return Err(Error::new(
            span,
            "a `#[kernel_fn]` is a plain function; move this one to an `impl` without the attribute, or drop the qualifier",
        ));
    }
    Ok(())
}

/// Whether the type has a reference or an `impl Trait` inside.
fn borrows(ty: &Type) -> bool {
    struct Find(bool);
    impl VisitMut for Find {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            self.0 |= matches!(ty, Type::Reference(_) | Type::ImplTrait(_));
            visit_mut::visit_type_mut(self, ty);
        }
    }
    let mut find = Find(false);
    find.visit_type_mut(&mut ty.clone());
    find.0
}

fn returns(result: &Type) -> Result<Returns> {
    match bare(result) {
        Type::Reference(to) if to.mutability.is_none() && !borrows(&to.elem) => {
            Ok(match bare(&to.elem) {
                Type::Slice(_) => Returns::Slice,
                _ => Returns::Reference,
            })
        }
        other if borrows(other) => Err(Error::new_spanned(
            other,
            "a `#[kernel_fn]` returns an element, a `&T` or a `&[T]`; return a copy, an index or a slice",
        )),
        _ => Ok(Returns::Element),
    }
}

impl Definition {
    pub(super) fn new(
        name: Ident,
        outer: &Generics,
        attributes: &[Attribute],
        signature: &Signature,
        block: &Block,
    ) -> Result<Self> {
        check(signature)?;
        attributes::check(attributes)?;
        let (signature, arguments) = closures::with_pointers(signature)?;
        let (signature, span) = (&signature, Span::call_site());
        let written_result = syn::parse2(match &signature.output {
            ReturnType::Default => code!(span => ()),
            ReturnType::Type(_, ty) => names::quiet(ty.to_token_stream()),
        })?;
        let parameter = |input: &FnArg| match input {
            FnArg::Typed(typed) if matches!(*typed.ty, Type::ImplTrait(_)) => {
                Err(Error::new_spanned(
                    &typed.ty,
                    "a `#[kernel_fn]` needs a named type parameter here",
                ))
            }
            FnArg::Typed(typed) if is_static(typed.ty.to_token_stream()) => {
                Err(Error::new_spanned(
                    &typed.ty,
                    "a `#[kernel_fn]` takes references of any lifetime, as a capture lasts for one call; drop `'static`",
                ))
            }
            FnArg::Typed(typed) => Ok(Parameter {
                pattern: (*typed.pat).clone(),
                ty: (*typed.ty).clone(),
            }),
            FnArg::Receiver(receiver) => {
                let (ident, mutability) = (
                    receiver.self_token.into(),
                    receiver.mutability.filter(|_| receiver.reference.is_none()),
                );
                let pattern = syn::PatIdent {
                    attrs: Vec::new(),
                    by_ref: None,
                    mutability,
                    ident,
                    subpat: None,
                };
                Ok(Parameter {
                    pattern: pattern.into(),
                    ty: (*receiver.ty).clone(),
                })
            }
        };
        let parameters = signature
            .inputs
            .iter()
            .map(parameter)
            .collect::<Result<Vec<_>>>()?;
        let (_, body) = translate(&parameters, &mut expression(block), false)?;
        check_recursion(&body, signature, name == signature.ident)?;

        let mut generics = outer.clone();
        generics
            .params
            .extend(signature.generics.params.iter().cloned());
        generics.make_where_clause().predicates.extend(
            signature
                .generics
                .where_clause
                .iter()
                .flat_map(|clause| clause.predicates.clone()),
        );
        let never_inlined = |attribute: &Attribute| {
            attribute.path().is_ident("inline")
                && attribute
                    .parse_args::<Ident>()
                    .is_ok_and(|how| how == "never")
        };
        Ok(Self {
            name,
            function: signature.ident.clone(),
            generics: of_elements(generics),
            parameters,
            arguments,
            own_generics: of_elements(signature.generics.clone()),
            result: with_lifetimes(&written_result, syn::parse_quote!('static)),
            returns: returns(&written_result)?,
            written_result,
            body,
            cold: has(attributes, "cold") || attributes.iter().any(never_inlined),
            track_caller: has(attributes, "track_caller"),
        })
    }
}

fn check_recursion(body: &Body, signature: &Signature, is_free: bool) -> Result<()> {
    let mut found = Ok(());
    body.root.walk(&mut |node| {
        let recursive = match &node.kind {
            Kind::Call { path, .. } => {
                is_free
                    && path.path.segments.len() == 1
                    && path.path.segments[0].ident == signature.ident
            }
            Kind::Method { name, receiver, .. } => {
                *name == signature.ident
                    && signature.receiver().is_some()
                    && matches!(receiver.kind, Kind::Local(0))
            }
            _ => false,
        };
        if recursive {
            found = Err(Error::new(
                node.span,
                "a `#[kernel_fn]` cannot call itself; write a loop, with an array for its stack",
            ));
        }
    });
    found
}
