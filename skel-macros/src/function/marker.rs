//! A function's marker: its declaration, its description and its lane code.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{GenericParam, ReturnType, Type, Visibility};

use super::definition::{Definition, arguments_of};
use super::inlined;
use crate::generate::{Generator, Returns};
use crate::names::{self, code, local};
use crate::signature::{Parameter, Passing, bare, parameter_slots, with_lifetimes};

/// The parameters of lane code, which is generic over where its arguments lie.
#[derive(Default)]
pub(super) struct Forms {
    pub(super) generics: Vec<TokenStream>,
    /// The type of each.
    pub(super) forms: Vec<TokenStream>,
    /// The place of each.
    places: Vec<TokenStream>,
    pub(super) result: TokenStream,
}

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

    /// The marker's `Signature`. `function` is the function's path.
    pub(super) fn signature(&self, function: &TokenStream) -> TokenStream {
        let (span, marker, own) = (Span::call_site(), self.marker(), &self.arguments);
        let result = match self.returns {
            Returns::Element => self.result.clone(),
            _ => with_lifetimes(&self.result, syn::parse_quote!('__any)),
        };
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

    /// How lane code takes the receiver.
    pub(super) fn receiver(&self) -> TokenStream {
        match self.parameters.first().map(Parameter::passing) {
            Some(Passing::Element) => code!(Span::call_site() => ByValue),
            _ => code!(Span::call_site() => ByReference),
        }
    }

    pub(super) fn forms(&self) -> Forms {
        let (span, mut all) = (Span::call_site(), Forms::default());
        // Where the first reference points. A slice that is returned lies there.
        let mut source = None;
        for (number, parameter) in self.parameters.iter().enumerate() {
            let (form, name, ty) = (
                names::numbered("A", number, span),
                local(number, span),
                parameter.erased(),
            );
            let (bound, method) = match parameter.passing() {
                Passing::Element => (
                    code!(ty.span() => __skel::Argument<#ty>),
                    code!(span => bind),
                ),
                Passing::Reference(target) => (
                    code!(ty.span() => __skel::Referent<#target>),
                    code!(span => refer),
                ),
                Passing::Slice(item) => (
                    code!(ty.span() => __skel::Sequence<#item>),
                    code!(span => items),
                ),
                Passing::Closure(pointer) => {
                    let lanes = |ty: &Type| {
                        let ty = with_lifetimes(ty, syn::parse_quote!('static));
                        code!(ty.span() => __skel::Lanes<<#ty as __skel::Ownable>::SkelOwned>)
                    };
                    let result = match &pointer.output {
                        ReturnType::Type(_, ty) => lanes(ty),
                        ReturnType::Default => code!(span => __skel::Lanes<()>),
                    };
                    let inputs = pointer.inputs.iter().map(|input| lanes(&input.ty));
                    all.generics
                        .push(code!(span => #form: __skel::Applies<(#(#inputs,)*), #result>));
                    all.forms.push(form.to_token_stream());
                    all.places.push(name.to_token_stream());
                    continue;
                }
                Passing::View(view) => {
                    source.get_or_insert(code!(span => __skel::Shared));
                    all.forms
                        .push(code!(ty.span() => <#view as __skel::Handle>::Wide));
                    all.places.push(name.to_token_stream());
                    continue;
                }
            };
            let at = code!(span => <#form as #bound>::At);
            match parameter.passing() {
                Passing::Reference(to) => _ = source.get_or_insert(
                    code!(span => <<#to as __skel::Value>::SkelFamily as __skel::Family>::At<#at>),
                ),
                Passing::Slice(_) => _ = source.get_or_insert(at),
                _ => {}
            }
            all.generics.push(code!(span => #form: #bound));
            all.forms.push(form.to_token_stream());
            all.places
                .push(code!(span => <#form as #bound>::#method(&raw mut #name)));
        }
        let source = source.unwrap_or(code!(span => __skel::Shared));
        all.result = match bare(&self.result) {
            Type::Reference(to) => match bare(&to.elem) {
                Type::Slice(syn::TypeSlice { elem, .. }) => {
                    code!(span => __skel::Slice<#elem, <#source as __skel::Address>::Spread>)
                }
                target => code!(span => __skel::Lanes<#target>),
            },
            result => code!(span => __skel::Lanes<#result>),
        };
        all
    }

    /// `Marker` and `Call`. A `speculative` function may be called with no lane active.
    pub(super) fn implementations(&self, speculative: bool) -> TokenStream {
        let (span, marker, result) = (Span::call_site(), self.marker(), &self.result);
        let generator = Generator {
            body: &self.body,
            track_caller: self.track_caller,
            returns: self.returns,
        };
        let (declarations, describe) = (
            generator.declarations(),
            generator.describe(&self.function.to_string(), self.cold),
        );
        let names: Vec<_> = (0..self.parameters.len())
            .map(|number| local(number, span))
            .collect();
        let (slots, mut declared) = parameter_slots(&self.parameters);
        declared.extend(code!(span => let __output = __skel::Slot::<#result>::NEW;));
        let [typed, proved] = [generator.typed(), generator.proved()].map(|copy| {
            code!(span => if false {
                #(let mut #names = #slots.make();)*
                #copy
            })
        });
        let callees = generator.callees();
        let inputs =
            self.parameters
                .iter()
                .zip(&slots)
                .map(|(parameter, slot)| match parameter.passing() {
                    Passing::Closure(_) => code!(span => closure_parameter()),
                    _ => code!(slot.span() => parameter(#slot)),
                });
        let description = code!(self.function.span() =>
            const KERNEL_FN_CANNOT_RECURSE: &'static dyn ::core::ops::Fn(&mut __skel::Builder) = {
                #declared
                {
                    #declarations
                    #(__skel::depend_on(#callees);)*
                    &move |__function: &mut __skel::Builder| {
                        #typed
                        #(__function.#inputs;)*
                        #describe
                    }
                }
            };
        );
        let (
            receiver,
            Forms {
                generics: form_generics,
                forms,
                places,
                result: lane_result,
            },
        ) = (self.receiver(), self.forms());
        let mut lane_generics = self.generics.clone();
        lane_generics.params.extend(
            form_generics
                .iter()
                .map(|form| -> GenericParam { syn::parse_quote!(#form) }),
        );
        let (lanes, guard) = (
            generator.lanes(),
            (speculative && self.returns != Returns::Slice).then(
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

            impl #lane_generics __skel::Call<(#(#forms,)*), #lane_result> for #marker #conditions {
                #inline
                unsafe fn call((#(mut #names,)*): (#(#forms,)*), mut __mask: __skel::Mask, __site: __skel::Site) -> #lane_result {
                    // SAFETY: the caller keeps the contract of lane code, and this mirrors the
                    // scalar code.
                    unsafe { #lanes }
                }
            }
        )
    }
}
