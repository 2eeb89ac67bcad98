//! The tree as Rust again, in two flavours.
//!
//! The *typed* copy never runs: it passes values through slots, so that rustc
//! infers their types. *Plain* code is the part of lane code that all lanes share.

use proc_macro2::{Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, format_ident};

use super::{Generator, label, local, scalar, slot, twins};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Operator, Role, Target};

impl Generator<'_> {
    /// The typed copy, with the captures and parameters in scope.
    pub fn typed(self) -> TokenStream {
        let printer = Printer {
            generator: self,
            typed: true,
        };
        let (stand_ins, result) = (self.stand_ins(), printer.result(&self.body.root));
        code!(self.body.root.span => ({ #stand_ins #result }))
    }

    pub(super) fn plain(self, node: &Node) -> TokenStream {
        Printer {
            generator: self,
            typed: false,
        }
        .value(node)
    }

    pub(super) fn plain_place(self, node: &Node) -> TokenStream {
        Printer {
            generator: self,
            typed: false,
        }
        .print(node)
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    generator: Generator<'a>,
    typed: bool,
}

/// With the span of the user's operator, so that rustc merges the copies of an error in it.
fn symbol(text: &str, span: Span) -> TokenStream {
    let punct = |(index, c): (usize, char)| {
        let mut punct = Punct::new(
            c,
            if index + 1 < text.len() {
                Spacing::Joint
            } else {
                Spacing::Alone
            },
        );
        punct.set_span(span);
        proc_macro2::TokenTree::from(punct)
    };
    text.char_indices().map(punct).collect()
}

/// A statement that leaves an operator's marker in a slot.
fn resolve(
    operation: TokenStream,
    callee: usize,
    left: &TokenStream,
    right: &TokenStream,
    span: Span,
) -> TokenStream {
    let callee = slot(callee, span);
    code!(span => #callee.see((&&&&__skel::probe::<#operation, _, _>(&#left, &#right)).__resolve());)
}

fn operation(operator: Operator, span: Span) -> TokenStream {
    let name = format_ident!("{}", operator.name);
    code!(span => __skel::op::#name)
}

fn has_effects(node: &Node) -> bool {
    node.any(|node| match &node.kind {
        Kind::Method { name, .. } => !names::is_cheap(name),
        kind => matches!(
            kind,
            Kind::Assign(..) | Kind::Update { .. } | Kind::Call { .. } | Kind::Block(..)
        ),
    })
}

impl Printer<'_> {
    fn values(self, nodes: &[Node]) -> Vec<TokenStream> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// A value that lanes may have to merge, and so must be an element.
    fn result(self, node: &Node) -> TokenStream {
        let value = self.value(node);
        if self.typed && !node.diverges() && !node.is_unit() {
            code!(node.span => __skel::element(#value))
        } else {
            value
        }
    }

    fn value(self, node: &Node) -> TokenStream {
        let printed = self.print(node);
        match node.kind {
            // Moving the value out refuses a `&mut` behind a reference, which would be taken for an element.
            Kind::Deref(_) if self.typed => {
                code!(node.span => ({ let __value = #printed; __value }))
            }
            _ => printed,
        }
    }

    /// An expression that binds as tightly as a name does, or a `let`.
    fn print(self, node: &Node) -> TokenStream {
        let (span, site) = (node.span, self.generator.site(node.span));
        let see = |number: &usize, value: TokenStream| {
            let slot = slot(*number, span);
            code!(span => #slot.see(#value))
        };
        match &node.kind {
            Kind::Bool(value) => code!(span => #value),
            Kind::Literal(tokens, number) => see(number, tokens.clone()),
            Kind::Constant(tokens) => code!(span => (#tokens)),
            // A capture is borrowed, as a large one would otherwise be copied for each group.
            Kind::Local(number) if self.generator.body.locals[*number].role == Role::Capture => {
                let capture = local(*number, span);
                code!(span => (*#capture))
            }
            Kind::Local(number) => local(*number, span).into_token_stream(),
            Kind::Field(base, member) => {
                let base = self.print(base);
                code!(span => (#base.#member))
            }
            Kind::Index(base, index) => self.index(node, base, self.value(index)),
            Kind::Slice(base, start, end) => {
                let [start, end] = [start, end].map(|end| end.as_ref().map(|end| self.value(end)));
                self.index(node, base, code!(span => #start..#end))
            }
            Kind::Deref(reference) => {
                let reference = self.print(reference);
                code!(span => (*#reference))
            }
            Kind::Borrow { mutable, place } => {
                let (mutable, place) = (mutable.then(|| code!(span => mut)), self.print(place));
                code!(span => (&#mutable #place))
            }
            Kind::Part(whole, part) => {
                let (whole, part) = (local(*whole, span), self.print(part));
                // SAFETY: the parser builds the part from fields and items of the whole.
                code!(span => (unsafe { __skel::part_of(&#whole, &#part) }))
            }
            Kind::Operator {
                operator,
                callee,
                operands,
            } => self.operator(*operator, *callee, &self.values(operands), span),
            Kind::Update {
                operator,
                callee,
                place,
                value,
            } => {
                let (place, value, symbol) = (
                    self.print(place),
                    self.value(value),
                    symbol(&format!("{}=", operator.symbol), span),
                );
                if !self.typed && operator.divides() {
                    return scalar::divide_in_place(&place, &symbol, &value, site);
                }
                let operation = operation(*operator, span);
                let resolve = self.typed.then(|| {
                    resolve(
                        code!(span => __skel::Assign<#operation>),
                        *callee,
                        &place,
                        &code!(span => __b),
                        span,
                    )
                });
                code!(span => ({ let __b = #value; #resolve #place #symbol __b }))
            }
            Kind::Method {
                name,
                generics,
                callee,
                receiver,
                arguments,
            } => {
                let (receiver, arguments, callee) = (
                    self.print(receiver),
                    self.values(arguments),
                    slot(*callee, span),
                );
                if self.typed {
                    let twin = self.generator.method_twin(node, &receiver, &arguments);
                    return code!(span => #callee.call(#twin));
                }
                let name = if names::is_replaced(name) {
                    names::replacement(name)
                } else {
                    name.clone()
                };
                // `#[track_caller]` reports the user's line only if the parentheses have its span.
                quote::quote_spanned!(span=> #receiver.#name #generics(#(#arguments),*))
            }
            Kind::Call {
                path,
                callee,
                result,
                arguments,
            } => see(
                result,
                self.call(path, *callee, &self.values(arguments), span),
            ),
            Kind::Cast(value, target, number) => {
                let (value, slot) = (self.value(value), slot(*number, span));
                let pin = match target {
                    Target::Written(ty) if self.typed => {
                        return see(number, code!(span => __skel::element(#value as #ty)));
                    }
                    Target::Written(ty) => return see(number, code!(span => #value as #ty)),
                    _ if !self.typed => TokenStream::new(),
                    Target::Named(ty) => code!(span => let _: #ty = #slot.make();),
                    Target::Like(other) => {
                        let other = local(*other, span);
                        code!(span => #slot.peek(&#other);)
                    }
                };
                code!(span => ({ #pin #slot.convert(#value) }))
            }
            Kind::Record {
                path,
                slot,
                fields,
                rest,
            } => {
                let (members, values) = (
                    fields.iter().map(|field| &field.0),
                    fields.iter().map(|field| self.value(&field.1)),
                );
                let rest = rest.iter().map(|rest| self.value(rest));
                see(
                    slot,
                    match path {
                        Some(path) => code!(span => #path { #(#members: #values,)* #(..#rest)* }),
                        None => code!(span => (#(#values,)*)),
                    },
                )
            }
            Kind::Array(slot, items) => {
                let items = self.values(items);
                see(slot, code!(span => [#(#items),*]))
            }
            Kind::Repeat(slot, item, len) => {
                let item = self.value(item);
                see(slot, code!(span => [#item; #len]))
            }
            _ => self.control(node),
        }
    }

    fn control(self, node: &Node) -> TokenStream {
        let span = node.span;
        match &node.kind {
            Kind::Let {
                local: number,
                ty,
                value,
                reuse,
            } => {
                let (name, ty, value) = (local(*number, span), ty.iter(), self.value(value));
                let value = if *reuse && self.typed {
                    code!(span => __skel::reuse(&#value))
                } else {
                    value
                };
                code!(span => let mut #name #(: #ty)* = #value)
            }
            Kind::Declare {
                local: number,
                ty,
                slot: type_slot,
            } => {
                let (name, ty, slot) = (local(*number, span), ty.iter(), slot(*type_slot, span));
                code!(span => let mut #name #(: #ty)* = #slot.make())
            }
            Kind::Assign(place, value) => {
                let (place, value) = (self.print(place), self.result(value));
                code!(span => (#place = #value))
            }
            Kind::Sequence(nodes) => {
                let statements = self.values(nodes);
                if node.diverges() {
                    // Clippy warns of a nested block whose first statement diverges.
                    return code!(span => ({ {} #(#statements;)* }));
                }
                code!(span => ({ #(#statements);* }))
            }
            Kind::Block(number, inside) => {
                let (label, inside) = (label(*number, span), self.result(inside));
                code!(span => (#label: { #inside }))
            }
            Kind::Loop(inside) => {
                let inside = self.value(inside);
                code!(span => (loop { #inside; }))
            }
            Kind::If(condition, then, otherwise) => {
                let (condition, then, otherwise) = (
                    self.value(condition),
                    self.result(then),
                    self.result(otherwise),
                );
                code!(span => (if (#condition) { #then } else { #otherwise }))
            }
            Kind::Break(number, value) => {
                let (label, value) = (label(*number, span), self.result(value));
                code!(span => (break #label #value))
            }
            Kind::Fault(message) => {
                let site = if self.typed {
                    names::site(span)
                } else {
                    self.generator.site(span)
                };
                code!(span => __skel::fail(#message, #site))
            }
            _ => unreachable!("`print` handles the other nodes"),
        }
    }

    fn index(self, node: &Node, base: &Node, index: TokenStream) -> TokenStream {
        let (printed, span) = (self.print(base), node.span);
        let is_range = |node: &Node| matches!(node.kind, Kind::Slice(..));
        let index = if self.typed {
            index
        } else {
            scalar::index(
                &printed,
                !has_effects(base) && !is_range(node) && !base.any(is_range),
                &index,
                self.generator.site(span),
                span,
            )
        };
        code!(span => #printed[#index])
    }

    fn operator(
        self,
        operator: Operator,
        callee: usize,
        operands: &[TokenStream],
        span: Span,
    ) -> TokenStream {
        let (symbol, a, b) = (
            symbol(operator.symbol, span),
            code!(span => __a),
            code!(span => __b),
        );
        let resolve = |right| resolve(operation(operator, span), callee, &a, right, span);
        match (operands, self.typed) {
            ([only], false) => code!(span => (#symbol #only)),
            ([only], true) => {
                let resolve = resolve(&a);
                code!(span => ({ let __a = #only; #resolve #symbol __a }))
            }
            // With `==` itself, clippy would warn of floats that the user may compare freely, such as zero.
            ([left, right], false) if operator.name == "Eq" => {
                code!(span => __skel::equal(#left, #right))
            }
            ([left, right], true) if operator.name == "Eq" => {
                let resolve = resolve(&b);
                code!(span => ({ let __a = #left; let __b = #right; #resolve (&&__skel::probe::<(), _, _>(&__a, &__b)).__equal() }))
            }
            ([left, right], false) if operator.divides() => {
                scalar::divide(left, &symbol, right, self.generator.site(span))
            }
            ([left, right], false) => code!(span => (#left #symbol #right)),
            ([left, right], true) => {
                let resolve = resolve(&b);
                code!(span => ({ let __a = #left; let __b = #right; #resolve __a #symbol __b }))
            }
            _ => unreachable!("an operator has one or two operands"),
        }
    }

    fn call(
        self,
        path: &syn::ExprPath,
        callee: usize,
        arguments: &[TokenStream],
        span: Span,
    ) -> TokenStream {
        let callee = slot(callee, span);
        if !self.typed {
            return if names::associated(path).is_some_and(names::is_replaced) {
                scalar::replaced_call(path, arguments)
            } else {
                quote::quote_spanned!(span=> #path(#(#arguments),*))
            };
        }
        let twin = twins::function(path, arguments, span);
        code!(span => #callee.call(#twin))
    }
}
