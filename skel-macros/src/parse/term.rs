//! Values that exist only while a body is parsed.
//!
//! A closure, an iterator or a range leaves no trace in the tree: its uses become statements and
//! loops. A tuple or an `Option` may stay apart in the same way, and can then hold slices and `&mut`.

use std::rc::Rc;

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Error, Expr, Member, Result, UnOp};

use super::closure::Closure;
use super::iterator::Iter;
use super::range::Range;
use super::scope::root;
use super::{Parser, after, bare, borrow, branch, sequence};
use crate::names::code;
use crate::tree::{Kind, Node, Role};

/// A function of the macro's own, which takes one argument and may add statements.
pub(super) type Step = Rc<dyn Fn(&mut Parser, Term, &mut Vec<Node>) -> Result<Term>>;

/// The nodes of a term have yet to be computed, once and in order, until it is *settled*.
#[derive(Clone)]
pub(super) enum Term {
    Node(Node),
    Tuple(Vec<Term>, Span),
    /// A reference to a term that is no node.
    Ref(Box<Term>),
    /// An `Option`: a local that says whether it is `Some`, and a value that can be had only then.
    Maybe(Node, Box<Term>),
    Range(Box<Range>),
    Iterator(Box<Iter>),
    Closure(Rc<Closure>),
    Step(Step),
}

impl From<Node> for Term {
    fn from(node: Node) -> Self {
        Self::Node(node)
    }
}

impl Term {
    pub(super) fn borrowed(self) -> Self {
        match self {
            Self::Node(place) => borrow(false, place).into(),
            other => Self::Ref(other.into()),
        }
    }

    /// Puts the statements that the term needs inside it if it is a node, and in `outer` if not.
    fn after(self, own: Vec<Node>, outer: &mut Vec<Node>) -> Self {
        match self {
            Self::Node(node) => after(own, node).into(),
            other => {
                outer.extend(own);
                other
            }
        }
    }

    /// Whether the term passes the test, or one that it holds or refers to.
    pub(super) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Tuple(parts, _) => parts.iter().any(|part| part.any(test)),
            Self::Ref(inner) | Self::Maybe(_, inner) => inner.any(test),
            other => test(other),
        }
    }

    /// Whether it has variables that its uses change, and that a copy must not share.
    pub(super) fn has_state(&self) -> bool {
        self.any(&|term| match term {
            Self::Closure(closure) => closure.has_state(),
            Self::Iterator(items) => items.has_state(),
            _ => false,
        })
    }

    /// What is left behind all references to terms.
    pub(super) fn target(self) -> Self {
        match self {
            Self::Ref(inner) => inner.target(),
            other => other,
        }
    }
}

impl Parser {
    pub(super) fn expression(&mut self, expr: &Expr) -> Result<Node> {
        let mut statements = Vec::new();
        let term = self.term(expr, &mut statements)?;
        Ok(after(statements, self.node(term)?))
    }

    /// `statements` gets what must run before the term's nodes.
    pub(super) fn term(&mut self, expr: &Expr, statements: &mut Vec<Node>) -> Result<Term> {
        let term = self.in_place(expr, statements)?;
        Ok(match is_place(expr) {
            true => self.copy_closures(term, statements),
            false => term,
        })
    }

    /// As [`Self::term`], but a closure is not copied out of its variable.
    pub(super) fn in_place(&mut self, expr: &Expr, statements: &mut Vec<Node>) -> Result<Term> {
        Ok(match self.expanded(expr, statements)? {
            // What was expanded may end in a variable, which `&mut` or a method must not reach.
            Term::Node(node) if self.template.is_none() && !is_place(expr) && node.is_place() => {
                let span = node.span;
                sequence(vec![node], span).into()
            }
            term => term,
        })
    }

    fn expanded(&mut self, expr: &Expr, statements: &mut Vec<Node>) -> Result<Term> {
        let (expr, span) = (bare(expr), expr.span());
        match expr {
            Expr::Path(_) => match self.variable(expr)? {
                Some(term) => Ok(term),
                None => self.simple(expr).map(Term::Node),
            },
            Expr::Tuple(tuple) if !tuple.elems.is_empty() => {
                Ok(Term::Tuple(self.terms(&tuple.elems, statements)?, span))
            }
            Expr::Field(field) => {
                let base = self.base(&field.base, statements)?;
                let is_temporary = self.template.is_none() && root(&field.base).is_none();
                self.field(base, is_temporary, &field.member, span, statements)
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let reference = self.base(&unary.expr, statements)?;
                self.dereference(reference, span)
            }
            Expr::Reference(reference) => self.reference(reference, span, statements),
            Expr::Range(range) => self.range(range),
            Expr::Closure(closure) => self.closure(closure, statements),
            Expr::Call(call) => self.call(call, statements),
            Expr::MethodCall(call) => self.method_call(call, statements),
            Expr::Try(tried) => self.tried(tried, statements),
            Expr::Macro(call) => self.intrinsic(&call.mac, statements),
            _ => self.simple(expr).map(Term::Node),
        }
    }

    /// As [`Self::term`], but a node keeps its statements to itself, so that a place stays one.
    pub(super) fn base(&mut self, expr: &Expr, statements: &mut Vec<Node>) -> Result<Term> {
        let mut own = Vec::new();
        let term = self.term(expr, &mut own)?;
        Ok(term.after(own, statements))
    }

    /// Terms that are computed in order.
    pub(super) fn terms<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
        statements: &mut Vec<Node>,
    ) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for expr in exprs {
            let mut own = Vec::new();
            let term = self.base(expr, &mut own)?;
            if !own.is_empty() {
                terms = self.settle_all(terms, statements);
                statements.extend(own);
            }
            terms.push(term);
        }
        Ok(terms)
    }

    /// Computes the term's nodes into locals that keep their values.
    pub(super) fn settle(&mut self, term: Term, statements: &mut Vec<Node>) -> Term {
        match term {
            Term::Node(node) => self.steady(node, statements).into(),
            Term::Tuple(parts, span) => Term::Tuple(self.settle_all(parts, statements), span),
            Term::Ref(inner) => Term::Ref(self.settle(*inner, statements).into()),
            Term::Range(range) => Term::Range(range.map(|end| self.steady(end, statements)).into()),
            settled => settled,
        }
    }

    pub(super) fn settle_all(&mut self, terms: Vec<Term>, statements: &mut Vec<Node>) -> Vec<Term> {
        terms
            .into_iter()
            .map(|term| self.settle(term, statements))
            .collect()
    }

    pub(super) fn is_steady(&self, node: &Node) -> bool {
        matches!(node.kind, Kind::Local(local) if !self.locals[local].mutable && self.locals[local].role != Role::Capture)
    }

    pub(super) fn steady(&mut self, node: Node, statements: &mut Vec<Node>) -> Node {
        match self.is_steady(&node) {
            true => node,
            false => self.keep("value", node, statements),
        }
    }

    /// The term as a value of the tree.
    pub(super) fn node(&mut self, term: Term) -> Result<Node> {
        let (span, message) = match term {
            Term::Node(node) => return Ok(node),
            Term::Tuple(parts, span) => {
                let parts = parts
                    .into_iter()
                    .map(|part| self.node(part))
                    .collect::<Result<_>>()?;
                return Ok(self.record(None, parts, span));
            }
            Term::Ref(inner) => return Ok(borrow(false, self.node(*inner)?)),
            Term::Maybe(holds, value) => {
                let (span, value) = (holds.span, self.node(*value)?);
                let [some, none] = [code!(span => __skel::Some), code!(span => __skel::None)]
                    .map(|path| Some(syn::parse_quote!(#path)));
                let (some, none) = (
                    self.record(some, vec![value], span),
                    self.record(none, Vec::new(), span),
                );
                return Ok(branch(holds, some, none));
            }
            Term::Range(range) => (
                range.span,
                "a kernel can name a range, loop over it and slice with it, but not store it or pass it on; pass its ends",
            ),
            Term::Iterator(iterator) => (
                iterator.span,
                "a kernel can name an iterator, but not store it, pass it on or choose one by a branch; end it here, as with `for`, `sum` or `fold`",
            ),
            Term::Closure(closure) => (
                closure.span(),
                "a kernel can name a closure, call it and pass it on, but not store it, return it or choose one by a branch; put the branch inside it",
            ),
            Term::Step(_) => unreachable!("templates only call steps"),
        };
        Err(Error::new(span, message))
    }

    fn field(
        &mut self,
        base: Term,
        is_temporary: bool,
        member: &Member,
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let base = match base.target() {
            Term::Node(node) => node.into(),
            // The ends of a named range may be assigned to.
            Term::Range(range) if !is_temporary => Term::Range(range),
            other => self.settle(other, statements),
        };
        let part = |part| match part {
            // A temporary's part is settled, and so may be another's variable.
            Term::Node(node) if is_temporary => sequence(vec![node], span).into(),
            other => other,
        };
        Ok(match (base, member) {
            (Term::Tuple(mut parts, _), Member::Unnamed(at))
                if (at.index as usize) < parts.len() =>
            {
                part(parts.swap_remove(at.index as usize))
            }
            (Term::Range(range), Member::Named(name)) if range.end_named(name).is_some() => {
                part(range.end_named(name).expect("it has that end").into())
            }
            (base, _) => match self.node(base)? {
                Node {
                    kind: Kind::Constant(whole),
                    ..
                } => Kind::Constant(quote::quote!(#whole.#member)),
                base => Kind::Field(base.into(), member.clone()),
            }
            .at(span)
            .into(),
        })
    }

    pub(super) fn dereference(&mut self, reference: Term, span: Span) -> Result<Term> {
        match reference {
            Term::Ref(inner) => Ok(*inner),
            other => Ok(Kind::Deref(self.node(other)?.into()).at(span).into()),
        }
    }

    fn reference(
        &mut self,
        reference: &syn::ExprReference,
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let mutable = reference.mutability.is_some();
        let mut own = Vec::new();
        let target = self.in_place(&reference.expr, &mut own)?;
        let target = target.after(own, statements);
        let place = match target {
            Term::Iterator(_) | Term::Range(_) if mutable => {
                self.spend(&reference.expr)?;
                return Ok(self.iterator(target, span, statements)?.lent());
            }
            Term::Node(_) | Term::Tuple(..) | Term::Maybe(..) if mutable => self.node(target)?,
            Term::Node(place) => place,
            other => return Ok(other.borrowed()),
        };
        if mutable {
            self.check_writable(&place)?;
        }
        Ok(borrow(mutable, place).kind.at(span).into())
    }
}

/// Whether rustc takes `expr` for a place, and not for a value.
fn is_place(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        other => matches!(other, Expr::Path(_) | Expr::Field(_) | Expr::Index(_)),
    }
}
