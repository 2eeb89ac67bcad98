//! Internal to skel-rs: the kernel macros.
//!
//! `parse` turns a body into the small tree of `tree`. From that, `generate` writes
//! the lane code and the description for devices. The scalar code is the body as
//! the user wrote it, with checks added, so rustc's errors and lints apply to it.

mod built_in;
mod derive;
mod function;
mod generate;
mod kernel;
mod names;
mod parallel;
mod parse;
mod signature;
mod tree;

use proc_macro::TokenStream;

/// In place of a closure it takes the name of a `#[kernel_fn]` or of a number's method, as in
/// `kernel!(f32::max)`.
///
/// The closure's parameters need types. A kernel captures as a closure does, borrowing unless it
/// says `move`, and reads its captures at each launch. Inside it, a `Vector` is a slice and a
/// `Matrix` is a `MatrixRef`.
#[proc_macro]
pub fn kernel(input: TokenStream) -> TokenStream {
    let expanded = syn::parse(input).and_then(kernel::expand);
    expanded
        .unwrap_or_else(|error| {
            let errors = error.into_compile_error();
            quote::quote!({ #errors })
        })
        .into()
}

/// Marked functions stay callable as plain Rust, with the same bits. A function also gets a hidden
/// struct of its name, so no type or module in its scope can share that name.
///
/// `#[cold]` keeps a rare path out of line, and `#[track_caller]` reports a
/// function's faults where it was called.
#[proc_macro_attribute]
pub fn kernel_fn(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = syn::parse::<syn::parse::Nothing>(arguments)
        .and_then(|_| function::expand(syn::parse(item.clone())?));
    match expanded {
        Ok(tokens) => tokens.into(),
        // With the item still there, its users report no errors of their own.
        Err(error) => [error.into_compile_error().into(), item]
            .into_iter()
            .collect(),
    }
}

/// The function keeps its signature and its results, but for the grouping of float sums and
/// products, and for skel's own float functions. A fault or an error of the backend is a panic.
///
/// With `#[skel::parallel(strict)]`, a loop that can never launch is a compile error, unless a loop
/// inside it can. `docs/loops.md` in skel says which loops launch.
#[proc_macro_attribute]
pub fn parallel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    match parallel::expand(arguments.into(), item.clone().into()) {
        Ok(tokens) => tokens.into(),
        Err(error) => [error.into_compile_error().into(), item]
            .into_iter()
            .collect(),
    }
}

/// Makes a struct or an enum of elements an `Element`.
#[proc_macro_derive(Element)]
pub fn derive_element(input: TokenStream) -> TokenStream {
    derived(input, derive::element)
}

/// Each field is an element, a container, a `Vec`, a slice or another such struct, or a reference
/// to one. Kernels cannot read a field with `#[capture(skip)]`, which may have any type.
#[proc_macro_derive(Capture, attributes(capture))]
pub fn derive_capture(input: TokenStream) -> TokenStream {
    derived(input, derive::capture)
}

/// For skel-kernel: makes a type of std an `Element`, given its declaration.
#[doc(hidden)]
#[proc_macro]
pub fn foreign_element(input: TokenStream) -> TokenStream {
    derived(input, derive::foreign)
}

/// For skel-kernel's tables of the kernel language's methods.
#[doc(hidden)]
#[proc_macro]
pub fn built_in_methods(input: TokenStream) -> TokenStream {
    syn::parse_macro_input!(input as built_in::Tables)
        .expand()
        .into()
}

fn derived(
    input: TokenStream,
    derive: fn(syn::DeriveInput) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let expanded = syn::parse(input).and_then(derive);
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
