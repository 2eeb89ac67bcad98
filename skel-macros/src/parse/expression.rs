//! Expressions other than calls and control flow.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Expr, Lit, Member, RangeLimits, Result, UnOp};

use super::{Parser, and, bare, capture_number, or, refuse, sequence};
use crate::names;
use crate::tree::{Kind, Node, Operator, Role, Target};

/// Whether a cast would give its type to a literal here, as in `-1 as i64`.
fn is_literal(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_) | Lit::Float(_) | Lit::Byte(_)),
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && is_literal(&unary.expr),
        _ => false,
    }
}

/// Whether `expr` is the `..` of a destructuring assignment.
fn is_rest(expr: &Expr) -> bool {
    matches!(expr, Expr::Range(range) if range.start.is_none() && range.end.is_none())
}

impl Parser {
    pub(super) fn expressions<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Vec<Node>> {
        exprs
            .into_iter()
            .map(|expr| self.expression(expr))
            .collect()
    }

    pub(super) fn literal(&mut self, syntax: &impl ToTokens) -> Node {
        Kind::Literal(names::quiet(syntax.to_token_stream()), self.slot()).at(syntax.span())
    }

    pub(super) fn expression(&mut self, expr: &Expr) -> Result<Node> {
        let (expr, span) = (bare(expr), expr.span());
        let kind = match expr {
            _ if is_literal(expr) => return Ok(self.literal(expr)),
            Expr::Cast(cast) if is_literal(&cast.expr) => return Ok(self.literal(expr)),
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(value) => Kind::Bool(value.value),
                _ => {
                    return refuse(
                        expr,
                        "a kernel has no text; use numbers, or an enum with `#[derive(Element)]`",
                    );
                }
            },
            Expr::Const(_) => Kind::Constant(expr.to_token_stream()),
            Expr::Path(path) => {
                let bound = path.path.get_ident().and_then(|name| self.variable(name));
                match capture_number(expr).or(bound) {
                    Some(local) => Kind::Local(local),
                    None => Kind::Constant(path.to_token_stream()),
                }
            }
            Expr::Field(field) => match (self.expression(&field.base)?, &field.member) {
                (
                    Node {
                        kind: Kind::Constant(whole),
                        ..
                    },
                    member,
                ) => Kind::Constant(quote!(#whole.#member)),
                (base, member) => Kind::Field(base.into(), member.clone()),
            },
            Expr::Index(index) => return self.index(index),
            Expr::Reference(reference) => {
                let (mutable, place) = (
                    reference.mutability.is_some(),
                    self.expression(&reference.expr)?,
                );
                if mutable {
                    self.check_writable(&place)?;
                }
                Kind::Borrow {
                    mutable,
                    place: place.into(),
                    method: None,
                }
            }
            Expr::Unary(unary) => {
                let operand = self.expression(&unary.expr)?;
                match unary.op {
                    UnOp::Deref(_) => Kind::Deref(operand.into()),
                    UnOp::Not(token) => return Ok(self.operator("Not", vec![operand], token.span)),
                    other => return Ok(self.operator("Neg", vec![operand], other.span())),
                }
            }
            Expr::Binary(binary) => return self.binary(binary),
            Expr::Assign(assign) => {
                let (value, mut statements) = (self.expression(&assign.right)?, Vec::new());
                self.assign(&assign.left, value, &mut statements)?;
                statements.push(Node::unit(span));
                return Ok(sequence(statements, span));
            }
            Expr::Cast(cast) => Kind::Cast(
                self.expression(&cast.expr)?.into(),
                Target::Written(cast.ty.clone()),
                self.slot(),
            ),
            Expr::Tuple(tuple) if tuple.elems.is_empty() => Kind::Sequence(Vec::new()),
            Expr::Tuple(tuple) => {
                let fields = self.expressions(&tuple.elems)?;
                return Ok(self.record(None, fields, span));
            }
            // `Name {}` may be an enum's variant, which is not made of fields.
            Expr::Struct(record) if record.fields.is_empty() && record.rest.is_none() => {
                return Ok(self.literal(expr));
            }
            Expr::Struct(record) => {
                let fields = record
                    .fields
                    .iter()
                    .map(|field| Ok((field.member.clone(), self.expression(&field.expr)?)));
                let fields = fields.collect::<Result<_>>()?;
                let rest = record
                    .rest
                    .as_ref()
                    .map(|rest| self.expression(rest))
                    .transpose()?
                    .map(Box::new);
                Kind::Record {
                    path: Some(record.path.to_token_stream()),
                    called: false,
                    slot: self.slot(),
                    fields,
                    rest,
                }
            }
            Expr::Array(array) => Kind::Array(self.slot(), self.expressions(&array.elems)?),
            Expr::Repeat(repeat) => Kind::Repeat(
                self.slot(),
                self.expression(&repeat.expr)?.into(),
                repeat.len.to_token_stream(),
            ),
            Expr::Call(call) => return self.call(call),
            Expr::MethodCall(call) => return self.method_call(call),
            Expr::Closure(_) => {
                return refuse(
                    expr,
                    "a kernel cannot contain a closure; write a loop, or a `#[kernel_fn]`",
                );
            }
            Expr::Range(_) => {
                return refuse(
                    expr,
                    "in a kernel, a range can only drive a `for` loop, take a slice or be a pattern",
                );
            }
            Expr::Try(_) => {
                return refuse(
                    expr,
                    "a kernel has no `?`; use `assert!`, or return a flag with the value",
                );
            }
            Expr::Unsafe(_) | Expr::RawAddr(_) => {
                return refuse(
                    expr,
                    "a kernel cannot contain unsafe code or raw pointers; index a slice instead",
                );
            }
            _ => return self.control(expr),
        };
        Ok(kind.at(span))
    }

    /// A tuple, or a tuple struct.
    pub(super) fn record(
        &mut self,
        path: Option<TokenStream>,
        fields: Vec<Node>,
        span: Span,
    ) -> Node {
        let fields = fields
            .into_iter()
            .enumerate()
            .map(|(index, field)| (Member::from(index), field))
            .collect();
        Kind::Record {
            called: path.is_some(),
            path,
            slot: self.slot(),
            fields,
            rest: None,
        }
        .at(span)
    }

    fn index(&mut self, index: &syn::ExprIndex) -> Result<Node> {
        let (base, span) = (
            self.expression(&index.expr)?,
            index.bracket_token.span.open(),
        );
        let kind = match (&base.kind, bare(&index.index)) {
            (Kind::Constant(table), Expr::Lit(position)) => {
                Kind::Constant(quote!(#table[#position]))
            }
            (_, Expr::Range(range)) => {
                let [start, end] = [&range.start, &range.end]
                    .map(|end| end.as_ref().map(|end| self.expression(end)).transpose());
                let (start, mut end) = (
                    start?.map(|start| self.position(start)),
                    end?.map(|end| self.position(end)),
                );
                if let RangeLimits::Closed(_) = range.limits {
                    let one = self.number(1, span);
                    end = end.map(|last| self.method(last, "saturating_add", Some(one)));
                }
                Kind::Slice(base.into(), start.map(Box::new), end.map(Box::new))
            }
            (_, position) => Kind::Index(base.into(), self.expression(position)?.into()),
        };
        Ok(kind.at(span))
    }

    /// Tells rustc that `value` is a `usize`.
    pub(super) fn position(&mut self, value: Node) -> Node {
        let (span, mut statements) = (value.span, Vec::new());
        let kept = self.keep_as(
            "position",
            Some(&syn::parse_quote!(::core::primitive::usize)),
            value,
            &mut statements,
        );
        statements.push(kept);
        sequence(statements, span)
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Result<Node> {
        let (left, right) = (
            self.expression(&binary.left)?,
            self.expression(&binary.right)?,
        );
        let (symbol, span) = (binary.op.to_token_stream().to_string(), binary.op.span());
        Ok(match (symbol.as_str(), Operator::binary(&symbol)) {
            ("&&", _) => and(left, right),
            ("||", _) => or(left, right),
            ("!=", _) => {
                let equal = self.operator("NotNe", vec![left, right], span);
                self.operator("Not", vec![equal], span)
            }
            (_, Some(operator)) => self.operator(operator.name, vec![left, right], span),
            (compound, None) => {
                let operator = Operator::binary(compound.trim_end_matches('='))
                    .expect("only compound assignments are left");
                self.update(binary, operator, left, right)?
            }
        })
    }

    /// An assignment, which may take `value` apart.
    fn assign(&mut self, target: &Expr, value: Node, statements: &mut Vec<Node>) -> Result<()> {
        let span = target.span();
        let parts: Vec<(Option<Member>, &Expr)> = match bare(target) {
            Expr::Infer(_) => {
                statements.push(value);
                return Ok(());
            }
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => elems
                .iter()
                .enumerate()
                .map(|(index, part)| (Some(index.into()), part))
                .collect(),
            Expr::Struct(record) => record
                .fields
                .iter()
                .map(|field| (Some(field.member.clone()), &field.expr))
                .collect(),
            Expr::Array(array) => array.elems.iter().map(|part| (None, part)).collect(),
            place => {
                let place = self.expression(place)?;
                self.check_writable(&place)?;
                statements.push(Kind::Assign(place.into(), value.into()).at(span));
                return Ok(());
            }
        };
        let whole = self.keep("whole", value, statements);
        let (count, rest) = (parts.len(), parts.iter().position(|part| is_rest(part.1)));
        for (index, (member, part)) in parts.into_iter().enumerate() {
            let value = match member {
                _ if rest == Some(index) => continue,
                Some(_) if rest.is_some_and(|rest| index > rest) => {
                    let message = "in a kernel, `..` must end a tuple; write `_` for each field";
                    return refuse(target, message);
                }
                None if rest.is_some_and(|rest| index > rest) => {
                    let len = self.method(whole.clone(), "skel_len", None);
                    let from_end = self.number(count - index, span);
                    let position = self.operator("Sub", vec![len, from_end], span);
                    Kind::Index(whole.clone().into(), position.into())
                }
                Some(member) => Kind::Field(whole.clone().into(), member),
                None => Kind::Index(whole.clone().into(), self.number(index, span).into()),
            };
            self.assign(part, value.at(span), statements)?;
        }
        Ok(())
    }

    pub(super) fn check_writable(&self, place: &Node) -> Result<()> {
        match place.root() {
            Node {
                kind: Kind::Local(local),
                span,
            } if self.locals[*local].role == Role::Capture => Err(syn::Error::new(
                *span,
                "a kernel cannot write to what it captures; return the value, combine values with `reduce`, or keep state with `unfold`",
            )),
            _ => Ok(()),
        }
    }
}
