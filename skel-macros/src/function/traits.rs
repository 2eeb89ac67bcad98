//! `#[kernel_fn]` on a trait, so that generic code can call its methods, and types can inherit them.
//!
//! For each method the trait gets a twin, and hidden items that hand on the description and the lane
//! code of the default or of an `impl`. The twin's marker reaches those through `Self`. The trait
//! also gets a macro of its own name, by which an `impl` learns that it is marked.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Error, FnArg, Generics, ItemTrait, Result, TraitItem, TraitItemFn, Visibility};

use super::attributes::{self, allowances};
use super::definition::{Definition, arguments_of};
use super::marker::Forms;
use super::spelling::spell;
use super::twins::guards;
use super::{check_name, inlined, make_scalar, rewrite};
use crate::names::{self, Takes, code};

/// An `impl` without the attribute could override a method for scalar code alone, so it lacks this item.
pub(super) fn required() -> TokenStream {
    code!(Span::call_site() => const PUT_KERNEL_FN_ON_THIS_IMPL: ())
}

pub(super) fn expand(mut declared: ItemTrait) -> Result<TokenStream> {
    attributes::check(&declared.attrs)?;
    let (span, element) = (Span::call_site(), syn::parse_quote!(::skel::Element));
    declared.colon_token.get_or_insert_default();
    declared.supertraits.push(element);
    for ty in declared.generics.type_params_mut() {
        ty.bounds.push(syn::parse_quote!(::skel::Element));
    }
    let (original, required) = (declared.clone(), required());
    let (mut hidden, mut markers, mut implied) = (
        code!(span => #[doc(hidden)] #required;),
        TokenStream::new(),
        TokenStream::new(),
    );
    let (mut bounds, mut takes_references) = (Vec::<syn::TypeParamBound>::new(), false);
    for item in &mut declared.items {
        let TraitItem::Fn(function) = item else {
            continue;
        };
        let (own, beside) = method(&original, function)?;
        hidden.extend(own);
        markers.extend(beside);
        let implementor = [
            code!(span => $($generics)*),
            code!(span => $($ty)*),
            code!(span => $($conditions)*),
        ];
        implied.extend(guards(&implementor, &function.sig, true));
        if let Some(takes) = Takes::of(&function.sig) {
            let (key, name) = (names::key(&function.sig.ident), takes.name());
            bounds.push(syn::parse2(
                code!(span => ::skel::__private::Method<#key, ::skel::__private::takes::#name>),
            )?);
            takes_references |= takes != Takes::Value;
        }
        if let Some(block) = &mut function.default {
            make_scalar(&mut function.attrs, &function.sig, block)?;
        }
    }
    // Numbers cannot meet these bounds, and the proof of a lookup seldom needs them for `self`.
    declared
        .supertraits
        .extend(bounds.into_iter().filter(|_| takes_references));
    let library = code!(span => ::skel::__private);
    declared
        .items
        .push(TraitItem::Verbatim(spell(hidden, "__skel", &library)));

    let (name, visibility, call) = (&declared.ident, &declared.vis, Span::call_site().unwrap());
    let unique = names::key_of(&format!(
        "{} {} {} {}",
        call.file(),
        call.line(),
        call.column(),
        original.to_token_stream()
    ));
    let own = Ident::new(&format!("__skel_{name}_{unique}"), span);
    let (export, implied) = (
        matches!(visibility, Visibility::Public(_)).then(|| code!(span => #[macro_export])),
        spell(implied, "__skel", &library),
    );
    Ok(code!(span =>
        #declared
        #markers
        #[doc(hidden)]
        #export
        macro_rules! #own {
            (items { $($hidden:tt)* }) => { $($hidden)* };
            (beside $twins:tt nominal [$($generics:tt)*] [$($ty:tt)*] [$($conditions:tt)*]) => { #implied };
            (beside $($other:tt)*) => {};
        }
        #[doc(hidden)]
        #visibility use #own as #name;
    ))
}

/// A method's hidden items, and its markers.
fn method(declared: &ItemTrait, function: &TraitItemFn) -> Result<(TokenStream, TokenStream)> {
    let (span, owner, name) = (Span::call_site(), &declared.ident, &function.sig.ident);
    if !arguments_of(&function.sig.generics).is_empty()
        || function.attrs.iter().any(|it| it.path().is_ident("cfg"))
    {
        return Err(Error::new(
            name.span(),
            "a method of a marked trait cannot be generic or have `#[cfg]`; give the trait the parameter, or write a free `#[kernel_fn]`",
        ));
    }
    let is_reserved = check_name(&function.sig)?;
    let (this, arguments) = (code!(span => __Self), declared.generics.split_for_impl().1);
    let mut generics: Generics = declared.generics.clone();
    generics
        .params
        .push(syn::parse_quote!(#this: #owner #arguments));
    for parameter in generics.type_params_mut() {
        parameter.default = None;
    }
    let mut spelled = function.clone();
    spelled.default = Some(
        function
            .default
            .as_ref()
            .map_or(Ok(syn::parse_quote!({})), |block| rewrite(block, |_| {}))?,
    );
    let mut spelled: syn::ItemFn = syn::parse2(spell(spelled.to_token_stream(), "Self", &this))?;
    if let Some(FnArg::Receiver(receiver)) = spelled.sig.inputs.first_mut() {
        receiver.ty = syn::parse2(spell(receiver.ty.to_token_stream(), "Self", &this))?;
    }
    let define = |stem: &str| {
        Definition::new(
            format_ident!("__{stem}_{owner}_{name}", span = span),
            &generics,
            &function.attrs,
            &spelled.sig,
            &spelled.block,
        )
    };
    let (default, dispatch) = (define("Default")?, define("Method")?);

    let (
        marker,
        receiver,
        Forms {
            generics: form_generics,
            forms,
            result,
            ..
        },
    ) = (dispatch.marker(), dispatch.receiver(), dispatch.forms());
    let (mut lane_generics, (description, lanes)) = (dispatch.generics.clone(), hidden_names(name));
    lane_generics.params.extend(
        form_generics
            .iter()
            .map(|form| -> syn::GenericParam { syn::parse_quote!(#form) }),
    );
    let ((generics, _, conditions), lane_generics, inline) = (
        dispatch.generics.split_for_impl(),
        lane_generics.split_for_impl().0,
        inlined(span),
    );
    let implementations = function
        .default
        .as_ref()
        .map(|_| default.implementations(is_reserved));
    let declarations = [Some(&dispatch), function.default.as_ref().map(|_| &default)]
        .into_iter()
        .flatten()
        .map(|it| it.declaration(&declared.vis));
    let (imports, outer, own) = (
        names::imports(),
        allowances(&declared.attrs),
        allowances(&function.attrs),
    );
    let markers = code!(span =>
        #(#[allow(non_camel_case_types)] #declarations)*
        #outer #own const _: () = {
            #imports
            #implementations
            impl #generics __skel::Marker for #marker #conditions {
                type Receiver = __skel::#receiver;
                const KERNEL_FN_CANNOT_RECURSE: &'static dyn ::core::ops::Fn(&mut __skel::Builder) = <#this as #owner #arguments>::#description;

                fn callee() -> __skel::Callee {
                    __skel::kernel_fn_callee::<Self>()
                }
            }
            impl #lane_generics __skel::Call<(#(#forms,)*), #result> for #marker #conditions {
                #inline
                unsafe fn call(__arguments: (#(#forms,)*), __mask: __skel::Mask, __site: __skel::Site) -> #result {
                    // SAFETY: the caller's promise is passed on.
                    unsafe { <#this as #owner #arguments>::#lanes(__arguments, __mask, __site) }
                }
            }
        };
    );
    let mut hidden = hidden_items(
        &dispatch,
        function.default.as_ref().map(|_| default.marker()),
        &code!(span => #[doc(hidden)]),
    );
    hidden.extend(twin(
        function,
        &dispatch,
        &code!(span => <Self as #owner #arguments>),
    ));
    Ok((spell(hidden, "__Self", &code!(span => Self)), markers))
}

fn hidden_names(method: &Ident) -> (Ident, Ident) {
    let span = names::generated(method.span());
    (
        format_ident!("__DESCRIPTION_OF_{method}", span = span),
        format_ident!("__lanes_of_{method}", span = span),
    )
}

/// The items that hand on what `marker` has. A method with no body has no marker.
pub(super) fn hidden_items(
    definition: &Definition,
    marker: Option<TokenStream>,
    attributes: &TokenStream,
) -> TokenStream {
    let (span, (description, lanes)) = (Span::call_site(), hidden_names(&definition.function));
    let (
        Forms {
            generics,
            forms,
            result,
            ..
        },
        inline,
    ) = (definition.forms(), inlined(span));
    let marker = marker.unwrap_or(code!(span => __skel::Refused));
    code!(span =>
        #attributes
        #[allow(non_upper_case_globals)]
        const #description: &'static dyn ::core::ops::Fn(&mut __skel::Builder) = <#marker as __skel::Marker>::KERNEL_FN_CANNOT_RECURSE;

        #attributes
        #inline
        unsafe fn #lanes<#(#generics),*>(__arguments: (#(#forms,)*), __mask: __skel::Mask, __site: __skel::Site) -> #result {
            // SAFETY: the caller's promise is passed on.
            unsafe { <#marker as __skel::Call<_, _>>::call(__arguments, __mask, __site) }
        }
    )
}

/// The twin, and the name that scalar code uses if that differs.
fn twin(function: &TraitItemFn, dispatch: &Definition, owner: &TokenStream) -> TokenStream {
    let (span, name, result, marker) = (
        Span::call_site(),
        &function.sig.ident,
        &dispatch.written_result,
        dispatch.marker(),
    );
    let (mut signature, takes, mut arguments) =
        (function.sig.clone(), Takes::of(&function.sig), Vec::new());
    for (number, input) in signature.inputs.iter_mut().enumerate() {
        let argument = names::numbered("a", number, span);
        match input {
            FnArg::Receiver(receiver) => arguments.push(receiver.self_token.to_token_stream()),
            FnArg::Typed(typed) => {
                *typed.pat = syn::parse_quote!(#argument);
                arguments.push(argument.into_token_stream());
            }
        }
    }
    signature.ident = names::replacement(name);
    let replacement = names::is_replaced(name).then(|| code!(span => #[doc(hidden)] #[inline(always)] #[track_caller] #signature { #owner::#name(#(#arguments),*) }));
    // Lookup must reach a twin before the stand-in, which takes `&mut self`.
    match takes {
        Some(Takes::Mut) => signature.inputs[0] = syn::parse_quote!(&self),
        Some(Takes::Value) => signature.inputs[0] = syn::parse_quote!(self),
        _ => {}
    }
    let takes = takes.unwrap_or(Takes::Value).name();
    signature.ident = names::twin(name);
    signature.output = syn::parse_quote!(-> __skel::Typed<#result, #marker, __skel::takes::#takes, __skel::OfMarkedTrait>);
    names::quiet(code!(span => #replacement #[doc(hidden)] #signature { __skel::never() }))
}
