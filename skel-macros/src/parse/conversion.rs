//! `f64::from(x)` and `T::from(x).unwrap()`.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, Result};

use super::{Parser, and, bare, branch, sequence};
use crate::names::{self, code};
use crate::tree::{Kind, Node, Target};

/// The path and the argument of `Type::from(argument)`.
fn parts(call: &ExprCall) -> Option<(&ExprPath, &Expr)> {
    let Expr::Path(path) = bare(&call.func) else {
        return None;
    };
    (names::associated(path)? == "from" && call.args.len() == 1).then(|| (path, &call.args[0]))
}

/// The path and the argument of `f64::from(argument)`.
pub(super) fn lossless(call: &ExprCall) -> Option<(&ExprPath, &Expr)> {
    parts(call).filter(|(path, _)| match path.qself.as_ref() {
        Some(qself) => {
            syn::parse2(qself.ty.to_token_stream()).is_ok_and(|ty| names::is_primitive(&ty))
        }
        None => syn::parse2(path.path.segments[0].to_token_stream())
            .is_ok_and(|ty| names::is_primitive(&ty)),
    })
}

/// The path and the argument of `Type::from(argument).unwrap()`.
pub fn unwrapped(call: &ExprMethodCall) -> Option<(&ExprPath, &Expr)> {
    match bare(&call.receiver) {
        Expr::Call(inner) if call.method == "unwrap" && call.args.is_empty() => parts(inner),
        _ => None,
    }
}

/// Whether a `const` block can hold `node`.
fn is_constant(node: &Node) -> bool {
    !node.any(|node| match &node.kind {
        Kind::Operator { operator, .. } => operator.name == "Rem",
        kind => !matches!(
            kind,
            Kind::Literal(..) | Kind::Constant(_) | Kind::Cast(_, Target::Written(_), _)
        ),
    })
}

impl Parser {
    pub(super) fn lossless(&mut self, path: &ExprPath, argument: &Expr) -> Result<Node> {
        let target = Target::From {
            path: path.clone(),
            fallible: false,
            source: self.slot(),
        };
        let value = self.expression(argument)?.into();
        Ok(Kind::Cast(value, target, self.slot()).at(names::last(&path.path).span()))
    }

    /// A cast that faults if the type cannot hold the value.
    pub(super) fn unwrapped(
        &mut self,
        call: &ExprMethodCall,
        path: &ExprPath,
        argument: &Expr,
    ) -> Result<Node> {
        let (value, span) = (self.expression(argument)?, call.method.span());
        if is_constant(&value) {
            let converted = Kind::Evaluated {
                tokens: names::quiet(argument.to_token_stream()),
                from: Some(path.clone()),
                slot: self.slot(),
            };
            return Ok(converted.at(span));
        }
        let (mut statements, source, result) = (Vec::new(), self.slot(), self.slot());
        let value = self.keep("value", value, &mut statements);
        let (from, to) = (names::slot(source, span), names::slot(result, span));
        let [has_bounds, least, greatest] = [
            code!(span => __skel::has_bounds(#to)),
            code!(span => __skel::bounds(#from, #to).0),
            code!(span => __skel::bounds(#from, #to).1),
        ]
        .map(|constant| Kind::Literal(constant, self.slot()).at(span));
        let target = Target::From {
            path: path.clone(),
            fallible: true,
            source,
        };
        // The cast comes first, as it gives rustc the types.
        let cast = Kind::Cast(value.clone().into(), target, result).at(span);
        let converted = self.keep("converted", cast, &mut statements);
        let fits = and(
            self.method(value.clone(), "skel_at_least", Some(least)),
            self.method(value, "skel_at_most", Some(greatest)),
        );
        let fault = Kind::Fault(names::OUT_OF_RANGE.into()).at(span);
        let check = branch(fits, Node::unit(span), fault);
        statements.extend([branch(has_bounds, check, Node::unit(span)), converted]);
        Ok(sequence(statements, call.span()))
    }
}
