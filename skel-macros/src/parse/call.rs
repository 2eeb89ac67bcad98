//! Calls of functions and methods.

use quote::ToTokens;
use syn::{Expr, ExprCall, ExprMethodCall, Lit, Result};

use super::{ALLOCATES, FAULT, Parser, bare, conversion, refuse};
use crate::names;
use crate::tree::{Kind, Node};

impl Parser {
    pub(super) fn call(&mut self, call: &ExprCall) -> Result<Node> {
        let Expr::Path(path) = bare(&call.func) else {
            return refuse(
                &call.func,
                "a kernel can call only functions with `#[kernel_fn]`, by name",
            );
        };
        let name = names::last(&path.path);
        let span = name.span();
        if let (
            true,
            Some(Expr::Lit(syn::ExprLit {
                lit: Lit::Str(message),
                ..
            })),
        ) = (name == FAULT, call.args.first())
        {
            return Ok(Kind::Fault(message.value()).at(span));
        }
        if path
            .path
            .get_ident()
            .is_some_and(|name| self.scope.iter().any(|bound| bound.0 == *name))
        {
            return refuse(
                path,
                "a kernel can call only functions with `#[kernel_fn]`, not variables",
            );
        }
        let owner_name = names::owner(&path.path).map(ToString::to_string);
        if let Some("Vec" | "Box" | "String" | "Rc" | "Arc" | "HashMap" | "BTreeMap" | "VecDeque") =
            owner_name.as_deref()
        {
            return refuse(call, ALLOCATES);
        }
        if ["Some", "Ok", "Err"].iter().any(|variant| name == variant) {
            return refuse(
                call,
                "a kernel has no `Option` or `Result`; use a tuple of a `bool` and the value",
            );
        }
        let is_constant = names::is_capitalised(name)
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
        let arguments = self.expressions(&call.args)?;
        if names::is_capitalised(name) {
            return Ok(self.record(Some(path.to_token_stream()), arguments, span));
        }
        Ok(Kind::Call {
            path: path.clone(),
            callee: self.slot(),
            result: self.slot(),
            naming: names::path_method(path, arguments.len())
                .is_none()
                .then(|| self.slot()),
            arguments,
        }
        .at(span))
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Result<Node> {
        let (name, span) = (call.method.clone(), call.method.span());
        if let Some((path, argument)) = conversion::unwrapped(call) {
            return self.unwrapped(call, path, argument);
        }
        match name.to_string().as_str() {
            "iter" | "iter_mut" | "into_iter" | "step_by" | "rev" => {
                return refuse(
                    &name,
                    "in a kernel, an iterator can only drive a `for` loop; write the loop out",
                );
            }
            "to_vec" | "to_string" | "to_owned" => {
                return refuse(&name, ALLOCATES);
            }
            "into" | "try_into" if call.args.is_empty() => {
                return refuse(
                    &name,
                    "in a kernel, convert with `as`, or as in `f64::from(x)`",
                );
            }
            _ => {}
        }
        let (receiver, arguments) = (
            self.expression(&call.receiver)?.into(),
            self.expressions(&call.args)?,
        );
        Ok(Kind::Method {
            name,
            written: true,
            generics: call.turbofish.to_token_stream(),
            callee: self.slot(),
            receiver,
            arguments,
        }
        .at(span))
    }
}
