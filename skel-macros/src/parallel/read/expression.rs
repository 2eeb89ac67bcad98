//! Values.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, Lit, Result, Type, UnOp};

use super::place::Place;
use super::{Reader, Typed, not_primitive};
use crate::parallel::classes::{ANY, BOOL, Class, FLOAT, INTEGER, NUMBER, SIGNED};
use crate::parallel::refusal::{quoted, refuse};
use crate::parallel::tree::{Kind, Node, Unnamed};
use crate::parse::bare;

impl Reader<'_> {
    /// A reference counts as what it points to. The class of a statement is free.
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Typed> {
        self.declaring(false, |this| this.any_value(bare(expr)))
    }

    pub(super) fn value_of(&mut self, expr: &Expr, class: Class) -> Result<Node> {
        let (value, own) = self.value(expr)?;
        self.unify(own, class, expr.span())?;
        Ok(value)
    }

    fn any_value(&mut self, expr: &Expr) -> Result<Typed> {
        let span = expr.span();
        match expr {
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Reference(to) if to.mutability.is_none() => self.value(&to.expr),
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
                let ((value, class), name) = (
                    self.value(&unary.expr)?,
                    unary.op.to_token_stream().to_string(),
                );
                self.narrow(
                    class,
                    if name == "-" {
                        SIGNED | FLOAT
                    } else {
                        INTEGER | BOOL
                    },
                    span,
                )?;
                Ok((Node::new(Kind::Unary(name), [value], span), class))
            }
            Expr::Unary(unary) if !self.is_place(&unary.expr) => self.value(&unary.expr),
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Unary(_) => {
                let place = self.place(expr)?;
                Ok(self.read_place(&place, expr))
            }
            Expr::Binary(binary) => {
                let name = binary.op.to_token_stream().to_string();
                match name
                    .strip_suffix('=')
                    .filter(|it| !["=", "!", "<", ">"].contains(it))
                {
                    Some(operator) => self.assignment(&binary.left, Some(operator), &binary.right),
                    None => {
                        let (left, right) = (self.value(&binary.left)?, self.value(&binary.right)?);
                        let class = self.operator(&name, left.1, right.1, span)?;
                        let kind = Kind::Binary(name, left.1);
                        Ok((Node::new(kind, [left.0, right.0], binary.op.span()), class))
                    }
                }
            }
            Expr::Assign(assign) => self.assignment(&assign.left, None, &assign.right),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Block(block) if block.label.is_none() => self.block(&block.block),
            Expr::If(branch) => {
                let condition = self.value_of(&branch.cond, Class::BOOL)?;
                let (then, class) = self.block(&branch.then_branch)?;
                let mut children = vec![condition, then];
                match &branch.else_branch {
                    Some((_, otherwise)) => children.push(self.value_of(otherwise, class)?),
                    None => super::statement::discard(&mut children[1]),
                }
                Ok((Node::new(Kind::If, children, span), class))
            }
            Expr::ForLoop(_)
            | Expr::While(_)
            | Expr::Loop(_)
            | Expr::Break(_)
            | Expr::Continue(_) => {
                let block = self.scoped(span, |this| this.control(expr))?;
                Ok((block, self.nest.classes.fresh(ANY)))
            }
            Expr::Return(_) | Expr::Try(_) => refuse(expr, "it may end early"),
            Expr::Macro(call) => refuse(expr, super::statement::macro_reason(&call.mac)),
            Expr::Match(_) | Expr::Let(_) => refuse(expr, "it has a `match` or an `if let`"),
            _ => refuse(
                expr,
                "it has an expression that is not arithmetic on numbers",
            ),
        }
    }

    /// Notes what a binary operator says about its operands, and gives the class of its result.
    pub(super) fn operator(
        &mut self,
        name: &str,
        left: Class,
        right: Class,
        span: proc_macro2::Span,
    ) -> Result<Class> {
        let (set, result) = match name {
            "<<" | ">>" => {
                self.narrow(left, INTEGER, span)?;
                return self.narrow(right, INTEGER, span).map(|()| left);
            }
            "+" | "-" | "*" | "/" | "%" => (NUMBER, left),
            "&" | "|" | "^" => (INTEGER | BOOL, left),
            "&&" | "||" => {
                return self
                    .unify(left, Class::BOOL, span)
                    .and(self.unify(right, left, span))
                    .map(|()| left);
            }
            _ => (ANY, Class::BOOL),
        };
        self.narrow(left, set, span)?;
        self.unify(left, right, span).map(|()| result)
    }

    fn literal(&mut self, literal: &Lit) -> Result<Typed> {
        let (digits, suffix, set) = match literal {
            Lit::Int(it) => (it.base10_digits().to_owned(), it.suffix(), INTEGER),
            Lit::Float(it) => (it.base10_digits().to_owned(), it.suffix(), FLOAT),
            Lit::Byte(it) => (it.value().to_string(), "u8", INTEGER),
            Lit::Bool(it) => (it.value.to_string(), "bool", BOOL),
            _ => return Err(not_primitive(literal.span())),
        };
        let class = match suffix {
            "" => self.nest.classes.fresh(set),
            name => Class::named(name).ok_or_else(|| not_primitive(literal.span()))?,
        };
        Ok((
            Node::new(Kind::Literal(digits, class), [], literal.span()),
            class,
        ))
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> Result<Typed> {
        let ((value, from), to, span) = (
            self.value(&cast.expr)?,
            self.class_of(&cast.ty)?,
            cast.span(),
        );
        self.narrow(to, NUMBER, span)?;
        // A literal takes the type that it is cast to, if it can.
        if !value.any(&|kind| {
            !matches!(
                kind,
                Kind::Literal(..) | Kind::Unary(_) | Kind::Block { .. }
            )
        }) && self.nest.classes.name(from).is_none()
        {
            match self.nest.classes.name(to) {
                Some(_) => _ = self.nest.classes.unify(from, to),
                None => return self.literal_cast(value, from, to, cast),
            }
        }
        Ok((Node::new(Kind::Cast(from, to), [value], span), to))
    }

    /// A literal's type depends on what the alias stands for, so its value must not.
    fn literal_cast(
        &mut self,
        value: Node,
        from: Class,
        to: Class,
        cast: &syn::ExprCast,
    ) -> Result<Typed> {
        let is_exact = |digits: &str| {
            digits
                .parse::<f32>()
                .is_ok_and(|it| it.abs() < 1e9 && digits.parse() == Ok(f64::from(it)))
        };
        match &value.kind {
            Kind::Literal(digits, _) if is_exact(digits) => {
                Ok((Node::new(Kind::Cast(from, to), [value], cast.span()), to))
            }
            _ => refuse(
                cast,
                "it casts a literal to a type that the attribute cannot see",
            ),
        }
    }

    pub(super) fn class_of(&mut self, ty: &Type) -> Result<Class> {
        let path = match crate::signature::bare(ty) {
            Type::Path(path) if !crate::names::has_generics(&path.path) && path.qself.is_none() => {
                &path.path
            }
            _ => return Err(not_primitive(ty.span())),
        };
        if let Some(class) = path
            .get_ident()
            .and_then(|name| Class::named(&name.to_string()))
        {
            return Ok(class);
        }
        let is_it =
            |known: &Unnamed| matches!(known, Unnamed::Alias(known) if quoted(known) == quoted(ty));
        if let Some(known) = self.nest.unnamed.iter().find(|known| is_it(&known.0)) {
            return Ok(known.1);
        }
        let class = self.nest.classes.fresh(ANY);
        self.nest.unnamed.push((Unnamed::Alias(ty.clone()), class));
        Ok(class)
    }

    pub(super) fn read_place(&self, place: &Place, expr: &Expr) -> Typed {
        let (kind, children, class) = match place {
            &Place::Local(local) => (Kind::Local(local), Vec::new(), self.nest.locals[local].1),
            &Place::Scalar(scalar) => (
                Kind::Scalar(scalar),
                Vec::new(),
                self.nest.scalars[scalar].class,
            ),
            Place::Item(array, at) => (
                Kind::Read(*array),
                at.clone(),
                self.nest.arrays[*array].class,
            ),
        };
        let source = Some(expr.to_token_stream().into());
        (
            Node {
                source,
                ..Node::new(kind, children, expr.span())
            },
            class,
        )
    }
}
