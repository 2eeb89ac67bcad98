//! A function's marker: its declaration, its description and its lane code.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, Visibility};

use super::definition::{Definition, arguments_of};
use super::inlined;
use crate::generate::{Generator, local};
use crate::names::{self, code};
use crate::signature::{Parameter, Passing, parameter_slots};

impl Definition {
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

    /// The marker's `Signature`. `function` is the function's path, and `own` its own generics.
    pub(super) fn signature(&self, function: &TokenStream, own: &Generics) -> TokenStream {
        let (span, marker, result, own) = (
            Span::call_site(),
            self.marker(),
            &self.result,
            arguments_of(own),
        );
        let types = (self.parameters.iter())
            .map(|parameter| parameter.with_lifetimes(syn::parse_quote!('__any)));
        let (mut generics, bound) = (
            self.generics.clone(),
            code!(span => __Function: for<'__any> ::core::ops::Fn(#(#types),*) -> #result),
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
            const KERNEL_FN_CANNOT_RECURSE: &'static dyn ::core::ops::Fn(&mut __skel::Builder) = {
                #declared
                {
                    #declarations
                    #(__skel::depend_on(#callees);)*
                    &move |__function: &mut __skel::Builder| {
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
                    __skel::kernel_fn_callee::<Self>()
                }
            }

            impl #lane_generics __skel::Call<(#(#forms,)*), __skel::Lanes<#result>> for #marker #conditions {
                #inline
                unsafe fn call((#(mut #names,)*): (#(#forms,)*), mut __mask: __skel::Mask, __site: __skel::Site) -> __skel::Lanes<#result> {
                    // SAFETY: the caller keeps the contract of lane code, and this mirrors the
                    // scalar code.
                    unsafe { #lanes }
                }
            }
        )
    }
}
