//! Patterns, as tests and bindings of places.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Member, Pat, PatIdent, RangeLimits, Result, Token};

use super::{Parser, and, or, refuse};
use crate::names;
use crate::tree::{Kind, Local, Node};

/// One way for a pattern to match: `a | b` has several, if it binds names.
#[derive(Clone, Default)]
pub(super) struct Case {
    pub(super) test: Option<Node>,
    pub(super) bindings: Vec<(PatIdent, Node)>,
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

/// Whether `path` has the form `Enum::Variant`.
fn is_variant(path: &syn::Path) -> bool {
    names::owner(path).is_some_and(names::is_capitalised)
}

/// Whether `pattern` has the form `Name { .. }` or `Name(..)`, with or without the dots.
fn names_no_field(pattern: &Pat) -> bool {
    match pattern {
        Pat::Struct(record) => record.fields.is_empty(),
        Pat::TupleStruct(record) => record.elems.iter().all(|part| matches!(part, Pat::Rest(_))),
        _ => false,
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
    /// The ways for `pattern` to match the local `whole`.
    pub(super) fn cases_of(
        &mut self,
        pattern: &Pat,
        whole: Node,
        refutable: bool,
    ) -> Result<Vec<Case>> {
        let subject = Subject {
            whole: Some(whole.local()),
            place: whole,
            refutable,
        };
        self.cases(pattern, &subject)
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
            Pat::Struct(syn::PatStruct { path, fields, .. })
                if fields.is_empty() && is_variant(path) =>
            {
                tested(compare("skel_is", constant(&quote!(#path {}))))
            }
            Pat::TupleStruct(syn::PatTupleStruct { path, .. }) if is_variant(path) => {
                tested(compare("skel_is", constant(&quote!(#path {}))))
            }
            _ if subject.refutable && names_no_field(pattern) => {
                return refuse(
                    pattern,
                    "a kernel cannot tell whether this is a struct or a variant; write `_`, or `Enum::Variant`",
                );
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
