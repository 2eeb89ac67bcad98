//! Patterns, as tests and bindings of places.

use proc_macro2::Span;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Member, Pat, PatIdent, RangeLimits, Result, Token};

use super::{Parser, Term, and, borrow, or, refuse};
use crate::names;
use crate::tree::{Kind, Local, Node};

/// One way for a pattern to match: `a | b` has several, if it binds names.
#[derive(Clone, Default)]
pub(super) struct Case {
    pub(super) test: Option<Node>,
    pub(super) bindings: Vec<(PatIdent, Term)>,
}

/// How the names in a pattern bind.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// By reference if this local is one.
    Like(Local),
    Copy,
    Borrow {
        mutable: bool,
    },
}

/// A place that a pattern looks at.
#[derive(Clone)]
pub(super) struct Subject {
    pub(super) place: Node,
    pub(super) mode: Mode,
    /// Whether the pattern may fail, so that a path may name a constant or a variant.
    pub(super) refutable: bool,
}

impl Subject {
    fn part(&self, part: impl FnOnce(Box<Node>) -> Kind) -> Self {
        Self {
            place: part(self.place.clone().into()).at(self.place.span),
            ..*self
        }
    }

    fn value(&self) -> Node {
        match self.mode {
            Mode::Like(whole) if !matches!(self.place.kind, Kind::Local(_)) => {
                Kind::Part(whole, self.place.clone().into()).at(self.place.span)
            }
            Mode::Borrow { mutable } => borrow(mutable, self.place.clone()),
            _ => self.place.clone(),
        }
    }
}

pub(super) fn tested(test: Node) -> Vec<Case> {
    vec![Case {
        test: Some(test),
        bindings: Vec::new(),
    }]
}

pub(super) fn binding(name: &PatIdent, value: Term) -> Vec<Case> {
    vec![Case {
        test: None,
        bindings: vec![(name.clone(), value)],
    }]
}

/// The ways for one of several patterns to match.
pub(super) fn either(cases: Vec<Case>) -> Vec<Case> {
    if cases.iter().any(|case| !case.bindings.is_empty()) {
        return cases;
    }
    let tests: Option<Vec<_>> = cases.into_iter().map(|case| case.test).collect();
    (tests.and_then(|tests| tests.into_iter().reduce(or))).map_or(vec![Case::default()], tested)
}

/// The ways for two patterns to match together.
pub(super) fn both(first: &[Case], second: &[Case]) -> Vec<Case> {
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
    pub(super) fn cases(&mut self, pattern: &Pat, subject: &Subject) -> Result<Vec<Case>> {
        let any = vec![Case::default()];
        let mut compare =
            |method, other: Node| self.method(subject.place.clone(), method, Some(other));
        let constant =
            |tokens: &dyn ToTokens| Kind::Constant(tokens.to_token_stream()).at(pattern.span());
        Ok(match pattern {
            Pat::Wild(_) => any,
            Pat::Path(path) if names::last(&path.path) == "None" => {
                self.variant(&path.path, subject)
            }
            Pat::Path(path) => tested(compare("skel_is", constant(path))),
            Pat::Ident(name) if name.ident == "None" => {
                self.variant(&name.ident.clone().into(), subject)
            }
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
                if subject.refutable {
                    self.pattern_names.push(name.ident.clone());
                }
                let inner = name
                    .subpat
                    .as_ref()
                    .map_or(Ok(any), |inner| self.cases(&inner.1, subject))?;
                both(&binding(name, subject.value().into()), &inner)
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
                let subject = Subject {
                    refutable: true,
                    ..subject.clone()
                };
                let cases = alternatives
                    .cases
                    .iter()
                    .map(|case| self.cases(case, &subject));
                either(cases.collect::<Result<Vec<_>>>()?.concat())
            }
            Pat::Paren(inner) => self.cases(&inner.pat, subject)?,
            Pat::Reference(inner) => self.cases(
                &inner.pat,
                &Subject {
                    mode: Mode::Copy,
                    ..subject.part(Kind::Deref)
                },
            )?,
            Pat::Tuple(tuple) => self.fields(None, numbered(&tuple.elems), subject)?,
            Pat::TupleStruct(record) => {
                self.fields(Some(&record.path), numbered(&record.elems), subject)?
            }
            Pat::Struct(record) => {
                let fields = record
                    .fields
                    .iter()
                    .map(|field| (field.member.clone(), &*field.pat));
                self.fields(Some(&record.path), fields.collect(), subject)?
            }
            Pat::Slice(items) => self.items(&items.elems, subject, pattern.span())?,
            Pat::Rest(_) => {
                return refuse(
                    pattern,
                    "in a kernel, `..` must end a tuple pattern; write `_` for each field",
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

    fn variant(&mut self, path: &syn::Path, subject: &Subject) -> Vec<Case> {
        let (place, whole) = (subject.place.clone().into(), self.slot());
        tested(
            Kind::Is {
                place,
                path: path.clone(),
                whole,
            }
            .at(names::last(path).span()),
        )
    }

    /// Where the pattern cannot fail, its path is a struct's.
    fn fields(
        &mut self,
        path: Option<&syn::Path>,
        fields: Vec<(Member, &Pat)>,
        subject: &Subject,
    ) -> Result<Vec<Case>> {
        let path = path.filter(|_| subject.refutable);
        let mut cases = path.map_or(vec![Case::default()], |path| self.variant(path, subject));
        for (member, pattern) in fields {
            let part = subject.part(|place| match path.cloned() {
                Some(path) => Kind::Payload {
                    place,
                    path,
                    member,
                    whole: self.slot(),
                    field: self.slot(),
                },
                None => Kind::Field(place, member),
            });
            cases = both(&cases, &self.cases(pattern, &part)?);
        }
        Ok(cases)
    }

    /// An array or slice pattern. Items after `..` count from the end.
    fn items(
        &mut self,
        items: &Punctuated<Pat, Token![,]>,
        subject: &Subject,
        span: Span,
    ) -> Result<Vec<Case>> {
        let rest = items.iter().position(is_rest);
        let len = self.method(subject.place.clone(), "skel_len", None);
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
        if let Some((at, Pat::Ident(name))) = rest.map(|at| (at, &items[at])) {
            if name.mutability.is_some() || name.by_ref.is_some() {
                return refuse(
                    name,
                    "in a kernel, the rest of a pattern can only be read; slice it in the arm",
                );
            }
            let (start, after) = (
                self.number(at, span),
                self.number(items.len() - at - 1, span),
            );
            let end = self.operator("Sub", vec![len.clone(), after], span);
            let slice =
                subject.part(|whole| Kind::Slice(whole, Some(start.into()), Some(end.into())));
            cases = both(&cases, &binding(name, borrow(false, slice.place).into()));
        }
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
                    &subject.part(|whole| Kind::Index(whole, position.into(), None)),
                )?,
            );
        }
        Ok(cases)
    }
}

/// The fields of a tuple pattern, without a last `..`.
fn numbered(parts: &Punctuated<Pat, Token![,]>) -> Vec<(Member, &Pat)> {
    let mut parts = Vec::from_iter(parts);
    parts.pop_if(|last| matches!(last, Pat::Rest(_)));
    (0_usize..).map(Member::from).zip(parts).collect()
}

/// Whether the pattern is `..` or `name @ ..`.
pub(super) fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name.subpat.as_ref().is_some_and(|inner| is_rest(&inner.1)),
        other => matches!(other, Pat::Rest(_)),
    }
}
