//! The macros that a kernel may use, as plain expressions.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Pat, Result, Stmt, Token};

use super::{ALLOCATES, refuse};
use crate::names::{self, code};

/// `FAULT("message")` stands for a failed check.
pub const FAULT: &str = "__fault";

const UNKNOWN: &str = "a kernel can use only std's macros `assert!`, `debug_assert!`, `panic!` and their kin, \
    `matches!` and `cfg!`; write a `#[kernel_fn]` in place of this one";

/// An item that compiles only if these names are those of std's macros.
pub(super) fn are_of_std(macros: &[Ident]) -> Stmt {
    let call = |name: &Ident| {
        let (span, name) = (
            name.span(),
            Ident::new(&name.to_string(), names::generated(name.span())),
        );
        match name.to_string().as_str() {
            "matches" => code!(span => let _ = #name!((), ())),
            "cfg" => code!(span => let _ = #name!(test)),
            "assert" | "debug_assert" => code!(span => #name!(true)),
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => {
                code!(span => #name!((), ()))
            }
            _ => code!(span => #name!()),
        }
    };
    let calls = macros.iter().map(call);
    let item = code!(Span::call_site() => const _: fn() = || {
        use ::skel::__private::std_names::macros::*;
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
    if name == "cfg" {
        let condition = &mac.tokens;
        return syn::parse2(code!(span => const { ::core::cfg!(#condition) }));
    }
    let text = name.to_string();
    let (plain_name, is_for_debugging) = (
        text.trim_start_matches("debug_"),
        text.starts_with("debug_"),
    );
    let operands = match plain_name {
        "panic" | "unreachable" | "todo" | "unimplemented" if !is_for_debugging => 0,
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
            let (symbol, test) = if plain_name == "assert_eq" {
                (" == ", code!(span => (#a) == (#b)))
            } else {
                (" != ", code!(span => (#a) != (#b)))
            };
            let text = source(mac, operands).join(symbol);
            (Some(test), format!("assertion failed: {text}"))
        }
    };
    let mut check = super::message::fault(message, &text, span)?;
    if let Some(condition) = condition {
        check = code!(span => if (#condition) {} else { #check });
    }
    if is_for_debugging {
        check = code!(span => if const { ::core::cfg!(debug_assertions) } { #check });
    }
    syn::parse2(check)
}

pub(super) fn fault_name(span: Span) -> Ident {
    Ident::new(FAULT, span)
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
