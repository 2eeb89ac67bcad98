//! The layouts of enums. One with no fields is an integer.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use syn::{DataEnum, DeriveInput, Error, Member, Result};

use super::{Layout, Record};
use crate::names::{self, code};

pub(super) fn has_fields(choice: &DataEnum) -> bool {
    choice
        .variants
        .iter()
        .any(|variant| !variant.fields.is_empty())
}

pub(super) fn layout(input: &DeriveInput, choice: &DataEnum, reprs: &[Ident]) -> Result<Layout> {
    let (name, span) = (&input.ident, Span::call_site());
    let of_c = reprs
        .iter()
        .find(|repr| *repr == "C")
        .map(|repr| Ident::new("i32", repr.span()));
    let repr = reprs
        .iter()
        .find(|repr| names::is_primitive(repr))
        .cloned()
        .or(of_c);
    if let Some(wide) = repr.as_ref().filter(|repr| names::among("i128 u128", repr)) {
        return Err(Error::new(
            wide.span(),
            "an element's `repr` has at most 64 bits",
        ));
    }
    let repr = repr.map(|integer| code!(integer.span() => ::core::primitive::#integer));
    if has_fields(choice) {
        return Ok(with_fields(name, choice, repr));
    }
    let variants = Vec::from_iter(choice.variants.iter().map(|variant| &variant.ident));
    let is_integer = variants.len() > 1 && input.generics.params.is_empty();
    let integer = match repr {
        _ if reprs.iter().any(|repr| repr == "align") => None,
        None if is_integer => Some(code!(span =>
            <__skel::EnumInteger<{ ::core::mem::size_of::<#name>() }, { #((#name::#variants {} as isize) < 0)||* }> as __skel::IntegerType>::Type
        )),
        repr => repr,
    };
    let Some(integer) = integer else {
        return Err(Error::new(
            name.span(),
            "this enum needs an integer `repr` and no other to be an element, such as `#[repr(u8)]`",
        ));
    };
    let count = Literal::usize_unsuffixed(variants.len());
    let element = code!(span =>
        const SKEL_VARIANTS: &'static [Self] = &<Self as __skel::Variants>::SAMPLES;
        const SKEL_SAMPLE: Self = <Self as __skel::Variants>::SAMPLES[0];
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
    );
    Ok(Layout {
        element,
        variants: code!(span => __skel::disjoint_fields!(#count #(Self::#variants {}),*);),
    })
}

fn with_fields(name: &Ident, choice: &DataEnum, repr: Option<TokenStream>) -> Layout {
    let (span, name, count) = (Span::call_site(), name.to_string(), choice.variants.len());
    let records = Vec::from_iter(choice.variants.iter().map(|variant| {
        let own = &variant.ident;
        let offset = |member: &Member, sample: &TokenStream| {
            // SAFETY: the field is a part of the sample.
            code!(span => const {
                let __whole = #sample;
                match &__whole {
                    Self::#own { #member: __field, .. } => unsafe { __skel::offset_in(&__whole, __field) },
                    _ => 0,
                }
            })
        };
        Record::new(own, &code!(span => Self::#own), &variant.fields, offset)
    }));
    let (samples, types, leaves) = (
        records.iter().map(|it| &it.sample),
        records.iter().map(|it| &it.ty),
        records.iter().map(|it| &it.leaves),
    );
    let (names, numbers, repr) = (
        choice
            .variants
            .iter()
            .map(|variant| variant.ident.to_string()),
        0..count,
        repr.iter(),
    );
    let element = code!(span =>
        const TYPE: &'static __skel::Type = &__skel::Type::Enum { 0: &__skel::Enum {
            name: #name,
            size: ::core::mem::size_of::<Self>(),
            variants: <Self as __skel::Variants>::PAYLOADS,
            tag: __skel::tag::<Self>(),
            tags: &__skel::tags::<Self, #count>(__skel::tag::<Self>()),
        }};
        const SKEL_SAMPLE: Self = <Self as __skel::Variants>::SAMPLES[0];
        type Primitive = __skel::NotScalar;

        #[inline(always)]
        unsafe fn leaves(__visitor: &impl __skel::Leaves, __offset: usize) {
            // SAFETY: the caller's value is this enum.
            unsafe { __visitor.variants::<Self>(__offset) }
        }
    );
    let variants = code!(span =>
        const COUNT: usize = #count;
        type Samples = [Self; #count];
        const SAMPLES: [Self; #count] = [#(#samples),*];
        const PAYLOADS: &'static [__skel::FieldLayout] = &[#(__skel::FieldLayout { name: #names, offset: 0, ty: #types }),*];
        #(const REPR: ::core::option::Option<__skel::Scalar> = <<#repr as ::skel::Element>::Primitive as __skel::Primitive>::SCALAR;)*
        type At<__A: __skel::Address> = __A::Payload<Self>;

        #[inline(always)]
        unsafe fn fields_at<__A: __skel::Address>(__address: __A) -> __A::Payload<Self> {
            // SAFETY: the caller's promise is passed on.
            unsafe { __address.payload::<Self>() }
        }

        #[inline(always)]
        unsafe fn payload(__visitor: &impl __skel::Leaves, __offset: usize, __variant: usize) {
            // SAFETY: the fields of the caller's variant lie here.
            unsafe { match __variant { #(#numbers => { #leaves })* _ => {} } }
        }
    );
    Layout { element, variants }
}
