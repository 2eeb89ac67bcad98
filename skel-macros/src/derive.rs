//! `#[derive(Element)]`.

use proc_macro2::{Ident, Span, TokenStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Meta, Result, Token};

use crate::names::{self, code};

pub fn expand(mut input: DeriveInput) -> Result<TokenStream> {
    input
        .generics
        .type_params_mut()
        .for_each(|ty| ty.bounds.push(syn::parse_quote!(::skel::Element)));
    let mut reprs = Vec::new();
    for attribute in input
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("repr"))
    {
        let list = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
        reprs.extend(
            list.iter()
                .filter_map(|repr| repr.path().get_ident().cloned()),
        );
    }
    if let Some(packed) = reprs.iter().find(|repr| *repr == "packed") {
        return Err(Error::new(
            packed.span(),
            "an element cannot be packed, as devices need aligned fields; use `#[repr(C)]`",
        ));
    }
    let (items, others) = match &input.data {
        Data::Struct(record) => structure(&input, &record.fields),
        Data::Enum(choice) => (
            enumeration(&input, choice, &reprs)?,
            composite(&input, syn::parse_quote!(__Operator: __skel::Arithmetic)),
        ),
        Data::Union(union) => {
            return Err(Error::new(
                union.union_token.span,
                "a union cannot be an element; use `to_bits` and `from_bits`",
            ));
        }
    };
    let (name, (generics, arguments, conditions), imports) = (
        &input.ident,
        input.generics.split_for_impl(),
        names::imports(),
    );
    let is_enum = matches!(input.data, Data::Enum(_));
    Ok(code!(Span::call_site() => const _: () = {
        #imports
        // SAFETY: a struct's fields are elements at rustc's own offsets, and an enum is its
        // integer.
        unsafe impl #generics ::skel::Element for #name #arguments #conditions { #items }
        impl #generics __skel::Value for #name #arguments #conditions {
            const IS_ENUM: bool = #is_enum;
            __skel::element_value!();
        }
        impl #generics __skel::Derived for #name #arguments #conditions {}
        #others
    };))
}

/// The `impl` of `Composite`, which says for which operators the type needs a `#[kernel_fn]`.
fn composite(input: &DeriveInput, operator: syn::GenericParam) -> TokenStream {
    let mut generics = input.generics.clone();
    generics.params.push(operator);
    let (name, generics, (_, arguments, conditions)) = (
        &input.ident,
        generics.split_for_impl().0,
        input.generics.split_for_impl(),
    );
    code!(Span::call_site() => impl #generics __skel::Composite<__Operator> for #name #arguments #conditions {})
}

/// The items of `Element`, and the other implementations.
fn structure(input: &DeriveInput, fields: &Fields) -> (TokenStream, TokenStream) {
    let (span, name, (generics, arguments, conditions)) = (
        Span::call_site(),
        &input.ident,
        input.generics.split_for_impl(),
    );
    let (mut described, mut leaves) = (Vec::new(), Vec::new());
    let mut others = composite(input, syn::parse_quote!(__Operator));
    for (member, field) in fields.members().zip(fields) {
        let (ty, text, key) = (
            &field.ty,
            names::member_name(&member),
            names::field_key(&member),
        );
        let (element, offset) = (
            code!(ty.span() => <#ty as ::skel::Element>),
            code!(span => ::core::mem::offset_of!(Self, #member)),
        );
        described.push(
            code!(span => __skel::FieldLayout { name: #text, offset: #offset, ty: #element::TYPE }),
        );
        leaves.push(code!(span => #element::leaves(__visitor, __offset + #offset);));
        // SAFETY: the offset is rustc's own.
        others.extend(code!(span => unsafe impl #generics __skel::Field<#key, #ty> for #name #arguments #conditions {
            const OFFSET: usize = #offset;
        }));
    }
    let text = name.to_string();
    let items = code!(span =>
        const TYPE: &'static __skel::Type = &__skel::Type::Record { name: #text, size: ::core::mem::size_of::<Self>(), fields: &[#(#described),*] };
        type Primitive = __skel::NotScalar;

        #[inline(always)]
        unsafe fn leaves(__visitor: &impl __skel::Leaves, __offset: usize) {
            // SAFETY: the fields of the caller's value lie here.
            unsafe { #(#leaves)* }
        }
    );
    (items, others)
}

fn enumeration(
    input: &DeriveInput,
    choice: &syn::DataEnum,
    reprs: &[Ident],
) -> Result<TokenStream> {
    if let Some(variant) = choice
        .variants
        .iter()
        .find(|variant| !variant.fields.is_empty())
    {
        return Err(Error::new_spanned(
            &variant.fields,
            "an enum with fields cannot be an element; use a struct that holds a field-less enum",
        ));
    }
    let integer = match &reprs {
        [repr] if names::is_primitive(repr) => repr.clone(),
        [repr] if repr == "C" => Ident::new("i32", repr.span()),
        _ => {
            return Err(Error::new(
                input.ident.span(),
                "an enum needs an integer `repr` to be an element, such as `#[repr(u8)]`",
            ));
        }
    };
    let (integer, variants) = (
        code!(integer.span() => ::core::primitive::#integer),
        choice.variants.iter().map(|variant| &variant.ident),
    );
    Ok(code!(Span::call_site() =>
        const SKEL_VARIANTS: &'static [Self] = &[#(Self::#variants {}),*];
        const TYPE: &'static __skel::Type = {
            ::core::assert!(::core::mem::size_of::<Self>() == ::core::mem::size_of::<#integer>());
            <#integer as ::skel::Element>::TYPE
        };
        type Primitive = <#integer as ::skel::Element>::Primitive;

        #[inline(always)]
        unsafe fn leaves(__visitor: &impl __skel::Leaves, __offset: usize) {
            // SAFETY: the caller's value is this integer.
            unsafe { <#integer as ::skel::Element>::leaves(__visitor, __offset) }
        }
    ))
}
