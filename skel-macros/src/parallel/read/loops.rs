//! Loops, `break` and `continue`.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprForLoop, Label, Lifetime, Lit, RangeLimits, Result, UnOp};

use super::iterator::{Item, Range, Sequence};
use super::statement::is_mutable;
use super::{Open, Reader, Term};
use crate::parallel::classes::Class;
use crate::parallel::refusal::refuse;
use crate::parallel::tree::{Kind, Loop, Node, Origin};
use crate::parse::bare;

/// An inner loop of so few rounds is unrolled, so that its indices are affine in the loops outside.
pub const MOST_UNROLLED: usize = 4;
const MOST_COPIES: usize = 9;

/// The values of a range of literals.
pub fn literal_rounds(iterator: &Expr) -> Option<std::ops::Range<i64>> {
    fn value(expr: &Expr) -> Option<i64> {
        match bare(expr) {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Int(it), ..
            }) => it.base10_parse::<i32>().ok().map(i64::from),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => Some(-value(&unary.expr)?),
            _ => None,
        }
    }
    let Expr::Range(range) = bare(iterator) else {
        return None;
    };
    let beyond = i64::from(matches!(range.limits, RangeLimits::Closed(_)));
    Some(value(range.start.as_ref()?)?..value(range.end.as_ref()?)? + beyond)
}

/// How many copies unrolling a loop and all inside it makes of a statement, if that can be done.
fn copies(it: &ExprForLoop) -> Option<usize> {
    struct Inner(Option<usize>);
    impl VisitMut for Inner {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            match expr {
                Expr::ForLoop(inner) => self.0 = self.0.zip(copies(inner)).map(|(a, b)| a.max(b)),
                Expr::While(_) | Expr::Loop(_) | Expr::Break(_) | Expr::Continue(_) => {
                    self.0 = None
                }
                _ => visit_mut::visit_expr_mut(self, expr),
            }
        }
    }
    let rounds = literal_rounds(&it.expr)?.take(MOST_UNROLLED + 1).count();
    let mut inner = Inner((1..=MOST_UNROLLED).contains(&rounds).then_some(1));
    inner.visit_block_mut(&mut it.body.clone());
    inner.0?.checked_mul(rounds)
}

impl Reader<'_> {
    /// Adds the statements of a loop, a `break` or a `continue`.
    pub(super) fn control(&mut self, expr: &Expr) -> Result<()> {
        let span = expr.span();
        let (label, condition, body) = match expr {
            Expr::ForLoop(it) => return self.for_loop(it),
            Expr::Break(it) if it.expr.is_none() => return self.leave(expr, it.label.as_ref(), 0),
            Expr::Continue(it) => return self.leave(expr, it.label.as_ref(), 1),
            Expr::While(it) => (&it.label, self.value_of(&it.cond, Class::BOOL)?, &it.body),
            Expr::Loop(it) => (
                &it.label,
                Node::new(Kind::Literal("true".into(), Class::BOOL), [], span),
                &it.body,
            ),
            _ => return refuse(expr, "it has a `break` with a value"),
        };
        self.repeat(
            label.as_ref(),
            body,
            |_| Ok(()),
            |body| Node::new(Kind::While, [condition, body], span),
        )
    }

    /// `exit` is 0 for a `break`, and 1 for a `continue`.
    fn leave(&mut self, expr: &Expr, label: Option<&Lifetime>, exit: usize) -> Result<()> {
        let depth = self
            .open
            .iter()
            .rposition(|it| label.is_none() || it.label.as_ref() == label);
        let Some(depth) = depth.filter(|&depth| depth > 0 || exit == 1) else {
            return refuse(expr, "it may end early");
        };
        let (block, is_used) = &mut self.open[depth].exits[exit];
        *is_used = true;
        self.statements
            .push(Node::new(Kind::Leave(*block), [], expr.span()));
        Ok(())
    }

    /// Adds the loop that `finish` makes of a body, whose first statements `begin` adds.
    fn repeat(
        &mut self,
        label: Option<&Label>,
        body: &Block,
        begin: impl FnOnce(&mut Self) -> Result<()>,
        finish: impl FnOnce(Node) -> Node,
    ) -> Result<()> {
        let exits = [self.labels, self.labels + 1].map(|block| (block, false));
        self.labels += 2;
        self.open.push(Open {
            label: label.map(|it| it.name.clone()),
            exits,
        });
        let span = body.span();
        let mut body = self.scoped(span, |this| {
            this.declaring(true, begin)
                .and_then(|()| this.all(&body.stmts))
        })?;
        let [outside, inside] = self.open.pop().expect("the loop is open").exits;
        let labelled =
            |block, node| Node::new(Kind::Labelled(block), [Node::block(vec![node], span)], span);
        if inside.1 {
            body = Node::block(vec![labelled(inside.0, body)], span);
        }
        let node = finish(body);
        self.statements.push(if outside.1 {
            labelled(outside.0, node)
        } else {
            node
        });
        Ok(())
    }

    pub(super) fn for_loop(&mut self, it: &ExprForLoop) -> Result<()> {
        let (span, sources) = (it.for_token.span, &mut self.nest.sources);
        let source = sources
            .iter()
            .position(|known| std::ptr::eq(known.0, it))
            .unwrap_or_else(|| {
                sources.push((it, span));
                sources.len() - 1
            });
        let sequence = match bare(&it.expr) {
            Expr::Range(range) => {
                let range = self.range(range)?;
                if source > 0
                    && copies(it).is_some_and(|copies| self.copies * copies <= MOST_COPIES)
                {
                    return self.unroll(it, range.class);
                }
                if !self.slides(&range) {
                    return self.counted(it, source, range, None);
                }
                self.declaring(true, |this| this.numbers(range))?
            }
            other => self.declaring(true, |this| this.sequence(other))?,
        };
        let Sequence { count, item } = sequence;
        let range = Range {
            start: Node::usize(0, span),
            end: count,
            class: Class::USIZE,
            is_inclusive: false,
        };
        self.counted(it, source, range, Some(item))
    }

    /// Whether a range moves with an outer loop and keeps its length, as `i..i + n` does.
    fn slides(&self, range: &Range) -> bool {
        let ends = self
            .nest
            .affine(&range.start)
            .zip(self.nest.affine(&range.end));
        ends.is_some_and(|(start, end)| {
            !start.poly.is_invariant() && end.poly.minus(&start.poly).is_invariant()
        })
    }

    /// A loop over a range, whose values are the positions of the `item` if there is one.
    fn counted(
        &mut self,
        it: &ExprForLoop,
        source: usize,
        range: Range,
        item: Option<Item>,
    ) -> Result<()> {
        let (
            Range {
                start,
                end,
                class,
                is_inclusive,
            },
            span,
        ) = (range, it.for_token.span);
        let id = self.nest.loops.len();
        let variable = self.local(Origin::Loop(id), class);
        self.nest.loops.push(Loop {
            source,
            variable,
            start: start.clone(),
            end: end.clone(),
            is_inclusive,
        });
        let value = Node::new(Kind::Local(variable), [], span);
        let begin = |this: &mut Self| match &item {
            Some(item) => this.bind_item(&it.pat, item, value),
            None if is_mutable(&it.pat) => {
                let copy = this.declare((value, class), true);
                this.name(&it.pat, Term::Value(copy))
            }
            None => this.name(&it.pat, Term::Value(variable)),
        };
        self.repeat(it.label.as_ref(), &it.body, begin, |body| {
            Node::new(Kind::For(id), [start, end, body], span)
        })
    }

    fn unroll(&mut self, it: &ExprForLoop, class: Class) -> Result<()> {
        let rounds = literal_rounds(&it.expr).expect("the range has been looked at");
        let (outer, depth) = (self.copies, self.scope.len());
        self.copies *= rounds.clone().count();
        for round in rounds {
            let local = self.declare(
                (literal(round, class, it.pat.span()), class),
                is_mutable(&it.pat),
            );
            self.name(&it.pat, Term::Value(local))?;
            self.all(&it.body.stmts)?;
            self.scope.truncate(depth);
        }
        self.copies = outer;
        Ok(())
    }
}

fn literal(value: i64, class: Class, span: Span) -> Node {
    let mut node = Node::new(Kind::Literal(value.abs().to_string(), class), [], span);
    if value < 0 {
        node = Node::new(Kind::Unary("-".into()), [node], span);
    }
    Node::new(Kind::Typed(class), [node], span)
}
