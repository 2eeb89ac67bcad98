//! What a closure takes from its surroundings. In a normalised body, each has a number.

use proc_macro2::{Ident, Span};
use quote::{ToTokens, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::bare;
use super::scope::{is_same, root};
use crate::names::{self, code};

/// `owner.PASS(argument)` is an argument that is a capture, or a reference to one.
pub(super) const PASS: &str = "__pass";

pub enum Capture {
    /// A variable, or a field of one.
    Value(Expr),
    /// The same, for a function that may want a container and not the kernel's view of it.
    Owner(Expr),
    /// A name that is called. It may be a function's, or that of a variable with a kernel.
    Callee(Expr),
}

impl Capture {
    pub fn path(&self) -> &Expr {
        let (Self::Value(path) | Self::Owner(path) | Self::Callee(path)) = self;
        path
    }

    pub(super) fn variable(&self) -> Option<&Ident> {
        match self {
            Self::Value(path) => root(path),
            _ => None,
        }
    }

    /// A generic function may have other type arguments at each call, so callees never merge.
    fn is(&self, other: &Self) -> bool {
        let ((Self::Value(a), Self::Value(b)) | (Self::Owner(a), Self::Owner(b))) = (self, other)
        else {
            return false;
        };
        a.to_token_stream().to_string() == b.to_token_stream().to_string()
            && root(a).zip(root(b)).is_some_and(|(a, b)| is_same(a, b))
    }
}

#[derive(Default)]
pub(super) struct Captures(pub(super) Vec<Capture>);

impl Captures {
    fn name(&mut self, capture: Capture, span: Span) -> Ident {
        let number = self
            .0
            .iter()
            .position(|known| known.is(&capture))
            .unwrap_or_else(|| {
                self.0.push(capture);
                self.0.len() - 1
            });
        names::numbered("capture", number, span)
    }

    pub(super) fn value(&mut self, path: &mut Expr) {
        let name = self.name(Capture::Value(bare(path).clone()), path.span());
        *path = syn::parse_quote!(#name);
    }

    /// Lets a function have the owner of `argument`, if that is a capture or a reference to one.
    pub(super) fn lend(&mut self, argument: &mut Expr) {
        let viewed = match bare(argument) {
            Expr::Reference(reference) if reference.mutability.is_none() => bare(&reference.expr),
            other => other,
        };
        if let Some(number) = capture_number(viewed) {
            let span = argument.span();
            let (owner, pass) = (
                self.name(Capture::Owner(self.0[number].path().clone()), span),
                Ident::new(PASS, names::generated(span)),
            );
            *argument =
                syn::parse2(code!(span => #owner.#pass(#argument))).expect("generated code parses");
        }
    }

    pub(super) fn callee(&mut self, name: &mut Expr, arguments: usize) {
        let span = name.span();
        let (capture, method) = (
            self.name(Capture::Callee(bare(name).clone()), span),
            names::numbered("of", arguments, span),
        );
        // `#[track_caller]` reports the user's line only if the parentheses have its span.
        let callee = code!(span => #capture.#method());
        *name = syn::parse2(quote_spanned!(span=> (#callee))).expect("generated code parses");
    }
}

/// Which capture a normalised expression names.
pub fn capture_number(expr: &Expr) -> Option<usize> {
    let Expr::Path(path) = expr else { return None };
    path.path
        .get_ident()?
        .to_string()
        .strip_prefix("__capture")?
        .parse()
        .ok()
}

/// Which capture a normalised call calls.
pub(super) fn callee_number(callee: &Expr) -> Option<usize> {
    match bare(callee) {
        Expr::MethodCall(call) if call.method.to_string().starts_with("__of") => {
            capture_number(&call.receiver)
        }
        _ => None,
    }
}

/// Makes `&capture` something to iterate over. A captured `Vec` is a reference already.
pub(super) fn iterable(expr: &mut Expr) {
    if let Expr::Reference(reference) = expr
        && capture_number(&reference.expr).is_some()
    {
        let (span, capture) = (reference.and_token.span, &reference.expr);
        *reference.expr = syn::parse2(code!(span => #capture[..])).expect("generated code parses");
    }
}
