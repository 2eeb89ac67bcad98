//! The tree as Rust again, in two flavours.
//!
//! The *typed* copy never runs: it passes values through slots, so that rustc
//! infers their types. *Plain* code is the part of lane code that all lanes share.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::scalar::{self, Base};
use super::varying::Varying;
use super::{Generator, label, local, proofs, slot};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Role, Target};

impl Generator<'_> {
    /// The typed copy, as statements. The captures, the parameters and the slot `__output` are in
    /// scope.
    pub fn typed(self) -> TokenStream {
        self.typed_with(None)
    }

    /// The typed copy with the [`proofs`], which only one copy of a body needs.
    pub fn proved(self) -> TokenStream {
        let (names, typed) = (
            proofs::names(self.body),
            self.typed_with(Some(&Varying::of(self.body))),
        );
        code!(self.body.root.span => #names #typed)
    }

    fn typed_with(self, proving: Option<&Varying<'_>>) -> TokenStream {
        let printer = Printer {
            generator: self,
            typed: true,
            proving,
        };
        let (stand_ins, result) = (self.stand_ins(), printer.result(&self.body.root));
        match self.body.root.diverges() {
            true => code!(self.body.root.span => #stand_ins #result;),
            false => code!(self.body.root.span => #stand_ins __output.see(#result);),
        }
    }

    pub(super) fn plain(self, node: &Node) -> TokenStream {
        Printer::plain(self).value(node)
    }

    pub(super) fn plain_place(self, node: &Node) -> TokenStream {
        Printer::plain(self).print(node)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Printer<'a> {
    pub(super) generator: Generator<'a>,
    pub(super) typed: bool,
    /// Present if the copy has proofs. Plain nodes need extra proofs, as no lane code checks their
    /// types.
    pub(super) proving: Option<&'a Varying<'a>>,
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

/// Whether a place is an item of an array or a slice, or a field of one.
fn is_item(node: &Node) -> bool {
    match &node.kind {
        Kind::Field(base, _) => is_item(base),
        kind => matches!(kind, Kind::Index(..)),
    }
}

impl<'a> Printer<'a> {
    fn plain(generator: Generator<'a>) -> Self {
        Self {
            generator,
            typed: false,
            proving: None,
        }
    }

    pub(super) fn values(self, nodes: &[Node]) -> Vec<TokenStream> {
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

    pub(super) fn value(self, node: &Node) -> TokenStream {
        let printed = self.print(node);
        match node.kind {
            // Moving the value out refuses a `&mut` behind a reference, which would be taken for an
            // element.
            Kind::Deref(_) if self.typed => {
                code!(node.span => ({ let __value = #printed; __value }))
            }
            _ => printed,
        }
    }

    /// An expression that binds as tightly as a name does, or a `let`.
    pub(super) fn print(self, node: &Node) -> TokenStream {
        let span = node.span;
        let see = |number: &usize, value: TokenStream| {
            let slot = slot(*number, span);
            code!(span => #slot.see(#value))
        };
        match &node.kind {
            Kind::Bool(value) => code!(span => #value),
            Kind::Literal(tokens, number) => see(number, tokens.clone()),
            Kind::Evaluated { tokens, from, slot } => {
                see(slot, self.evaluated(tokens, from, *slot, span))
            }
            Kind::Constant(tokens) => code!(span => (#tokens)),
            // A capture is borrowed, as a large one would otherwise be copied for each gang.
            Kind::Local(number) if self.generator.body.locals[*number].role == Role::Capture => {
                let capture = local(*number, span);
                code!(span => (*#capture))
            }
            Kind::Local(number) => local(*number, span).into_token_stream(),
            Kind::Field(base, member) => {
                let base = self.print(base);
                match self.proving {
                    Some(_) => proofs::field(&base, member, span),
                    None => code!(span => (#base.#member)),
                }
            }
            Kind::Index(base, index) => self.index(node, base, self.value(index)),
            Kind::Slice(base, start, end) => {
                let [start, end] = [start, end].map(|end| end.as_ref().map(|end| self.value(end)));
                self.index(node, base, code!(span => #start..#end))
            }
            Kind::Deref(reference) => {
                let reference = self.print(reference);
                match self.proving {
                    Some(_) => code!(span => (**__skel::reference(&#reference))),
                    None => code!(span => (*#reference)),
                }
            }
            Kind::Borrow {
                mutable,
                place,
                method,
            } => {
                let place = match method {
                    Some(method) if self.proving.is_some() => self.iterated(place, method),
                    _ => self.print(place),
                };
                match (mutable, self.typed) {
                    // The typed copy's borrows have any lifetime. rustc checks those of scalar
                    // code.
                    (true, true) => code!(span => __skel::again(&#place)),
                    (true, false) => code!(span => (&mut #place)),
                    (false, true) => code!(span => (&*__skel::again(&#place))),
                    (false, false) => code!(span => (&#place)),
                }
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
            } => self.operator(*operator, *callee, operands, span),
            Kind::Update { .. } => self.update(node),
            Kind::Method { .. } => self.method(node),
            Kind::Call { result, .. } => see(result, self.call(node)),
            Kind::Cast(value, target, number) => {
                let (value, slot) = (self.value(value), slot(*number, span));
                let pin = match target {
                    Target::Written(ty) if self.typed => {
                        return see(number, code!(span => __skel::element(#value as #ty)));
                    }
                    Target::Written(ty) => return see(number, code!(span => #value as #ty)),
                    _ if !self.typed => TokenStream::new(),
                    Target::From {
                        path,
                        fallible,
                        source,
                    } => {
                        let proof = proofs::conversion(path, *fallible, *number, span);
                        let source = super::slot(*source, span);
                        let is_number = self
                            .proving
                            .map(|_| code!(span => (&&__skel::source(#source)).__convertible();));
                        return code!(span => ({ let __value = #value; #source.peek(&__value); #proof #is_number #slot.convert(__value) }));
                    }
                    Target::Usize => code!(span => let _: ::core::primitive::usize = #slot.make();),
                    Target::Like(other) => {
                        let other = local(*other, span);
                        code!(span => #slot.peek(&#other);)
                    }
                };
                code!(span => ({ #pin #slot.convert(#value) }))
            }
            Kind::Record {
                path,
                called,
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
                        Some(path) if *called && self.proving.is_some() => {
                            let proof = proofs::constructor(path, *slot, span);
                            code!(span => ({ let __value = #path { #(#members: #values,)* }; #proof __value }))
                        }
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
                let (name, may_coerce) =
                    (local(*number, span), value.may_refer() && !value.diverges());
                let value = self.value(value);
                if let (Some(ty), true, Some(_)) = (ty, may_coerce, self.proving) {
                    return code!(span =>
                        let __value = __skel::again(&#value);
                        let mut #name: #ty = #value;
                        __skel::uncoerced(__value, &#name)
                    );
                }
                let ty = ty.iter();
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
        if self.proving.is_some() {
            return code!(span => (*__skel::indexable(&#printed))[#index]);
        }
        if self.typed {
            return code!(span => #printed[#index]);
        }
        let is_range = |node: &Node| matches!(node.kind, Kind::Slice(..));
        let form = match () {
            () if is_range(node) => Base::Other,
            () if is_item(base) && has_effects(node) => Base::Item,
            () if has_effects(base) || base.any(is_range) => Base::Other,
            () => Base::Steady,
        };
        let index = scalar::index(&printed, form, &index, self.generator.site(span), span);
        code!(span => #printed[#index])
    }
}
