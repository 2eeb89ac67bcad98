//! Calls of functions, closures and constructors.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprPath, Lit, Result};

use super::adaptors::NO_COPY;
use super::iterator::Iter;
use super::vocabulary::iterator_function;
use super::{
    ALLOCATES, FAULT, Parser, REPORT, Term, bare, captures, conversion, refuse, report_text,
};
use crate::names::{self, code};
use crate::tree::{Kind, Local, Node};

impl Parser {
    pub(super) fn call(&mut self, call: &ExprCall, statements: &mut Vec<Node>) -> Result<Term> {
        if let Some(local) = captures::callee_number(&call.func) {
            let path = self.callees[&local].clone();
            return self.function(call, &path, Some(local)).map(Term::Node);
        }
        let callee = match (self.variable(&call.func)?, bare(&call.func)) {
            (Some(named), _) => named,
            (None, Expr::Path(path)) => return self.path_call(call, path, statements),
            (None, other) => self.in_place(other, statements)?,
        };
        let arguments = self.terms(&call.args, statements)?;
        self.apply(callee, arguments, call.func.span(), statements)
    }

    fn path_call(
        &mut self,
        call: &ExprCall,
        path: &ExprPath,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let name = names::last(&path.path);
        let span = name.span();
        if let Some(function) = iterator_function(call) {
            return self.make_iterator(function, call, path, statements);
        }
        if name == "from_fn" && call.args.len() == 1 && names::associated(path).is_none() {
            return self.make_array(call, path, statements);
        }
        let kind = match call.args.first() {
            Some(Expr::Lit(syn::ExprLit {
                lit: Lit::Str(message),
                ..
            })) if name == FAULT => Kind::Fault(message.value()),
            _ if name == REPORT => Kind::Report {
                text: report_text(call),
                arguments: self.expressions(call.args.iter().take(2))?,
                slots: [self.slot(), self.slot()],
            },
            _ => return self.function(call, path, None).map(Term::Node),
        };
        Ok(kind.at(self.template.unwrap_or(span)).into())
    }

    fn function(
        &mut self,
        call: &ExprCall,
        path: &ExprPath,
        captured: Option<Local>,
    ) -> Result<Node> {
        let name = names::last(&path.path);
        let span = name.span();
        let allocators = "Vec Box String Rc Arc HashMap BTreeMap VecDeque";
        if names::owner(&path.path).is_some_and(|owner| names::among(allocators, owner)) {
            return refuse(call, ALLOCATES);
        }
        let is_constant = names::is_capitalised(name)
            || names::among("size_of align_of", name)
            || names::associated(path).is_some_and(names::is_constant_function);
        if call.args.is_empty() && is_constant {
            let value = Kind::Evaluated {
                tokens: names::quiet(call.to_token_stream()),
                from: None,
                slot: self.slot(),
            };
            return Ok(value.at(span));
        }
        if let Some((path, argument)) = conversion::lossless(call) {
            return self.lossless(path, argument);
        }
        let arguments = self.arguments(&call.args)?;
        if names::is_capitalised(name) {
            return Ok(self.record(Some(path.path.clone()), arguments, span));
        }
        Ok(Kind::Call {
            path: path.clone(),
            callee: self.slot(),
            result: self.slot(),
            naming: names::path_method(path, arguments.len())
                .is_none()
                .then(|| self.slot()),
            captured,
            arguments,
        }
        .at(span))
    }

    fn make_iterator(
        &mut self,
        name: &'static str,
        call: &ExprCall,
        path: &ExprPath,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let span = names::last(&path.path).span();
        if names::has_generics(&path.path) {
            return refuse(
                path,
                "a kernel takes no types here; give them to the arguments",
            );
        }
        statements.push(is_of_std(path, code!(span => iterators)));
        let arguments = self.terms(&call.args, statements)?;
        let mut arguments = self.settle_all(arguments, statements);
        if name.starts_with("repeat")
            && matches!(&arguments[0], Term::Iterator(items) if items.has_state())
        {
            return refuse(path, NO_COPY);
        }
        let iterator = match name {
            "zip" => {
                let first = self.iterator(arguments.remove(0), span, statements)?;
                self.adapt(first, name, arguments, span, statements)?
            }
            "repeat_n" => {
                let count = arguments.split_off(1);
                self.adapt(
                    Iter::made_by("repeat", arguments, span),
                    "take",
                    count,
                    span,
                    statements,
                )?
            }
            _ => Iter::made_by(name, arguments, span),
        };
        Ok(Term::Iterator(iterator.into()))
    }

    fn make_array(
        &mut self,
        call: &ExprCall,
        path: &ExprPath,
        statements: &mut Vec<Node>,
    ) -> Result<Term> {
        let span = names::last(&path.path).span();
        statements.push(is_of_std(path, code!(span => arrays)));
        let closure = self.term(&call.args[0], statements)?;
        let array = self.expand(code!(span => let mut array; array), &[], span, statements)?;
        let (function, typed) = (names::quiet(path.to_token_stream()), self.typed(&array));
        statements.push(
            Kind::Proof(
                code!(span => __skel::made_by(#function, #typed);),
                Vec::new(),
            )
            .at(span),
        );
        let template = code!(span => for number in 0..len_of!(it) { it[number] = f(number); } it);
        self.expand_method(template, array, vec![closure], span, statements)
    }
}

/// The proof that a path starts with one of the `std_names` in `module`.
fn is_of_std(path: &ExprPath, module: proc_macro2::TokenStream) -> Node {
    let first = &path.path.segments[0].ident;
    let (span, first) = (first.span(), names::quiet(first.to_token_stream()));
    let proof = code!(span => { use ::skel::__private::std_names::#module::*; use #first as _; });
    Kind::Proof(proof, Vec::new()).at(span)
}
