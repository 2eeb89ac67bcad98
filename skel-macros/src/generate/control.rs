//! Control flow in lane code.
//!
//! `__mask` holds the active lanes. A divergent branch or block is a *region*:
//! when no lane is active any more, control jumps to the end of the innermost one,
//! where the waiting lanes rejoin. So code runs only while some lane is active.

use proc_macro2::{Ident, Span, TokenStream};

use super::writer::{Exit, Writer, emit};
use super::{label, variants};
use crate::names::{self, code};
use crate::tree::{Kind, Label, Node, Role};

/// The most operations in a branch that runs without first asking whether any lane takes it.
const UNGUARDED: usize = 8;

/// Whether the node gives a mask more readily than `bool`s.
pub(super) fn is_test(node: &Node) -> bool {
    match &node.kind {
        Kind::Operator {
            operator, operands, ..
        } => {
            let is_logical = matches!(operator.name, "Not" | "BitAnd" | "BitOr");
            operator.compares() || (is_logical && operands.iter().all(is_test))
        }
        Kind::Is { .. } => true,
        Kind::Method { name, .. } => names::is_test(name),
        Kind::If(_, then, otherwise) => {
            [then, otherwise]
                .iter()
                .any(|arm| matches!(arm.kind, Kind::Bool(_)))
                && !node.escapes()
        }
        _ => false,
    }
}

/// A division or a root takes as long as dozens of other operations.
fn uses_divider(node: &Node) -> bool {
    match &node.kind {
        Kind::Operator { operator, .. } | Kind::Update { operator, .. } => operator.divides(),
        Kind::Method { name, .. } => name == "sqrt",
        _ => false,
    }
}

impl Writer<'_> {
    /// Whether it is safe and quicker to run `node` even if no lane is active.
    fn is_cheap(&self, node: &Node) -> bool {
        let (mut operations, mut safe) = (0, true);
        node.walk(&mut |node| match &node.kind {
            Kind::Operator { .. } | Kind::Update { .. } | Kind::Cast(..) | Kind::Method { .. } => {
                operations += if uses_divider(node) { UNGUARDED + 1 } else { 1 };
                // Scalar code would not know that nobody needs its result, and could fault.
                safe &= !self.varying.is_plain(node)
                    && !matches!(&node.kind, Kind::Method { name, .. } if !names::is_cheap(name));
            }
            Kind::Index(..)
            | Kind::Slice(..)
            | Kind::Call { .. }
            | Kind::Evaluated { .. }
            | Kind::Apply(..)
            | Kind::Payload { .. }
            | Kind::Report { .. }
            | Kind::Loop(_)
            | Kind::Fault(_) => safe = false,
            _ => {}
        });
        safe && operations <= UNGUARDED
    }

    /// What `write` emits, to be placed in braces.
    pub(super) fn nested<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> (TokenStream, R) {
        let outer = std::mem::take(&mut self.statements);
        let result = write(self);
        (std::mem::replace(&mut self.statements, outer), result)
    }

    fn region<R>(&mut self, span: Span, guarded: bool, write: impl FnOnce(&mut Self) -> R) -> R {
        let name = syn::Lifetime::new(&format!("'{}", self.name(span)), names::generated(span));
        self.regions.push(name.clone());
        let (inside, result) = self.nested(write);
        self.regions.pop();
        let guard = guarded.then(|| code!(span => if !__skel::Mask::any(__mask) { break #name; }));
        emit!(self, span => #name: { #guard #inside });
        result
    }

    /// After a region, the lanes that entered it go on, except those that broke out further.
    fn rejoin(&mut self, node: &Node, entered: &Ident, waiting: &Ident) {
        match self.regions.last() {
            Some(outer) if node.escapes() => emit!(self, node.span =>
                __mask = __skel::Mask::or(__mask, #waiting);
                if !__skel::Mask::any(__mask) { break #outer; }
            ),
            _ => emit!(self, node.span => __mask = #entered;),
        }
    }

    /// Runs `node` and keeps its value in `result`: in the active lanes if `merge`, else in all.
    fn produce(&mut self, node: &Node, result: Option<&Ident>, merge: bool) -> Option<()> {
        let Some(result) = result else {
            return self.statement(node);
        };
        let value = self.stored(node)?;
        match merge {
            true => {
                emit!(self, node.span => __skel::store(__skel::Ref::local(&raw mut #result), #value, __mask);)
            }
            false => emit!(self, node.span => #result = #value;),
        }
        Some(())
    }

    /// An `if`, a block, a loop or a break. The result is meaningless unless `wanted`.
    pub(super) fn control(&mut self, node: &Node, wanted: bool) -> Option<Ident> {
        let span = node.span;
        let name = self.name(span);
        let result = (wanted && !node.diverges()).then_some(&name);
        if result.is_some() {
            emit!(self, span => let mut #name = __skel::Lanes::zeroed(););
        }
        match &node.kind {
            Kind::If(condition, then, otherwise) => match self.shared_count(condition) {
                Some(count) => self.count(node, count, condition, [then, otherwise], result)?,
                None => self.branch(node, condition, [then, otherwise], result)?,
            },
            Kind::Block(number, inside) => self.block(node, *number, inside, result),
            Kind::Loop(inside) => {
                let (inside, _) = self.nested(|this| this.statement(inside));
                emit!(self, span => loop { #inside });
            }
            Kind::Break(number, value) => self.leave(*number, value, span)?,
            Kind::Report {
                text, arguments, ..
            } => {
                let (a, b, site) = (
                    self.passed(&arguments[0])?,
                    self.passed(&arguments[1])?,
                    self.generator.site(span),
                );
                emit!(self, span => __skel::report_lanes((#a, #b), #text, __mask, #site););
            }
            _ => unreachable!("the other nodes are plain, or values"),
        }
        (!node.diverges()).then_some(name)
    }

    /// The arms of a branch at which all lanes agree.
    fn whole_arms(&mut self, arms: [&Node; 2], result: Option<&Ident>) -> [TokenStream; 2] {
        arms.map(|arm| self.nested(|this| this.produce(arm, result, false)).0)
    }

    /// The counter and the end, if this is the test of a `for` loop in which only the end varies.
    fn shared_count<'n>(&self, test: &'n Node) -> Option<[&'n Node; 2]> {
        let is_below = match &test.kind {
            Kind::Operator { operator, .. } => operator.name == "Lt",
            Kind::Method { name, .. } => name == "skel_below",
            _ => false,
        };
        let [counter, end] = test.children().try_into().ok()?;
        let (Kind::Local(first), Kind::Local(second)) = (&counter.kind, &end.kind) else {
            return None;
        };
        let counts = is_below && self.generator.body.locals[*first].role == Role::Counter;
        (counts && !self.varying.varies(*first) && self.varying.varies(*second))
            .then_some([counter, end])
    }

    /// The lanes' ends are often equal, as in a loop over an array or over `a[i..i + 8]`. The loop
    /// then needs no masks, and the optimiser can see how many rounds it has.
    fn count(
        &mut self,
        node: &Node,
        [counter, end]: [&Node; 2],
        test: &Node,
        arms: [&Node; 2],
        result: Option<&Ident>,
    ) -> Option<()> {
        let (counter, end) = (self.generator.plain(counter), self.value(end)?);
        let [then, otherwise] = self.whole_arms(arms, result);
        let (masked, _) = self.nested(|this| this.branch(node, test, arms, result));
        emit!(self, node.span => match __skel::below_in_all(#counter, #end) {
            ::core::option::Option::Some(true) => { #then }
            ::core::option::Option::Some(false) => { #otherwise }
            ::core::option::Option::None => { #masked }
        });
        Some(())
    }

    fn branch(
        &mut self,
        node: &Node,
        condition: &Node,
        [then, otherwise]: [&Node; 2],
        result: Option<&Ident>,
    ) -> Option<()> {
        let span = node.span;
        if self.varying.is_plain(condition) {
            let condition = self.generator.plain(condition);
            let [then, otherwise] = self.whole_arms([then, otherwise], result);
            emit!(self, span => if (#condition) { #then } else { #otherwise });
            return Some(());
        }
        let holds = self.condition(condition)?;
        let entered = self.temporary(span, code!(span => __mask));
        emit!(self, span => __mask = __skel::Mask::and(#entered, #holds););
        self.region(span, !self.is_cheap(then), |this| {
            this.produce(then, result, false)
        });
        let waiting = self.temporary(span, code!(span => __mask));
        emit!(self, span => __mask = __skel::Mask::without(#entered, #holds););
        self.region(span, !self.is_cheap(otherwise), |this| {
            let Some(result) = result else {
                return this.statement(otherwise);
            };
            // What idle lanes get does not matter, so the result need not wait for the mask.
            let value = this.stored(otherwise)?;
            let others = code!(span => __skel::Mask::without(__skel::Mask::all(), #holds));
            emit!(this, span => __skel::store(__skel::Ref::local(&raw mut #result), #value, #others););
            Some(())
        });
        self.rejoin(node, &entered, &waiting);
        Some(())
    }

    fn block(&mut self, node: &Node, number: Label, inside: &Node, result: Option<&Ident>) {
        let span = node.span;
        let left = self
            .varying
            .is_divergent(number)
            .then(|| self.temporary(span, code!(span => __skel::Mask::none())));
        self.exits.push(Exit {
            label: number,
            result: result.cloned(),
            left: left.clone(),
        });
        if let Some(left) = left {
            let entered = self.temporary(span, code!(span => __mask));
            self.region(span, false, |this| this.produce(inside, result, true));
            self.rejoin(node, &entered, &left);
        } else {
            let (label, (inside, _)) = (
                label(number, span),
                self.nested(|this| this.produce(inside, result, false)),
            );
            emit!(self, span => #label: { #inside });
        }
        self.exits.pop();
    }

    fn leave(&mut self, number: Label, value: &Node, span: Span) -> Option<()> {
        let exit = self
            .exits
            .iter()
            .rfind(|exit| exit.label == number)
            .expect("a break is inside its block");
        let (result, left) = (exit.result.clone(), exit.left.clone());
        self.produce(value, result.as_ref(), left.is_some())?;
        match (left, self.regions.last()) {
            (Some(left), Some(region)) => emit!(self, span =>
                #left = __skel::Mask::or(#left, __mask);
                __mask = __skel::Mask::none();
                break #region;
            ),
            _ => {
                let label = label(number, span);
                emit!(self, span => break #label;);
            }
        }
        Some(())
    }

    /// The mask of a `bool`. Its bits for idle lanes mean nothing.
    pub(super) fn condition(&mut self, node: &Node) -> Option<Ident> {
        let span = node.span;
        let mask = match &node.kind {
            Kind::Bool(true) => code!(span => __skel::Mask::all()),
            Kind::Bool(false) => code!(span => __skel::Mask::none()),
            _ if self.varying.is_plain(node) => {
                let plain = self.generator.plain(node);
                code!(span => if (#plain) { __skel::Mask::all() } else { __skel::Mask::none() })
            }
            Kind::Sequence(nodes) => {
                let (last, statements) = nodes.split_last()?;
                statements
                    .iter()
                    .try_for_each(|node| self.statement(node))?;
                return self.condition(last);
            }
            Kind::Operator {
                operator, operands, ..
            } if operator.name == "Not" && is_test(node) => {
                let inner = self.condition(&operands[0])?;
                code!(span => __skel::Mask::without(__skel::Mask::all(), #inner))
            }
            Kind::Operator {
                operator, operands, ..
            } if matches!(operator.name, "BitAnd" | "BitOr") && is_test(node) => {
                let (a, b) = (self.condition(&operands[0])?, self.condition(&operands[1])?);
                match operator.name {
                    "BitAnd" => code!(span => __skel::Mask::and(#a, #b)),
                    _ => code!(span => __skel::Mask::or(#a, #b)),
                }
            }
            Kind::Is { place, path, .. } => {
                let (place, found) = (self.place(place, false)?, variants::found(path, [], span));
                code!(span => __skel::is(#place, #found))
            }
            Kind::If(first, then, otherwise) if is_test(node) => {
                return self.lazy(first, [then, otherwise], span);
            }
            _ => {
                let value = if is_test(node) {
                    self.invoke(node)?
                } else {
                    self.value(node)?
                };
                code!(span => __skel::Condition::mask(#value))
            }
        };
        Some(self.temporary(span, mask))
    }

    /// `&&` or `||`: a branch whose arms give masks.
    fn lazy(&mut self, first: &Node, arms: [&Node; 2], span: Span) -> Option<Ident> {
        let (holds, plain) = (self.condition(first)?, self.varying.is_plain(first));
        let (entered, result) = (
            self.temporary(span, code!(span => __mask)),
            self.temporary(span, code!(span => __skel::Mask::none())),
        );
        for (arm, keep) in arms
            .into_iter()
            .zip([code!(span => and), code!(span => without)])
        {
            emit!(self, span => __mask = __skel::Mask::#keep(#entered, #holds););
            // Under a plain condition, an arm may assign to what all lanes share.
            self.region(span, plain || !self.is_cheap(arm), |this| {
                if let Some(mask) = this.condition(arm) {
                    emit!(this, span => #result = __skel::Mask::or(#result, __skel::Mask::#keep(#mask, #holds)););
                }
            });
        }
        emit!(self, span => __mask = #entered;);
        Some(result)
    }
}
