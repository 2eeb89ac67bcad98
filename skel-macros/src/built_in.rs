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
//! or is the block that ends its entry in place of the `;`. Ordinary methods pass through.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Block, FnArg, Result, ReturnType, Signature, Token, Type, braced, token};

use crate::names;

pub struct Tables {
    /// All that comes before the body of the replacements' trait.
    head: Option<TokenStream>,
    replacements: TokenStream,
    traits: TokenStream,
}

impl Parse for Tables {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut tables = Self {
            head: None,
            replacements: TokenStream::new(),
            traits: TokenStream::new(),
        };
        while !input.is_empty() {
            let mut head = TokenStream::new();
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
                items.extend(tables.entry(&entries)?);
            }
            tables.traits.extend(quote!(#head { #items }));
        }
        Ok(tables)
    }
}

impl Tables {
    /// Gives the item for the entry's own trait.
    fn entry(&mut self, input: ParseStream<'_>) -> Result<TokenStream> {
        let attributes = Attribute::parse_outer(input)?;
        let signature: Signature = input.parse()?;
        if input.parse::<Option<Token![=]>>()?.is_none() {
            let body: Block = input.parse()?;
            return Ok(quote!(#(#attributes)* #signature #body));
        }
        let (name, inputs) = (&signature.ident, &signature.inputs);
        let marker: Type = input.parse()?;
        let ReturnType::Type(_, result) = &signature.output else {
            return Err(input.error("a built-in method has a result"));
        };
        let arguments = inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) => receiver.self_token.to_token_stream(),
            FnArg::Typed(typed) => typed.pat.to_token_stream(),
        });
        let body = match input.parse::<Option<Token![;]>>()? {
            Some(_) => quote!({ #name(#(#arguments),*) }),
            None => input.parse::<Block>()?.into_token_stream(),
        };
        if names::is_replaced(name) {
            let replacement = names::replacement(name);
            self.replacements.extend(quote! {
                #[track_caller]
                #[inline(always)]
                fn #replacement(#inputs) -> #result #body
            });
        }
        let twin = names::twin(name);
        Ok(quote! {
            #[allow(unused_variables)]
            fn #twin(#inputs) -> crate::kernel::Typed<#result, #marker> {
                crate::kernel::never()
            }
        })
    }

    pub fn expand(self) -> TokenStream {
        let (traits, replacements) = (self.traits, self.replacements);
        let run = self.head.map(|head| quote!(#head { #replacements }));
        quote!(#traits #run)
    }
}
