//! `kernel!`.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, Pat, Result};

use crate::generate::{Generator, Returns, twin_or};
use crate::names::{self, code, local};
use crate::parse::Capture;
use crate::signature::{Parameter, Passing, parameter_slots, translate};
use crate::tree::{Kind, Node};

pub fn expand(input: Expr) -> Result<TokenStream> {
    expand_taking(input, None)
}

/// If a variable has the `slot` of the arguments, the parameters' types may be left to it with `_`.
pub fn expand_taking(input: Expr, slot: Option<&Ident>) -> Result<TokenStream> {
    let mut closure = match crate::parse::bare(&input) {
        Expr::Closure(closure) => closure.clone(),
        Expr::Path(path) => return Ok(function(path)),
        _ => {
            let message = "`kernel!` takes a closure or a function's name, as in `kernel!(|x: f32| 2.0 * x)` or `kernel!(f32::max)`";
            return Err(Error::new_spanned(input, message));
        }
    };
    if closure.asyncness.is_some() || closure.inputs.is_empty() {
        return Err(Error::new_spanned(
            input,
            "a kernel is a plain closure with at least one parameter",
        ));
    }
    let parameter = |input: &Pat| match input {
        Pat::Type(typed) => Ok(Parameter {
            pattern: (*typed.pat).clone(),
            ty: (*typed.ty).clone(),
        }),
        other => Err(Error::new_spanned(other, how_to_type(other))),
    };
    let parameters = closure
        .inputs
        .iter()
        .map(parameter)
        .collect::<Result<Vec<_>>>()?;
    let (captures, tree) = translate(&parameters, &mut closure.body, true)?;
    let generator = Generator {
        body: &tree,
        track_caller: false,
        returns: Returns::Element,
    };

    let span = Span::call_site();
    let (imports, declarations) = (names::imports(), generator.declarations());
    // A result that may be a reference is checked once, ahead of the typed copy.
    let may_borrow = tree.borrows.may_borrow(&tree.root);
    let check = may_borrow.then(
        || code!(result(&tree.root).span => let __kernel = __output.__returned_by(__kernel);),
    );
    let returns = if may_borrow {
        Returns::Reference
    } else {
        Returns::Element
    };
    let (typed, lanes, describe) = (
        Generator {
            returns,
            ..generator
        }
        .proved(),
        generator.lanes(),
        generator.describe("kernel", false),
    );
    let (mover, output, scalar) = (&closure.capture, &closure.output, &closure.body);
    // With the user's spans, rustc suggests `move` where it belongs.
    let (bar, views) = (closure.or1_token, captures.iter().map(view));
    let views = quote::quote_spanned!(bar.span=> (#(#views,)*));
    let captured: Vec<_> = captures
        .iter()
        .enumerate()
        .map(|(number, capture)| local(number, capture.path().span()))
        .collect();
    let capture_slots: Vec<_> = captures
        .iter()
        .enumerate()
        .map(|(number, capture)| names::numbered("c", number, capture.path().span()))
        .collect();
    let names: Vec<_> = (0..parameters.len())
        .map(|number| local(captures.len() + number, span))
        .collect();
    let (patterns, types) = (
        parameters.iter().map(|parameter| &parameter.pattern),
        parameters.iter().map(Parameter::erased).collect::<Vec<_>>(),
    );
    let (parameter_slots, declared) = parameter_slots(&parameters);
    let written = parameters.iter().map(|parameter| &parameter.ty);
    let places = parameters
        .iter()
        .enumerate()
        .map(|(number, parameter)| place(parameter, number, parameters.len()));
    let [pattern, written, arguments] = [
        code!(span => #(#patterns),*),
        code!(span => #(#written),*),
        code!(span => #(#types),*),
    ]
    .map(|list| {
        if parameters.len() == 1 {
            list
        } else {
            code!(span => (#list))
        }
    });

    let (begin, inferred) = match slot {
        None => (
            code!(span => __skel::Closure::<#arguments, _, _, _, _>::begin),
            None,
        ),
        Some(slot) => (
            code!(span => #slot.begin),
            Some(code!(span => if false { #slot.see((#(#parameter_slots.make()),*)); })),
        ),
    };

    Ok(code!(span => {
        #imports
        let (__environment, __output) = (__skel::Slot::NEW, __skel::Slot::NEW);
        let __kernel = #begin(
            __environment,
            __output,
            #[inline(always)] #mover #bar __captures #bar #views,
            #[inline(always)] |__env, #pattern: #written| #output #scalar,
        );
        #check
        #declared
        #inferred
        {
            #declarations
            #(let #capture_slots = __skel::Slot::NEW;)*
            if false {
                let (#(#captured,)*) = &__environment.make();
                #(#capture_slots.peek(#captured);)*
                #(let mut #names = #parameter_slots.make();)*
                #typed
            }
            __kernel.finish(
                __environment,
                __output,
                // SAFETY: only `Kernel::lanes_under` calls this, under the contract of lane code.
                #[inline(always)] move |__env, __arguments, mut __mask| unsafe {
                    let (#(#captured,)*) = __env;
                    #(let mut #names = #places;)*
                    #lanes
                },
                move |__function| {
                    #(__function.capture(#capture_slots);)*
                    #(__function.parameter(#parameter_slots);)*
                    #describe
                },
            )
        }
    }))
}

/// The expression that ends a body.
fn result(node: &Node) -> &Node {
    match &node.kind {
        Kind::Sequence(nodes) => nodes.last().map_or(node, result),
        Kind::Block(_, inside) => result(inside),
        _ => node,
    }
}

/// `kernel!(name)`.
fn function(path: &syn::ExprPath) -> TokenStream {
    let (name, imports) = (names::last(&path.path), names::imports());
    let (span, site) = (name.span(), names::site(name.span()));
    let twin = twin_or(
        path,
        Some(code!(span => __skel::UnmarkedKernel)),
        false,
        span,
    );
    let scalar = match names::associated(path).is_some_and(names::is_replaced) {
        true => names::renamed(path, names::replacement),
        false => path.clone(),
    };
    code!(span => { #imports __skel::function_kernel(#path, #scalar, #twin, || #site) })
}

fn how_to_type(parameter: &Pat) -> &'static str {
    match parameter {
        Pat::Tuple(_) => {
            "a kernel's parameters need types; several take a tuple apart, as in `|a: f32, b: f32|`"
        }
        Pat::Reference(_) => {
            "a kernel's parameters need types, and items come by value, as in `|x: f32|`"
        }
        _ => "a kernel's parameters need types, as in `|x: f32|`",
    }
}

/// What the kernel sees of a capture. The check looks through three pointers, as in `&Arc<Vec<T>>`.
fn view(capture: &Capture) -> TokenStream {
    let (path, span) = (capture.path(), capture.path().span());
    let checked = code!(span => (&#path).__capturable().__capturable().__capturable().__capturable().__if_capturable(&#path));
    // SAFETY: the view reaches only this kernel's code, which returns an element.
    match capture {
        // The path is the user's, so rustc must also see it outside `unsafe`.
        Capture::Value(_) => {
            code!(span => { let _ = &#path; unsafe { #checked.__capture(__captures) } })
        }
        Capture::Owner(_) => code!(span => unsafe { #checked.__owner() }),
        Capture::Callee(_) => {
            code!(span => unsafe { (&&__skel::Called(&#path)).__view(__captures) })
        }
    }
}

/// A parameter's place among the arguments of lane code.
fn place(parameter: &Parameter, number: usize, count: usize) -> TokenStream {
    let (span, key) = (parameter.ty.span(), Literal::usize_unsuffixed(number));
    let mut place = code!(span => __skel::Ref::local(__arguments));
    if count > 1 {
        place = code!(span => __skel::field::<#key, _, _, _>(#place));
    }
    if let Passing::Element = parameter.passing() {
        place
    } else {
        code!(span => __skel::take(#place))
    }
}
