//! Patterns on tuples and `Option`s that stay apart.

use syn::{Pat, Result};

use super::pattern::{Case, Mode, Subject, binding, both, either, tested};
use super::{Parser, Term, refuse};
use crate::names;
use crate::tree::Kind;

/// The last name of the pattern's path.
fn variant(pattern: &Pat) -> Option<String> {
    match pattern {
        Pat::Ident(name) => Some(name.ident.to_string()),
        Pat::Path(syn::PatPath { path, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => Some(names::last(path).to_string()),
        _ => None,
    }
}

impl Parser {
    /// The ways for `pattern` to match a settled term.
    pub(super) fn cases_of(
        &mut self,
        pattern: &Pat,
        whole: Term,
        refutable: bool,
    ) -> Result<Vec<Case>> {
        self.term_cases(pattern, whole, refutable, false)
    }

    /// If `is_borrowed`, a reference has led here, and names bind by reference.
    fn term_cases(
        &mut self,
        pattern: &Pat,
        term: Term,
        refutable: bool,
        is_borrowed: bool,
    ) -> Result<Vec<Case>> {
        let (any, variant) = (vec![Case::default()], variant(pattern));
        Ok(match (pattern, term) {
            (Pat::Wild(_), _) => any,
            (Pat::Paren(inner), term) => {
                self.term_cases(&inner.pat, term, refutable, is_borrowed)?
            }
            (_, Term::Node(node)) => {
                let (place, mode) = match (node.kind, pattern) {
                    (Kind::Borrow { place, .. }, Pat::Reference(inner)) => {
                        return self.cases(
                            &inner.pat,
                            &Subject {
                                place: *place,
                                mode: Mode::Copy,
                                refutable,
                            },
                        );
                    }
                    (kind, _) if is_borrowed => {
                        (kind.at(node.span), Mode::Borrow { mutable: false })
                    }
                    (Kind::Borrow { place, mutable, .. }, _) => (*place, Mode::Borrow { mutable }),
                    (Kind::Local(local), _) => {
                        (Kind::Local(local).at(node.span), Mode::Like(local))
                    }
                    (kind, _) => (kind.at(node.span), Mode::Copy),
                };
                self.cases(
                    pattern,
                    &Subject {
                        place,
                        mode,
                        refutable,
                    },
                )?
            }
            (Pat::Or(alternatives), term) => {
                let cases = alternatives
                    .cases
                    .iter()
                    .map(|case| self.term_cases(case, term.clone(), true, is_borrowed));
                either(cases.collect::<Result<Vec<_>>>()?.concat())
            }
            (Pat::Ident(name), term)
                if name.by_ref.is_none() && !names::is_capitalised(&name.ident) =>
            {
                self.pattern_names
                    .extend(refutable.then(|| name.ident.clone()));
                let inner = match &name.subpat {
                    Some(inner) => {
                        self.term_cases(&inner.1, term.clone(), refutable, is_borrowed)?
                    }
                    None => any,
                };
                both(
                    &binding(name, if is_borrowed { term.borrowed() } else { term }),
                    &inner,
                )
            }
            (Pat::Reference(inner), Term::Ref(target)) => {
                self.term_cases(&inner.pat, *target, refutable, false)?
            }
            (_, Term::Ref(target)) => self.term_cases(pattern, *target, refutable, true)?,
            (Pat::Tuple(patterns), Term::Tuple(mut parts, _))
                if patterns.elems.len() <= parts.len() + 1 =>
            {
                let mut patterns = Vec::from_iter(&patterns.elems);
                if let Some(rest) = patterns.iter().position(|it| matches!(it, Pat::Rest(_))) {
                    patterns.remove(rest);
                    parts.drain(rest..rest + parts.len() - patterns.len());
                }
                patterns
                    .into_iter()
                    .zip(parts)
                    .try_fold(any, |cases, (pattern, part)| {
                        self.term_cases(pattern, part, refutable, is_borrowed)
                            .map(|own| both(&cases, &own))
                    })?
            }
            (Pat::TupleStruct(some), Term::Maybe(holds, value))
                if variant.as_deref() == Some("Some") =>
            {
                match some.elems.first() {
                    Some(Pat::Rest(_)) | None => tested(holds),
                    Some(inner) => both(
                        &tested(holds),
                        &self.term_cases(inner, *value, refutable, is_borrowed)?,
                    ),
                }
            }
            (_, Term::Maybe(holds, _)) if variant.as_deref() == Some("None") => {
                let span = holds.span;
                tested(self.operator("Not", vec![holds], span))
            }
            (Pat::Path(_) | Pat::Ident(_), term @ (Term::Tuple(..) | Term::Maybe(..))) => {
                let place = self.node(term)?;
                self.cases(
                    pattern,
                    &Subject {
                        place,
                        mode: Mode::Copy,
                        refutable,
                    },
                )?
            }
            _ => {
                return refuse(
                    pattern,
                    "a kernel cannot take this value apart by such a pattern; bind it to a name",
                );
            }
        })
    }
}
