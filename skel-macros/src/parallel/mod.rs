//! `#[skel::parallel]`.
//!
//! `read` makes a `tree` of a `for` and all inside it. `plan` finds its launches, and the tests that
//! they need, and `emit` writes those. The loop as written stays, for when a test fails. If a loop
//! is refused, those inside it get their turn.

mod affine;
mod classes;
mod emit;
mod hoist;
mod path;
mod plan;
mod read;
mod refusal;
mod tree;
mod update;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, ExprForLoop, ItemFn, Result};

use self::path::Variables;
use self::tree::Nest;
use crate::names::code;

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let is_strict = match arguments.to_string().as_str() {
        "" => false,
        "strict" => true,
        _ => {
            return Err(Error::new_spanned(
                arguments,
                "write `#[skel::parallel]` or `#[skel::parallel(strict)]`",
            ));
        }
    };
    let mut function: ItemFn = syn::parse2(item).map_err(|_| {
        Error::new(
            Span::call_site(),
            "`#[skel::parallel]` goes on a function or a method with a body",
        )
    })?;
    if let Some(constness) = function.sig.constness {
        return Err(Error::new_spanned(
            constness,
            "a `const fn` cannot launch; drop the `const`",
        ));
    }
    let mut rewriter = Rewriter {
        variables: Variables::of(&function),
        is_strict,
        is_unsafe: function.sig.unsafety.is_some(),
        is_inner: false,
        refused: None,
        decided: 0,
        errors: Vec::new(),
    };
    rewriter.visit_block_mut(&mut function.block);
    let errors = rewriter.errors.into_iter().map(Error::into_compile_error);
    function
        .block
        .stmts
        .splice(0..0, errors.map(|error| syn::parse_quote!({ #error };)));
    Ok(function.into_token_stream())
}

struct Rewriter {
    variables: Variables,
    is_strict: bool,
    /// Whether raw pointers may be used here, which can alias anything.
    is_unsafe: bool,
    is_inner: bool,
    /// Inside a refused loop: the entries that it makes in a profile.
    refused: Option<Vec<TokenStream>>,
    /// How many loops so far launch, or have an error.
    decided: usize,
    errors: Vec<Error>,
}

impl VisitMut for Rewriter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::ForLoop(it) if !it.attrs.iter().any(|it| it.path().is_ident("cfg")) => {
                let code = self
                    .launching(it)
                    .unwrap_or_else(|error| self.as_written(it, error));
                *expr = Expr::Verbatim(code);
            }
            Expr::Unsafe(block) => {
                let outer = std::mem::replace(&mut self.is_unsafe, true);
                self.visit_block_mut(&mut block.block);
                self.is_unsafe = outer;
            }
            Expr::Const(_) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

impl Rewriter {
    fn is_tiny(&self, it: &ExprForLoop) -> bool {
        self.is_inner
            && read::literal_rounds(&it.expr)
                .is_some_and(|it| it.end - it.start <= read::MOST_UNROLLED as i64)
    }

    fn inner_loops(&mut self, it: &mut ExprForLoop) {
        let outer = std::mem::replace(&mut self.is_inner, true);
        let outside = self.variables.enter(&mut it.pat);
        self.visit_block_mut(&mut it.body);
        self.variables.leave(outside);
        self.is_inner = outer;
    }

    /// The loop as written comes first, so that rustc infers its types as it does without the attribute.
    fn launching(&mut self, it: &ExprForLoop) -> Result<TokenStream> {
        if self.is_unsafe || self.is_tiny(it) {
            let reason = if self.is_unsafe {
                "it is in `unsafe` code"
            } else {
                "it has only a few rounds"
            };
            return Err(Error::new(it.for_token.span, reason));
        }
        // The nest knows calls by their addresses, so this must not move.
        let mut it = Box::new(it.clone());
        let bounds = hoist::bounds(&mut it.expr, &mut self.variables);
        let plan = plan::plan(read::read(&it, &self.variables)?)?;
        let attempt = emit::attempt(&plan, self.is_strict)?;
        NoteCallees(&plan.nest).visit_block_mut(&mut it.body);
        self.decided += 1;
        let slots = Vec::from_iter((0..plan.nest.functions.len()).map(emit::callee_slot));
        if plan.is_doubtful {
            let outer = (self.refused.take(), std::mem::take(&mut self.is_strict));
            self.inner_loops(&mut it);
            (self.refused, self.is_strict) = outer;
        }
        let body = code!(Span::call_site() => {
            #(let #slots = ::skel::__loops::Slot::NEW;)*
            let mut __has_tried = false;
            loop {
                if __has_tried {
                    #it
                    break;
                }
                __has_tried = true;
                #[allow(unused, overflowing_literals, arithmetic_overflow, unconditional_panic, while_true)]
                #[allow(trivial_numeric_casts, unused_qualifications, unused_comparisons)]
                #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
                let __has_run = #attempt;
                if __has_run {
                    break;
                }
            }
        });
        // As with `for`, the temporaries of a `match` live to its end.
        Ok(bounds.iter().rfold(body, |body, (name, value)| {
            code!(Span::call_site() => { match (#value,) { (#name,) => #body }; })
        }))
    }

    fn as_written(&mut self, it: &mut ExprForLoop, error: Error) -> TokenStream {
        let (is_outermost, decided) = (self.refused.is_none(), self.decided);
        let entry = emit::entry(it.for_token.span, "AsWritten", error.to_string());
        self.refused.get_or_insert_default().push(entry);
        self.inner_loops(it);
        if self.is_strict && self.decided == decided && !self.is_tiny(it) {
            self.decided += 1;
            let mut messages = error.into_iter();
            self.errors.extend(messages.next().map(|first| {
                let tokens = first.to_compile_error().into_iter();
                let ends = TokenStream::from_iter(tokens);
                Error::new_spanned(ends, format!("this loop cannot run in parallel: {first}"))
            }));
            self.errors.extend(messages);
        }
        let record = self
            .refused
            .take_if(|_| is_outermost)
            .map(|entries| emit::record(&entries));
        code!(Span::call_site() => { #record #it })
    }
}

/// Makes each call in the loop as written show the type of its function, with any type arguments.
struct NoteCallees<'a>(&'a Nest);

impl VisitMut for NoteCallees<'_> {
    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        visit_mut::visit_expr_call_mut(self, call);
        if let Some(number) = self
            .0
            .functions
            .iter()
            .position(|it| std::ptr::eq(it.call, call))
        {
            let (slot, path) = (emit::callee_slot(number), &call.func);
            *call.func = Expr::Verbatim(code!(Span::call_site() => #slot.see(#path)));
        }
    }
}
