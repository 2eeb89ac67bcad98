//! `#[derive(Capture)]`.

use proc_macro2::{Ident, Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, GenericParam, Result};

use super::{of_elements, offset, reprs};
use crate::names::{self, code};

pub fn capture(input: DeriveInput) -> Result<TokenStream> {
    let (span, input) = (Span::call_site(), of_elements(input));
    reprs(&input)?;
    let Data::Struct(record) = &input.data else {
        return Err(Error::new(
            input.ident.span(),
            "only a struct can derive `Capture`; an enum can derive `Element`",
        ));
    };
    let (mut offsets, mut members, mut visits) =
        (TokenStream::new(), Vec::new(), TokenStream::new());
    for (member, field) in record.fields.members().zip(&record.fields) {
        if !is_skipped(field)? {
            let (mut ty, name) = (&field.ty, names::member_name(&member));
            while let syn::Type::Reference(reference) = ty {
                ty = &reference.elem;
            }
            offsets.extend(offset(&input, &member, field));
            members.push(code!(ty.span() => (#name, __skel::kind_of_field::<#ty>())));
            visits.extend(code!(ty.span() => <#ty as __skel::CapturedField>::skel_visit(&self.#member, __captures);));
        }
    }
    let (name, (generics, arguments, conditions), imports) = (
        &input.ident,
        input.generics.split_for_impl(),
        names::imports(),
    );
    let lasting = input
        .generics
        .params
        .iter()
        .map(|parameter| match parameter {
            GenericParam::Lifetime(_) => code!(span => 'static),
            GenericParam::Type(syn::TypeParam { ident, .. })
            | GenericParam::Const(syn::ConstParam { ident, .. }) => code!(span => #ident),
        });
    let lasting = code!(span => #name<#(#lasting),*>);
    Ok(code!(span => const _: () = {
        #imports
        impl #generics __skel::Value for #name #arguments #conditions {
            const KIND: __skel::Kind = __skel::Kind::Bundle(__skel::Members(|| ::std::vec![#(#members),*]));
            __skel::table_value!(__skel::Held<Self>);

            #[inline(always)]
            fn skel_share(&self) -> __skel::Held<Self> {
                __skel::Held(self)
            }
        }
        impl #generics __skel::CaptureTable for #name #arguments #conditions {
            type View = &'static #lasting;

            #[inline(always)]
            unsafe fn __capture(&self, __captures: &mut __skel::Captures<'_>) -> Self::View {
                <Self as __skel::CapturedField>::skel_visit(self, __captures);
                // SAFETY: the view does not outlive the kernel that holds this struct.
                unsafe { &*::core::ptr::from_ref(self).cast() }
            }
        }
        impl #generics __skel::CapturedField for #name #arguments #conditions {
            #[inline(always)]
            fn skel_visit(&self, __captures: &mut __skel::Captures<'_>) { #visits }
        }
        impl #generics __skel::Captured for #name #arguments #conditions {}
        impl #generics __skel::Derived for #name #arguments #conditions {}
        #offsets
    };))
}

fn is_skipped(field: &Field) -> Result<bool> {
    let Some(attribute) = field.attrs.iter().find(|it| it.path().is_ident("capture")) else {
        return Ok(false);
    };
    match attribute.parse_args::<Ident>() {
        Ok(word) if word == "skip" => Ok(true),
        _ => Err(Error::new_spanned(
            attribute,
            "the only such attribute is `#[capture(skip)]`",
        )),
    }
}
