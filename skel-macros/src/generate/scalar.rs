//! Scalar code: the body as written, but with skel's float functions, and with
//! a check ahead of everything that could panic.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Lit, Pat};

use super::{proofs, ties};
use crate::names::{self, code};
use crate::parse::{
    BORROWING_TERMINALS, FAULT, REPORT, bare, capture_number, is_iterator, iterator_function,
    report_text, unwrapped,
};

/// Rewrites a normalised body. Captures become fields of `__env`.
pub fn scalar(body: &mut Expr) {
    Checks::default().visit_expr_mut(body);
}

/// How the check of `base[index]` can learn the length.
#[derive(Clone, Copy)]
pub(super) enum Base {
    /// The check computes the base again.
    Steady,
    /// The base is an item, and so an array, whose type has the length.
    Item,
    /// The check is in an `Index` impl, which borrows the base while the index is computed.
    Other,
}

/// The index of `base[index]`, checked. The first two forms keep the borrow rules of built-in
/// indexing.
pub(super) fn index(
    base: &impl ToTokens,
    form: Base,
    index: &impl ToTokens,
    site: TokenStream,
    span: Span,
) -> TokenStream {
    // Computing the index may write to the base.
    let value = code!(index.span() => __index);
    match form {
        Base::Steady => code!(span => match (#index) { #value => (#base).__check(#value, #site) }),
        Base::Item => code!(span => {
            let __array = __skel::Slot::NEW;
            if false { __array.peek(&#base); }
            __skel::check_item(__array, #index, #site)
        }),
        Base::Other => code!(span => __skel::At(#index, #site)),
    }
}

/// `/` or `%`, checked.
pub(super) fn divide(
    left: &impl ToTokens,
    operator: &impl ToTokens,
    right: &impl ToTokens,
    site: TokenStream,
) -> TokenStream {
    code!(operator.span() => __skel::divide(#left, #right, #site, |__a, __b| __a #operator __b))
}

/// `/=` or `%=`, checked.
pub(super) fn divide_in_place(
    place: &impl ToTokens,
    operator: &impl ToTokens,
    value: &impl ToTokens,
    site: TokenStream,
) -> TokenStream {
    code!(operator.span() => __skel::divide_in_place(#value, &mut #place, #site, |__a, __b| *__a #operator __b))
}

/// The first argument of a [`names::path_method`]. The call as written stays, though
/// it never runs: it gives the argument its type, and uses the import of `Float`.
pub(super) fn receiver(
    path: &syn::ExprPath,
    arguments: &[TokenStream],
    proof: Option<TokenStream>,
) -> TokenStream {
    let (span, first) = (path.span(), &arguments[0]);
    let others = vec![code!(span => __skel::never()); arguments.len() - 1];
    code!(span => ({
        let __receiver = #first;
        if false { let _ = #path(__receiver, #(#others),*); }
        #proof
        __receiver
    }))
}

/// A call of skel's own function in place of the associated function `path`.
pub(super) fn replaced_call(path: &syn::ExprPath, arguments: &[TokenStream]) -> TokenStream {
    let Some(name) = names::path_method(path, arguments.len()) else {
        let path = names::renamed(path, names::replacement);
        return quote::quote_spanned!(path.span()=> #path(#(#arguments),*));
    };
    let (receiver, name, others) = (
        receiver(path, arguments, None),
        names::replacement(name),
        &arguments[1..],
    );
    quote::quote_spanned!(name.span()=> #receiver.#name(#(#others),*))
}

#[derive(Default)]
struct Checks {
    /// The names that have been bound to ranges. The check of a range takes any other index too.
    ranges: Vec<Ident>,
}

impl Checks {
    fn range_names(&self, pattern: &Pat, value: &Expr) -> Vec<Ident> {
        match (pattern, bare(value)) {
            (Pat::Type(typed), _) => self.range_names(&typed.pat, value),
            (Pat::Ident(name), _) if self.may_be_range(value) => vec![name.ident.clone()],
            (Pat::Tuple(patterns), Expr::Tuple(values)) => {
                (patterns.elems.iter().zip(&values.elems))
                    .flat_map(|(pattern, value)| self.range_names(pattern, value))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn may_be_range(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Range(_) => true,
            Expr::MethodCall(call) => call.method == "clone" && self.may_be_range(&call.receiver),
            Expr::Path(path) => path
                .path
                .get_ident()
                .is_some_and(|name| self.ranges.contains(name)),
            _ => false,
        }
    }
}

/// Whether computing `expr` twice is the same as computing it once.
fn is_pure(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) | Expr::Lit(_) => true,
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | Expr::Cast(syn::ExprCast { expr: inner, .. }) => is_pure(inner),
        Expr::Index(index) => is_pure(&index.expr) && is_pure(&index.index),
        Expr::Binary(binary) => {
            !is_compound(binary.op) && is_pure(&binary.left) && is_pure(&binary.right)
        }
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_pure),
        Expr::MethodCall(call) => {
            names::is_cheap(&call.method)
                && is_pure(&call.receiver)
                && call.args.iter().all(is_pure)
        }
        _ => false,
    }
}

/// Whether a place is, or is a field of, an item whose index is no literal. A constant table may
/// hold slices.
fn is_item(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Field(field) => is_item(&field.base),
        Expr::Index(index) => match bare(&index.index) {
            Expr::Range(_) => false,
            Expr::Lit(_) => is_item(&index.expr),
            _ => true,
        },
        _ => false,
    }
}

fn is_compound(op: BinOp) -> bool {
    let symbol = op.to_token_stream().to_string();
    symbol.ends_with('=') && !["==", "!=", "<=", ">="].contains(&symbol.as_str())
}

/// A float, or an integer that is neither 0 nor -1.
fn is_safe_divisor(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Int(value),
            ..
        }) => value.base10_digits() != "0",
        other => matches!(other, Expr::Lit(_)),
    }
}

fn parsed(tokens: TokenStream) -> Expr {
    syn::parse2(tokens).expect("generated code parses")
}

impl VisitMut for Checks {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(number) = capture_number(expr) {
            let field = syn::Index {
                index: number as u32,
                span: names::generated(expr.span()),
            };
            *expr = parsed(code!(expr.span() => __env.#field));
            return;
        }
        let form = match &*expr {
            Expr::Const(_) => return,
            // A range goes through `IndexMut`, which borrows the base before the check could.
            Expr::Index(index) if self.may_be_range(&index.index) => Base::Other,
            Expr::Index(index) if is_item(&index.expr) && !is_pure(expr) => Base::Item,
            Expr::Index(index) if is_pure(&index.expr) => Base::Steady,
            _ => Base::Other,
        };
        let is_of_iterator =
            matches!(&*expr, Expr::MethodCall(call) if is_iterator(&call.receiver, &|_| false));
        match expr {
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        match expr {
            Expr::Index(indexed) => {
                let span = indexed.bracket_token.span.open();
                *indexed.index = parsed(index(
                    bare(&indexed.expr),
                    form,
                    bare(&indexed.index),
                    names::site(span),
                    span,
                ));
            }
            Expr::Binary(binary) => {
                let (left, op, right, site) = (
                    bare(&binary.left),
                    &binary.op,
                    bare(&binary.right),
                    names::site(binary.op.span()),
                );
                *expr = parsed(match op {
                    BinOp::Div(_) | BinOp::Rem(_) if !is_safe_divisor(right) => {
                        divide(left, op, right, site)
                    }
                    BinOp::DivAssign(_) | BinOp::RemAssign(_) if !is_safe_divisor(right) => {
                        divide_in_place(left, op, right, site)
                    }
                    BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)
                        if ties::may_be_zero(left) && ties::may_be_zero(right) =>
                    {
                        ties::compare(left, op, right)
                    }
                    _ => return,
                });
            }
            Expr::MethodCall(call) if unwrapped(call).is_some() => {
                let (span, converted) = (call.method.span(), bare(&call.receiver));
                let (message, site) = (names::OUT_OF_RANGE, names::site(span));
                *expr = parsed(code!(span => __skel::unwrap(#converted, #message, #site)));
            }
            Expr::MethodCall(call) if call.method == "step_by" && call.args.len() == 1 => {
                let (step, message, site) = (
                    bare(&call.args[0]),
                    names::ZERO_STEP,
                    names::site(call.method.span()),
                );
                call.args[0] =
                    parsed(code!(call.method.span() => __skel::check_step(#step, #message, #site)));
            }
            Expr::MethodCall(call) => {
                if names::among(BORROWING_TERMINALS, &call.method) && is_of_iterator {
                    *call.receiver = parsed(proofs::iterator_method(
                        bare(&call.receiver),
                        &call.method,
                        call.args.len(),
                    ));
                }
                call.method = names::in_scalar_code(&call.method, call.args.len());
                if ties::compares(&call.method) {
                    *expr = parsed(ties::unforeseen(call));
                }
            }
            Expr::If(branch) => ties::mark_if(branch),
            Expr::Match(choice) => choice.arms.iter_mut().for_each(ties::mark_arm),
            Expr::Call(call) if iterator_function(call) == Some("zip") => {
                let (function, sides) = (&call.func, &call.args);
                *expr = parsed(code!(function.span() => __skel::run_zip(#function, #sides)));
            }
            Expr::Call(call) => match bare(&call.func) {
                Expr::Path(path) if path.path.is_ident(REPORT) => {
                    let (a, b, text, site) = (
                        &call.args[0],
                        &call.args[1],
                        report_text(call),
                        names::site(path.span()),
                    );
                    *expr =
                        parsed(code!(path.span() => __skel::report(&(#a), &(#b), #text, #site)));
                }
                Expr::Path(path)
                    if path
                        .path
                        .get_ident()
                        .is_some_and(|name: &Ident| name == FAULT) =>
                {
                    let (message, site) = (&call.args, names::site(path.span()));
                    *expr = parsed(code!(path.span() => __skel::fail(#message, #site)));
                }
                Expr::Path(path) if names::associated(path).is_some_and(names::is_replaced) => {
                    let arguments = call.args.iter().map(|argument| argument.to_token_stream());
                    *expr = parsed(replaced_call(path, &Vec::from_iter(arguments)));
                }
                Expr::Path(path) if ties::compares(names::last(&path.path)) => {
                    *expr = parsed(ties::unforeseen(call));
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let before = local
            .init
            .as_ref()
            .map(|init| self.range_names(&local.pat, &init.expr));
        visit_mut::visit_local_mut(self, local);
        ties::mark_let_else(local);
        self.ranges.extend(before.into_iter().flatten());
    }

    // Items, types and paths hold only constants.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_path_mut(&mut self, _: &mut syn::Path) {}
}
