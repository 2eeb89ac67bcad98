//! The attributes beside `#[kernel_fn]`.

use proc_macro2::{Span, TokenStream};
use syn::{Attribute, Error, Meta, Result};

use crate::names::code;
use crate::parse::cfg_attr_contents;

/// The attributes, and the tools of attributes, that leave a function's code as it is.
const INERT: &str = "allow clippy cold deny deprecated doc expect export_name forbid inline must_use \
    no_mangle rustfmt track_caller unsafe warn";

/// Refuses an attribute macro, which would change the scalar code alone.
pub(super) fn check(attributes: &[Attribute]) -> Result<()> {
    let mut others = attributes
        .iter()
        .filter(|attribute| !attribute.path().is_ident("cfg"));
    others.try_for_each(|attribute| check_one(&attribute.meta))
}

fn check_one(attribute: &Meta) -> Result<()> {
    let name = &attribute.path().segments[0].ident;
    if name == "cfg_attr" {
        return cfg_attr_contents(attribute).iter().try_for_each(check_one);
    }
    if INERT.split_whitespace().any(|inert| name == inert) {
        return Ok(());
    }
    let message = "`#[kernel_fn]` cannot see what this attribute does to the code; put it before `#[kernel_fn]`, or remove it";
    Err(Error::new_spanned(attribute, message))
}

/// The lints that the user allows or expects on an item, allowed on the copies of its code too.
pub(super) fn allowances(attributes: &[Attribute]) -> TokenStream {
    let lists = attributes
        .iter()
        .filter_map(|attribute| attribute.meta.require_list().ok());
    let lints = lists
        .filter(|list| list.path.is_ident("allow") || list.path.is_ident("expect"))
        .map(|list| &list.tokens);
    let span = Span::call_site();
    let deprecated = has(attributes, "deprecated").then(|| code!(span => #[allow(deprecated)]));
    code!(span => #(#[allow(#lints)])* #deprecated)
}

pub(super) fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident(name))
}
