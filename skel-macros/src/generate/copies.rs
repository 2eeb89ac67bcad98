//! The copies that lane code keeps in the place of shared references: see [`Borrows`](crate::tree::Borrows).

use proc_macro2::{Ident, TokenStream};

use super::writer::Writer;
use crate::names::code;
use crate::tree::{Kind, Node, Refers};

impl Writer<'_> {
    /// Keeps the value of plain code in a temporary, in a form that lanes can share.
    pub(super) fn flat(&mut self, node: &Node, plain: TokenStream) -> Ident {
        let span = node.span;
        match self.generator.body.borrows.refers(node) {
            Refers::Inside => self.temporary(span, code!(span => __skel::flat(#plain))),
            _ => self.temporary(span, plain),
        }
    }

    /// The lanes of a value that is stored or merged.
    pub(super) fn stored(&mut self, node: &Node) -> Option<Ident> {
        let value = self.passed(node)?;
        Some(self.storable(node, value))
    }

    /// `lanes` are those of `node`, or its place. The typed copy refuses a slice there, and this keeps rustc from doing so again.
    pub(super) fn storable(&mut self, node: &Node, lanes: Ident) -> Ident {
        match self.generator.body.borrows.may_borrow(node) {
            true => self.temporary(
                node.span,
                code!(node.span => __skel::Storable::storable(#lanes)),
            ),
            false => lanes,
        }
    }

    /// The lanes of a value, with a copy in the place of a reference.
    pub(super) fn passed(&mut self, node: &Node) -> Option<Ident> {
        match self.generator.body.borrows.may_borrow(node) {
            true => self.copy(node),
            false => self.value(node),
        }
    }

    /// A copy of what a node is or refers to. A slice stays as it is.
    pub(super) fn copy(&mut self, node: &Node) -> Option<Ident> {
        let (span, value) = (node.span, self.value(node)?);
        Some(self.temporary(
            span,
            code!(span => __skel::Place::read(__skel::Wide::place(&raw mut #value))),
        ))
    }

    /// The place that a shared reference to `place` gets, where that may be overwritten.
    pub(super) fn lasting(&mut self, place: &Node) -> Option<Ident> {
        let span = place.span;
        if let Kind::Slice(base, start, end) = &place.kind {
            let base = self.lasting(base)?;
            return self.slice(base, [start, end].map(Option::as_deref), span);
        }
        let copy = self.copy(place)?;
        Some(self.temporary(span, code!(span => __skel::Wide::place(&raw mut #copy))))
    }
}
