//! Compound assignment.
//!
//! For `place += value`, rustc computes the value first if both sides are primitive, and else the
//! place. Where the order could matter, the tree holds both orders, and a constant picks one.

use std::collections::{BTreeMap, BTreeSet};

use syn::spanned::Spanned;
use syn::{ExprBinary, Result};

use super::{Parser, borrow, branch, sequence};
use crate::names::{self, code};
use crate::tree::{Kind, Local, Node, Operator, Role, Slot};

/// For each local that may be a reference, what it may refer to, and whether mutably.
pub(super) type References = BTreeMap<Local, (BTreeSet<Local>, bool)>;

impl Parser {
    pub(super) fn update(
        &mut self,
        written: &ExprBinary,
        operator: Operator,
        place: Node,
        value: Node,
    ) -> Result<Node> {
        self.check_writable(&place)?;
        let span = written.op.span();
        let order = self.shows_order(&place, &value).then(|| self.slot());
        let value_first = self.value_first(operator, place, value, order).at(span);
        let Some(order) = order else {
            return Ok(value_first);
        };

        let (place, mut statements) = (self.expression(&written.left)?, Vec::new());
        let reference = self.keep("place", borrow(true, place), &mut statements);
        let (place, value) = (
            Kind::Deref(reference.into()).at(span),
            self.expression(&written.right)?,
        );
        statements.push(self.value_first(operator, place, value, None).at(span));

        let order = names::slot(order, span);
        let test = Kind::Literal(code!(span => __skel::is_value_first(#order)), self.slot());
        Ok(branch(
            test.at(span),
            value_first,
            sequence(statements, span),
        ))
    }

    pub(super) fn value_first(
        &mut self,
        operator: Operator,
        place: Node,
        value: Node,
        order: Option<Slot>,
    ) -> Kind {
        Kind::Update {
            operator,
            callee: self.slot(),
            place: place.into(),
            value: value.into(),
            order,
        }
    }

    /// Whether computing one side may change the other, or skip it.
    fn shows_order(&self, place: &Node, value: &Node) -> bool {
        let disturbs =
            |a: &Node, b: &Node| a.escapes() || !self.writes(a).is_disjoint(&self.mentions(b));
        let (base, indices) = match &place.kind {
            Kind::Local(_) => return false,
            Kind::Field(..) | Kind::Deref(_) | Kind::Index(..) | Kind::Slice(..) => {
                let mut parts = place.children();
                (Some(parts.remove(0)), parts)
            }
            _ => (None, vec![place]),
        };
        (indices.iter()).any(|index| disturbs(index, value) || disturbs(value, index))
            || base.is_some_and(|base| self.shows_order(base, value))
    }

    pub(super) fn note_reference(&mut self, local: Local, value: &Node) {
        if value.may_refer() {
            let mutable = value.any(|node| match node.kind {
                Kind::Local(source) => self.refers_mutably(source),
                Kind::Borrow { mutable, .. } => mutable,
                _ => false,
            });
            // A copy of an element is no reference to it.
            let sources = match value.kind {
                Kind::Local(source) if !self.may_refer(source) => return,
                _ => self.mentions(value),
            };
            self.references.insert(local, (sources, mutable));
        }
    }

    fn may_refer(&self, local: Local) -> bool {
        matches!(self.locals[local].role, Role::Handle { .. })
            || self.references.contains_key(&local)
    }

    pub(super) fn refers_mutably(&self, local: Local) -> bool {
        self.locals[local].role == Role::Handle { mutable: true }
            || self.references.get(&local).is_some_and(|to| to.1)
    }

    /// The locals in `node`, and those that they may refer to.
    fn mentions(&self, node: &Node) -> BTreeSet<Local> {
        let mut locals = BTreeSet::new();
        node.walk(&mut |node| {
            if let Kind::Local(local) = node.kind {
                locals.insert(local);
                locals.extend(self.references.get(&local).into_iter().flat_map(|to| &to.0));
            }
        });
        locals
    }

    /// The locals that `node` may write to.
    pub(super) fn writes(&self, node: &Node) -> BTreeSet<Local> {
        let mut locals = BTreeSet::new();
        node.walk(&mut |node| {
            let written = match &node.kind {
                Kind::Assign(place, _)
                | Kind::Update { place, .. }
                | Kind::Borrow {
                    mutable: true,
                    place,
                    ..
                } => Some(place.root()),
                Kind::Method {
                    name,
                    receiver,
                    only_reads: false,
                    ..
                } if !names::is_reserved(name) => {
                    let is_writable =
                        |local: Local| self.locals[local].mutable || self.refers_mutably(local);
                    Some(receiver.root()).filter(|root| {
                        root.may_refer() && root.any(
                            |node| matches!(node.kind, Kind::Local(local) if is_writable(local)),
                        )
                    })
                }
                _ => None,
            };
            if let Kind::Apply(closure, ..) = node.kind
                && self.locals[closure].mutable
            {
                locals.insert(closure);
            }
            locals.extend(written.into_iter().flat_map(|root| self.mentions(root)));
            if let Kind::Call { .. }
            | Kind::Method { .. }
            | Kind::Operator { .. }
            | Kind::Update { .. } = node.kind
            {
                let is_receiver = usize::from(matches!(node.kind, Kind::Method { .. }));
                let lent = node.children().into_iter().skip(is_receiver);
                for argument in lent.filter(|argument| {
                    argument.may_refer() && !matches!(argument.kind, Kind::Deref(_))
                }) {
                    let mentioned = self.mentions(argument);
                    if mentioned.iter().any(|&local| self.refers_mutably(local)) {
                        locals.extend(mentioned);
                    }
                }
            }
        });
        locals
    }
}
