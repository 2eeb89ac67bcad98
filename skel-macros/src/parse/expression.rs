//! Expressions whose values are nodes, other than calls and control flow.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Expr, Lit, Member, Result, UnOp};

use super::{Parser, Term, and, bare, borrow, capture_number, or, refuse, sequence};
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

    /// An expression that [`Self::term`] has no case for.
    pub(super) fn simple(&mut self, expr: &Expr) -> Result<Node> {
        let (expr, span) = (bare(expr), expr.span());
        let kind = match expr {
            _ if is_literal(expr) => return Ok(self.literal(expr)),
            Expr::Cast(cast) if is_literal(&cast.expr) => return Ok(self.literal(expr)),
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(value) => Kind::Bool(value.value),
                Lit::Char(_) => return Ok(self.literal(expr)),
                Lit::ByteStr(_) => Kind::Constant(expr.to_token_stream()),
                _ => {
                    return refuse(
                        expr,
                        "a kernel has no text; use bytes as in `b\"abc\"`, or an enum with `#[derive(Element)]`",
                    );
                }
            },
            Expr::Const(_) => Kind::Constant(expr.to_token_stream()),
            Expr::Path(path) => match (capture_number(expr), names::last(&path.path)) {
                (Some(local), _) => Kind::Local(local),
                (_, name) if name == "None" => {
                    return Ok(self.record(Some(path.path.clone()), Vec::new(), span));
                }
                // The type arguments of a variant may follow from its use.
                (_, name) if names::is_camel_case(name) => {
                    Kind::Literal(names::quiet(quote!(const { #path })), self.slot())
                }
                _ => Kind::Constant(path.to_token_stream()),
            },
            Expr::Index(index) => return self.index(index),
            Expr::Unary(unary) => {
                let operand = self.expression(&unary.expr)?;
                let name = if let UnOp::Not(_) = unary.op {
                    "Not"
                } else {
                    "Neg"
                };
                return Ok(self.operator(name, vec![operand], unary.op.span()));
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
            Expr::Tuple(_) => Kind::Sequence(Vec::new()),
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
                    path: Some(record.path.clone()),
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

    /// A tuple, or a struct or a variant that is written as a call.
    pub(super) fn record(
        &mut self,
        path: Option<syn::Path>,
        fields: Vec<Node>,
        span: Span,
    ) -> Node {
        let fields: Vec<_> = fields
            .into_iter()
            .enumerate()
            .map(|(index, field)| (Member::from(index), field))
            .collect();
        Kind::Record {
            called: path.is_some() && !fields.is_empty(),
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
            self.template.unwrap_or(index.bracket_token.span.open()),
        );
        if let (Kind::Constant(table), Expr::Lit(position)) = (&base.kind, bare(&index.index)) {
            return Ok(Kind::Constant(quote!(#table[#position])).at(span));
        }
        if !self.is_range(&index.index) {
            return Ok(Kind::Index(
                base.into(),
                self.expression(&index.index)?.into(),
                self.template.is_none().then(|| self.slot()),
            )
            .at(span));
        }
        let mut range = bare(&index.index);
        while let Expr::MethodCall(clone) = range {
            range = bare(&clone.receiver);
        }
        let Term::Range(range) = self.term(range, &mut Vec::new())? else {
            unreachable!("it is a range")
        };
        let [start, end] = self.bounds(*range).map(|bound| bound.map(Box::new));
        Ok(Kind::Slice(base.into(), start, end).at(span))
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
        let (mut left, mut right) = (
            self.expression(&binary.left)?,
            self.expression(&binary.right)?,
        );
        let (symbol, span) = (binary.op.to_token_stream().to_string(), binary.op.span());
        // A slice has no size, so the typed copy can hold only a reference to it.
        if [&left, &right]
            .iter()
            .any(|side| matches!(side.kind, Kind::Slice(..)))
        {
            (left, right) = (borrow(false, left), borrow(false, right));
        }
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
            name if self
                .binding(name)
                .is_some_and(|bound| !matches!(bound.term, Term::Node(_))) =>
            {
                return refuse(
                    name,
                    "a kernel cannot assign to a range, an iterator or a closure; bind a new one by `let`",
                );
            }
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
                    Kind::Index(whole.clone().into(), position.into(), None)
                }
                Some(member) => Kind::Field(whole.clone().into(), member),
                None => Kind::Index(whole.clone().into(), self.number(index, span).into(), None),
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
