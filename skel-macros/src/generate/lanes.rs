//! Lane code: one statement for each operation, over `skel_kernel::lanes`.
//!
//! It uses only function calls, never a method or a field of a user's value, so
//! rustc can leave its types open until the typed copy has settled them. Where a
//! method here gives `None`, no lane gets past the node.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use super::control::is_test;
use super::writer::{Writer, emit};
use super::{Generator, Returns, local, slot, variants};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Role};

impl Generator<'_> {
    /// The lane code's statements and result. `__mask` and the captures are in scope, and each
    /// parameter's name is bound to its place.
    pub fn lanes(self) -> TokenStream {
        let span = Span::call_site();
        let mut writer = Writer::new(self);
        for (number, _) in self
            .body
            .locals
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.role == Role::Element && variable.mutable)
        {
            let name = local(number, span);
            emit!(writer, span => let mut #name = __skel::Place::read(#name););
        }
        let result = match self.returns {
            Returns::Element => writer.value(&self.body.root),
            Returns::Reference => writer.copy(&self.body.root),
            Returns::Slice => (writer.value(&self.body.root))
                .map(|items| writer.temporary(span, code!(span => __skel::returned(#items)))),
        };
        ending(writer.statements, result)
    }
}

/// Statements, and their result if any lane gets to it.
pub(super) fn ending(statements: TokenStream, result: Option<Ident>) -> TokenStream {
    let span = Span::call_site();
    match result {
        Some(result) => code!(span => #statements #result),
        // The `if` keeps rustc from calling the result unreachable.
        None => code!(span => if true { #statements } __skel::never()),
    }
}

impl Writer<'_> {
    pub(super) fn read(&mut self, span: Span, place: impl ToTokens) -> Ident {
        self.temporary(span, code!(span => __skel::Place::read(#place)))
    }

    /// Whether the local is a parameter that is read where it lies, and so has a place for its value.
    fn is_in_place(&self, local: usize) -> bool {
        let variable = &self.generator.body.locals[local];
        variable.role == Role::Element && !variable.mutable
    }

    /// Runs a plain node once, and gives the place of its value.
    fn share(&mut self, node: &Node) -> Option<Ident> {
        let value = self.flat(node, self.generator.plain(node));
        (!node.diverges())
            .then(|| self.temporary(node.span, code!(node.span => __skel::share(&#value))))
    }

    /// An argument: lanes, or a place if it is a reference or all lanes share it.
    pub(super) fn argument(&mut self, node: &Node) -> Option<Ident> {
        if let Kind::Lent(_, view) = &node.kind {
            self.argument(view)
        } else if self.varying.is_plain(node) {
            self.share(node)
        } else {
            self.value(node)
        }
    }

    /// The lanes that an assignment may write, if they can be more than the active ones.
    fn spare(&self, assignment: &Node, place: &Node) -> Option<TokenStream> {
        let (Kind::Local(number), span) = (&place.root().kind, assignment.span) else {
            return None;
        };
        let name = self.variable(*number, span);
        (self.varying.varies(*number) && !self.varying.is_masked(assignment))
            .then(|| code!(span => __skel::spare(&raw const #name, __mask)))
    }

    /// A node whose value is not needed.
    pub(super) fn statement(&mut self, node: &Node) -> Option<()> {
        let span = node.span;
        if self.varying.is_plain(node) {
            if !node.is_proof() && !matches!(&node.kind, Kind::Sequence(nodes) if nodes.is_empty())
            {
                let plain = self.generator.plain(node);
                emit!(self, span => #plain;);
            }
            return (!node.diverges()).then_some(());
        }
        match &node.kind {
            Kind::Let {
                local: number,
                value,
                ..
            } => {
                let value = match self.generator.body.borrows.keeps_a_copy(*number) {
                    true => self.copy(value)?,
                    false => self.value(value)?,
                };
                self.declare(*number, span, code!(span => #value));
            }
            Kind::Declare {
                local: number,
                slot: ty,
                ..
            } => {
                let ty = slot(*ty, span);
                self.declare(*number, span, code!(span => __skel::blank(#ty)));
            }
            Kind::Assign(place, value) => {
                let mask = self.spare(node, place).unwrap_or(code!(span => __mask));
                let (value, lanes) = (self.stored(value)?, self.place(place, true)?);
                let place = self.storable(place, lanes);
                emit!(self, span => __skel::store(#place, #value, #mask););
            }
            Kind::Update {
                operator,
                callee,
                place,
                value,
                ..
            } => {
                let (marker, site) = (slot(*callee, span), self.generator.site(span));
                let mask = match self.spare(node, place) {
                    Some(spare) if !operator.divides() => {
                        code!(span => __skel::updating(#marker, __mask, #spare))
                    }
                    _ => code!(span => __mask),
                };
                let (value, place) = (self.argument(value)?, self.place(place, true)?);
                self.temporary(
                    span,
                    code!(span => __skel::call(#marker, (#place, #value), #mask, #site)),
                );
            }
            Kind::Sequence(nodes) => nodes.iter().try_for_each(|node| self.statement(node))?,
            Kind::If(..) | Kind::Block(..) | Kind::Loop(_) | Kind::Break(..) => {
                _ = self.control(node, false)?
            }
            _ => _ = self.value(node)?,
        }
        Some(())
    }

    /// Lanes if the node's type is an element, else the place that it refers to.
    pub(super) fn value(&mut self, node: &Node) -> Option<Ident> {
        let span = node.span;
        if self.varying.is_plain(node) {
            return self.share(node).map(|place| self.read(span, place));
        }
        if node.is_unit() {
            self.statement(node)?;
            return Some(self.temporary(span, code!(span => __skel::Lanes::<()>::zeroed())));
        }
        let value = match &node.kind {
            Kind::Local(number) => {
                let name = self.variable(*number, span);
                if self.is_in_place(*number) {
                    return Some(self.read(span, name));
                }
                name
            }
            Kind::Lent(_, value) | Kind::Seen(_, value) => return self.value(value),
            Kind::Closure(..) | Kind::Apply(..) => return self.closure(node),
            Kind::Owned(value) => return self.stored(value),
            Kind::Borrow {
                mutable: false,
                place,
                ..
            } if self.generator.body.borrows.may_be_overwritten(place) => {
                return self.lasting(place);
            }
            Kind::Field(..)
            | Kind::Payload { .. }
            | Kind::Index(..)
            | Kind::Slice(..)
            | Kind::Deref(_) => {
                return self.place(node, false).map(|place| self.read(span, place));
            }
            Kind::Borrow { mutable, place, .. } => return self.place(place, *mutable),
            // Nothing can write to what all lanes share, so a copy serves for a reference too.
            Kind::Part(whole, part) if !self.varying.varies(*whole) || self.is_in_place(*whole) => {
                return self.value(part);
            }
            Kind::Part(whole, part) => {
                let (whole, part) = (self.variable(*whole, span), self.place(part, false)?);
                code!(span => __skel::part(&raw const #whole, #part))
            }
            _ if is_test(node) => {
                let mask = self.condition(node)?;
                code!(span => __skel::Mask::to_bools(#mask))
            }
            Kind::Operator { .. } | Kind::Method { .. } | Kind::Call { .. } => {
                return self.invoke(node);
            }
            Kind::Cast(value, _, ty) => {
                let (value, ty) = (self.value(value)?, slot(*ty, span));
                code!(span => __skel::convert(#ty, #value))
            }
            Kind::Record { .. } | Kind::Array(..) => return self.aggregate(node),
            Kind::Repeat(ty, item, _) => {
                let (item, ty) = (self.stored(item)?, slot(*ty, span));
                code!(span => __skel::repeat(#ty, #item))
            }
            Kind::Sequence(nodes) => {
                let (last, statements) = nodes.split_last().expect("an empty sequence is plain");
                statements
                    .iter()
                    .try_for_each(|node| self.statement(node))?;
                return self.value(last);
            }
            _ => return self.control(node, true),
        };
        Some(self.temporary(span, value))
    }

    /// An operator, a method or a function.
    pub(super) fn invoke(&mut self, node: &Node) -> Option<Ident> {
        let (span, mut values) = (node.span, Vec::new());
        let (Kind::Operator {
            callee,
            operands: arguments,
            ..
        }
        | Kind::Method {
            callee, arguments, ..
        }
        | Kind::Call {
            callee, arguments, ..
        }) = &node.kind
        else {
            unreachable!("only these nodes call");
        };
        if let Kind::Method { receiver, .. } = &node.kind {
            let (place, marker) = (self.place(receiver, true)?, slot(*callee, span));
            values.push(self.temporary(span, code!(span => __skel::receive(#marker, #place))));
        }
        for argument in arguments {
            values.push(self.argument(argument)?);
        }
        if let Kind::Call {
            naming: Some(naming),
            captured,
            ..
        } = node.kind
        {
            let (naming, site) = (slot(naming, span), self.generator.site(span));
            emit!(self, span => __skel::check_naming(#naming, #site););
            if let Some(captured) = captured {
                let (capture, callee) = (local(captured, span), slot(*callee, span));
                let call = code!(span => __skel::Dispatch::dispatch(#capture, #callee, (#(#values,)*), __mask, #site));
                return Some(self.temporary(span, call));
            }
        }
        Some(self.call(*callee, values, span))
    }

    pub(super) fn call(&mut self, callee: usize, arguments: Vec<Ident>, span: Span) -> Ident {
        let (callee, site) = (slot(callee, span), self.generator.site(span));
        self.temporary(
            span,
            code!(span => __skel::call(#callee, (#(#arguments,)*), __mask, #site)),
        )
    }

    /// A struct, a variant, a tuple or an array, from its parts.
    fn aggregate(&mut self, node: &Node) -> Option<Ident> {
        let span = node.span;
        let mut parts = node
            .children()
            .into_iter()
            .map(|part| self.stored(part))
            .collect::<Option<Vec<_>>>()?;
        let ty = slot(node.slots()[0], span);
        if let Kind::Record {
            path: Some(path),
            fields,
            rest: None,
            ..
        } = &node.kind
        {
            let found = self.temporary(
                span,
                variants::found(path, fields.iter().map(|field| &field.0), span),
            );
            let whole = self.temporary(span, code!(span => __skel::start(#ty, #found)));
            for (index, part) in parts.iter().enumerate() {
                emit!(self, span => __skel::set_field(&raw mut #whole, #found, #index, #part););
            }
            return Some(whole);
        }
        let whole = match node.kind {
            Kind::Record { rest: Some(_), .. } => parts.pop()?,
            _ => self.temporary(span, code!(span => __skel::blank(#ty))),
        };
        for (index, part) in parts.iter().enumerate() {
            if let Kind::Record { fields, .. } = &node.kind {
                let key = names::field_key(&fields[index].0);
                emit!(self, span => __skel::Ref::set(__skel::field::<#key, _, _, _>(__skel::Ref::local(&raw mut #whole)), #part););
            } else {
                emit!(self, span => __skel::set_item(&raw mut #whole, #index, #part););
            }
        }
        Some(whole)
    }
}
