//! The tables of built-in methods in skel-kernel. An entry gives a method's twin and, if scalar
//! code must not call std's method, the replacement that it calls.
//!
//! ```text
//! pub trait RunFloat: Float;
//! pub trait FloatMethods: Float + Element {
//!     fn clamp(self, min: Self, max: Self) -> Self = clamp<Self>;
//! }
//! ```
//!
//! The trait that has no body gets the replacements. Each calls the function of the method's name,
//! or is the block that ends its entry in place of the `;`. A method that is not replaced, and has
//! such a block, is skel's own and is defined by it. An entry with `_` for its marker has no twin.
//! Ordinary methods pass through.
//!
//! A trait may have `#[origin(..)]` for its twins, and `#[on(impl<T> Type<T>)]` for each type whose
//! methods take `&self` or `&mut self`, as the proof of a lookup must know of those.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Block, FnArg, Generics, Result, ReturnType, Signature, Token, Type, braced, token,
};

use crate::names::{self, Takes};

#[derive(Default)]
pub struct Tables {
    /// All that comes before the body of the replacements' trait.
    head: Option<TokenStream>,
    replacements: TokenStream,
    items: TokenStream,
}

/// What a trait's attributes say.
#[derive(Default)]
struct Table {
    origin: Option<Type>,
    receivers: Vec<(Generics, Type)>,
}

impl Parse for Tables {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut tables = Self::default();
        while !input.is_empty() {
            let (mut head, mut table) = (TokenStream::new(), Table::default());
            for attribute in Attribute::parse_outer(input)? {
                match attribute.path() {
                    path if path.is_ident("origin") => table.origin = Some(attribute.parse_args()?),
                    path if path.is_ident("on") => {
                        table.receivers.push(attribute.parse_args_with(receiver)?)
                    }
                    _ => attribute.to_tokens(&mut head),
                }
            }
            while !input.peek(Token![;]) && !input.peek(token::Brace) {
                head.extend([input.parse::<TokenTree>()?]);
            }
            if input.parse::<Option<Token![;]>>()?.is_some() {
                tables.head = Some(head);
                continue;
            }
            let entries;
            braced!(entries in input);
            let mut items = TokenStream::new();
            while !entries.is_empty() {
                items.extend(tables.entry(&table, &entries)?);
            }
            tables.items.extend(quote!(#head { #items }));
        }
        Ok(tables)
    }
}

fn receiver(input: ParseStream<'_>) -> Result<(Generics, Type)> {
    input.parse::<Option<Token![impl]>>()?;
    Ok((input.parse()?, input.parse()?))
}

impl Tables {
    /// Gives the items for the entry's own trait.
    fn entry(&mut self, table: &Table, input: ParseStream<'_>) -> Result<TokenStream> {
        let attributes = Attribute::parse_outer(input)?;
        let signature: Signature = input.parse()?;
        if input.parse::<Option<Token![=]>>()?.is_none() {
            let body: Block = input.parse()?;
            return Ok(quote!(#(#attributes)* #signature #body));
        }
        let (name, marker) = (&signature.ident, input.parse::<Type>()?);
        let body = match input.parse::<Option<Token![;]>>()? {
            Some(_) => None,
            None => Some(input.parse::<Block>()?.into_token_stream()),
        };
        let mut items = TokenStream::new();
        if names::is_replaced(name) {
            let arguments = signature.inputs.iter().map(|input| match input {
                FnArg::Receiver(receiver) => receiver.self_token.to_token_stream(),
                FnArg::Typed(typed) => typed.pat.to_token_stream(),
            });
            let body = body.unwrap_or(quote!({ #name(#(#arguments),*) }));
            let replacement = Signature {
                ident: names::replacement(name),
                ..signature.clone()
            };
            self.replacements
                .extend(quote!(#[track_caller] #[inline(always)] #replacement #body));
        } else if let Some(body) = body {
            items.extend(quote!(#(#attributes)* #[inline(always)] #signature #body));
        }
        if !matches!(marker, Type::Infer(_)) {
            items.extend(self.twin(table, signature, &marker));
        }
        Ok(items)
    }

    fn twin(&mut self, table: &Table, mut signature: Signature, marker: &Type) -> TokenStream {
        let (takes, key) = (
            Takes::of(&signature).unwrap_or(Takes::Value),
            names::key(&signature.ident),
        );
        let (name, origin) = (takes.name(), table.origin.iter());
        for (generics, ty) in table.receivers.iter().filter(|_| takes != Takes::Value) {
            self.items.extend(quote!(impl #generics crate::kernel::Method<#key, crate::kernel::takes::#name> for #ty {}));
        }
        // Lookup must reach a twin before the stand-in, which takes `&mut self`.
        if takes == Takes::Mut {
            signature.inputs[0] = syn::parse_quote!(&self);
        }
        let result = match &signature.output {
            ReturnType::Type(_, result) => result.to_token_stream(),
            ReturnType::Default => quote!(()),
        };
        signature.output = syn::parse_quote!(-> crate::kernel::Typed<#result, #marker, crate::kernel::takes::#name #(, #origin)*>);
        signature.ident = names::twin(&signature.ident);
        quote!(#[allow(unused_variables)] #signature { crate::kernel::never() })
    }

    pub fn expand(self) -> TokenStream {
        let (items, replacements) = (self.items, self.replacements);
        let run = self.head.map(|head| quote!(#head { #replacements }));
        quote!(#items #run)
    }
}
