//! Calls of functions and methods.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, Lit, Result};

use super::{ALLOCATES, FAULT, Parser, bare, refuse};
use crate::names;
use crate::tree::{Kind, Node, Target};

/// The type in `Type::name`.
fn owner(path: &ExprPath) -> proc_macro2::TokenStream {
    if let Some(qself) = &path.qself {
        return qself.ty.to_token_stream();
    }
    let mut owner = path.path.clone();
    owner.segments.pop();
    owner.segments.pop_punct();
    owner.to_token_stream()
}

/// The type and the argument of `Type::from(argument)`.
fn conversion(expr: &Expr) -> Option<(&ExprPath, &Expr)> {
    let Expr::Call(call) = bare(expr) else {
        return None;
    };
    let Expr::Path(path) = bare(&call.func) else {
        return None;
    };
    (names::associated(path)? == "from" && call.args.len() == 1).then(|| (path, &call.args[0]))
}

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
            return Ok(self.literal(call));
        }
        let mut arguments = self.expressions(&call.args)?;
        if names::is_capitalised(name) {
            return Ok(self.record(Some(path.to_token_stream()), arguments, span));
        }
        let is_primitive = syn::parse2(owner(path)).is_ok_and(|owner| names::is_primitive(&owner));
        if name == "from" && is_primitive && arguments.len() == 1 {
            let value = arguments.remove(0);
            if let Kind::Literal(..) = value.kind {
                return Ok(self.literal(call));
            }
            return Ok(Kind::Cast(value.into(), Target::Named(owner(path)), self.slot()).at(span));
        }
        Ok(Kind::Call {
            path: path.clone(),
            callee: self.slot(),
            result: self.slot(),
            arguments,
        }
        .at(span))
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Result<Node> {
        let (name, span) = (call.method.clone(), call.method.span());
        if let (true, Some((path, argument))) = (name == "unwrap", conversion(&call.receiver)) {
            let value = self.expression(argument)?;
            let is_constant = |node: &Node| match &node.kind {
                Kind::Operator { operator, .. } => operator.name != "Rem",
                kind => matches!(kind, Kind::Literal(..) | Kind::Constant(_) | Kind::Cast(..)),
            };
            if !value.any(|node| !is_constant(node)) {
                return Ok(self.literal(call));
            }
            return Ok(
                Kind::Cast(value.into(), Target::Named(owner(path)), self.slot()).at(call.span()),
            );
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
            generics: call.turbofish.to_token_stream(),
            callee: self.slot(),
            receiver,
            arguments,
        }
        .at(span))
    }
}
