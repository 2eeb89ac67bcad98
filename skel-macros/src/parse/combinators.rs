//! `?`, and the methods of `Option`, `Result`, `bool`, `Ordering` and arrays that take a closure.
//!
//! A macro cannot tell an `Option` from a `Result` or an array. So where they share a method, its
//! template calls hidden methods that each of them has, such as `skel_option`.

use proc_macro2::TokenStream;
use syn::{Expr, ExprMethodCall, ExprTry, Result};

use super::macros::fault_name;
use super::{Parser, Term, bare, refuse};
use crate::names::{self, code};
use crate::tree::{Kind, Node};

impl Parser {
    pub(super) fn tried(&mut self, tried: &ExprTry, statements: &mut Vec<Node>) -> Result<Term> {
        let (span, value) = (
            tried.question_token.span,
            self.term(&tried.expr, statements)?,
        );
        let value = self.settle(value, statements);
        let template = code!(span => let __skel::Some(value) = it.skel_option() else { return it.skel_failure() }; value);
        self.expand_method(template, value, Vec::new(), span, statements)
    }

    /// A method of an `Option` that stays apart, if that is quicker or the only way.
    pub(super) fn maybe_method(
        &mut self,
        holds: &Node,
        value: &Term,
        call: &ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Option<Term>> {
        let (span, it) = (
            call.method.span(),
            Term::Maybe(holds.clone(), value.clone().into()),
        );
        let fault = fault_name(span);
        let template = match (call.method.to_string().as_str(), call.args.len()) {
            ("skel_option" | "skel_copy", 0) => return Ok(Some(it)),
            ("is_some", 0) => return Ok(Some(holds.clone().into())),
            ("is_none", 0) => {
                return Ok(Some(self.operator("Not", vec![holds.clone()], span).into()));
            }
            ("copied" | "cloned", 0)
                if matches!(
                    value,
                    Term::Node(Node {
                        kind: Kind::Local(_),
                        ..
                    })
                ) =>
            {
                return Ok(Some(Term::Maybe(
                    holds.clone(),
                    self.dereference(value.clone(), span)?.into(),
                )));
            }
            ("skel_failure", 0) => code!(span => __skel::None),
            ("unwrap", 0) => {
                code!(span => let __skel::Some(value) = it else { #fault("`unwrap` of `None`") }; value)
            }
            ("unwrap_or", 1) => code!(span => match it { __skel::Some(value) => value, _ => a }),
            ("map", 1) => code!(span =>
                let holds = it.is_some();
                let mut result;
                if let __skel::Some(value) = it { result = f(value); }
                maybe!(holds, result)
            ),
            _ => return Ok(None),
        };
        let arguments = self.settled_arguments(call, statements)?;
        self.expand_method(template, it, arguments, span, statements)
            .map(Some)
    }

    /// Whether the call has a closure or a message, and a name that goes with that.
    pub(super) fn is_combinator(&self, call: &ExprMethodCall) -> bool {
        let has_closure = call.args.last().is_some_and(|last| self.is_closure(last));
        message(call).is_some() || (has_closure && template(call, 0).is_some())
    }

    pub(super) fn combinator(
        &mut self,
        receiver: Term,
        call: &ExprMethodCall,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        // No part of a place is a `&mut`.
        let is_part = matches!(&receiver, Term::Node(node) if node.is_place() && !matches!(node.kind, Kind::Local(_)));
        let (span, it) = (call.method.span(), self.settle(receiver, statements));
        if let Term::Node(local) = &it {
            let (receiver, name, arguments) = (local.local(), call.method.clone(), call.args.len());
            statements.push(
                Kind::Lookup {
                    receiver,
                    name,
                    arguments,
                }
                .at(span),
            );
        }
        if let Some(message) = message(call) {
            let fault = fault_name(span);
            let template = code!(span => let __skel::Some(value) = it.skel_option() else { #fault(#message) }; value);
            return self.expand_method(template, it, Vec::new(), span, statements);
        }
        let (first_statement, first_local) = (statements.len(), self.locals.len());
        let is_lent =
            !is_part && matches!(&it, Term::Node(node) if self.refers_mutably(node.local()));
        let arguments = self.settled_arguments(call, statements)?;
        let parameters = match arguments[0].clone().target() {
            Term::Closure(first) => first.parameters(),
            _ => 0,
        };
        let template = template(call, parameters).expect("it is a combinator");
        let result = self.expand_method(template, it, arguments, span, statements)?;
        // Rust copies the receiver first. These two templates read it after the user's code has run.
        if is_lent && names::among("map map_or", &call.method) {
            let writes = |node| {
                self.writes(node)
                    .first()
                    .is_some_and(|&local| local < first_local)
            };
            if statements[first_statement..].iter().any(writes) {
                return refuse(
                    &call.method,
                    "a kernel cannot change a variable here, as the receiver is a `&mut`; copy that first, as in `(*items).map(..)`",
                );
            }
        }
        Ok(result)
    }
}

/// The argument of `expect`.
fn message(call: &ExprMethodCall) -> Option<&syn::LitStr> {
    match call.args.first().map(bare) {
        Some(Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(text),
            ..
        })) if call.method == "expect" => Some(text),
        _ => None,
    }
}

/// `parameters` are those of the first closure, by which a `Result`'s method differs from an `Option`'s.
fn template(call: &ExprMethodCall, parameters: usize) -> Option<TokenStream> {
    let span = call.method.span();
    let either = |some, none| code!(span => match it.skel_option() { __skel::Some(value) => #some, _ => #none });
    // `it` may be a reference, and the methods take a copy.
    let option = |some, none| code!(span => match it.skel_copy() { __skel::Some(value) => #some, _ => #none });
    let result = |ok, err| code!(span => match it.skel_copy() { __skel::Ok(value) => #ok, __skel::Err(error) => #err });
    let (value, call_it, no) = (
        code!(span => value),
        code!(span => f(value)),
        code!(span => false),
    );
    Some(
        match (
            call.method.to_string().as_str(),
            call.args.len(),
            parameters,
        ) {
            ("map", 1, _) => code!(span =>
                let mut results;
                proof!(maps, it, results);
                for number in 0..len_of!(results) {
                    if it.skel_holds(number) { results[number] = f(it.skel_nth(number)); }
                }
                it.skel_mapped(results)
            ),
            ("map_or", 2, _) => either(call_it, code!(span => a)),
            ("map_or_else", 2, 0) => either(call_it, code!(span => a())),
            ("map_or_else", 2, _) => result(call_it, code!(span => a(error))),
            ("and_then", 1, _) => either(call_it, code!(span => it.skel_failure())),
            ("unwrap_or_else", 1, 0) => either(value, code!(span => f())),
            ("unwrap_or_else", 1, _) => result(value, code!(span => f(error))),
            ("or_else", 1, 0) => option(code!(span => __skel::Some(value)), code!(span => f())),
            ("or_else", 1, _) => result(code!(span => __skel::Ok(value)), code!(span => f(error))),
            ("ok_or_else", 1, _) => option(
                code!(span => __skel::Ok(value)),
                code!(span => __skel::Err(f())),
            ),
            ("is_some_and", 1, _) => option(call_it, no),
            ("is_none_or", 1, _) => option(call_it, code!(span => true)),
            ("filter", 1, _) => option(
                code!(span => f(&value).then_some(value)),
                code!(span => __skel::None),
            ),
            ("is_ok_and", 1, _) => result(call_it, no),
            ("is_err_and", 1, _) => result(no, code!(span => f(error))),
            ("map_err", 1, _) => result(
                code!(span => __skel::Ok(value)),
                code!(span => __skel::Err(f(error))),
            ),
            ("then", 1, _) => {
                code!(span => let holds = it.skel_is(true); let mut value; if holds { value = f(); } maybe!(holds, value))
            }
            ("then_with", 1, _) => {
                code!(span => if it.skel_is(__skel::Equal) { f() } else { owned!(it) })
            }
            _ => return None,
        },
    )
}
