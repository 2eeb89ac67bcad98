//! The hidden methods beside a user's: its twin, and the name that scalar code uses if that
//! differs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{FnArg, ImplItemFn, ItemImpl, PathArguments, Visibility};

use super::definition::{Definition, arguments_of, of_elements};
use super::spelling::spell_self;
use crate::generate::alike;
use crate::names::{self, Takes, code};

pub(super) fn twins(
    block: &ItemImpl,
    function: &ImplItemFn,
    spelled: &ImplItemFn,
    definition: &Definition,
) -> TokenStream {
    let (span, ty, name) = (Span::call_site(), &block.self_ty, &function.sig.ident);
    let implemented = (block.trait_.as_ref())
        .map(|(_, path, _)| names::quiet(spell_self(path.to_token_stream(), block)));
    let visibility: Visibility = match implemented {
        Some(_) => syn::parse_quote!(pub),
        None => function.vis.clone(),
    };
    // A twin has function pointers for closures, and a replacement has the function's own types.
    let arguments = Vec::from_iter(
        spelled
            .sig
            .inputs
            .iter()
            .enumerate()
            .map(|(number, input)| match input {
                FnArg::Receiver(_) => code!(span => self),
                FnArg::Typed(_) => names::numbered("a", number, span).into_token_stream(),
            }),
    );
    let inputs = |types: Vec<&syn::Type>| {
        let typed = arguments
            .iter()
            .zip(types)
            .enumerate()
            .map(|(number, (argument, ty))| {
                let receiver = function.sig.receiver().filter(|_| number == 0);
                let ty = names::quiet(
                    receiver
                        .map_or(ty, |receiver| &receiver.ty)
                        .to_token_stream(),
                );
                code!(span => #argument: #ty)
            });
        Vec::from_iter(typed)
    };
    let written = inputs(Vec::from_iter(spelled.sig.inputs.iter().map(
        |input| match input {
            FnArg::Receiver(syn::Receiver { ty, .. }) | FnArg::Typed(syn::PatType { ty, .. }) => {
                &**ty
            }
        },
    )));
    let inputs = inputs(
        definition
            .parameters
            .iter()
            .map(|parameter| &parameter.ty)
            .collect(),
    );
    let (twin, result, marker) = (
        names::twin(name),
        &definition.written_result,
        definition.marker(),
    );
    let (outer, own) = (
        of_elements(block.generics.clone()),
        &definition.own_generics,
    );
    let ((generics, _, conditions), own_conditions) = (outer.split_for_impl(), &own.where_clause);
    let receiver = Takes::of(&function.sig);
    let takes = receiver.unwrap_or(Takes::Value).name();
    let path = names::quiet(match &implemented {
        Some(implemented) => code!(span => <#ty as #implemented>::#name),
        None => code!(span => <#ty>::#name),
    });

    let (mut twins, mut origin, mut body) = (
        TokenStream::new(),
        code!(span => __skel::Inherent),
        code!(span => __skel::never()),
    );
    if let (Some(implemented), Some((_, import, _))) = (&implemented, &block.trait_) {
        let import = importable(import);
        // A witness could not infer the arguments of a generic method.
        let unhidden = match definition.arguments.is_empty() {
            true => alike(
                &names::quiet(code!(span => <#ty>::#name)),
                &path,
                name.span(),
            ),
            false => code!(span => __skel::Different(::core::marker::PhantomData)),
        };
        let unrivalled = rival(block)
            .map(|rival| code!(span => (&&__skel::Rival::<Self, #rival>::NEW).__rival()));
        origin = code!(span => __skel::OfTrait<impl #implemented, impl ::core::marker::Sized>);
        body = code!(span => use #import as _; __skel::of_trait(__skel::never::<Self>(), (#unhidden, #unrivalled)));
        twins.extend(definition.signature(&path));
    }
    twins.extend(code!(span => impl #generics #ty #conditions {
        #[doc(hidden)]
        #visibility fn #twin #own(#(#inputs),*) -> __skel::Typed<#result, #marker, __skel::takes::#takes, #origin> #own_conditions {
            #body
        }
    }));
    if names::is_replaced(name) {
        let (replacement, own) = (
            names::quiet(names::replacement(name).into_token_stream()),
            &spelled.sig.generics,
        );
        let ((generics, _, conditions), own_conditions, own_arguments) = (
            block.generics.split_for_impl(),
            &own.where_clause,
            arguments_of(own),
        );
        twins.extend(code!(span => impl #generics #ty #conditions {
            #[doc(hidden)]
            #[inline(always)]
            #[track_caller]
            #visibility fn #replacement #own(#(#written),*) -> #result #own_conditions {
                #path::<#(#own_arguments),*>(#(#arguments),*)
            }
        }));
    }
    twins
}

/// What the proof of a lookup needs of a function. A trait with `#[kernel_fn]` gives it for all of its own.
pub(super) fn guards(
    implementor: &[TokenStream; 3],
    signature: &syn::Signature,
    is_of_trait: bool,
) -> TokenStream {
    let ([generics, ty, conditions], name) = (implementor, &signature.ident);
    let method = Takes::of(signature).map(|takes| {
        let (key, takes) = (names::key(name), takes.name());
        code!(Span::call_site() => impl #generics __skel::Method<#key, __skel::takes::#takes> for #ty where #conditions {})
    });
    method
        .into_iter()
        .chain(is_of_trait.then(|| placeholder(implementor, name)))
        .collect()
}

/// A trait's path, as a `use` takes it.
pub(super) fn importable(path: &syn::Path) -> TokenStream {
    let mut path = path.clone();
    (path.segments.iter_mut()).for_each(|segment| segment.arguments = PathArguments::None);
    names::quiet(path.into_token_stream())
}

/// A function that no lookup finds, but that clashes with any inherent function of this name. An
/// inherent function that is private to another module could hide the trait's method there, unseen
/// from here.
fn placeholder(implementor: &[TokenStream; 3], name: &Ident) -> TokenStream {
    let ([generics, ty, conditions], span, name) = (
        implementor,
        name.span(),
        names::quiet(name.to_token_stream()),
    );
    code!(span =>
        #[allow(dead_code, clippy::all, clippy::pedantic)]
        impl #generics #ty where for<'__any> __skel::Absent<'__any>: __skel::NoOwnMethodMayHideAMarkedTraits, #conditions {
            fn #name() {}
        }
    )
}

/// The generics, the type and the conditions of an `impl`.
pub(super) fn implementor(block: &ItemImpl) -> [TokenStream; 3] {
    let conditions = block
        .generics
        .where_clause
        .as_ref()
        .map(|clause| &clause.predicates);
    [
        block.generics.split_for_impl().0.to_token_stream(),
        block.self_ty.to_token_stream(),
        conditions.to_token_stream(),
    ]
}

/// For an `impl` of `From<u8>`, gives `i32`: the type that rustc picks for a literal argument if
/// there is a `From<i32>` too.
fn rival(block: &ItemImpl) -> Option<TokenStream> {
    struct Literals(bool);
    impl VisitMut for Literals {
        fn visit_ident_mut(&mut self, name: &mut Ident) {
            if names::is_primitive(name) && !["bool", "i32", "f64"].iter().any(|kept| name == kept)
            {
                *name = Ident::new(if name == "f32" { "f64" } else { "i32" }, name.span());
                self.0 = true;
            }
        }
    }
    let last = block.trait_.as_ref()?.1.segments.last()?;
    let PathArguments::AngleBracketed(mut list) = last.arguments.clone() else {
        return None;
    };
    let mut changed = Literals(false);
    changed.visit_angle_bracketed_generic_arguments_mut(&mut list);
    (last.ident == "From" && changed.0)
        .then(|| names::quiet(spell_self(list.args.to_token_stream(), block)))
}
