//! What can be asked of a node.

use proc_macro2::Span;

use super::{Kind, Node, Slot, Target};

impl Node {
    pub fn unit(span: Span) -> Self {
        Kind::Sequence(Vec::new()).at(span)
    }

    /// The node's children, in the order in which they are computed.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Bool(_)
            | Kind::Literal(..)
            | Kind::Evaluated { .. }
            | Kind::Constant(_)
            | Kind::Local(_)
            | Kind::Declare { .. }
            | Kind::Proof(..)
            | Kind::Lookup { .. }
            | Kind::Fault(_) => Vec::new(),
            Kind::Field(only, _)
            | Kind::Is { place: only, .. }
            | Kind::Payload { place: only, .. }
            | Kind::Lent(_, only)
            | Kind::Closure(_, only, _)
            | Kind::Owned(only)
            | Kind::Seen(_, only)
            | Kind::Deref(only)
            | Kind::Borrow { place: only, .. }
            | Kind::Part(_, only)
            | Kind::Cast(only, ..)
            | Kind::Repeat(_, only, _)
            | Kind::Let { value: only, .. }
            | Kind::Block(_, only)
            | Kind::Loop(only)
            | Kind::Break(_, only) => vec![only],
            Kind::Index(first, second, _)
            | Kind::Assign(second, first)
            | Kind::Update {
                value: first,
                place: second,
                ..
            } => vec![first, second],
            Kind::Slice(base, start, end) => [Some(base), start.as_ref(), end.as_ref()]
                .into_iter()
                .flatten()
                .map(Box::as_ref)
                .collect(),
            Kind::Operator { operands: all, .. }
            | Kind::Call { arguments: all, .. }
            | Kind::Report { arguments: all, .. }
            | Kind::Apply(_, all, _)
            | Kind::Array(_, all)
            | Kind::Sequence(all) => all.iter().collect(),
            Kind::Method {
                receiver,
                arguments,
                ..
            } => [&**receiver].into_iter().chain(arguments).collect(),
            Kind::Record { fields, rest, .. } => fields
                .iter()
                .map(|field| &field.1)
                .chain(rest.as_deref())
                .collect(),
            Kind::If(condition, then, otherwise) => vec![condition, then, otherwise],
        }
    }

    /// Visits this node and all below it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.children()
            .into_iter()
            .for_each(|child| child.walk(visit));
    }

    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found = found || test(node));
        found
    }

    /// Whether the node can break to a block around it.
    pub fn escapes(&self) -> bool {
        let (mut own, mut escapes) = (Vec::new(), false);
        self.walk(&mut |node| match node.kind {
            Kind::Block(label, _) => own.push(label),
            Kind::Break(label, _) => escapes |= !own.contains(&label),
            _ => {}
        });
        escapes
    }

    /// Whether control never gets past the node.
    pub fn diverges(&self) -> bool {
        match &self.kind {
            Kind::Break(..) | Kind::Fault(_) | Kind::Report { .. } | Kind::Loop(_) => true,
            Kind::Block(..) | Kind::Closure(..) => false,
            Kind::If(condition, then, otherwise) => {
                condition.diverges() || (then.diverges() && otherwise.diverges())
            }
            _ => self.children().into_iter().any(Self::diverges),
        }
    }

    /// Whether its value is plainly `()`.
    pub fn is_unit(&self) -> bool {
        match &self.kind {
            Kind::Sequence(nodes) => nodes.last().is_none_or(Self::is_unit),
            Kind::If(_, then, otherwise) => then.is_unit() || otherwise.is_unit(),
            _ if self.is_proof() => true,
            kind => matches!(
                kind,
                Kind::Let { .. } | Kind::Declare { .. } | Kind::Assign(..) | Kind::Update { .. }
            ),
        }
    }

    /// Whether only the typed copy has the node.
    pub fn is_proof(&self) -> bool {
        matches!(self.kind, Kind::Proof(..) | Kind::Lookup { .. })
    }

    /// Whether its value may be a reference that can be written through, or a view.
    pub fn may_refer(&self) -> bool {
        match &self.kind {
            Kind::Sequence(nodes) => nodes.last().is_some_and(Self::may_refer),
            Kind::Lent(_, view) => view.may_refer(),
            Kind::Method { name, .. } => name == "row",
            Kind::Call { path, .. } => crate::names::last(&path.path) == "row",
            kind => matches!(
                kind,
                Kind::Constant(_)
                    | Kind::Local(_)
                    | Kind::Deref(_)
                    | Kind::Borrow { .. }
                    | Kind::Part(..)
            ),
        }
    }

    pub fn is_place(&self) -> bool {
        matches!(self.kind, Kind::Local(_)) || !std::ptr::eq(self.root(), self)
    }

    /// What is left of a place without its fields, indices and derefs.
    pub fn root(&self) -> &Self {
        match &self.kind {
            Kind::Field(base, _)
            | Kind::Payload { place: base, .. }
            | Kind::Index(base, ..)
            | Kind::Slice(base, ..)
            | Kind::Deref(base) => base.root(),
            _ => self,
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        match self.kind {
            Kind::Call {
                callee,
                result,
                naming,
                ..
            } => [callee, result].into_iter().chain(naming).collect(),
            Kind::Update { callee, order, .. } => [callee].into_iter().chain(order).collect(),
            Kind::Cast(_, Target::From { source, .. }, slot) => vec![slot, source],
            Kind::Index(.., indexer) => Vec::from_iter(indexer),
            Kind::Payload { whole, field, .. } => vec![whole, field],
            Kind::Proof(_, ref slots) => slots.clone(),
            Kind::Closure(ref parameters, _, slot) => {
                parameters.iter().map(|it| it.1).chain([slot]).collect()
            }
            Kind::Report { slots, .. } => slots.into(),
            Kind::Literal(_, slot)
            | Kind::Is { whole: slot, .. }
            | Kind::Apply(.., slot)
            | Kind::Seen(slot, _)
            | Kind::Evaluated { slot, .. }
            | Kind::Operator { callee: slot, .. }
            | Kind::Method { callee: slot, .. }
            | Kind::Cast(.., slot)
            | Kind::Record { slot, .. }
            | Kind::Array(slot, _)
            | Kind::Repeat(slot, ..)
            | Kind::Declare { slot, .. } => vec![slot],
            _ => Vec::new(),
        }
    }
}
