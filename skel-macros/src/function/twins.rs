//! The hidden methods beside a user's: its twin, and the name that scalar code uses if that
//! differs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{FnArg, ImplItemFn, ItemImpl, PathArguments, Signature, Type, Visibility};

use super::definition::{Definition, arguments_of, of_elements};
use super::spelling::spell_self;
use crate::generate::alike;
use crate::names::{self, code};

/// How a method takes its receiver. The names are those in `skel_kernel::kernel::takes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Takes {
    Value,
    Ref,
    Mut,
}

impl Takes {
    pub(super) fn of(signature: &Signature) -> Option<Self> {
        Some(match &*signature.receiver()?.ty {
            Type::Reference(reference) if reference.mutability.is_some() => Self::Mut,
            Type::Reference(_) => Self::Ref,
            _ => Self::Value,
        })
    }
}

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
    let receiver = Takes::of(&function.sig);
    let takes = Ident::new(&format!("{:?}", receiver.unwrap_or(Takes::Value)), span);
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
        let mut import = import.clone();
        (import.segments.iter_mut()).for_each(|segment| segment.arguments = PathArguments::None);
        let import = names::quiet(import.into_token_stream());
        // A witness could not infer the arguments of a generic method.
        let unhidden = match arguments_of(&own).is_empty() {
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
        twins.extend(placeholder(block, name));
        twins.extend(definition.signature(&path, &own));
    }
    twins.extend(code!(span => impl #generics #ty #conditions {
        #[doc(hidden)]
        #visibility fn #twin #own(#(#inputs),*) -> __skel::Typed<#result, #marker, __skel::takes::#takes, #origin> #own_conditions {
            #body
        }
    }));
    if receiver.is_some() {
        let key = names::key(name);
        twins.extend(code!(span => impl #generics __skel::Method<#key, __skel::takes::#takes> for #ty #conditions {}));
    }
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
            #visibility fn #replacement #own(#(#inputs),*) -> #result #own_conditions {
                #path::<#(#own_arguments),*>(#(#arguments),*)
            }
        }));
    }
    twins
}

/// A function that no lookup finds, but that clashes with any inherent function of this name. An
/// inherent function that is private to another module could hide the trait's method there, unseen
/// from here.
fn placeholder(block: &ItemImpl, name: &Ident) -> TokenStream {
    let (span, ty, mut generics) = (name.span(), &block.self_ty, block.generics.clone());
    let unmet =
        code!(span => for<'__any> __skel::Absent<'__any>: __skel::NoOwnMethodMayHideAMarkedTraits);
    generics
        .make_where_clause()
        .predicates
        .push(syn::parse_quote!(#unmet));
    let ((generics, _, conditions), name) = (
        generics.split_for_impl(),
        names::quiet(name.to_token_stream()),
    );
    code!(span =>
        #[allow(dead_code, clippy::all, clippy::pedantic)]
        impl #generics #ty #conditions { fn #name() {} }
    )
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
