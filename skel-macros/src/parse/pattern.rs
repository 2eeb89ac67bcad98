//! Patterns, as tests and bindings of places. `match` is a chain of `if`s over them.

use proc_macro2::Span;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Member, Pat, PatIdent, RangeLimits, Result, Token, Type};

use super::{Parser, and, branch, or, refuse, sequence};
use crate::names;
use crate::tree::{Kind, Local, Node, Role};

/// The name, if that is all there is to a pattern.
pub(super) fn simple_name(pattern: &Pat) -> Option<&PatIdent> {
    match pattern {
        Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => Some(name),
        Pat::Paren(inner) => simple_name(&inner.pat),
        _ => None,
    }
}

/// One way for a pattern to match: `a | b` has several, if it binds names.
#[derive(Clone, Default)]
struct Case {
    test: Option<Node>,
    bindings: Vec<(PatIdent, Node)>,
}

/// A place that a pattern looks at.
#[derive(Clone)]
struct Subject {
    place: Node,
    /// The local that decides whether names bind by reference. `None` behind a `&` pattern.
    whole: Option<Local>,
    /// Whether a capitalised name is a constant, and not a new variable.
    refutable: bool,
}

impl Subject {
    fn part(&self, part: impl FnOnce(Box<Node>) -> Kind) -> Self {
        Self {
            place: part(self.place.clone().into()).at(self.place.span),
            ..*self
        }
    }

    fn value(&self) -> Node {
        match self.whole {
            Some(whole) if !matches!(self.place.kind, Kind::Local(_)) => {
                Kind::Part(whole, self.place.clone().into()).at(self.place.span)
            }
            _ => self.place.clone(),
        }
    }
}

fn tested(test: Node) -> Vec<Case> {
    vec![Case {
        test: Some(test),
        bindings: Vec::new(),
    }]
}

/// The ways for two patterns to match together.
fn both(first: &[Case], second: &[Case]) -> Vec<Case> {
    let join = |a: &Case, b: &Case| Case {
        test: [&a.test, &b.test]
            .into_iter()
            .flatten()
            .cloned()
            .reduce(and),
        bindings: [&a.bindings[..], &b.bindings[..]].concat(),
    };
    first
        .iter()
        .flat_map(|a| second.iter().map(move |b| join(a, b)))
        .collect()
}

impl Parser {
    /// Binds a pattern that always matches.
    pub(super) fn bind(
        &mut self,
        pattern: &Pat,
        ty: Option<&Type>,
        value: Node,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        if let Some(name) = simple_name(pattern) {
            let (local, ty) = (self.bind_name(name, Role::Let), ty.cloned().map(Box::new));
            statements.push(
                Kind::Let {
                    local,
                    ty,
                    value: value.into(),
                    reuse: false,
                }
                .at(name.span()),
            );
            return Ok(());
        }
        // Never building the tuple lets it hold references.
        if let (
            Pat::Tuple(parts),
            None,
            Kind::Record {
                path: None, fields, ..
            },
        ) = (pattern, ty, &value.kind)
            && parts.elems.len() == fields.len()
            && !parts.elems.iter().any(|part| matches!(part, Pat::Rest(_)))
        {
            return parts
                .elems
                .iter()
                .zip(fields)
                .try_for_each(|(part, field)| self.bind(part, None, field.1.clone(), statements));
        }
        let whole = self.keep_as("whole", ty, value, statements);
        let case = self.only_case(pattern, whole, false)?;
        self.bind_case(&case, statements);
        Ok(())
    }

    /// Binds a pattern that may fail. `guard` makes a statement that diverges if its test does not hold.
    pub(super) fn bind_or(
        &mut self,
        pattern: &Pat,
        value: Node,
        guard: impl FnOnce(Node) -> Node,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        let whole = self.keep("whole", value, statements);
        let case = self.only_case(pattern, whole, true)?;
        statements.push(guard(
            case.test
                .clone()
                .unwrap_or(Kind::Bool(true).at(pattern.span())),
        ));
        self.bind_case(&case, statements);
        Ok(())
    }

    /// `let pattern;`
    pub(super) fn declare(
        &mut self,
        pattern: &Pat,
        ty: Option<&Type>,
        statements: &mut Vec<Node>,
    ) -> Result<()> {
        match (simple_name(pattern), pattern, ty) {
            (Some(name), ..) => {
                let (local, ty) = (self.bind_name(name, Role::Let), ty.cloned().map(Box::new));
                statements.push(
                    Kind::Declare {
                        local,
                        ty,
                        slot: self.slot(),
                    }
                    .at(name.span()),
                );
                Ok(())
            }
            (_, Pat::Tuple(parts), None) => parts
                .elems
                .iter()
                .try_for_each(|part| self.declare(part, None, statements)),
            (_, Pat::Tuple(parts), Some(Type::Tuple(types))) => parts
                .elems
                .iter()
                .zip(&types.elems)
                .try_for_each(|(part, ty)| self.declare(part, Some(ty), statements)),
            _ => refuse(
                pattern,
                "in a kernel, a `let` with no value takes a name or a tuple of names",
            ),
        }
    }

    pub(super) fn choice(&mut self, choice: &syn::ExprMatch) -> Result<Node> {
        let (value, span, mut statements) =
            (self.expression(&choice.expr)?, choice.span(), Vec::new());
        let whole = self.keep("whole", value, &mut statements);
        let subject = Subject {
            whole: Some(whole.local()),
            place: whole,
            refutable: true,
        };
        let mut arms = Vec::new();
        for arm in &choice.arms {
            for case in self.cases(&arm.pat, &subject)? {
                let guard = arm
                    .guard
                    .as_ref()
                    .map(|guard| self.under(&case, &guard.1))
                    .transpose()?;
                arms.push((
                    case.test.iter().cloned().chain(guard).reduce(and),
                    self.under(&case, &arm.body)?,
                ));
            }
        }
        // rustc checks that the arms are exhaustive, so the last needs no test.
        let Some((_, last)) = arms.pop() else {
            return refuse(choice, "a `match` in a kernel needs an arm");
        };
        let chain = |rest, (test, body): (Option<Node>, Node)| {
            branch(test.unwrap_or(Kind::Bool(true).at(span)), body, rest)
        };
        statements.push(arms.into_iter().rev().fold(last, chain));
        Ok(sequence(statements, span))
    }

    /// `expr`, with a case's names bound.
    fn under(&mut self, case: &Case, expr: &Expr) -> Result<Node> {
        self.scoped(|this| {
            let mut statements = Vec::new();
            this.bind_case(case, &mut statements);
            statements.push(this.expression(expr)?);
            Ok(sequence(statements, expr.span()))
        })
    }

    fn bind_case(&mut self, case: &Case, statements: &mut Vec<Node>) {
        for (name, value) in &case.bindings {
            let (local, reuse) = (
                self.bind_name(name, Role::Let),
                matches!(value.kind, Kind::Local(_)),
            );
            statements.push(
                Kind::Let {
                    local,
                    ty: None,
                    value: value.clone().into(),
                    reuse,
                }
                .at(name.span()),
            );
        }
    }

    fn only_case(&mut self, pattern: &Pat, whole: Node, refutable: bool) -> Result<Case> {
        match &self.cases(
            pattern,
            &Subject {
                whole: Some(whole.local()),
                place: whole,
                refutable,
            },
        )?[..]
        {
            [case] => Ok(case.clone()),
            _ => refuse(
                pattern,
                "in a kernel, alternatives that bind names need a `match`",
            ),
        }
    }

    fn cases(&mut self, pattern: &Pat, subject: &Subject) -> Result<Vec<Case>> {
        let any = vec![Case::default()];
        let mut compare =
            |method, other: Node| self.method(subject.place.clone(), method, Some(other));
        let constant =
            |tokens: &dyn ToTokens| Kind::Constant(tokens.to_token_stream()).at(pattern.span());
        Ok(match pattern {
            Pat::Wild(_) => any,
            Pat::Path(path) => tested(compare("skel_is", constant(path))),
            Pat::Ident(name) if subject.refutable && names::is_capitalised(&name.ident) => {
                tested(compare("skel_is", constant(&name.ident)))
            }
            Pat::Ident(name) if name.by_ref.is_some() => {
                return refuse(
                    name,
                    "a kernel has no `ref` patterns; match on a reference instead",
                );
            }
            Pat::Ident(name) => {
                let inner = name
                    .subpat
                    .as_ref()
                    .map_or(Ok(any), |inner| self.cases(&inner.1, subject))?;
                both(
                    &[Case {
                        test: None,
                        bindings: vec![(name.clone(), subject.value())],
                    }],
                    &inner,
                )
            }
            Pat::Lit(literal) => {
                let value = self.expression(&Expr::Lit(literal.clone()))?;
                tested(self.method(subject.place.clone(), "skel_is", Some(value)))
            }
            Pat::Range(range) => {
                let upper = if let RangeLimits::Closed(_) = range.limits {
                    "skel_at_most"
                } else {
                    "skel_below"
                };
                let mut cases = any;
                for (method, end) in [("skel_at_least", &range.start), (upper, &range.end)] {
                    if let Some(end) = end {
                        let end = self.expression(end)?;
                        cases = both(
                            &cases,
                            &tested(self.method(subject.place.clone(), method, Some(end))),
                        );
                    }
                }
                cases
            }
            Pat::Or(alternatives) => {
                let cases = alternatives
                    .cases
                    .iter()
                    .map(|case| self.cases(case, subject))
                    .collect::<Result<Vec<_>>>()?
                    .concat();
                if cases.iter().any(|case| !case.bindings.is_empty()) {
                    return Ok(cases);
                }
                let tests = cases
                    .into_iter()
                    .map(|case| case.test)
                    .collect::<Option<Vec<_>>>();
                tests
                    .and_then(|tests| tests.into_iter().reduce(or))
                    .map_or(any, tested)
            }
            Pat::Paren(inner) => self.cases(&inner.pat, subject)?,
            Pat::Reference(inner) => self.cases(
                &inner.pat,
                &Subject {
                    whole: None,
                    ..subject.part(Kind::Deref)
                },
            )?,
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
                let mut parts: Vec<_> = elems.iter().collect();
                parts.pop_if(|last| matches!(last, Pat::Rest(_)));
                self.fields(
                    parts
                        .into_iter()
                        .enumerate()
                        .map(|(index, part)| (index.into(), part)),
                    subject,
                )?
            }
            Pat::Struct(record) => self.fields(
                record
                    .fields
                    .iter()
                    .map(|field| (field.member.clone(), &*field.pat)),
                subject,
            )?,
            Pat::Slice(items) => self.items(&items.elems, subject, pattern.span())?,
            Pat::Rest(_) => {
                return refuse(
                    pattern,
                    "in a kernel, `..` must end a tuple pattern and cannot be named; write `_` for each field",
                );
            }
            _ => {
                return refuse(
                    pattern,
                    "this pattern is not part of the kernel language; use `if`",
                );
            }
        })
    }

    fn fields<'a>(
        &mut self,
        mut fields: impl Iterator<Item = (Member, &'a Pat)>,
        subject: &Subject,
    ) -> Result<Vec<Case>> {
        fields.try_fold(vec![Case::default()], |cases, (member, pattern)| {
            Ok(both(
                &cases,
                &self.cases(pattern, &subject.part(|whole| Kind::Field(whole, member)))?,
            ))
        })
    }

    /// An array or slice pattern. Items after `..` count from the end.
    fn items(
        &mut self,
        items: &Punctuated<Pat, Token![,]>,
        subject: &Subject,
        span: Span,
    ) -> Result<Vec<Case>> {
        let rest = items.iter().position(|item| matches!(item, Pat::Rest(_)));
        let len = self.method(subject.place.clone(), "len", None);
        let least = self.number(items.len() - usize::from(rest.is_some()), span);
        let mut cases = tested(self.method(
            len.clone(),
            if rest.is_some() {
                "skel_at_least"
            } else {
                "skel_is"
            },
            Some(least),
        ));
        for (index, pattern) in items.iter().enumerate().filter(|item| Some(item.0) != rest) {
            let position = if rest.is_some_and(|rest| index > rest) {
                let from_end = self.number(items.len() - index, span);
                self.operator("Sub", vec![len.clone(), from_end], span)
            } else {
                self.number(index, span)
            };
            cases = both(
                &cases,
                &self.cases(
                    pattern,
                    &subject.part(|whole| Kind::Index(whole, position.into())),
                )?,
            );
        }
        Ok(cases)
    }
}
