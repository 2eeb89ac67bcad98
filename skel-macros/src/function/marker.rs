//! A function's marker: its declaration, its description and its lane code.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{
    Attribute, Block, Error, FnArg, GenericParam, Generics, Result, ReturnType, Signature, Type,
    Visibility,
};

use super::attributes::{self, has};
use super::{expression, inlined};
use crate::generate::{Generator, local};
use crate::names::{self, code};
use crate::signature::{Parameter, Passing, parameter_slots, translate};
use crate::tree::{Body, Kind};

/// A function in which `Self` has been spelled out.
pub(super) struct Definition {
    name: Ident,
    function: Ident,
    /// Those of the `impl` and of the function, each type an `Element`.
    pub(super) generics: Generics,
    pub(super) parameters: Vec<Parameter>,
    pub(super) result: TokenStream,
    body: Body,
    cold: bool,
    track_caller: bool,
}

/// Adds the bound that lane code and descriptions need of each type.
pub(super) fn of_elements(mut generics: Generics) -> Generics {
    let bounds: Vec<syn::WherePredicate> = generics
        .type_params()
        .map(|ty| &ty.ident)
        .map(|ty| syn::parse_quote!(#ty: ::skel::Element))
        .collect();
    generics.make_where_clause().predicates.extend(bounds);
    let (list, conditions) = (
        names::quiet(generics.to_token_stream()),
        names::quiet(generics.where_clause.to_token_stream()),
    );
    Generics {
        where_clause: syn::parse_quote!(#conditions),
        ..syn::parse_quote!(#list)
    }
}

fn is_static(ty: TokenStream) -> bool {
    ty.into_iter().any(|token| match token {
        TokenTree::Group(group) => is_static(group.stream()),
        token => matches!(token, TokenTree::Ident(name) if name == "static"),
    })
}

/// The type and const parameters, as arguments.
pub(super) fn arguments_of(generics: &Generics) -> Vec<&Ident> {
    let name = |parameter| match parameter {
        &GenericParam::Type(syn::TypeParam { ref ident, .. })
        | &GenericParam::Const(syn::ConstParam { ref ident, .. }) => Some(ident),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(name).collect()
}

fn check(signature: &Signature) -> Result<()> {
    let qualifier = [
        signature.constness.map(|token| token.span),
        signature.asyncness.map(|token| token.span),
        signature.unsafety.map(|token| token.span),
    ];
    if let Some(span) = qualifier.into_iter().flatten().next() {
        return Err(Error::new(
            span,
            "a `#[kernel_fn]` is a plain function; move this one to an `impl` without the attribute, or drop the qualifier",
        ));
    }
    if let ReturnType::Type(_, ty) = &signature.output
        && let Type::Reference(_) | Type::ImplTrait(_) = **ty
    {
        return Err(Error::new_spanned(
            ty,
            "a `#[kernel_fn]` returns an element; return a copy, or an index",
        ));
    }
    Ok(())
}

impl Definition {
    pub(super) fn new(
        name: Ident,
        outer: &Generics,
        attributes: &[Attribute],
        signature: &Signature,
        block: &Block,
    ) -> Result<Self> {
        check(signature)?;
        attributes::check(attributes)?;
        let parameter = |input: &FnArg| match input {
            FnArg::Typed(typed) if matches!(*typed.ty, Type::ImplTrait(_)) => {
                Err(Error::new_spanned(
                    &typed.ty,
                    "a `#[kernel_fn]` needs a named type parameter here",
                ))
            }
            FnArg::Typed(typed) if is_static(typed.ty.to_token_stream()) => {
                Err(Error::new_spanned(
                    &typed.ty,
                    "a `#[kernel_fn]` takes references of any lifetime, as a capture lasts for one call; drop `'static`",
                ))
            }
            FnArg::Typed(typed) => Ok(Parameter {
                pattern: (*typed.pat).clone(),
                ty: (*typed.ty).clone(),
            }),
            FnArg::Receiver(receiver) => {
                let (ident, mutability) = (
                    receiver.self_token.into(),
                    receiver.mutability.filter(|_| receiver.reference.is_none()),
                );
                let pattern = syn::PatIdent {
                    attrs: Vec::new(),
                    by_ref: None,
                    mutability,
                    ident,
                    subpat: None,
                };
                Ok(Parameter {
                    pattern: pattern.into(),
                    ty: (*receiver.ty).clone(),
                })
            }
        };
        let parameters = signature
            .inputs
            .iter()
            .map(parameter)
            .collect::<Result<Vec<_>>>()?;
        let (_, body) = translate(&parameters, &mut expression(block), false)?;
        check_recursion(&body, signature, name == signature.ident)?;

        let mut generics = outer.clone();
        generics
            .params
            .extend(signature.generics.params.iter().cloned());
        generics.make_where_clause().predicates.extend(
            signature
                .generics
                .where_clause
                .iter()
                .flat_map(|clause| clause.predicates.clone()),
        );
        let never_inlined = |attribute: &Attribute| {
            attribute.path().is_ident("inline")
                && attribute
                    .parse_args::<Ident>()
                    .is_ok_and(|how| how == "never")
        };
        Ok(Self {
            name,
            function: signature.ident.clone(),
            generics: of_elements(generics),
            parameters,
            result: match &signature.output {
                ReturnType::Default => code!(Span::call_site() => ()),
                ReturnType::Type(_, ty) => names::quiet(ty.to_token_stream()),
            },
            body,
            cold: has(attributes, "cold") || attributes.iter().any(never_inlined),
            track_caller: has(attributes, "track_caller"),
        })
    }

    /// The marker's generic parameters, with no bounds.
    fn declared(&self) -> Vec<TokenStream> {
        let bare = |parameter: &GenericParam| match parameter {
            GenericParam::Type(ty) => Some(ty.ident.to_token_stream()),
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) => {
                Some(code!(ident.span() => const #ident: #ty))
            }
            GenericParam::Lifetime(_) => None,
        };
        self.generics.params.iter().filter_map(bare).collect()
    }

    pub(super) fn marker(&self) -> TokenStream {
        let (name, arguments) = (&self.name, arguments_of(&self.generics));
        code!(Span::call_site() => #name<#(#arguments),*>)
    }

    pub(super) fn declaration(&self, visibility: &Visibility) -> TokenStream {
        let (name, declared, types) = (
            &self.name,
            self.declared(),
            self.generics.type_params().map(|ty| &ty.ident),
        );
        code!(Span::call_site() =>
            #[doc(hidden)]
            #visibility struct #name<#(#declared),*> { __types: ::core::marker::PhantomData<(#(#types,)*)> }
        )
    }

    /// The marker's `Signature`. `function` is its path, and `own` are its generic parameters.
    pub(super) fn signature(&self, function: &TokenStream, own: &Generics) -> TokenStream {
        let (span, marker, result, own) = (
            Span::call_site(),
            self.marker(),
            &self.result,
            arguments_of(own),
        );
        let types = (self.parameters.iter())
            .map(|parameter| parameter.with_lifetimes(syn::parse_quote!('_)));
        let (mut generics, bound) = (
            self.generics.clone(),
            code!(span => __Function: ::core::ops::Fn(#(#types),*) -> #result),
        );
        generics.params.push(syn::parse_quote!(#bound));
        let (generics, _, conditions) = generics.split_for_impl();
        code!(span => impl #generics __skel::Signature<__Function> for #marker #conditions {
            #[inline(always)]
            fn function_id() -> ::core::any::TypeId {
                __skel::function_id(#function::<#(#own),*>)
            }
        })
    }

    /// `Marker` and `Call`. A `speculative` function may be called with no lane active.
    pub(super) fn implementations(&self, speculative: bool) -> TokenStream {
        let (span, marker, result) = (Span::call_site(), self.marker(), &self.result);
        let generator = Generator {
            body: &self.body,
            track_caller: self.track_caller,
        };
        let (declarations, describe) = (
            generator.declarations(),
            generator.describe(&self.function.to_string(), self.cold),
        );
        let names: Vec<_> = (0..self.parameters.len())
            .map(|number| local(number, span))
            .collect();
        let types: Vec<_> = self.parameters.iter().map(Parameter::erased).collect();
        let (slots, mut declared) = parameter_slots(&self.parameters);
        declared.extend(code!(span => let __output = __skel::Slot::<#result>::NEW;));
        let [typed, proved] = [generator.typed(), generator.proved()].map(|copy| {
            code!(span => if false {
                #(let mut #names = #slots.make();)*
                #copy
            })
        });
        let callees = generator.callees();
        let description = code!(self.function.span() =>
            const KERNEL_FN_CANNOT_RECURSE: &'static dyn ::core::ops::Fn(&mut __skel::Function) = {
                #declared
                {
                    #declarations
                    #(__skel::depend_on(#callees);)*
                    &move |__function: &mut __skel::Function| {
                        #typed
                        #(__function.parameter(#slots);)*
                        #describe
                    }
                }
            };
        );
        let receiver = match self.parameters.first().map(Parameter::passing) {
            Some(Passing::Element) => code!(span => ByValue),
            _ => code!(span => ByReference),
        };

        let (mut lane_generics, mut forms, mut places) =
            (self.generics.clone(), Vec::new(), Vec::new());
        for (number, (parameter, name)) in self.parameters.iter().zip(&names).enumerate() {
            let (form, ty) = (names::numbered("A", number, span), &types[number]);
            let (bound, method) = match parameter.passing() {
                Passing::Element => (
                    code!(ty.span() => __skel::Argument<#ty>),
                    code!(span => bind),
                ),
                Passing::Reference(target) => (
                    code!(ty.span() => __skel::Argument<#target>),
                    code!(span => bind),
                ),
                Passing::Slice(item) => (
                    code!(ty.span() => __skel::Sequence<#item>),
                    code!(span => items),
                ),
                Passing::View(view) => {
                    forms.push(code!(ty.span() => <#view as __skel::Handle>::Wide));
                    places.push(name.to_token_stream());
                    continue;
                }
            };
            lane_generics.params.push(syn::parse_quote!(#form: #bound));
            forms.push(form.to_token_stream());
            places.push(code!(span => <#form as #bound>::#method(&raw mut #name)));
        }
        let (lanes, guard) = (
            generator.lanes(),
            speculative.then(
                || code!(span => if !__skel::Mask::any(__mask) { return __skel::Lanes::zeroed(); }),
            ),
        );
        let mut lanes = code!(span =>
            #guard
            #(let mut #names = #places;)*
            #declared
            { #declarations #proved #lanes }
        );
        let mut inline = inlined(span);
        if self.cold {
            (inline, lanes) = (
                code!(span => #[cold] #[inline(never)]),
                code!(span => __skel::with_simd(#[inline(always)] || { #lanes })),
            );
        }
        let ((generics, _, conditions), (lane_generics, ..)) = (
            self.generics.split_for_impl(),
            lane_generics.split_for_impl(),
        );
        code!(span =>
            impl #generics __skel::Marker for #marker #conditions {
                type Receiver = __skel::#receiver;

                #description

                fn callee() -> __skel::Callee {
                    __skel::Callee::Function(__skel::identity::<Self>(), |__function| Self::KERNEL_FN_CANNOT_RECURSE(__function))
                }
            }

            impl #lane_generics __skel::Call<(#(#forms,)*), __skel::Lanes<#result>> for #marker #conditions {
                #inline
                unsafe fn call((#(mut #names,)*): (#(#forms,)*), mut __mask: __skel::Mask, __site: __skel::Site) -> __skel::Lanes<#result> {
                    // SAFETY: the caller keeps the contract of lane code, and this mirrors the scalar code.
                    unsafe { #lanes }
                }
            }
        )
    }
}

fn check_recursion(body: &Body, signature: &Signature, is_free: bool) -> Result<()> {
    let mut found = Ok(());
    body.root.walk(&mut |node| {
        let recursive = match &node.kind {
            Kind::Call { path, .. } => {
                is_free
                    && path.path.segments.len() == 1
                    && path.path.segments[0].ident == signature.ident
            }
            Kind::Method { name, receiver, .. } => {
                *name == signature.ident
                    && signature.receiver().is_some()
                    && matches!(receiver.kind, Kind::Local(0))
            }
            _ => false,
        };
        if recursive {
            found = Err(Error::new(
                node.span,
                "a `#[kernel_fn]` cannot call itself; write a loop, with an array for its stack",
            ));
        }
    });
    found
}
