//! The description for devices: the tree as a constant, and the code that fills in its facts.

use proc_macro2::{Span, TokenStream};

use super::calls::evaluation;
use super::{Generator, slot};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Target};

impl Generator<'_> {
    /// Statements that complete the `Builder` in `__function`.
    pub fn describe(self, name: &str, cold: bool) -> TokenStream {
        let mut facts = Facts {
            statements: Vec::new(),
            track_caller: self.track_caller,
        };
        let (tree, locals) = (
            facts.node(&self.body.root),
            self.body.locals.iter().map(|local| &local.name),
        );
        let statements = facts.statements;
        code!(Span::call_site() =>
            const __BODY: &__skel::Expr = &#tree;
            __function.define(#name, #cold, &[#(#locals),*], __BODY);
            #(#statements)*
        )
    }
}

struct Facts {
    statements: Vec<TokenStream>,
    track_caller: bool,
}

impl Facts {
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

    fn optional(&mut self, node: Option<&Node>) -> TokenStream {
        let span = Span::call_site();
        node.map(|node| self.node(node)).map_or(
            code!(span => ::core::option::Option::None),
            |node| code!(span => ::core::option::Option::Some(&#node)),
        )
    }

    fn nodes(&mut self, nodes: &[Node]) -> TokenStream {
        let nodes = nodes.iter().map(|node| self.node(node));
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
            Kind::Index(base, index) => {
                let (base, index, site) = (self.node(base), self.node(index), self.site(span));
                code!(span => Index(&#base, &#index, #site))
            }
            Kind::Slice(base, start, end) => {
                let (base, start, end, site) = (
                    self.node(base),
                    self.optional(start.as_deref()),
                    self.optional(end.as_deref()),
                    self.site(span),
                );
                code!(span => Slice(&#base, #start, #end, #site))
            }
            Kind::Deref(reference) => self.simple(code!(span => Deref), None, &[reference]),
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
                arguments,
                ..
            } => {
                let arguments = self.nodes(arguments);
                let call = self.call(*callee, None, arguments, span);
                // `naming` adds no fact, so it joins the statement that adds the callee.
                if let (Some(naming), Some(callee)) = (naming, self.statements.last_mut()) {
                    let (naming, site) = (slot(*naming, span), names::site(span));
                    callee.extend(code!(span => __function.naming(#naming, #site);));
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
                slot, fields, rest, ..
            } => {
                let (ty, rest) = (self.ty(*slot, span), self.optional(rest.as_deref()));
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
        };
        code!(span => __skel::Expr::#variant)
    }
}
