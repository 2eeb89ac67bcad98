//! The rewrites that scalar code and the tree have in common: macros are
//! expanded, captures get numbers, and a function that stands for a closure becomes one.
//! `#[cfg]` is refused here.

use proc_macro2::{Ident, TokenTree};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Macro, Meta, Pat, Result, Stmt, Token};

use super::captures::{Capture, Captures, capture_number, iterable};
use super::scope::{imported, is_same, root};
use super::vocabulary::{closure_parameters, is_iterator, iterator_function};
use super::{bare, macros, refuse};
use crate::names;

/// Rewrites `body`. If it is a closure's, gives the paths that it captures.
pub fn normalise(parameters: &[&Pat], body: &mut Expr, is_closure: bool) -> Result<Vec<Capture>> {
    check_cfg(body)?;
    let mut rewriter = Rewriter {
        is_closure,
        bound: Vec::new(),
        functions: Vec::new(),
        has_glob: false,
        captures: Captures::default(),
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
    rewriter.error.map_or(Ok(rewriter.captures.0), Err)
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

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Value,
    Iterator,
    Closure,
}

struct Rewriter {
    is_closure: bool,
    /// The variables in scope.
    bound: Vec<(Ident, Holds)>,
    /// The names that items of the body bring, and whether a glob may bring more.
    functions: Vec<Ident>,
    has_glob: bool,
    captures: Captures,
    /// The macros that have been expanded, and that were named with no path.
    macros: Vec<Ident>,
    error: Option<Error>,
}

impl Rewriter {
    /// If `expr` is a variable of the body or a field of one: what that holds.
    fn bound(&self, expr: &Expr) -> Option<Holds> {
        let name = root(expr)?;
        self.bound
            .iter()
            .rfind(|bound| is_same(&bound.0, name))
            .map(|bound| bound.1)
    }

    /// Whether `expr` is a variable from outside, or a field of one.
    fn is_capture(&self, expr: &Expr) -> bool {
        self.is_closure
            && root(expr).is_some_and(|name| !names::is_capitalised(name))
            && self.bound(expr).is_none()
    }

    fn is_iterator(&self, expr: &Expr) -> bool {
        is_iterator(expr, &|name| self.bound(name) == Some(Holds::Iterator))
    }

    fn holds(&self, expr: &Expr) -> Holds {
        match bare(expr) {
            Expr::Closure(_) => Holds::Closure,
            Expr::Reference(reference) => self.holds(&reference.expr),
            _ if self.is_iterator(expr) => Holds::Iterator,
            name => self.bound(name).unwrap_or(Holds::Value),
        }
    }

    fn call(&mut self, call: &mut syn::ExprCall) {
        call.args
            .iter_mut()
            .for_each(|argument| self.visit_expr_mut(argument));
        if iterator_function(call) == Some("zip") {
            call.args.iter_mut().for_each(iterable);
        }
        let (Expr::Path(path), count) = (bare(&call.func), call.args.len()) else {
            return self.visit_expr_mut(&mut call.func);
        };
        let name = names::last(&path.path);
        let is_of_std = iterator_function(call).is_some()
            || names::std_function(path, count).is_some()
            || names::path_method(path, count).is_some()
            || names::among("from try_from from_fn", name);
        if is_of_std
            || names::is_capitalised(name)
            || name.to_string().starts_with("__")
            || self.bound(&call.func).is_some()
        {
            return;
        }
        let may_be_kernel = self.is_capture(&call.func)
            && (1..=7).contains(&count)
            && !self.has_glob
            && !self.functions.contains(name);
        // A kernel takes no closure, and for a function the typed copy has another type in its place.
        if may_be_kernel
            && call
                .args
                .iter()
                .all(|argument| self.holds(argument) != Holds::Closure)
        {
            self.captures.callee(&mut call.func, count);
        }
        call.args
            .iter_mut()
            .for_each(|argument| self.captures.lend(argument));
    }

    fn method_call(&mut self, call: &mut syn::ExprMethodCall) {
        let is_iterator = self.is_iterator(&call.receiver);
        if let (Some(count), Some(last)) =
            (closure_parameters(call, is_iterator), call.args.last_mut())
            && let Expr::Path(path) = bare(last)
            && (names::is_camel_case(names::last(&path.path))
                || !names::is_capitalised(names::last(&path.path)))
            && self.bound(last).is_none()
        {
            let span = last.span();
            let parameters =
                Vec::from_iter((0..count).map(|number| names::numbered("x", number, span)));
            let called = quote::quote_spanned!(span=> #path(#(#parameters),*));
            *last = syn::parse2(names::code!(span => |#(#parameters),*| #called))
                .expect("generated code parses");
        }
        visit_mut::visit_expr_method_call_mut(self, call);
        if is_iterator && names::among("zip chain", &call.method) {
            call.args.iter_mut().for_each(iterable);
        }
        if !is_iterator && !names::is_reserved(&call.method) && !names::is_replaced(&call.method) {
            call.args
                .iter_mut()
                .for_each(|argument| self.captures.lend(argument));
        }
    }

    /// A function inside a kernel is marked for the user.
    fn item(&mut self, item: &mut syn::Item) {
        match item {
            syn::Item::Fn(function) => {
                if !function
                    .attrs
                    .iter()
                    .any(|it| names::last(it.path()) == "kernel_fn")
                {
                    function
                        .attrs
                        .insert(0, syn::parse_quote!(#[::skel::kernel_fn]));
                }
                self.functions.push(function.sig.ident.clone());
            }
            syn::Item::Use(import) => {
                let names = imported(&import.tree);
                self.has_glob |= names.contains(&None);
                self.functions.extend(names.into_iter().flatten().cloned());
            }
            _ => {}
        }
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
        if self.is_capture(expr) {
            return self.captures.value(expr);
        }
        match expr {
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            Expr::Const(_) => {}
            Expr::Closure(closure) => {
                self.scoped(|this| visit_mut::visit_expr_closure_mut(this, closure))
            }
            Expr::ForLoop(repeat) => self.scoped(|this| {
                this.visit_expr_mut(&mut repeat.expr);
                iterable(&mut repeat.expr);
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
        for statement in &mut block.stmts {
            if let Stmt::Item(item) = statement {
                self.item(item);
            }
        }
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
                let holds = local
                    .init
                    .as_ref()
                    .map_or(Holds::Value, |init| self.holds(&init.expr));
                local
                    .init
                    .iter_mut()
                    .for_each(|init| self.visit_local_init_mut(init));
                let first = self.bound.len();
                self.visit_pat_mut(&mut local.pat);
                self.bound[first..]
                    .iter_mut()
                    .for_each(|bound| bound.1 = holds);
            }
            Stmt::Expr(expr, _) => self.visit_expr_mut(expr),
            Stmt::Item(_) | Stmt::Macro(_) => {}
        }
    }

    fn visit_pat_ident_mut(&mut self, name: &mut syn::PatIdent) {
        self.bound.push((name.ident.clone(), Holds::Value));
        visit_mut::visit_pat_ident_mut(self, name);
    }

    // Types and paths hold only constants.
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_path_mut(&mut self, _: &mut syn::Path) {}
}
