//! Marks each place where scalar code may compare a float with zero. `kernel/ties.rs` in skel-kernel says why.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Lit, UnOp};

use crate::names::{self, code};
use crate::parse::bare;

/// Whether an operand could be a float that is zero.
pub(super) fn may_be_zero(operand: &Expr) -> bool {
    match bare(operand) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => may_be_zero(&unary.expr),
        Expr::Lit(literal) => match &literal.lit {
            Lit::Float(float) => float.base10_parse::<f32>().is_ok_and(|it| it == 0.0),
            Lit::Int(integer) => integer.suffix().starts_with('f'),
            _ => false,
        },
        Expr::Cast(cast) => !cast.ty.to_token_stream().to_string().ends_with("size"),
        _ => true,
    }
}

/// `<`, `<=`, `>` or `>=`.
pub(super) fn compare(
    left: &impl ToTokens,
    operator: &impl ToTokens,
    right: &impl ToTokens,
) -> TokenStream {
    code!(operator.span() => ({
        let __right = __skel::Slot::NEW;
        __skel::compared(__right, (#left) #operator *__skel::right(__right, &(#right)))
    }))
}

/// Whether a built-in method of this name compares.
pub(super) fn compares(name: &Ident) -> bool {
    names::among("partial_cmp contains is_sorted", name)
}

pub(super) fn unforeseen(call: &impl ToTokens) -> TokenStream {
    code!(call.span() => __skel::unforeseen(#call))
}

/// Finds a range pattern that may begin or end at a float's zero.
#[derive(Default)]
struct Ranges {
    found: bool,
}

impl VisitMut for Ranges {
    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        if let syn::Pat::Range(range) = pattern {
            let mut ends = range.start.iter().chain(&range.end);
            let is_discrete = |end: &Expr| {
                matches!(end, Expr::Lit(it) if !matches!(it.lit, Lit::Float(_)))
                    && !may_be_zero(end)
            };
            self.found |=
                !ends.clone().any(|end| is_discrete(end)) && ends.any(|end| may_be_zero(end));
        }
        visit_mut::visit_pat_mut(self, pattern);
    }
}

fn tests_zero(search: impl FnOnce(&mut Ranges)) -> bool {
    let mut ranges = Ranges::default();
    search(&mut ranges);
    ranges.found
}

fn keep_branch(block: &mut Block) {
    let call = code!(block.span() => __skel::keep_branch(););
    block.stmts.insert(0, syn::parse_quote!(#call));
}

pub(super) fn mark_arm(arm: &mut syn::Arm) {
    if tests_zero(|it| it.visit_pat_mut(&mut arm.pat)) {
        let body = bare(&arm.body);
        let marked = match body {
            Expr::Lit(_) => {
                code!(body.span() => { __skel::keep_branch(); __skel::unforeseen(#body) })
            }
            _ => code!(body.span() => { __skel::keep_branch(); (#body) }),
        };
        *arm.body = syn::parse_quote!(#marked);
    }
}

pub(super) fn mark_if(branch: &mut syn::ExprIf) {
    if tests_zero(|it| it.visit_expr_mut(&mut branch.cond)) {
        keep_branch(&mut branch.then_branch);
    }
}

pub(super) fn mark_let_else(local: &mut syn::Local) {
    if let Some((_, otherwise)) = local.init.as_mut().and_then(|init| init.diverge.as_mut())
        && let Expr::Block(otherwise) = &mut **otherwise
        && tests_zero(|it| it.visit_pat_mut(&mut local.pat))
    {
        keep_branch(&mut otherwise.block);
    }
}
