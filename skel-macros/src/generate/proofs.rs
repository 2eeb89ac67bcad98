//! Code that compiles only if a name means what the tree takes it for.
//!
//! A macro sees `p.area()` or `f32::from(x)`, and cannot know which function rustc picks. The tree
//! assumes the built-in or the marked one, and the typed copy has rustc confirm that. None of this
//! code runs. `skel_kernel::kernel` has the other half, in `lookup`, `identity` and `places`.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::{ExprPath, Item, Member};

use super::slot;
use crate::names::{self, Takes, code, quiet};
use crate::tree::{Body, Operator, Slot};

/// Statements whose types rustc checks, but not their borrows.
fn types_only(statements: TokenStream, span: Span) -> TokenStream {
    code!(span => #[allow(unreachable_code, clippy::all, clippy::pedantic)] if false { __skel::diverge(); #statements })
}

fn any_arguments(count: usize, span: Span) -> Vec<TokenStream> {
    vec![code!(span => __skel::never()); count]
}

/// An expression whose type says whether two functions are the same.
pub fn alike(a: &impl ToTokens, b: &impl ToTokens, span: Span) -> TokenStream {
    code!(span => (&&__skel::Pair(#a, #b)).__alike())
}

/// Proves that the names in patterns are new variables, and that no item hides a capture or a
/// parameter.
pub(super) fn names(body: &Body) -> TokenStream {
    let span = Span::call_site();
    let new = body.pattern_names.iter().map(|name| {
        let name = quiet(name.to_token_stream());
        code!(span => { let #name = __skel::NewVariable; })
    });
    let items = body.items.iter().filter_map(|item| match item {
        Item::Const(constant) if constant.ident == "_" => None,
        Item::Const(syn::ItemConst { attrs, ident, .. }) => {
            Some(quiet(code!(span => #(#attrs)* const #ident: () = ();)))
        }
        Item::Fn(syn::ItemFn {
            sig: syn::Signature { ident, .. },
            ..
        }) => Some(quiet(code!(span => const #ident: () = ();))),
        import => Some(quiet(import.to_token_stream())),
    });
    let items = TokenStream::from_iter(items);
    let outer: BTreeSet<_> = body
        .outer_names
        .iter()
        .filter(|name| *name != "self" && !items.is_empty())
        .collect();
    let hidden = (!outer.is_empty()).then(|| {
        let outer = Vec::from_iter(outer.iter().map(|name| quiet(name.to_token_stream())));
        code!(span => { #(const #outer: __skel::Outer = __skel::Outer;)* { #items #(__skel::outer(#outer);)* } })
    });
    code!(span => #(#new)* #hidden)
}

/// Proves that `__on.name(..)` is the method whose twin is `__twin`.
pub(super) fn lookup(body: &Body, name: &Ident, arguments: usize) -> TokenStream {
    let (span, key) = (name.span(), names::key(name));
    let (name, arguments) = (
        quiet(name.to_token_stream()),
        any_arguments(arguments, span),
    );
    let parameters = arguments.iter().map(|_| code!(span => _: ()));
    let scope = body
        .has_inner_use
        .then(|| code!(span => __skel::needs_no_scope(&__twin);));
    // If a user's method ties with the decoy, rustc's message shows the trait's name.
    let decoy = code!(span => AKernelCannotCallTheOtherCandidate);
    let statements = code!(span =>
        trait #decoy<__Case>: __skel::Guard<#key, __Case> {
            fn #name(self, #(#parameters),*) -> __skel::Decoyed { __skel::Decoyed }
        }
        impl<__T: __skel::Guard<#key, __Case>, __Case> #decoy<__Case> for __T {}
        __skel::decoyed(__twin.start(__on).#name(#(#arguments),*));
        let _ = __twin.witness(__on).#name(#(#arguments),*);
        #scope
    );
    types_only(statements, span)
}

/// Proves that `__on.cmp(..)` or `__on.partial_cmp(..)` is not a method that hides std's.
pub(super) fn order_method(name: &Ident) -> TokenStream {
    let (span, own) = (name.span(), names::order_proof(name));
    let (name, decoy) = (
        quiet(name.to_token_stream()),
        code!(span => AKernelCannotCallTheOtherCandidate),
    );
    let statements = code!(span =>
        trait #decoy: ::core::marker::Sized {
            fn #name(self, _: ()) -> __skel::Decoyed { __skel::Decoyed }
        }
        impl<__T> #decoy for __T {}
        let __target = (*__on).__target();
        __skel::decoyed(__twin.unhidden((*__target).#own(), __target).#name(__skel::never()));
    );
    types_only(statements, span)
}

/// Proves that `__function` is the function of std that `__twin` may stand for.
pub(super) fn std_function(path: &ExprPath, module: &str, takes: &[Takes]) -> TokenStream {
    let name = names::last(&path.path);
    let (span, name) = (name.span(), quiet(name.to_token_stream()));
    let module = Ident::new(module, names::generated(span));
    let borrows = takes
        .iter()
        .map(|takes| (*takes == Takes::Mut).then(|| code!(span => &mut)));
    let alike = alike(&code!(span => __function), &code!(span => __known), span);
    let statements = code!(span =>
        let __known = ::core::#module::#name;
        let _ = __known(#(#borrows __twin.operand()),*);
        __twin.accepts((#alike,));
    );
    types_only(statements, span)
}

/// `receiver`, with the proof that no method that takes `self` or `&self` hides the one of this name
/// that iterators have. Only scalar code has the iterator's type.
pub(super) fn iterator_method(
    receiver: &impl ToTokens,
    name: &Ident,
    arguments: usize,
) -> TokenStream {
    let (span, name) = (name.span(), quiet(name.to_token_stream()));
    let (decoy, arguments) = (
        code!(span => AKernelCannotCallTheOtherCandidate),
        any_arguments(arguments, span),
    );
    let parameters = arguments.iter().map(|_| code!(span => _: ()));
    let proof = code!(span =>
        trait #decoy {
            fn #name(&self, #(#parameters),*) -> __skel::Decoyed { __skel::Decoyed }
        }
        impl<__T: ::core::iter::Iterator> #decoy for __T {}
        __skel::decoyed(__skel::reuse(&__items).#name(#(#arguments),*));
    );
    let proof = types_only(proof, span);
    code!(span => (match (#receiver,) { (__items,) => { #proof __items } }))
}

/// Gives `__function` the generic arguments of `__twin`, which is a call of `twin`.
pub(super) fn link(twin: &TokenStream, arguments: usize, span: Span) -> TokenStream {
    let names = Vec::from_iter((0..arguments).map(|number| names::numbered("x", number, span)));
    let statements = code!(span =>
        #(let #names = __skel::never();)*
        __twin.like(#twin(#(#names),*));
        __twin.returns(__function(#(#names),*));
    );
    types_only(statements, span)
}

/// Proves that a [`names::path_method`] of `__receiver` is that of std or of num-traits.
pub(super) fn path_method(path: &ExprPath, arguments: usize) -> TokenStream {
    let (name, owner) = (names::last(&path.path), names::owner(&path.path));
    let (span, others) = (name.span(), any_arguments(arguments - 1, name.span()));
    let (name, path) = (quiet(name.to_token_stream()), quiet(path.to_token_stream()));
    let of = |ty: &dyn ToTokens| {
        alike(
            &code!(span => __function),
            &code!(span => <::core::primitive::#ty>::#name),
            span,
        )
    };
    let proof = match owner.filter(|owner| names::is_primitive(owner)) {
        Some(primitive) => {
            let alike = of(&quiet(primitive.to_token_stream()));
            code!(span => __skel::builtin((#alike,));)
        }
        // `Float` may be the trait, or another name for a type.
        None => {
            let generic = alike(&code!(span => __function), &code!(span => __known), span);
            let (single, double) = (of(&code!(span => f32)), of(&code!(span => f64)));
            code!(span =>
                let __known = __skel::NumFloat::#name;
                let _ = __known(__receiver, #(#others),*);
                __skel::builtin((#generic, #single, #double));
            )
        }
    };
    types_only(
        code!(span => let __function = #path; let _ = __function(__receiver, #(#others),*); #proof),
        span,
    )
}

/// Proves that `path` is `From::from` or, if `fallible`, `NumCast::from`. The call takes `__value`,
/// and gives `result` its type.
pub(super) fn conversion(path: &ExprPath, fallible: bool, result: Slot, span: Span) -> TokenStream {
    let (path, result) = (quiet(path.to_token_stream()), slot(result, span));
    let (known, result) = match fallible {
        true => (
            code!(span => __skel::NumCast::from),
            code!(span => ::core::option::Option::Some(#result.make())),
        ),
        false => (
            code!(span => ::core::convert::From::from),
            code!(span => #result.make()),
        ),
    };
    let alike = alike(&code!(span => __function), &code!(span => __known), span);
    let statements = code!(span =>
        let (__function, __known) = (#path, #known);
        let _ = [__function(__value), #result, __known(__value)];
        __skel::builtin((#alike,));
    );
    types_only(statements, span)
}

/// Proves that `path(..)` makes a tuple struct, and calls no function of that name.
pub(super) fn constructor(path: &syn::Path, result: Slot, span: Span) -> TokenStream {
    let (path, result) = (quiet(path.to_token_stream()), slot(result, span));
    code!(span => let (#path(..) | _) = #result.make();)
}

/// `base.member`, which must not come through `Deref`.
///
/// rustc also uses `Deref` to get past a private field of the same name and type. `Deref` must
/// borrow the whole base, which naming a field does not, so the base is kept borrowed meanwhile.
pub(super) fn field(base: &TokenStream, member: &Member, span: Span) -> TokenStream {
    let key = names::field_key(member);
    code!(span => (*{
        let __on = __skel::fields_of(&#base).__fields();
        let __whole = &mut *__on;
        let _ = (*__on).#member;
        let __field = &(*__skel::again(__whole)).#member;
        __skel::own_field::<#key, _, _>(__whole, __field)
    }))
}

/// Notes the order in which rustc computes `*__a op= __b`.
pub(super) fn order(operator: Operator, order: Slot, span: Span) -> TokenStream {
    let order = slot(order, span);
    let divides = operator
        .divides()
        .then(|| code!(span => __skel::divides_in_order(#order);));
    code!(span => #order.see((&&__skel::probe::<(), _, _>(&*__a, &__b)).__order()); #divides)
}
