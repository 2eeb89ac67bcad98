//! Lane code: one statement for each operation, over `skel_kernel::lanes`.
//!
//! It uses only function calls, never a method or a field of a user's value, so
//! rustc can leave its types open until the typed copy has settled them. Where a
//! method here gives `None`, no lane gets past the node.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use super::control::is_test;
use super::writer::{Writer, emit};
use super::{Generator, local, slot};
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
        let (result, statements) = (writer.value(&self.body.root), writer.statements);
        match result {
            Some(result) => code!(span => #statements #result),
            // The `if` keeps rustc from calling the result unreachable.
            None => code!(span => if true { #statements } __skel::never()),
        }
    }
}

impl Writer<'_> {
    fn read(&mut self, span: Span, place: Ident) -> Ident {
        self.temporary(span, code!(span => __skel::Place::read(#place)))
    }

    /// Runs a plain node once, and gives the place of its value.
    fn share(&mut self, node: &Node) -> Option<Ident> {
        let value = self.temporary(node.span, self.generator.plain(node));
        (!node.diverges())
            .then(|| self.temporary(node.span, code!(node.span => __skel::share(&#value))))
    }

    /// An argument: lanes, or a place if it is a reference or all lanes share it.
    fn argument(&mut self, node: &Node) -> Option<Ident> {
        if self.varying.is_plain(node) {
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
        let name = local(*number, span);
        (self.varying.varies(*number) && !self.varying.is_masked(assignment))
            .then(|| code!(span => __skel::spare(&raw const #name, __mask)))
    }

    /// A varying index. `terms` gets the uniform terms that are added to it, the last first.
    fn index(&mut self, node: &Node, terms: &mut Vec<TokenStream>) -> Option<Ident> {
        let Kind::Operator {
            operator,
            callee,
            operands,
        } = &node.kind
        else {
            return self.value(node);
        };
        let shared = match operator.name {
            "Add" | "Sub" if self.varying.is_plain(&operands[1]) => 1,
            "Add" if self.varying.is_plain(&operands[0]) => 0,
            _ => return self.value(node),
        };
        let mut values = Vec::new();
        for (number, operand) in operands.iter().enumerate() {
            values.push(match number == shared {
                true => self.argument(operand)?,
                false => self.index(operand, terms)?,
            });
        }
        let (span, term) = (node.span, &values[shared]);
        let sign = Ident::new(operator.name, span);
        terms.insert(
            0,
            code!(span => __skel::Term::#sign(__skel::Wide::as_index(#term))),
        );
        Some(self.call(*callee, values, span))
    }

    /// A node whose value is not needed.
    pub(super) fn statement(&mut self, node: &Node) -> Option<()> {
        let span = node.span;
        if self.varying.is_plain(node) {
            if !matches!(&node.kind, Kind::Sequence(nodes) if nodes.is_empty()) {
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
                let (name, value) = (local(*number, span), self.value(value)?);
                emit!(self, span => let mut #name = #value;);
            }
            Kind::Declare {
                local: number,
                slot: ty,
                ..
            } => {
                let (name, ty) = (local(*number, span), slot(*ty, span));
                emit!(self, span => let mut #name = __skel::blank(#ty););
            }
            Kind::Assign(place, value) => {
                let mask = self.spare(node, place).unwrap_or(code!(span => __mask));
                let (value, place) = (self.value(value)?, self.place(place, true)?);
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
                let (name, variable) = (local(*number, span), &self.generator.body.locals[*number]);
                if variable.role == Role::Element && !variable.mutable {
                    return Some(self.read(span, name));
                }
                name.into_token_stream()
            }
            Kind::Field(..) | Kind::Index(..) | Kind::Slice(..) | Kind::Deref(_) => {
                return self.place(node, false).map(|place| self.read(span, place));
            }
            Kind::Borrow { mutable, place, .. } => return self.place(place, *mutable),
            // Nothing can write to what all lanes share, so a copy serves for a reference too.
            Kind::Part(whole, part) if !self.varying.varies(*whole) => return self.value(part),
            Kind::Part(whole, part) => {
                let (whole, part) = (local(*whole, span), self.place(part, false)?);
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
                let (item, ty) = (self.value(item)?, slot(*ty, span));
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

    /// The place that a node names or refers to. If it may be written, a
    /// temporary that all lanes share is first copied to each.
    fn place(&mut self, node: &Node, written: bool) -> Option<Ident> {
        let (span, site) = (node.span, self.generator.site(node.span));
        if self.varying.is_plain(node)
            && (!written || matches!(node.root().kind, Kind::Local(_) | Kind::Constant(_)))
        {
            let plain = self.generator.plain_place(node);
            let reference = self.temporary(span, code!(span => &#plain));
            return Some(self.temporary(span, code!(span => __skel::share(&#reference))));
        }
        let holder = match &node.kind {
            Kind::Local(number) => local(*number, span),
            Kind::Deref(reference) => return self.place(reference, written),
            Kind::Field(base, member) => {
                let (base, key) = (self.place(base, written)?, names::field_key(member));
                return Some(
                    self.temporary(span, code!(span => __skel::field::<#key, _, _, _>(#base))),
                );
            }
            Kind::Index(base, index) => {
                let base = self.place(base, written)?;
                let mut terms = Vec::new();
                let (method, index) = match self.varying.is_plain(index) {
                    true if matches!(index.kind, Kind::Literal(..)) => {
                        (code!(span => fixed), self.generator.plain(index))
                    }
                    true => (code!(span => same), self.generator.plain(index)),
                    false => match self.index(index, &mut terms)? {
                        index if terms.is_empty() => (code!(span => each), code!(span => #index)),
                        index => (code!(span => sum), code!(span => #index, [#(#terms),*])),
                    },
                };
                self.temporary(
                    span,
                    code!(span => __skel::Index::#method(#base, #index, __mask, #site)),
                )
            }
            Kind::Slice(base, start, end) => {
                let base = self.place(base, written)?;
                let mut items = code!(span => __skel::whole(#base));
                if start.is_some() || end.is_some() {
                    let start = start
                        .as_ref()
                        .map_or(Some(code!(span => __skel::Lanes::zeroed())), |start| {
                            Some(self.value(start)?.into_token_stream())
                        })?;
                    let end = end.as_ref().map_or(Some(code!(span => None)), |end| {
                        self.value(end).map(|end| code!(span => Some(#end)))
                    })?;
                    items = code!(span => __skel::range(#items, #start, ::core::option::Option::#end, __mask, #site));
                }
                return Some(self.temporary(span, items));
            }
            _ => self.value(node)?,
        };
        Some(self.temporary(span, code!(span => __skel::Wide::place(&raw mut #holder))))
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
            ..
        } = node.kind
        {
            let (naming, site) = (slot(naming, span), self.generator.site(span));
            emit!(self, span => __skel::check_naming(#naming, #site););
        }
        Some(self.call(*callee, values, span))
    }

    fn call(&mut self, callee: usize, arguments: Vec<Ident>, span: Span) -> Ident {
        let (callee, site) = (slot(callee, span), self.generator.site(span));
        self.temporary(
            span,
            code!(span => __skel::call(#callee, (#(#arguments,)*), __mask, #site)),
        )
    }

    /// A struct, a tuple or an array, from its parts.
    fn aggregate(&mut self, node: &Node) -> Option<Ident> {
        let span = node.span;
        let mut parts = node
            .children()
            .into_iter()
            .map(|part| self.value(part))
            .collect::<Option<Vec<_>>>()?;
        let ty = slot(node.slots()[0], span);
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
