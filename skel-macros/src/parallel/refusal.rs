//! Why a loop stays as written. The first message of an error is the reason in a profile.

use std::fmt::Display;

use quote::ToTokens;
use syn::{Error, Result};

use super::tree::{Kind, Node};

pub fn refuse<T>(tokens: impl ToTokens, reason: impl Display) -> Result<T> {
    Err(Error::new_spanned(tokens, reason))
}

/// Source text for a message.
pub fn quoted(tokens: impl ToTokens) -> String {
    let text = format!("`{}`", tokens.into_token_stream());
    let tighter = [(" [", "["), (" :: ", "::"), ("`* ", "`*"), ("`& ", "`&")];
    (tighter.iter()).fold(text, |text, (loose, tight)| text.replace(loose, tight))
}

pub fn text(access: &Node) -> String {
    (access.source.as_deref()).map_or("an item".into(), quoted)
}

pub fn at(node: &Node, reason: impl Display) -> Error {
    match node.source.as_deref() {
        Some(source) => Error::new_spanned(source, reason),
        None => Error::new(node.span, reason),
    }
}

/// That `other` touches, or with the `modal` "may" can touch, what `write` writes.
pub fn conflict(write: &Node, other: &Node, modal: &str) -> String {
    let verb = match (matches!(other.kind, Kind::Read(_)), modal) {
        (true, "") => "reads",
        (false, "") => "writes",
        (true, _) => "may read",
        (false, _) => "may write",
    };
    let (write, other) = (text(write), text(other));
    format!("{other} {verb} what {write} writes in another round")
}

/// The error for a dependence, at both accesses.
pub fn dependence<T>(write: &Node, other: &Node, modal: &str) -> Result<T> {
    let mut error = at(other, conflict(write, other, modal));
    if !std::ptr::eq(write, other) {
        error.combine(at(write, format!("{} is written here", text(write))));
    }
    Err(error)
}
