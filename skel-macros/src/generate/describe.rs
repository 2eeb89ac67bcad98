//! The description for devices: the tree as a constant, and the code that fills in its facts.

use proc_macro2::{Span, TokenStream};

use super::calls::evaluation;
use super::{Generator, Returns, slot, variants};
use crate::names::{self, code};
use crate::tree::{Borrows, Kind, Node, Target};

impl Generator<'_> {
    /// Statements that complete the `Builder` in `__function`.
    pub fn describe(self, name: &str, cold: bool) -> TokenStream {
        let mut facts = Facts {
            borrows: &self.body.borrows,
            statements: Vec::new(),
            track_caller: self.track_caller,
        };
        let tree = match self.returns {
            Returns::Reference => facts.copy(&self.body.root),
            _ => facts.node(&self.body.root),
        };
        let locals = self.body.locals.iter().map(|local| &local.name);
        let returns = (self.returns == Returns::Slice)
            .then(|| code!(Span::call_site() => __function.returns_slice();));
        let statements = facts.statements;
        code!(Span::call_site() =>
            const __BODY: &__skel::Expr = &#tree;
            __function.define(#name, #cold, &[#(#locals),*], __BODY);
            #returns
            #(#statements)*
        )
    }
}

struct Facts<'a> {
    borrows: &'a Borrows,
    statements: Vec<TokenStream>,
    track_caller: bool,
}

impl Facts<'_> {
    fn add(&mut self, span: Span, call: TokenStream) -> usize {
        self.statements.push(code!(span => __function.#call;));
        self.statements.len() - 1
    }

    fn site(&mut self, span: Span) -> usize {
        let site = names::site(span);
        self.add(
            span,
            if self.track_caller {
                code!(span => caller())
            } else {
                code!(span => site(#site))
            },
        )
    }

    fn ty(&mut self, number: usize, span: Span) -> usize {
        let slot = slot(number, span);
        self.add(span, code!(span => ty(#slot)))
    }

    fn variant(&mut self, number: usize, path: &syn::Path, span: Span) -> usize {
        let (slot, found) = (slot(number, span), variants::found(path, [], span));
        self.add(span, code!(span => variant(#slot, #found)))
    }

    /// A copy of what a node is or refers to.
    fn copy(&mut self, node: &Node) -> TokenStream {
        let (span, value) = (node.span, self.node(node));
        code!(span => __skel::Expr::Sequence(&[__skel::Expr::Deref(&#value)]))
    }

    /// What a shared reference to `place` refers to: see [`Borrows::may_be_overwritten`].
    fn lasting(&mut self, place: &Node) -> TokenStream {
        let Kind::Slice(base, start, end) = &place.kind else {
            return self.copy(place);
        };
        let base = self.lasting(base);
        let slice = self.slice(base, [start, end].map(Option::as_deref), place.span);
        code!(place.span => __skel::Expr::#slice)
    }

    fn slice(
        &mut self,
        base: TokenStream,
        [start, end]: [Option<&Node>; 2],
        span: Span,
    ) -> TokenStream {
        let (start, end, site) = (self.optional(start), self.optional(end), self.site(span));
        code!(span => Slice(&#base, #start, #end, #site))
    }

    fn optional(&mut self, node: Option<&Node>) -> TokenStream {
        let span = Span::call_site();
        node.map(|node| self.node(node)).map_or(
            code!(span => ::core::option::Option::None),
            |node| code!(span => ::core::option::Option::Some(&#node)),
        )
    }

    fn nodes(&mut self, nodes: &[Node]) -> TokenStream {
        let is_needed = |(at, node): &(usize, &Node)| !node.is_proof() || at + 1 == nodes.len();
        let nodes = nodes
            .iter()
            .enumerate()
            .filter(is_needed)
            .map(|node| self.node(node.1));
        code!(Span::call_site() => &[#(#nodes),*])
    }

    fn constant(&mut self, span: Span, value: TokenStream) -> TokenStream {
        let fact = self.add(span, code!(span => constant(#value)));
        code!(span => Constant(#fact))
    }

    fn call(
        &mut self,
        callee: usize,
        receiver: Option<&Node>,
        arguments: TokenStream,
        span: Span,
    ) -> TokenStream {
        let (slot, site, receiver) = (slot(callee, span), self.site(span), self.optional(receiver));
        let callee = self.add(span, code!(span => callee(#slot)));
        code!(span => Call { callee: #callee, site: #site, receiver: #receiver, arguments: #arguments })
    }

    /// A variant whose fields are `first`, if any, and then the node's children.
    fn simple(
        &mut self,
        variant: TokenStream,
        first: Option<usize>,
        children: &[&Node],
    ) -> TokenStream {
        let (first, children) = (
            first.into_iter(),
            children.iter().map(|child| self.node(child)),
        );
        code!(Span::call_site() => #variant(#(#first,)* #(&#children),*))
    }

    fn node(&mut self, node: &Node) -> TokenStream {
        let span = node.span;
        let variant = match &node.kind {
            Kind::Bool(value) => self.constant(span, code!(span => #value)),
            Kind::Literal(tokens, number) => {
                let slot = slot(*number, span);
                self.constant(span, code!(span => #slot.see(#tokens)))
            }
            Kind::Evaluated {
                tokens,
                from,
                slot: ty,
            } => {
                let (ty, site, value) = (
                    slot(*ty, span),
                    names::site(span),
                    evaluation(tokens, from, span),
                );
                let fact = self.add(span, code!(span => evaluated(#ty, || #value, #site)));
                code!(span => Constant(#fact))
            }
            // A program is described once, so a variable must not pass for a constant.
            Kind::Constant(tokens) => self.constant(span, code!(span => const { #tokens })),
            Kind::Local(local) => code!(span => Local(#local)),
            Kind::Field(base, member) => {
                let (base, name) = (self.node(base), names::member_name(member));
                code!(span => Field(&#base, #name))
            }
            Kind::Index(base, index, indexer) => {
                let (base, index, here) = (self.node(base), self.node(index), names::site(span));
                let site = match (indexer.map(|it| slot(it, span)), self.track_caller) {
                    (Some(indexer), true) => {
                        self.add(span, code!(span => index(#indexer, __skel::None)))
                    }
                    (Some(indexer), false) => {
                        self.add(span, code!(span => index(#indexer, __skel::Some(#here))))
                    }
                    (None, _) => self.site(span),
                };
                code!(span => Index(&#base, &#index, #site))
            }
            Kind::Slice(base, start, end) => {
                let base = self.node(base);
                self.slice(base, [start, end].map(Option::as_deref), span)
            }
            Kind::Deref(reference) => self.simple(code!(span => Deref), None, &[reference]),
            Kind::Is { place, path, whole } => {
                let (place, variant) = (self.node(place), self.variant(*whole, path, span));
                code!(span => Is(&#place, #variant))
            }
            Kind::Payload {
                place,
                path,
                member,
                whole,
                ..
            } => {
                let (place, variant, name) = (
                    self.node(place),
                    self.variant(*whole, path, span),
                    names::member_name(member),
                );
                code!(span => Payload(&#place, #variant, #name))
            }
            Kind::Lent(_, value) | Kind::Seen(_, value) => return self.node(value),
            Kind::Closure(parameters, body, _) => {
                let (locals, types): (Vec<_>, Vec<_>) = parameters
                    .iter()
                    .map(|it| (it.0, self.ty(it.1, span)))
                    .unzip();
                let body = self.node(body);
                code!(span => Closure(&[#((#locals, #types)),*], &#body))
            }
            Kind::Apply(closure, arguments, result) => {
                let (arguments, result) = (self.nodes(arguments), self.ty(*result, span));
                code!(span => Apply(#closure, #arguments, #result))
            }
            Kind::Owned(value) => return self.copy(value),
            Kind::Proof(..) | Kind::Lookup { .. } => code!(span => Sequence(&[])),
            Kind::Borrow {
                mutable: false,
                place,
                ..
            } if self.borrows.may_be_overwritten(place) => {
                let place = self.lasting(place);
                code!(span => Borrow(&#place))
            }
            Kind::Borrow { place, .. } => self.simple(code!(span => Borrow), None, &[place]),
            Kind::Part(whole, part) => self.simple(code!(span => Part), Some(*whole), &[part]),
            Kind::Operator {
                callee,
                operands: arguments,
                ..
            } => {
                let arguments = self.nodes(arguments);
                self.call(*callee, None, arguments, span)
            }
            Kind::Call {
                callee,
                naming,
                captured,
                arguments,
                ..
            } => {
                let arguments = self.nodes(arguments);
                let call = self.call(*callee, None, arguments, span);
                // `naming` adds no fact, so it joins the statement that adds the callee.
                if let (Some(naming), Some(callee)) = (naming, self.statements.last_mut()) {
                    let (naming, site) = (slot(*naming, span), names::site(span));
                    let captured = captured.iter();
                    callee.extend(code!(span => #(__function.captures_in(#captured);)* __function.naming(#naming, #site);));
                }
                call
            }
            Kind::Method {
                callee,
                receiver,
                arguments,
                ..
            } => {
                let arguments = self.nodes(arguments);
                self.call(*callee, Some(receiver), arguments, span)
            }
            Kind::Update {
                callee,
                place,
                value,
                ..
            } => {
                let (slot, site, place, value) = (
                    slot(*callee, span),
                    self.site(span),
                    self.node(place),
                    self.node(value),
                );
                let callee = self.add(span, code!(span => callee(#slot)));
                code!(span => Update { callee: #callee, site: #site, place: &#place, value: &#value })
            }
            Kind::Cast(value, Target::From { source, .. }, ty) => {
                let (value, source, ty) = (self.node(value), slot(*source, span), slot(*ty, span));
                let ty = self.add(span, code!(span => conversion(#source, #ty)));
                code!(span => Convert(&#value, #ty))
            }
            Kind::Cast(value, _, ty) => {
                let (value, ty) = (self.node(value), self.ty(*ty, span));
                code!(span => Convert(&#value, #ty))
            }
            Kind::Record {
                path,
                slot,
                fields,
                rest,
                ..
            } => {
                let ty = match (path, rest) {
                    (Some(path), None) => self.variant(*slot, path, span),
                    _ => self.ty(*slot, span),
                };
                let rest = self.optional(rest.as_deref());
                let (names, values) = (
                    fields.iter().map(|field| names::member_name(&field.0)),
                    fields.iter().map(|field| self.node(&field.1)),
                );
                code!(span => Record(#ty, &[#((#names, #values)),*], #rest))
            }
            Kind::Array(slot, items) => {
                let (ty, items) = (self.ty(*slot, span), self.nodes(items));
                code!(span => Array(#ty, #items))
            }
            Kind::Repeat(slot, item, _) => {
                let ty = self.ty(*slot, span);
                self.simple(code!(span => Repeat), Some(ty), &[item])
            }
            Kind::Let { local, value, .. } if self.borrows.keeps_a_copy(*local) => {
                let value = self.copy(value);
                code!(span => Let(#local, &#value))
            }
            Kind::Let { local, value, .. } => {
                self.simple(code!(span => Let), Some(*local), &[value])
            }
            Kind::Declare { local, slot, .. } => {
                let ty = self.ty(*slot, span);
                code!(span => Declare(#local, #ty))
            }
            Kind::Assign(place, value) => self.simple(code!(span => Assign), None, &[place, value]),
            Kind::Sequence(nodes) => {
                let nodes = self.nodes(nodes);
                code!(span => Sequence(#nodes))
            }
            Kind::Block(label, inside) => {
                self.simple(code!(span => Block), Some(*label), &[inside])
            }
            Kind::Loop(inside) => self.simple(code!(span => Loop), None, &[inside]),
            Kind::If(condition, then, otherwise) => {
                self.simple(code!(span => If), None, &[condition, then, otherwise])
            }
            Kind::Break(label, value) => self.simple(code!(span => Break), Some(*label), &[value]),
            Kind::Fault(message) => {
                let site = self.site(span);
                code!(span => Fault(#message, #site))
            }
            Kind::Report {
                text,
                arguments,
                slots,
            } => {
                let [a, b] = slots.map(|it| slot(it, span));
                let (message, site) = (
                    self.add(span, code!(span => message(#a, #b, #text))),
                    self.site(span),
                );
                let arguments = arguments.iter().map(|argument| self.node(argument));
                code!(span => Report(#message, #site, #(&#arguments),*))
            }
        };
        code!(span => __skel::Expr::#variant)
    }
}
