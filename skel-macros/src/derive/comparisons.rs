//! Which comparisons an element derives. Lanes and devices make those part by part.
//!
//! No bound tells a derived `impl` from one written by hand, and rustc hides from a derive macro the
//! list that names it. So that list is read from the source file. Where there is none, only the
//! attributes after it count, and a kernel refuses the other comparisons.

use proc_macro2::{Ident, Span, TokenStream};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Path, Token};

use crate::generate::alike;
use crate::names::{self, code};

pub(super) fn derived(input: &DeriveInput) -> TokenStream {
    let span = Span::call_site();
    let attributes = input
        .attrs
        .iter()
        .cloned()
        .chain(earlier_attributes().unwrap_or_default());
    let lists = attributes.filter(|it| it.path().is_ident("derive"));
    let paths = Vec::from_iter(
        lists
            .flat_map(|it| it.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated))
            .flatten(),
    );
    let traits = ["PartialEq", "PartialOrd", "Ord"];
    let has = traits.map(|name| paths.iter().any(|path| path.is_ident(name)));
    if has == [false; 3] {
        return TokenStream::new();
    }

    let fields = match &input.data {
        Data::Struct(record) => Vec::from_iter(&record.fields),
        Data::Enum(choice) => choice
            .variants
            .iter()
            .flat_map(|variant| &variant.fields)
            .collect(),
        Data::Union(_) => Vec::new(),
    };
    let mut bounded = input.generics.clone();
    bounded
        .params
        .push(syn::parse_quote!(__K: __skel::Among<#(#has),*>));
    for ty in fields.iter().map(|field| &field.ty) {
        bounded
            .make_where_clause()
            .predicates
            .push(syn::parse_quote!(#ty: __skel::Derives<__K>));
    }
    let (name, (generics, arguments, _), (bounded, _, conditions)) = (
        &input.ident,
        input.generics.split_for_impl(),
        bounded.split_for_impl(),
    );
    let own_conditions = &input.generics.where_clause;
    let named = traits
        .iter()
        .zip(has)
        .filter(|it| it.1)
        .map(|it| Ident::new(it.0, names::generated(span)));
    let orders = [(has[1], "PartialOrd", "partial_cmp"), (has[2], "Ord", "cmp")].into_iter().filter(|it| it.0).map(|(_, owner, method)| {
        let [owner, method] = [owner, method].map(|name| Ident::new(name, names::generated(span)));
        let (proof, owner) = (names::order_proof(&method), code!(span => ::core::cmp::#owner));
        let alike = alike(&code!(span => <Self>::#method), &code!(span => <Self as #owner>::#method), span);
        code!(span => #[doc(hidden)] pub fn #proof(&self) -> impl ::core::marker::Sized where Self: #owner { #alike })
    });
    let predicates = own_conditions.as_ref().map(|clause| &clause.predicates);
    let bounded_methods = has[2].then(|| code!(span =>
        impl #generics __skel::methods::ordering::Bounded for #name #arguments where Self: ::core::cmp::Ord, #predicates { __skel::bounded!(); }
    ));
    code!(span =>
        #bounded_methods
        const _: () = { use ::skel::__private::std_names::derives::*; #(use #named as _;)* };
        impl #bounded __skel::Derives<__K> for #name #arguments #conditions {}
        impl #generics #name #arguments #own_conditions { #(#orders)* }
    )
}

/// The attribute that calls the macro, and those right before it.
fn earlier_attributes() -> Option<Vec<Attribute>> {
    let call = Span::call_site().unwrap();
    let source = std::fs::read_to_string(call.local_file()?).ok()?;
    let line: usize = source
        .split_inclusive('\n')
        .take(call.line() - 1)
        .map(str::len)
        .sum();
    let at = line + source.get(line..)?.char_indices().nth(call.column() - 1)?.0;
    // A span may have been moved by another macro.
    source[at..]
        .starts_with(&call.source_text()?)
        .then_some(())?;

    let (mut found, mut rest) = (Vec::new(), &source[..=at + source[at..].find(']')?]);
    while let (true, Some(start)) = (rest.ends_with(']'), rest.rfind("#[")) {
        let is_comment = rest[..start].rsplit('\n').next()?.contains("//");
        match Attribute::parse_outer.parse_str(&rest[start..]) {
            Ok(attributes) if !is_comment => found.extend(attributes),
            _ => break,
        }
        rest = rest[..start].trim_end();
    }
    Some(found)
}
