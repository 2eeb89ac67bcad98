//! Blocks, statements, branches, loops and jumps.

use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, Item, Lifetime, Pat, Result, Stmt};

use super::binding::simple_name;
use super::scope::is_same;
use super::{Exit, ExitKind, Parser, Term, bare, block, branch, refuse, require, sequence};
use crate::tree::{Kind, Label, Node};

impl Parser {
    pub(super) fn control(&mut self, expr: &Expr) -> Result<Node> {
        let span = expr.span();
        match expr {
            Expr::Block(syn::ExprBlock {
                label: None, block, ..
            }) => self.statements(block),
            Expr::Block(syn::ExprBlock {
                label,
                block: inside,
                ..
            }) => {
                let leave = self.label();
                Ok(block(
                    leave,
                    self.within(label.as_ref(), leave, ExitKind::Block, |this| {
                        this.statements(inside)
                    })?,
                ))
            }
            Expr::If(test) => self.conditional(test),
            Expr::Match(choice) => self.choice(choice),
            Expr::Loop(repeat) => self.repeat(repeat.label.as_ref(), None, &repeat.body),
            Expr::While(repeat) => {
                self.repeat(repeat.label.as_ref(), Some(&repeat.cond), &repeat.body)
            }
            Expr::ForLoop(repeat) => self.scoped(|this| this.for_loop(repeat)),
            Expr::Break(jump) => self.jump(
                self.exit(jump.label.as_ref(), expr)?.leave,
                jump.expr.as_deref(),
                span,
            ),
            Expr::Return(jump) => self.jump(self.exits[0].leave, jump.expr.as_deref(), span),
            Expr::Continue(jump) => match self.exit(jump.label.as_ref(), expr)?.kind {
                ExitKind::Loop(next) => self.jump(next, None, span),
                _ => refuse(expr, "`continue` needs a loop"),
            },
            _ => refuse(
                expr,
                "this is not part of the kernel language; compute it on the host and capture the result",
            ),
        }
    }

    fn exit(&self, label: Option<&Lifetime>, jump: &Expr) -> Result<&Exit> {
        let mut exits = self.exits.iter();
        let exit = match label.map(|label| &label.ident) {
            // As with variables, a label of the same name but other hygiene is the second choice.
            Some(label) => (exits.clone())
                .rfind(|exit| exit.name.as_ref().is_some_and(|name| is_same(name, label)))
                .or_else(|| exits.rfind(|exit| exit.name.as_ref() == Some(label))),
            None => exits.rfind(|exit| matches!(exit.kind, ExitKind::Loop(_))),
        };
        exit.map_or_else(|| refuse(jump, "there is no such loop in this kernel"), Ok)
    }

    fn jump(&mut self, label: Label, value: Option<&Expr>, span: Span) -> Result<Node> {
        let value = value.map_or(Ok(Node::unit(span)), |value| self.expression(value))?;
        Ok(if value.diverges() {
            value
        } else {
            Kind::Break(label, value.into()).at(span)
        })
    }

    fn within<T>(
        &mut self,
        name: Option<&syn::Label>,
        leave: Label,
        kind: ExitKind,
        parse: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.exits.push(Exit {
            name: name.map(|label| label.name.ident.clone()),
            leave,
            kind,
        });
        let inside = parse(self);
        self.exits.pop();
        inside
    }

    /// The body of a loop that `leave` ends.
    pub(super) fn loop_body(
        &mut self,
        name: Option<&syn::Label>,
        leave: Label,
        body: &Block,
    ) -> Result<Node> {
        let next = self.label();
        Ok(block(
            next,
            self.within(name, leave, ExitKind::Loop(next), |this| {
                this.statements(body)
            })?,
        ))
    }

    fn repeat(
        &mut self,
        name: Option<&syn::Label>,
        condition: Option<&Expr>,
        body: &Block,
    ) -> Result<Node> {
        let (leave, span, mut statements) = (self.label(), body.span(), Vec::new());
        // A `continue` in the condition leaves the whole round.
        let round = self.label();
        self.loops += 1;
        self.scoped(|this| {
            if let Some(condition) = condition {
                this.within(name, leave, ExitKind::Loop(round), |this| {
                    this.require_all(condition, leave, &mut statements)
                })?;
            }
            this.loop_body(name, leave, body)
                .map(|body| statements.push(body))
        })?;
        self.loops -= 1;
        let round = block(round, sequence(statements, span));
        Ok(block(leave, Kind::Loop(round.into()).at(span)))
    }

    /// Leaves `label` unless `condition` holds, and binds the names of any `let` in it.
    fn require_all(
        &mut self,
        condition: &Expr,
        label: Label,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        match bare(condition) {
            Expr::Binary(both) if has_let(condition) => {
                self.require_all(&both.left, label, statements)?;
                self.require_all(&both.right, label, statements)
            }
            Expr::Let(test) => {
                let value = self.base(&test.expr, statements)?;
                self.bind_or(&test.pat, value, |test| require(test, label), statements)
            }
            _ => self
                .expression(condition)
                .map(|condition| statements.push(require(condition, label))),
        }
    }

    fn conditional(&mut self, test: &syn::ExprIf) -> Result<Node> {
        let span = test.span();
        let otherwise = |this: &mut Self| {
            test.else_branch
                .as_ref()
                .map_or(Ok(Node::unit(span)), |otherwise| {
                    this.expression(&otherwise.1)
                })
        };
        if !has_let(&test.cond) {
            return Ok(branch(
                self.expression(&test.cond)?,
                self.statements(&test.then_branch)?,
                otherwise(self)?,
            ));
        }
        let (done, failed, mut statements) = (self.label(), self.label(), Vec::new());
        let then = self.scoped(|this| {
            this.require_all(&test.cond, failed, &mut statements)?;
            this.statements(&test.then_branch)
        })?;
        statements.push(if then.diverges() {
            then
        } else {
            Kind::Break(done, then.into()).at(span)
        });
        Ok(block(
            done,
            sequence(
                vec![block(failed, sequence(statements, span)), otherwise(self)?],
                span,
            ),
        ))
    }

    fn statements(&mut self, block: &Block) -> Result<Node> {
        let (mut nodes, span) = (Vec::new(), block.span());
        self.scoped(|this| {
            block
                .stmts
                .iter()
                .try_for_each(|statement| this.statement(statement, &mut nodes))
        })?;
        if !matches!(block.stmts.last(), Some(Stmt::Expr(_, None))) {
            nodes.push(Node::unit(span));
        }
        Ok(sequence(nodes, span))
    }

    /// A block whose statements join `nodes`, so that its value may be any term.
    pub(super) fn open_block(&mut self, block: &Block, nodes: &mut Vec<Node>) -> Result<Term> {
        let (statements, last) = match &block.stmts[..] {
            [statements @ .., Stmt::Expr(last, None)] => (statements, Some(last.clone())),
            [statements @ .., Stmt::Macro(last)] if last.semi_token.is_none() => {
                let (attrs, mac) = (Vec::new(), last.mac.clone());
                (statements, Some(syn::ExprMacro { attrs, mac }.into()))
            }
            all => (all, None),
        };
        self.scoped(|this| {
            statements
                .iter()
                .try_for_each(|statement| this.statement(statement, nodes))?;
            last.map_or(Ok(Node::unit(block.span()).into()), |last| {
                this.term(&last, nodes)
            })
        })
    }

    fn statement(&mut self, statement: &Stmt, nodes: &mut Vec<Node>) -> Result<()> {
        match statement {
            Stmt::Expr(expr, None) => nodes.push(self.expression(expr)?),
            Stmt::Expr(expr, Some(_)) => {
                let unused = self.base(expr, nodes)?;
                self.discard(unused, nodes);
            }
            Stmt::Macro(call) => {
                let unused = self.intrinsic(&call.mac, nodes)?;
                self.discard(unused, nodes);
            }
            // A closure's body is parsed for each call.
            Stmt::Item(item @ (Item::Const(_) | Item::Fn(_) | Item::Use(_))) => {
                let text = item.to_token_stream().to_string();
                if !self
                    .items
                    .iter()
                    .any(|known| known.to_token_stream().to_string() == text)
                {
                    self.items.push(item.clone());
                }
            }
            Stmt::Local(local) => {
                let (pattern, ty) = match &local.pat {
                    Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
                    pattern => (pattern, None),
                };
                let Some(init) = &local.init else {
                    return self.declare(pattern, ty, nodes);
                };
                let is_whole = ty.is_some() || simple_name(pattern).is_some();
                let mut value = match bare(&init.expr) {
                    Expr::Tuple(_) if is_whole => self.expression(&init.expr)?.into(),
                    other => self.term(other, nodes)?,
                };
                let Some((_, otherwise)) = &init.diverge else {
                    return self.bind(pattern, ty, value, nodes);
                };
                if let Some(ty) = ty {
                    value = self.with_type(value, ty, nodes)?;
                }
                let otherwise = self.expression(otherwise)?;
                self.bind_or(
                    pattern,
                    value,
                    |test| branch(test, Node::unit(local.span()), otherwise),
                    nodes,
                )?;
            }
            _ => {
                return refuse(
                    statement,
                    "only `const`, `fn` and `use` items can stand inside a kernel; move this one outside",
                );
            }
        }
        Ok(())
    }

    fn discard(&mut self, unused: Term, nodes: &mut Vec<Node>) {
        match unused {
            Term::Node(node) => nodes.push(node),
            other => _ = self.settle(other, nodes),
        }
    }
}

fn has_let(condition: &Expr) -> bool {
    match bare(condition) {
        Expr::Binary(both) => {
            matches!(both.op, BinOp::And(_)) && (has_let(&both.left) || has_let(&both.right))
        }
        other => matches!(other, Expr::Let(_)),
    }
}
