//! The messages of `assert!`, `panic!` and their kin.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{Expr, ExprCall, Lit, LitStr, Result};

use super::macros::fault_name;
use super::{bare, refuse};
use crate::names::{self, code};

/// `REPORT(a, b, const { text })` stands for a failed check whose message has arguments. No pass
/// looks into a `const` block.
pub const REPORT: &str = "__report";

/// The closure that makes the message of a call of [`REPORT`].
pub fn report_text(call: &ExprCall) -> TokenStream {
    let Expr::Const(text) = &call.args[2] else {
        unreachable!("a report has a text")
    };
    text.block.stmts[0].to_token_stream()
}

/// The fault for a macro's message and its arguments, or else for `default`.
pub(super) fn fault(message: &[Expr], default: &str, span: Span) -> Result<TokenStream> {
    let (fault, report) = (fault_name(span), Ident::new(REPORT, span));
    let Some((format, written)) = message.split_first() else {
        return Ok(quote_spanned!(span=> #fault(#default)));
    };
    let Expr::Lit(syn::ExprLit {
        lit: Lit::Str(format),
        ..
    }) = bare(format)
    else {
        return refuse(format, "a kernel's message starts with a string");
    };
    if written.is_empty() && !format.value().contains(['{', '}']) {
        return Ok(quote_spanned!(span=> #fault(#format)));
    }

    let mut arguments = Vec::from_iter(written.iter().map(|argument| match argument {
        Expr::Assign(named) => (
            Some(named.left.to_token_stream()),
            named.right.to_token_stream(),
        ),
        other => (None, other.to_token_stream()),
    }));
    for name in captured_names(format)? {
        if !arguments.iter().any(|known| {
            known
                .0
                .as_ref()
                .is_some_and(|known| name == known.to_string())
        }) {
            arguments.push((Some(name.to_token_stream()), name.into_token_stream()));
        }
    }
    let reported = [0, 1].map(|number| names::numbered("x", number, span));
    let shown = arguments.iter().enumerate().map(|(number, (name, value))| {
        let (name, source) = (name.iter(), value.to_string());
        let value = reported.get(number).map_or(
            code!(span => __skel::Reported(__skel::None)),
            ToTokens::to_token_stream,
        );
        code!(span => #(#name =)* __skel::Shown(#value, #source))
    });
    let text = code!(span => |#(#reported),*| ::std::format!(#format, #(#shown),*));
    let [a, b] = [0, 1].map(|number| {
        arguments
            .get(number)
            .map_or(code!(span => ()), |it| it.1.clone())
    });
    // The others are computed only so that they count as used.
    let others = arguments.iter().skip(2).map(|argument| &argument.1);
    let call = quote_spanned!(span=> #report(#a, #b, const { #text }));
    Ok(code!(span => { #(let _ = &(#others);)* #call }))
}

/// The variables that a format string names.
fn captured_names(format: &LitStr) -> Result<Vec<Ident>> {
    let text = format.value().replace("{{", "");
    let fields = text
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    let mut found = Vec::new();
    for field in fields {
        let (name, style) = field.split_once(':').unwrap_or((field, ""));
        if style.contains('$') || style.contains(".*") {
            return refuse(
                format,
                "a kernel's message takes a width or a precision only as a number, as in `{:8.3}`",
            );
        }
        if syn::parse_str::<Ident>(name.trim()).is_ok() {
            found.push(Ident::new(name.trim(), format.span()));
        }
    }
    Ok(found)
}
