//! Parameters, and what their written types say about how they are passed.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Pat, PathArguments, Type};

use crate::names::{self, code};
use crate::tree::Role;

pub struct Parameter {
    pub pattern: Pat,
    pub ty: Type,
}

pub enum Passing {
    Element,
    /// A reference to this element.
    Reference(TokenStream),
    /// A slice of this element.
    Slice(TokenStream),
    /// This window or matrix, or a reference to it.
    View(TokenStream),
    /// A closure, as the function pointer that stands for it, or a reference to that.
    Closure(syn::TypeBareFn),
}

pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(inner) => bare(&inner.elem),
        Type::Paren(inner) => bare(&inner.elem),
        other => other,
    }
}

pub fn with_lifetimes(ty: &Type, lifetime: Lifetime) -> Type {
    struct Replace(Lifetime);
    impl VisitMut for Replace {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = self.0.clone();
        }

        // Its parameters take references of any lifetime.
        fn visit_type_bare_fn_mut(&mut self, _: &mut syn::TypeBareFn) {}

        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime = Some(self.0.clone());
            visit_mut::visit_type_reference_mut(self, reference);
        }

        fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
            if let PathArguments::AngleBracketed(list) = &mut segment.arguments
                && (segment.ident == "MatrixRef" || segment.ident == "TensorRef")
                && list.args.len() == 1
            {
                list.args
                    .insert(0, syn::GenericArgument::Lifetime(self.0.clone()));
            }
            visit_mut::visit_path_segment_mut(self, segment);
        }
    }
    let mut ty = ty.clone();
    Replace(lifetime).visit_type_mut(&mut ty);
    syn::parse2(names::quiet(ty.into_token_stream())).expect("a type still parses")
}

impl Parameter {
    /// The type with every lifetime `'static`, for where none can be named or left out.
    pub fn erased(&self) -> Type {
        self.with_lifetimes(syn::parse_quote!('static))
    }

    pub fn with_lifetimes(&self, lifetime: Lifetime) -> Type {
        with_lifetimes(&self.ty, lifetime)
    }

    pub fn passing(&self) -> Passing {
        let ty = self.erased();
        let mut target = bare(&ty);
        while let Type::Reference(reference) = target {
            target = bare(&reference.elem);
        }
        let is_view = |name: &syn::Ident| {
            ["Window1", "Window2", "Window3", "MatrixRef", "TensorRef"]
                .iter()
                .any(|view| name == view)
        };
        match target {
            Type::Path(path) if is_view(names::last(&path.path)) => {
                Passing::View(target.to_token_stream())
            }
            Type::BareFn(pointer) => Passing::Closure(pointer.clone()),
            Type::Slice(slice) => Passing::Slice(slice.elem.to_token_stream()),
            _ if matches!(bare(&ty), Type::Reference(_)) => {
                Passing::Reference(target.to_token_stream())
            }
            _ => Passing::Element,
        }
    }

    pub fn role(&self) -> Role {
        match self.passing() {
            Passing::Element => Role::Element,
            Passing::Closure(pointer) => Role::Closure(pointer.inputs.len()),
            _ => Role::Handle {
                mutable: matches!(bare(&self.ty), Type::Reference(to) if to.mutability.is_some()),
            },
        }
    }
}

/// A slot for each parameter's type, and their declarations. The declarations stand outside the
/// scope of the body's items, which could hide a type's name.
pub fn parameter_slots(parameters: &[Parameter]) -> (Vec<Ident>, TokenStream) {
    let slot =
        |(number, parameter): (_, &Parameter)| names::numbered("p", number, parameter.ty.span());
    let slots: Vec<_> = parameters.iter().enumerate().map(slot).collect();
    let types = parameters.iter().map(Parameter::erased);
    let declarations = code!(Span::call_site() => #(let #slots = __skel::Slot::<#types>::NEW;)*);
    (slots, declarations)
}

/// Normalises `body`, parses it, and rewrites it into scalar code.
/// Gives the paths that a closure captures, and the tree.
pub fn translate(
    parameters: &[Parameter],
    body: &mut syn::Expr,
    is_closure: bool,
) -> syn::Result<(Vec<crate::parse::Capture>, crate::tree::Body)> {
    let patterns: Vec<_> = parameters
        .iter()
        .map(|parameter| &parameter.pattern)
        .collect();
    let captures = crate::parse::normalise(&patterns, body, is_closure)?;
    let roles: Vec<_> = parameters
        .iter()
        .map(|parameter| (&parameter.pattern, parameter.role()))
        .collect();
    let tree = crate::parse::body(&captures, &roles, body)?;
    crate::generate::scalar(body);
    Ok((captures, tree))
}
