//! The macros that a kernel may use, as plain expressions.

use proc_macro2::{Ident, Span};
use quote::{ToTokens, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Pat, Result, Stmt, Token};

use super::{ALLOCATES, refuse};
use crate::names::{self, code};

/// `FAULT("message")` stands for a failed check.
pub const FAULT: &str = "__fault";

const UNKNOWN: &str = "a kernel can use only std's macros `assert!`, `assert_eq!`, `assert_ne!`, `panic!`, \
    `unreachable!` and `matches!`; write a `#[kernel_fn]` in place of this one";

/// An item that compiles only if these names are those of std's macros.
pub(super) fn are_of_std(macros: &[Ident]) -> Stmt {
    let call = |name: &Ident| {
        let (span, name) = (
            name.span(),
            Ident::new(&name.to_string(), names::generated(name.span())),
        );
        match name.to_string().as_str() {
            "matches" => code!(span => let _ = #name!((), ())),
            "assert" => code!(span => #name!(true)),
            "assert_eq" | "assert_ne" => code!(span => #name!((), ())),
            _ => code!(span => #name!()),
        }
    };
    let calls = macros.iter().map(call);
    let item = code!(Span::call_site() => const _: fn() = || {
        use ::skel::__private::std_macros::*;
        #(if false { #calls; })*
    };);
    syn::parse2(item).expect("generated code parses")
}

pub(super) fn expand(mac: &Macro) -> Result<Expr> {
    let name = names::last(&mac.path);
    let span = name.span();
    if names::owner(&mac.path).is_some_and(|owner| owner != "std" && owner != "core")
        || mac.path.segments.len() > 2
    {
        return refuse(mac, UNKNOWN);
    }
    if name == "matches" {
        return mac.parse_body_with(|input: ParseStream<'_>| {
            let (value, _) = (input.parse::<Expr>()?, input.parse::<Token![,]>()?);
            let (pattern, keyword) = (
                Pat::parse_multi_with_leading_vert(input)?,
                input.parse::<Option<Token![if]>>()?,
            );
            let guard = keyword.map(|_| input.parse::<Expr>()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            syn::parse2(
                code!(span => match #value { #pattern #keyword #guard => true, _ => false }),
            )
        });
    }
    let operands = match name.to_string().as_str() {
        "panic" | "unreachable" => 0,
        "assert" => 1,
        "assert_eq" | "assert_ne" => 2,
        "print" | "println" | "eprint" | "eprintln" | "dbg" | "write" | "writeln" => {
            return refuse(
                mac,
                "a kernel cannot do I/O; return the value and print it on the host",
            );
        }
        "vec" | "format" => {
            return refuse(mac, ALLOCATES);
        }
        _ => return refuse(mac, UNKNOWN),
    };
    let arguments: Vec<_> = mac
        .parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?
        .into_iter()
        .collect();
    let Some((operands, message)) = arguments.split_at_checked(operands) else {
        return refuse(mac, format!("`{name}!` lacks an argument"));
    };
    let (condition, text) = match operands {
        [] => (None, format!("reached `{name}!`")),
        [condition] => (
            Some(condition.to_token_stream()),
            format!("assertion failed: {}", source(mac, operands)[0]),
        ),
        [a, b, ..] => {
            let (symbol, test) = if name == "assert_eq" {
                (" == ", code!(span => (#a) == (#b)))
            } else {
                (" != ", code!(span => (#a) != (#b)))
            };
            let text = source(mac, operands).join(symbol);
            (Some(test), format!("assertion failed: {text}"))
        }
    };
    let fault = fault(&message_text(message)?.unwrap_or(text), span);
    syn::parse2(condition.map_or(
        fault.clone(),
        |condition| code!(span => if (#condition) {} else { #fault }),
    ))
}

/// The text of a macro's first arguments. Only its unparsed tokens remember their spacing.
fn source(mac: &Macro, operands: &[Expr]) -> Vec<String> {
    let text = mac.tokens.to_string();
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let mut pieces = text.split(',');
    let operand = |expr: &Expr| {
        let count = expr.to_token_stream().to_string().split(',').count();
        Vec::from_iter(pieces.by_ref().take(count))
            .join(",")
            .trim()
            .to_owned()
    };
    operands.iter().map(operand).collect()
}

fn fault(message: &str, span: Span) -> proc_macro2::TokenStream {
    let name = Ident::new(FAULT, span);
    quote_spanned!(span=> #name(#message))
}

fn message_text(arguments: &[Expr]) -> Result<Option<String>> {
    match arguments {
        [] => Ok(None),
        [
            Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(text),
                ..
            }),
        ] if !text.value().contains(['{', '}']) => Ok(Some(text.value())),
        [first, ..] => refuse(
            first,
            "a kernel cannot format a message; give a plain string",
        ),
    }
}
