//! Blocks, `let`s and assignments.

use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Block, Expr, Macro, Pat, Result, Stmt};

use super::place::Place;
use super::{Reader, Term, Typed, carried, not_primitive};
use crate::names;
use crate::parallel::classes::ANY;
use crate::parallel::refusal::{quoted, refuse};
use crate::parallel::tree::{Kind, Node, Origin, Target, Total, Unnamed};
use crate::parallel::update::as_update;
use crate::parse::bare;

pub(super) fn macro_reason(call: &Macro) -> String {
    let name = names::last(&call.path);
    match names::among("print println eprint eprintln write writeln dbg", name) {
        true => format!("it does I/O with `{name}!`"),
        false => format!("it calls the macro `{name}!`"),
    }
}

/// Makes statements of the values with which a node's blocks end. A call's stand-in gives a number,
/// also where the function gives nothing.
pub(super) fn discard(node: &mut Node) {
    match &mut node.kind {
        Kind::Block { has_value } => {
            *has_value = false;
            node.children.last_mut().into_iter().for_each(discard);
        }
        Kind::If => node.children[1..].iter_mut().for_each(discard),
        _ => {}
    }
}

impl Reader<'_> {
    /// The block of the statements that `read` adds.
    pub(super) fn scoped(
        &mut self,
        span: Span,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Node> {
        let (outer, depth) = (std::mem::take(&mut self.statements), self.scope.len());
        read(self)?;
        self.scope.truncate(depth);
        Ok(Node::block(
            std::mem::replace(&mut self.statements, outer),
            span,
        ))
    }

    pub(super) fn block(&mut self, block: &Block) -> Result<Typed> {
        let (statements, last) = match &block.stmts[..] {
            [statements @ .., Stmt::Expr(last, None)] => (statements, Some(last)),
            statements => (statements, None),
        };
        let class = self.nest.classes.fresh(ANY);
        let mut node = self.scoped(block.span(), |this| {
            this.all(statements)?;
            let value = last.map(|last| this.value_of(last, class)).transpose()?;
            this.statements.extend(value);
            Ok(())
        })?;
        node.kind = Kind::Block {
            has_value: last.is_some(),
        };
        Ok((node, class))
    }

    pub(super) fn all(&mut self, statements: &[Stmt]) -> Result<()> {
        statements.iter().try_for_each(|statement| match statement {
            Stmt::Local(local) => match &local.init {
                Some(init) if init.diverge.is_none() => self.bind(&local.pat, &init.expr),
                _ => refuse(local, "it has a `let` with no value, or with an `else`"),
            },
            Stmt::Expr(expr, _) => self.statement(bare(expr)),
            Stmt::Macro(call) => refuse(&call.mac, macro_reason(&call.mac)),
            Stmt::Item(item) => refuse(item, "it declares an item"),
        })
    }

    fn statement(&mut self, expr: &Expr) -> Result<()> {
        if let Expr::ForLoop(_) = expr {
            return self.control(expr);
        }
        if let Expr::Assign(assign) = expr
            && self.declare_private(assign)?
        {
            return Ok(());
        }
        let (mut node, _) = self.value(expr)?;
        discard(&mut node);
        self.statements.push(node);
        Ok(())
    }

    /// Takes `t = value` for a `let`, if `t` is declared outside but used only in the nest. A use
    /// that this does not reach makes `t` a scalar too, which `check_paths` refuses.
    fn declare_private(&mut self, assign: &syn::ExprAssign) -> Result<bool> {
        let Some(path) = self.outer(&assign.left).filter(|path| path.is_variable()) else {
            return Ok(false);
        };
        let is_scalar = |this: &Self| this.nest.scalars.iter().any(|it| it.path.is(&path));
        if is_scalar(self)
            || !self
                .variables
                .is_only_in(&path.root, self.root.to_token_stream())
        {
            return Ok(false);
        }
        let (value, class) = self.value(&assign.right)?;
        if is_scalar(self) {
            return carried(&assign.left, &assign.right);
        }
        let is_it = |known: &Unnamed| matches!(known, Unnamed::Private(known) if known.is(&path));
        match self.nest.unnamed.iter().find(|known| is_it(&known.0)) {
            Some(known) => self.unify(known.1, class, assign.span())?,
            None => self
                .nest
                .unnamed
                .push((Unnamed::Private(path.clone()), class)),
        }
        let local = self.declare(
            (Node::new(Kind::Typed(class), [value], assign.span()), class),
            true,
        );
        self.scope.push((path.root, Term::Value(local)));
        Ok(true)
    }

    fn bind(&mut self, pattern: &Pat, expr: &Expr) -> Result<()> {
        let mut terms = Vec::new();
        self.terms(pattern, expr, &mut terms)?;
        terms
            .into_iter()
            .try_for_each(|(pattern, term)| self.name(pattern, term))
    }

    /// Evaluates all parts of a `let`, before any gets its name.
    fn terms<'p>(
        &mut self,
        pattern: &'p Pat,
        expr: &Expr,
        terms: &mut Vec<(&'p Pat, Term)>,
    ) -> Result<()> {
        let term = match (pattern, bare(expr)) {
            (Pat::Tuple(parts), Expr::Tuple(values)) if parts.elems.len() == values.elems.len() => {
                return (parts.elems.iter().zip(&values.elems))
                    .try_for_each(|(part, value)| self.terms(part, value, terms));
            }
            (Pat::Type(typed), _) => {
                let class = self.class_of(&typed.ty)?;
                let value = Node::new(
                    Kind::Typed(class),
                    [self.value_of(expr, class)?],
                    expr.span(),
                );
                terms.push((
                    &typed.pat,
                    Term::Value(self.declare((value, class), is_mutable(&typed.pat))),
                ));
                return Ok(());
            }
            _ if self.is_slice(expr) => Term::Slice(self.declaring(true, |this| this.slice(expr))?),
            (_, Expr::Reference(to)) if to.mutability.is_some() => {
                let Place::Item(array, at) = self.place(&to.expr)? else {
                    return refuse(expr, "it borrows a variable mutably");
                };
                let class = crate::parallel::classes::Class::USIZE;
                let fixed = self.declaring(true, |this| {
                    at.into_iter()
                        .map(|it| this.fixed((it, class)))
                        .collect::<Result<_>>()
                });
                Term::Item(array, fixed?)
            }
            (_, Expr::Path(_)) if matches!(self.own(expr), Some(Term::Item(..))) => {
                return refuse(expr, "it moves a `&mut`");
            }
            _ => {
                let value = self.value(expr)?;
                Term::Value(self.declare(value, is_mutable(pattern)))
            }
        };
        terms.push((pattern, term));
        Ok(())
    }

    pub(super) fn name(&mut self, pattern: &Pat, term: Term) -> Result<()> {
        match (pattern, &term) {
            (Pat::Wild(_), _) => Ok(()),
            (Pat::Paren(inner), _) => self.name(&inner.pat, term),
            (Pat::Reference(to), Term::Value(_)) => self.name(&to.pat, term),
            (Pat::Ident(name), _)
                if name.by_ref.is_none()
                    && name.subpat.is_none()
                    && !names::is_capitalised(&name.ident)
                    && (name.mutability.is_none() || matches!(term, Term::Value(_))) =>
            {
                self.scope.push((name.ident.clone(), term));
                Ok(())
            }
            _ => refuse(pattern, format!("it has the pattern {}", quoted(pattern))),
        }
    }

    pub(super) fn assignment(
        &mut self,
        left: &Expr,
        operator: Option<&str>,
        right: &Expr,
    ) -> Result<Typed> {
        let ((value, own), place, span) = (self.value(right)?, self.place(left)?, left.span());
        let (old, class) = self.read_place(&place, left);
        match operator {
            Some(name) => _ = self.operator(name, class, own, span)?,
            None => self.unify(class, own, span)?,
        }
        let (operator, source) = (operator.map(str::to_owned), old.source.clone());
        let node = match place {
            Place::Local(local) => {
                let is_direct = matches!(bare(left), Expr::Path(_));
                if !is_direct || !matches!(self.nest.locals[local].0, Origin::Mutable) {
                    return refuse(
                        left,
                        "it writes through a reference that the attribute cannot follow",
                    );
                }
                Node::new(Kind::Assign(local, operator), [value], span)
            }
            Place::Item(array, at) => {
                self.nest.arrays[array].is_written = true;
                Node::new(
                    Kind::Write(array, operator),
                    [vec![value], at].concat(),
                    span,
                )
            }
            Place::Scalar(scalar) => {
                let Some((join, term)) = as_update(&old, operator.as_deref(), &value) else {
                    return refuse(
                        left,
                        format!(
                            "{} outlives a round, and this is no reduction of it",
                            quoted(left)
                        ),
                    );
                };
                self.nest.scalars[scalar].is_written = true;
                let total = Total {
                    target: Target::Scalar(scalar),
                    operator: join.operator,
                    class,
                };
                Node::new(
                    Kind::Reduce(self.nest.total(total, &old)?, join),
                    [term],
                    span,
                )
            }
        };
        if names::is_capitalised(&root_of(left).ok_or_else(|| not_primitive(span))?) {
            return refuse(left, "it writes to a constant or a static");
        }
        Ok((Node { source, ..node }, self.nest.classes.fresh(ANY)))
    }
}

/// The name with which a place begins.
fn root_of(place: &Expr) -> Option<proc_macro2::Ident> {
    match bare(place) {
        Expr::Path(path) => Some(names::last(&path.path).clone()),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => root_of(inner),
        _ => None,
    }
}

pub(super) fn is_mutable(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name.mutability.is_some(),
        Pat::Paren(syn::PatParen { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => {
            is_mutable(pat)
        }
        _ => false,
    }
}
