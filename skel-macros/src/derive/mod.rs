//! `#[derive(Element)]` and `#[derive(Capture)]`.

mod capture;
mod comparisons;
mod enums;

pub use capture::capture;
use proc_macro2::{Ident, Span, TokenStream};
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Error, Field, Fields, Member, Meta, Result, Token};

use crate::names::{self, code};

/// The items of `Element` and of `Variants`.
struct Layout {
    element: TokenStream,
    variants: TokenStream,
}

pub fn element(input: DeriveInput) -> Result<TokenStream> {
    let (span, input) = (Span::call_site(), of_elements(input));
    let layout = layout(&input)?;
    let (name, (generics, arguments, conditions), imports) = (
        &input.ident,
        input.generics.split_for_impl(),
        names::imports(),
    );
    let (mut operator, mut is_enum, mut fields) =
        (syn::parse_quote!(__Operator), false, TokenStream::new());
    match &input.data {
        Data::Struct(record) => fields.extend(
            (record.fields.members().zip(&record.fields))
                .map(|(member, field)| offset(&input, &member, field)),
        ),
        Data::Enum(choice) if !enums::has_fields(choice) => {
            (operator, is_enum) = (syn::parse_quote!(__Operator: __skel::Arithmetic), true)
        }
        _ => {}
    }
    // `Composite` says for which operators the type needs a `#[kernel_fn]`.
    let mut with_operator = input.generics.clone();
    with_operator.params.push(operator);
    let (with_operator, comparisons) = (
        with_operator.split_for_impl().0,
        comparisons::derived(&input),
    );
    Ok(code!(span => const _: () = {
        #imports
        #layout
        impl #generics __skel::Value for #name #arguments #conditions {
            const IS_ENUM: bool = #is_enum;
            const SKEL_IS_DERIVED: bool = true;
            __skel::element_value!();
        }
        impl #generics __skel::Ownable for #name #arguments #conditions { __skel::owns_itself!(); }
        impl #generics __skel::Derived for #name #arguments #conditions {}
        impl #with_operator __skel::Composite<__Operator> for #name #arguments #conditions {}
        #fields
        #comparisons
    };))
}

pub fn foreign(input: DeriveInput) -> Result<TokenStream> {
    let (layout, imports) = (layout(&of_elements(input))?, names::imports());
    Ok(code!(Span::call_site() => const _: () = { #imports #layout };))
}

fn of_elements(mut input: DeriveInput) -> DeriveInput {
    for ty in input.generics.type_params_mut() {
        ty.bounds.push(syn::parse_quote!(::skel::Element));
    }
    input
}

/// The `repr`s of a type that is not packed.
fn reprs(input: &DeriveInput) -> Result<Vec<Ident>> {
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
    match reprs.iter().find(|repr| *repr == "packed") {
        Some(packed) => Err(Error::new(
            packed.span(),
            "an element cannot be packed, as devices need aligned fields; use `#[repr(C)]`",
        )),
        None => Ok(reprs),
    }
}

/// The `impl`s of `Element` and `Variants`.
fn layout(input: &DeriveInput) -> Result<TokenStream> {
    let reprs = reprs(input)?;
    let Layout { element, variants } = match &input.data {
        Data::Struct(record) => structure(input, &record.fields),
        Data::Enum(choice) => enums::layout(input, choice, &reprs)?,
        Data::Union(union) => {
            return Err(Error::new(
                union.union_token.span,
                "a union cannot be an element; use `to_bits` and `from_bits`",
            ));
        }
    };
    let (name, (generics, arguments, conditions)) = (&input.ident, input.generics.split_for_impl());
    // SAFETY: the fields are elements at rustc's own offsets, and an enum with none is its integer.
    Ok(code!(Span::call_site() =>
        unsafe impl #generics ::skel::Element for #name #arguments #conditions { #element }
        unsafe impl #generics __skel::Variants for #name #arguments #conditions { #variants }
    ))
}

/// The `impl` of `Field` for one field of a struct.
fn offset(input: &DeriveInput, member: &Member, field: &Field) -> TokenStream {
    let (name, (generics, arguments, conditions)) = (&input.ident, input.generics.split_for_impl());
    let (ty, key) = (&field.ty, names::field_key(member));
    // SAFETY: the offset is rustc's own.
    code!(Span::call_site() => unsafe impl #generics __skel::Field<#key, #ty> for #name #arguments #conditions {
        const OFFSET: usize = ::core::mem::offset_of!(Self, #member);
    })
}

/// The fields of a struct or of a variant.
struct Record {
    sample: TokenStream,
    ty: TokenStream,
    /// Statements that visit each scalar.
    leaves: TokenStream,
}

impl Record {
    /// `offset` gives a constant with a field's offset, given the sample.
    fn new(
        name: &Ident,
        path: &TokenStream,
        fields: &Fields,
        offset: impl Fn(&Member, &TokenStream) -> TokenStream,
    ) -> Self {
        let (span, name) = (Span::call_site(), name.to_string());
        let members = Vec::from_iter(fields.members());
        let types = Vec::from_iter(fields.iter().map(|field| &field.ty));
        let sample = code!(span => #path { #(#members: __skel::field_facts::<#types>().sample),* });
        let (offsets, names) = (
            Vec::from_iter(members.iter().map(|member| offset(member, &sample))),
            members.iter().map(names::member_name),
        );
        let fields = code!(span => &[#(__skel::FieldLayout { name: #names, offset: #offsets, ty: __skel::field_facts::<#types>().ty }),*]);
        Self {
            ty: code!(span => &__skel::Type::Record { name: #name, size: ::core::mem::size_of::<Self>(), fields: #fields }),
            leaves: code!(span => #(__skel::HasLeaves::leaves(const { __skel::field_facts::<#types>().scalars }, __visitor, __offset + #offsets);)*),
            sample,
        }
    }
}

fn structure(input: &DeriveInput, fields: &Fields) -> Layout {
    let span = Span::call_site();
    let offset =
        |member: &Member, _: &TokenStream| code!(span => ::core::mem::offset_of!(Self, #member));
    let Record { sample, ty, leaves } =
        Record::new(&input.ident, &code!(span => Self), fields, offset);
    let element = code!(span =>
        const TYPE: &'static __skel::Type = #ty;
        const SKEL_SAMPLE: Self = #sample;
        type Primitive = __skel::NotScalar;

        #[inline(always)]
        unsafe fn leaves(__visitor: &impl __skel::Leaves, __offset: usize) {
            // SAFETY: the fields of the caller's value lie here.
            unsafe { #leaves }
        }
    );
    Layout {
        element,
        variants: code!(span => __skel::disjoint_fields!(0);),
    }
}
