//! Lane code as it is written: its statements so far, and what is open around them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use super::Generator;
use super::varying::Varying;
use crate::names::{self, code};
use crate::tree::{Kind, Label, Local, Node};

pub(super) struct Writer<'a> {
    pub(super) generator: Generator<'a>,
    pub(super) varying: Varying<'a>,
    pub(super) statements: TokenStream,
    /// The open blocks.
    pub(super) exits: Vec<Exit>,
    /// The open regions of divergent control flow, innermost last.
    pub(super) regions: Vec<syn::Lifetime>,
    /// The variables that the open closures reach through pointers.
    pub(super) pointers: Vec<(Local, Ident)>,
    /// The variables that lie in an `Aligned`.
    aligned: Vec<Local>,
    names: usize,
}

/// An open block.
pub(super) struct Exit {
    pub(super) label: Label,
    pub(super) result: Option<Ident>,
    /// The lanes that have left the block, if it is divergent.
    pub(super) left: Option<Ident>,
}

/// Appends statements.
macro_rules! emit {
    ($writer:expr, $span:expr => $($tokens:tt)*) => {{
        let statements = $crate::names::code!($span => $($tokens)*);
        $writer.statements.extend(statements);
    }};
}
pub(super) use emit;

impl<'a> Writer<'a> {
    pub(super) fn new(generator: Generator<'a>) -> Self {
        Self {
            generator,
            varying: Varying::of(generator.body),
            statements: TokenStream::new(),
            exits: Vec::new(),
            regions: Vec::new(),
            pointers: Vec::new(),
            aligned: Vec::new(),
            names: 0,
        }
    }

    pub(super) fn name(&mut self, span: Span) -> Ident {
        self.names += 1;
        names::numbered("t", self.names, span)
    }

    /// A variable, as a place.
    pub(super) fn variable(&self, number: Local, span: Span) -> TokenStream {
        match self.pointers.iter().rfind(|it| it.0 == number) {
            Some((_, pointer)) => code!(span => (*#pointer)),
            None if self.aligned.contains(&number) => {
                let name = super::local(number, span);
                code!(span => #name.0)
            }
            None => super::local(number, span).into_token_stream(),
        }
    }

    /// Declares a variable. One that is indexed by more than literals may stay in memory, where its
    /// vectors must not straddle cache lines.
    pub(super) fn declare(&mut self, number: Local, span: Span, value: TokenStream) {
        let indexes_it = |node: &Node| match &node.kind {
            Kind::Index(base, index, _) if !matches!(index.kind, Kind::Literal(..)) => {
                matches!(base.root().kind, Kind::Local(local) if local == number)
            }
            _ => false,
        };
        let name = super::local(number, span);
        if self.generator.body.root.any(indexes_it) {
            self.aligned.push(number);
            emit!(self, span => let mut #name = __skel::Aligned(#value););
        } else {
            emit!(self, span => let mut #name = #value;);
        }
    }

    pub(super) fn temporary(&mut self, span: Span, value: TokenStream) -> Ident {
        let name = self.name(span);
        emit!(self, span => let mut #name = #value;);
        name
    }
}
