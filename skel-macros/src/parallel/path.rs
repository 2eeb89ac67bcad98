//! The variables of a function, and the paths by which a nest reaches them.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, FnArg, ItemFn, Pat, Type, UnOp};

use crate::names;
use crate::parse::{bare, is_same};

/// What a macro can tell about the names in a function, without their scopes.
#[derive(Default)]
pub struct Variables {
    /// A name for each binding.
    bound: Vec<Ident>,
    /// Those that are in no `for`'s pattern, or in that of a loop around the present one.
    visible: Vec<Ident>,
    /// The names that a plain `let mut` binds, and the parameters whose type is a `&mut`.
    declared: Vec<Ident>,
    exclusive: Vec<Ident>,
    tokens: TokenStream,
}

impl VisitMut for Variables {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.bound.push(pattern.ident.clone());
        self.visible.push(pattern.ident.clone());
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_expr_for_loop_mut(&mut self, it: &mut syn::ExprForLoop) {
        let outside = self.enter(&mut it.pat);
        self.leave(outside);
        self.visit_expr_mut(&mut it.expr);
        self.visit_block_mut(&mut it.body);
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let pattern = match &local.pat {
            Pat::Type(typed) => &*typed.pat,
            other => other,
        };
        if let Pat::Ident(name) = pattern
            && name.mutability.is_some()
        {
            self.declared.push(name.ident.clone());
        }
        visit_mut::visit_local_mut(self, local);
    }
}

impl Variables {
    pub fn of(function: &ItemFn) -> Self {
        let mut all = Self::default();
        all.visit_item_fn_mut(&mut function.clone());
        for input in &function.sig.inputs {
            if let FnArg::Typed(typed) = input
                && let (Pat::Ident(name), Type::Reference(to)) = (&*typed.pat, &*typed.ty)
                && to.mutability.is_some()
            {
                all.exclusive.push(name.ident.clone());
            }
        }
        all.tokens = function.to_token_stream();
        all
    }

    /// Makes the names of a loop's pattern visible, until the result is given to `leave`.
    pub fn enter(&mut self, pattern: &mut Pat) -> usize {
        let outside = self.visible.len();
        self.visit_pat_mut(pattern);
        outside
    }

    pub fn leave(&mut self, outside: usize) {
        self.visible.truncate(outside);
    }

    pub fn add(&mut self, name: Ident) {
        self.bound.push(name);
    }

    pub fn has(&self, name: &Ident) -> bool {
        name == "self" || self.bound.contains(name)
    }

    pub fn is_exclusive(&self, name: &Ident) -> bool {
        self.exclusive.contains(name) && self.visible.iter().filter(|it| *it == name).count() == 1
    }

    /// Whether the function mentions a variable only where it declares it, and in `tokens`.
    pub fn is_only_in(&self, name: &Ident, tokens: TokenStream) -> bool {
        let text = name.to_string();
        self.declared.contains(name)
            && mentions(self.tokens.clone(), &text) == mentions(tokens, &text) + 1
    }
}

/// A format string may mention a variable too.
fn mentions(tokens: TokenStream, name: &str) -> usize {
    let count = |token| match token {
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Ident(it) => usize::from(it == name),
        TokenTree::Literal(it) => {
            let text = it.to_string();
            usize::from(text.contains(&format!("{{{name}")) || text.contains(&format!("{name}$")))
        }
        TokenTree::Punct(_) => 0,
    };
    tokens.into_iter().map(count).sum()
}

/// A variable or a constant from outside the nest, with any fields and `*`s.
#[derive(Clone)]
pub struct Path {
    pub expr: Expr,
    pub root: Ident,
    /// The whole name of the root, and then each field or `*`.
    steps: Vec<String>,
}

impl Path {
    pub fn of(expr: &Expr, variables: &Variables) -> Option<Self> {
        let (inner, step) = match bare(expr) {
            Expr::Field(field) => (&field.base, names::member_name(&field.member)),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => (&unary.expr, "*".into()),
            Expr::Path(path) => {
                let root = names::last(&path.path);
                let is_constant = names::is_capitalised(root) && !names::is_camel_case(root);
                let is_variable = path.path.get_ident().is_some_and(|it| variables.has(it));
                return (is_constant || is_variable).then(|| Self {
                    expr: bare(expr).clone(),
                    root: root.clone(),
                    steps: vec![path.to_token_stream().to_string()],
                });
            }
            _ => return None,
        };
        let mut path = Self::of(inner, variables)?;
        path.expr = bare(expr).clone();
        path.steps.push(step);
        Some(path)
    }

    pub fn is_variable(&self) -> bool {
        self.steps.len() == 1 && !names::is_capitalised(&self.root)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.steps == other.steps && is_same(&self.root, &other.root)
    }

    /// Whether one may be part of the other. Through a `Deref`, `a.inner.x` may also be `a.x`.
    pub fn may_overlap(&self, other: &Self) -> bool {
        let [a, b] =
            [self, other].map(|it| Vec::from_iter(it.steps[1..].iter().filter(|it| *it != "*")));
        let is_part = |a: &[&String], b: &[&String]| a.starts_with(b) || a.ends_with(b);
        self.root == other.root && (is_part(&a, &b) || is_part(&b, &a))
    }
}
