//! What a name means.

use std::cell::Cell;
use std::rc::Rc;

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Result, Stmt, UnOp, UseTree};

use super::{Parser, Term, bare, refuse};

/// Whether two names are the same to rustc. A name in a `macro_rules!` is not its caller's.
pub fn is_same(a: &Ident, b: &Ident) -> bool {
    // Spans have no `PartialEq`, but their `Debug` shows their hygiene.
    a == b && format!("{:?}", a.span()) == format!("{:?}", a.span().resolved_at(b.span()))
}

/// The variable that a capture is, or is a field of.
pub(super) fn root(capture: &Expr) -> Option<&Ident> {
    match bare(capture) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        Expr::Field(field) => root(&field.base),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => root(&unary.expr),
        _ => None,
    }
}

#[derive(Clone)]
pub(super) struct Binding {
    pub(super) name: Ident,
    pub(super) term: Term,
    /// How many loops were open when it was bound.
    loops: usize,
    /// Whether it is an iterator that has been run in part, to where the parser cannot follow.
    is_spent: Rc<Cell<bool>>,
}

const SPENT: &str =
    "a kernel cannot go on with this iterator after a part of it; make a new one, or use an index";

impl Parser {
    pub(super) fn name(&mut self, name: &Ident, term: Term) {
        self.scope.push(Binding {
            name: name.clone(),
            term,
            loops: self.loops,
            is_spent: Rc::default(),
        });
    }

    /// What `expr` is bound to, if it is a name. Another macro may have made the name or its binding,
    /// so a binding of the same name but other hygiene is the second choice.
    pub(super) fn binding(&self, expr: &Expr) -> Option<&Binding> {
        let Expr::Path(path) = bare(expr) else {
            return None;
        };
        let name = path.path.get_ident()?;
        let own = self.scope.iter().rfind(|bound| is_same(&bound.name, name));
        own.or_else(|| self.scope.iter().rfind(|bound| bound.name == *name))
    }

    pub(super) fn variable(&self, expr: &Expr) -> Result<Option<Term>> {
        let Some(bound) = self.binding(expr) else {
            return Ok(None);
        };
        if bound.is_spent.get() {
            return refuse(expr, SPENT);
        }
        if self.template.is_none()
            && bound
                .term
                .any(&|it| matches!(it, Term::Iterator(items) if items.is_lent))
        {
            self.spend(expr)?;
        }
        Ok(Some(match &bound.term {
            Term::Node(node) => node.kind.clone().at(expr.span()).into(),
            other => other.clone(),
        }))
    }

    /// Notes that a part of an iterator is run. If it has a name, that is its last use.
    pub(super) fn spend(&self, iterator: &Expr) -> Result<()> {
        match self.binding(iterator) {
            Some(bound) if bound.loops < self.loops => return refuse(iterator, SPENT),
            Some(bound) => bound.is_spent.set(true),
            None => {}
        }
        Ok(())
    }
}

/// Generated code has all of a body's items in one scope. So an item is refused if
/// its name also stands outside its block, where it means something else. A glob
/// could import any name, so only the outermost block may have one.
/// The result says whether an inner block has a `use`.
pub(super) fn check_items(body: &Expr) -> Result<bool> {
    let mut items = Items {
        body: body.to_token_stream(),
        at_top: matches!(bare(body), Expr::Block(_)),
        has_inner_use: false,
        outcome: Ok(()),
    };
    items.visit_expr_mut(&mut body.clone());
    items.outcome.map(|()| items.has_inner_use)
}

struct Items {
    body: TokenStream,
    at_top: bool,
    has_inner_use: bool,
    outcome: Result<()>,
}

impl VisitMut for Items {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let at_top = std::mem::take(&mut self.at_top);
        for statement in &block.stmts {
            let names = match statement {
                Stmt::Item(Item::Const(item)) => vec![Some(&item.ident)],
                Stmt::Item(Item::Fn(item)) => vec![Some(&item.sig.ident)],
                Stmt::Item(Item::Use(item)) => imported(&item.tree),
                _ => continue,
            };
            self.has_inner_use |= !at_top && matches!(statement, Stmt::Item(Item::Use(_)));
            if !at_top && names.contains(&None) {
                let message = "move this `use` to the top of the kernel, or name what it imports";
                self.outcome = refuse(statement, message);
            }
            for name in names.into_iter().flatten().filter(|name| *name != "_") {
                if mentions(self.body.clone(), name) > mentions(block.to_token_stream(), name) {
                    let message = "this name is also used outside its block; rename it, or move it to the top of the kernel";
                    self.outcome = refuse(name, message);
                }
            }
        }
        visit_mut::visit_block_mut(self, block);
    }

    // Items and `const` blocks are copied whole, so the names inside keep their scopes.
    fn visit_item_mut(&mut self, _: &mut Item) {}
    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}
}

/// The names that a `use` imports. `None` stands for a glob.
pub(super) fn imported(tree: &UseTree) -> Vec<Option<&Ident>> {
    match tree {
        UseTree::Path(path) => (imported(&path.tree).into_iter())
            .map(|name| name.map(|name| if name == "self" { &path.ident } else { name }))
            .collect(),
        UseTree::Name(name) => vec![Some(&name.ident)],
        UseTree::Rename(name) => vec![Some(&name.rename)],
        UseTree::Group(group) => group.items.iter().flat_map(imported).collect(),
        UseTree::Glob(_) => vec![None],
    }
}

/// How often `name` stands in `tokens`, other than after `::`.
pub(super) fn mentions(tokens: TokenStream, name: &Ident) -> usize {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let count = |at: usize| match &tokens[..=at] {
        [.., TokenTree::Group(group)] => mentions(group.stream(), name),
        [.., TokenTree::Punct(a), TokenTree::Punct(b), _]
            if (a.as_char(), a.spacing(), b.as_char()) == (':', Spacing::Joint, ':') =>
        {
            0
        }
        [.., TokenTree::Ident(other)] => usize::from(other == name),
        _ => 0,
    };
    (0..tokens.len()).map(count).sum()
}
