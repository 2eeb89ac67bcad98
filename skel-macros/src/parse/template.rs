//! Templates: what a method of std means, written in the kernel language and parsed in its place.
//!
//! A template sees only the terms that it is given. Its method calls are never a user's, and it may
//! use these macros:
//!
//! - `literal!(tokens)`: a constant that follows from types.
//! - `len_of!(array)`: the same for an array's length.
//! - `owned!(value)`: the value, with a copy in the place of each reference.
//! - `maybe!(holds, value)`: an `Option` that stays apart.
//! - `apply!(parameter, values..)`: a call of a function's parameter that is a closure.
//! - `proof!(function, values..)`: a call of a function of skel-kernel in the typed copy alone.

use proc_macro2::{Ident, Span, TokenStream};
use syn::punctuated::Punctuated;
use syn::{Block, Expr, Macro, Result, Token};

use super::scope::Binding;
use super::{Exit, Parser, Term};
use crate::names::{self, code};
use crate::tree::{Kind, Node};

/// What the names, the jumps and the method calls in a piece of code mean.
#[derive(Clone)]
pub(super) struct Context {
    pub(super) scope: Vec<Binding>,
    pub(super) exits: Vec<Exit>,
    template: Option<Span>,
}

impl Parser {
    pub(super) fn context(&self) -> Context {
        Context {
            scope: self.scope.clone(),
            exits: self.exits.clone(),
            template: self.template,
        }
    }

    pub(super) fn enter<T>(
        &mut self,
        mut context: Context,
        parse: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut exchange = |this: &mut Self| {
            std::mem::swap(&mut this.scope, &mut context.scope);
            std::mem::swap(&mut this.exits, &mut context.exits);
            std::mem::swap(&mut this.template, &mut context.template);
        };
        exchange(self);
        let parsed = parse(self);
        exchange(self);
        parsed
    }

    /// Parses the statements of `template`, which stands for the user's code at `span`. The terms
    /// are settled, or are locals that the template changes.
    pub(super) fn expand(
        &mut self,
        template: TokenStream,
        terms: &[(&str, Term)],
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let block: Block = syn::parse2(code!(span => { #template })).expect("a template parses");
        let context = Context {
            scope: Vec::new(),
            exits: self.exits.clone(),
            template: Some(self.template.unwrap_or(span)),
        };
        self.enter(context, |this| {
            for (name, term) in terms {
                this.name(&Ident::new(name, names::generated(span)), term.clone());
            }
            this.open_block(&block, statements)
        })
    }

    /// The same for a method. The receiver is `it`, the arguments are `a` and `b`, and the last is
    /// also `f`.
    pub(super) fn expand_method(
        &mut self,
        template: TokenStream,
        receiver: Term,
        arguments: Vec<Term>,
        span: Span,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let mut terms = vec![("it", receiver)];
        terms.extend(arguments.last().cloned().map(|last| ("f", last)));
        terms.extend(["a", "b"].into_iter().zip(arguments));
        self.expand(template, &terms, span, statements)
    }

    /// The arguments of a method that is expanded, computed.
    pub(super) fn settled_arguments(
        &mut self,
        call: &syn::ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Vec<Term>> {
        if let (Some(types), false) = (&call.turbofish, names::among("sum product", &call.method)) {
            return super::refuse(
                types,
                "a kernel takes no types here; give them to the closure, or to a `let`",
            );
        }
        let arguments = self.terms(&call.args, statements)?;
        Ok(self.settle_all(arguments, statements))
    }

    pub(super) fn intrinsic(&mut self, mac: &Macro, statements: &mut Vec<Node>) -> Result<Term> {
        let (name, span) = (
            names::last(&mac.path).to_string(),
            self.template.expect("the user's macros are expanded"),
        );
        let mut exprs = mac
            .parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?
            .into_iter();
        let first = exprs.next().expect("it has an argument");
        let others = Vec::from_iter(exprs);
        let kind = match name.as_str() {
            "literal" => Kind::Literal(mac.tokens.clone(), self.slot()),
            "len_of" => {
                let (slot, array) = (self.slot(), self.expression(&first)?);
                let (name, array) = (names::slot(slot, span), names::local(array.local(), span));
                statements
                    .push(Kind::Proof(code!(span => #name.peek(&#array);), vec![slot]).at(span));
                Kind::Literal(code!(span => __skel::array_len(#name)), self.slot())
            }
            "owned" => {
                let value = self.term(&first, statements)?.target();
                Kind::Seen(
                    self.slot(),
                    Kind::Owned(self.node(value)?.into()).at(span).into(),
                )
            }
            "apply" => Kind::Apply(
                self.expression(&first)?.local(),
                self.expressions(&others)?,
                self.slot(),
            ),
            "maybe" => {
                return Ok(Term::Maybe(
                    self.expression(&first)?,
                    self.term(&others[0], statements)?.into(),
                ));
            }
            _ => {
                let terms = self.terms(&others, statements)?;
                let typed: Option<Vec<_>> = terms.iter().map(|term| self.typed(term)).collect();
                let call = typed.map(|typed| code!(span => __skel::#first(#(#typed),*);));
                Kind::Proof(call.unwrap_or_default(), Vec::new())
            }
        };
        Ok(kind.at(span).into())
    }
}
