//! The tree as Rust again, in two flavours.
//!
//! The *typed* copy never runs: it passes values through slots, so that rustc
//! infers their types. *Plain* code is the part of lane code that all lanes share.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::scalar::{self, Base};
use super::varying::Varying;
use super::{Generator, Returns, local, proofs, slot, variants};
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
        let result = match self.returns {
            Returns::Element => printer.result(&self.body.root, false),
            _ => printer.value(&self.body.root),
        };
        let stand_ins = self.stand_ins();
        match self.body.root.diverges() {
            true => code!(self.body.root.span => #stand_ins #result;),
            false => code!(self.body.root.span => #stand_ins let _ = __output.see(#result);),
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

    pub(super) fn may_borrow(self, node: &Node) -> bool {
        self.generator.body.borrows.may_borrow(node)
    }

    /// Passes a value through a slot. Plain code takes the slot's type, but not its lifetimes, which
    /// would outlast lane code.
    fn see(self, node: &Node, number: usize, value: TokenStream) -> TokenStream {
        let (span, slot) = (node.span, slot(number, node.span));
        match (self.may_borrow(node), self.typed) {
            (false, _) => code!(span => #slot.see(#value)),
            // With no type expected, rustc coerces no reference inside.
            (true, true) => code!(span => #slot.see({ let __value = #value; __value })),
            (true, false) => code!(span => (if false { #slot.make() } else { #value })),
        }
    }

    /// What a pattern binds for a place within `whole`. A reference on the way makes it one too.
    fn part(self, whole: usize, place: &Node) -> TokenStream {
        let (span, name) = (place.span, local(whole, place.span));
        let around = match place.children().first() {
            Some(around)
                if self.generator.body.borrows.has_references_inside(whole)
                    && !matches!(around.kind, Kind::Local(_)) =>
            {
                self.part(whole, around)
            }
            _ => name.into_token_stream(),
        };
        let part = self.print(place);
        // SAFETY: the parser builds the part from fields and items of the whole.
        code!(span => (unsafe { __skel::part_of(&#around, &#part) }))
    }

    /// A struct, a variant or a tuple.
    fn record(self, node: &Node) -> TokenStream {
        let Kind::Record {
            path,
            called,
            slot,
            fields,
            rest,
        } = &node.kind
        else {
            unreachable!("only a record has fields")
        };
        let span = node.span;
        let takes_references = path.as_ref().is_none_or(variants::may_hold_a_reference);
        let values = fields.iter().map(|field| match self.value(&field.1) {
            value if self.typed && !takes_references && self.may_borrow(&field.1) => {
                code!(span => __skel::element({ let __value = #value; __value }))
            }
            value => value,
        });
        let (members, rest) = (
            fields.iter().map(|field| &field.0),
            rest.iter().map(|rest| self.value(rest)),
        );
        match path {
            Some(path) if *called && self.proving.is_some() => {
                let proof = proofs::constructor(path, *slot, span);
                code!(span => ({ let __value = #path { #(#members: #values,)* }; #proof __value }))
            }
            Some(path) => code!(span => #path { #(#members: #values,)* #(..#rest)* }),
            None => code!(span => (#(#values,)*)),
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
        let see = |number: &usize, value: TokenStream| self.see(node, *number, value);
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
            Kind::Index(base, index, _) => self.index(node, base, self.value(index)),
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
                    Some(method) if self.proving.is_some() => {
                        self.iterated(place, method, *mutable)
                    }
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
            Kind::Part(whole, part) => self.part(*whole, part),
            Kind::Is { .. } | Kind::Payload { .. } => self.variant(node),
            Kind::Lent(owner, view) => {
                let (owner, view) = (local(*owner, span), self.value(view));
                code!(span => #owner.__pass(#view))
            }
            Kind::Owned(value) => match (self.value(value), self.typed) {
                (value, true) => code!(span => (*#value.__target()).__owned()),
                (value, false) => code!(span => __skel::owned(#value)),
            },
            Kind::Seen(number, value) => see(number, self.value(value)),
            Kind::Operator {
                operator,
                callee,
                operands,
            } => self.operator(*operator, *callee, operands, span),
            Kind::Update { .. } => self.update(node),
            Kind::Method { .. } => self.with_closures(node, self.method(node)),
            Kind::Call { result, .. } => see(result, self.with_closures(node, self.call(node))),
            Kind::Closure(.., pointer) => {
                let pointer = slot(*pointer, span);
                code!(span => #pointer.make())
            }
            Kind::Apply(closure, arguments, result) => {
                let (closure, arguments) = (local(*closure, span), self.values(arguments));
                see(
                    result,
                    code!(span => __skel::reuse(&#closure)(#(#arguments),*)),
                )
            }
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
                    Target::Usize => {
                        return code!(span => ({ let _: ::core::primitive::usize = #slot.make(); #slot.convert(__skel::countable(#value)) }));
                    }
                    Target::Like(other) => {
                        let other = local(*other, span);
                        code!(span => #slot.peek(&#other);)
                    }
                };
                code!(span => ({ #pin #slot.convert(#value) }))
            }
            Kind::Record { slot, .. } => see(slot, self.record(node)),
            Kind::Array(slot, items) if self.typed && self.may_borrow(node) => {
                let items = items.iter().map(|item| self.result(item, true));
                see(slot, code!(span => __skel::each_merged([#(#items),*])))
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

    fn index(self, node: &Node, base: &Node, index: TokenStream) -> TokenStream {
        let (printed, span) = (self.print(base), node.span);
        match (&node.kind, self.typed) {
            (Kind::Index(.., Some(indexer)), true) => {
                let indexer = slot(*indexer, span);
                return code!(span => (*#indexer.indexable(&#printed))[#index]);
            }
            (_, true) => return code!(span => (*__skel::indexable(&#printed))[#index]),
            _ => {}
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
