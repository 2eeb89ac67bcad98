//! The rewrites that scalar code and the tree have in common: macros are
//! expanded, and captures get numbers. `#[cfg]` is refused here.

use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Macro, Meta, Pat, Result, Stmt, Token};

use super::scope::{is_same, root};
use super::{bare, macros, refuse};
use crate::names;

/// Rewrites `body`. If it is a closure's, gives the paths that it captures.
pub fn normalise(parameters: &[&Pat], body: &mut Expr, is_closure: bool) -> Result<Vec<Expr>> {
    check_cfg(body)?;
    let mut rewriter = Rewriter {
        is_closure,
        bound: Vec::new(),
        captures: Vec::new(),
        macros: Vec::new(),
        error: None,
    };
    for &pattern in parameters {
        rewriter.visit_pat_mut(&mut pattern.clone());
    }
    rewriter.visit_expr_mut(body);
    if !rewriter.macros.is_empty() {
        let check = macros::are_of_std(&rewriter.macros);
        match top_block(body) {
            Some(block) => block.stmts.insert(0, check),
            None => *body = syn::parse2(names::code!(body.span() => { #check #body }))?,
        }
    }
    rewriter.error.map_or(Ok(rewriter.captures), Err)
}

fn top_block(body: &mut Expr) -> Option<&mut syn::Block> {
    match body {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            top_block(expr)
        }
        Expr::Block(block) => Some(&mut block.block),
        _ => None,
    }
}

/// Which capture a normalised expression names.
pub fn capture_number(expr: &Expr) -> Option<usize> {
    let Expr::Path(path) = expr else { return None };
    path.path
        .get_ident()?
        .to_string()
        .strip_prefix("__capture")?
        .parse()
        .ok()
}

/// Whether `attribute` is a `cfg`, or a `cfg_attr` that holds one.
fn has_cfg(attribute: &Meta) -> bool {
    attribute.path().is_ident("cfg") || cfg_attr_contents(attribute).iter().any(has_cfg)
}

/// The attributes inside a `cfg_attr`.
pub fn cfg_attr_contents(attribute: &Meta) -> Vec<Meta> {
    let inside = |input: ParseStream<'_>| {
        while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            input.parse::<TokenTree>()?;
        }
        Punctuated::<Meta, Token![,]>::parse_terminated(input)
    };
    let list = attribute
        .require_list()
        .ok()
        .filter(|list| list.path.is_ident("cfg_attr"));
    list.into_iter()
        .flat_map(|list| list.parse_args_with(inside))
        .flatten()
        .collect()
}

/// Refuses `#[cfg]`, which scalar code would obey and the tree would not.
fn check_cfg(expr: &mut Expr) -> Result<()> {
    struct Find(Result<()>);
    impl VisitMut for Find {
        fn visit_attribute_mut(&mut self, attribute: &mut syn::Attribute) {
            if self.0.is_ok() && has_cfg(&attribute.meta) {
                let message = "a kernel cannot contain `#[cfg]`; branch on a constant instead";
                self.0 = refuse(attribute, message);
            }
        }

        // Every form of the kernel copies items and `const` blocks whole.
        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
        fn visit_expr_const_mut(&mut self, constant: &mut syn::ExprConst) {
            for attribute in &mut constant.attrs {
                self.visit_attribute_mut(attribute);
            }
        }
    }
    let mut find = Find(Ok(()));
    find.visit_expr_mut(expr);
    find.0
}

struct Rewriter {
    is_closure: bool,
    bound: Vec<Ident>,
    captures: Vec<Expr>,
    /// The macros that have been expanded, and that were named with no path.
    macros: Vec<Ident>,
    error: Option<Error>,
}

impl Rewriter {
    /// Whether `expr` is a variable from outside, or a field of one.
    fn is_capture(&self, expr: &Expr) -> bool {
        root(expr).is_some_and(|name| {
            !names::is_capitalised(name) && !self.bound.iter().any(|bound| is_same(bound, name))
        })
    }

    fn capture(&mut self, expr: &mut Expr) {
        let text = |expr: &Expr| bare(expr).to_token_stream().to_string();
        let matches = |known: &Expr| {
            text(known) == text(expr)
                && root(known)
                    .zip(root(expr))
                    .is_some_and(|(a, b)| is_same(a, b))
        };
        let number = self.captures.iter().position(matches).unwrap_or_else(|| {
            self.captures.push(bare(expr).clone());
            self.captures.len() - 1
        });
        let name = names::numbered("capture", number, expr.span());
        *expr = syn::parse_quote!(#name);
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let depth = self.bound.len();
        visit(self);
        self.bound.truncate(depth);
    }

    fn expand(&mut self, mac: &Macro) -> Expr {
        let bare_name = mac
            .path
            .get_ident()
            .filter(|name| !self.macros.contains(name));
        self.macros.extend(bare_name.cloned());
        let checked = |mut expr| check_cfg(&mut expr).map(|()| expr);
        macros::expand(mac)
            .and_then(checked)
            .unwrap_or_else(|error| {
                self.error.get_or_insert(error);
                syn::parse_quote!(())
            })
    }
}

impl VisitMut for Rewriter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Macro(call) = expr {
            *expr = self.expand(&call.mac);
        }
        if self.is_closure && self.is_capture(expr) {
            return self.capture(expr);
        }
        match expr {
            // What is called is an item, or else is refused later.
            Expr::Call(call) => call
                .args
                .iter_mut()
                .for_each(|argument| self.visit_expr_mut(argument)),
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            Expr::Const(_) | Expr::Closure(_) => {}
            Expr::ForLoop(repeat) => self.scoped(|this| {
                this.visit_expr_mut(&mut repeat.expr);
                this.visit_pat_mut(&mut repeat.pat);
                this.visit_block_mut(&mut repeat.body);
            }),
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.visit_pat_mut(&mut test.pat);
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                branch
                    .else_branch
                    .iter_mut()
                    .for_each(|otherwise| self.visit_expr_mut(&mut otherwise.1));
            }
            Expr::While(repeat) => {
                self.scoped(|this| visit_mut::visit_expr_while_mut(this, repeat))
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        self.visit_expr_mut(&mut field.expr);
        if capture_number(&field.expr).is_some() {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let Stmt::Macro(call) = statement {
            *statement = Stmt::Expr(self.expand(&call.mac), call.semi_token);
        }
        match statement {
            Stmt::Local(local) => {
                local
                    .init
                    .iter_mut()
                    .for_each(|init| self.visit_local_init_mut(init));
                self.visit_pat_mut(&mut local.pat);
            }
            Stmt::Expr(expr, _) => self.visit_expr_mut(expr),
            Stmt::Item(_) | Stmt::Macro(_) => {}
        }
    }

    fn visit_pat_ident_mut(&mut self, name: &mut syn::PatIdent) {
        self.bound.push(name.ident.clone());
        visit_mut::visit_pat_ident_mut(self, name);
    }

    // Types and paths hold only constants.
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_path_mut(&mut self, _: &mut syn::Path) {}
}
