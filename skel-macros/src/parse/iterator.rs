//! An iterator as a term: its source, its adaptors, and what follows from those.

use proc_macro2::Span;

use super::Term;
use super::indexed::Indexed;
use super::range::Range;
use crate::tree::Node;

#[derive(Clone)]
pub(super) struct Iter {
    pub(super) source: Source,
    pub(super) span: Span,
    /// Whether it is a `&mut` to an iterator. Rust can use that again, and goes on where it stopped.
    pub(super) is_lent: bool,
}

#[derive(Clone)]
pub(super) enum Source {
    Range(Range),
    /// The items of the array or the slice in a local.
    Items(Node),
    /// An adaptor, or with no `inner` a function such as `repeat`. Its arguments are settled.
    Adapted {
        name: &'static str,
        inner: Option<Box<Iter>>,
        arguments: Vec<Term>,
    },
    /// An iterator in a `let mut`, whose `next` changes `state.any` and `front`.
    Resumable {
        state: Indexed,
        front: Node,
        whole: Box<Iter>,
    },
}

impl Source {
    fn is(&self, names: &str) -> bool {
        matches!(self, Self::Adapted { name, .. } if names.split(' ').any(|it| it == *name))
    }
}

pub(super) fn allow_skipping(term: &Term) {
    match term.clone().target() {
        Term::Closure(closure) => closure.may_be_skipped.set(true),
        Term::Iterator(items) => items.parts().iter().for_each(allow_skipping),
        _ => {}
    }
}

impl Iter {
    pub(super) fn new(source: Source, span: Span) -> Self {
        Self {
            source,
            span,
            is_lent: false,
        }
    }

    pub(super) fn made_by(name: &'static str, arguments: Vec<Term>, span: Span) -> Self {
        Self::new(
            Source::Adapted {
                name,
                inner: None,
                arguments,
            },
            span,
        )
    }

    pub(super) fn adapted(self, name: &'static str, arguments: Vec<Term>, span: Span) -> Self {
        let inner = Some(self.into());
        Self::new(
            Source::Adapted {
                name,
                inner,
                arguments,
            },
            span,
        )
    }

    pub(super) fn lent(self) -> Term {
        Term::Iterator(Box::new(Self {
            is_lent: true,
            ..self
        }))
    }

    /// Whether the iterator, or one that it is made of, passes the test.
    fn any(&self, test: &impl Fn(&Source) -> bool) -> bool {
        let Source::Adapted {
            inner: Some(inner),
            arguments,
            ..
        } = &self.source
        else {
            return test(&self.source);
        };
        test(&self.source)
            || inner.any(test)
            || (arguments.iter()).any(|it| matches!(it, Term::Iterator(other) if other.any(test)))
    }

    pub(super) fn has(&self, names: &str) -> bool {
        self.any(&|source| source.is(names))
    }

    /// The terms that it is made of.
    pub(super) fn parts(&self) -> Vec<Term> {
        match &self.source {
            Source::Range(range) => vec![Term::Range(range.clone().into())],
            Source::Items(items) => vec![items.clone().into()],
            Source::Adapted {
                inner, arguments, ..
            } => {
                let inner = inner.iter().flat_map(|inner| inner.parts());
                inner.chain(arguments.clone()).collect()
            }
            Source::Resumable { whole, .. } => whole.parts(),
        }
    }

    /// Whether it has an adaptor of one of these names, with one of the others before that.
    pub(super) fn has_after(&self, names: &str, earlier: &str) -> bool {
        self.any(&|source| {
            matches!(source, Source::Adapted { inner: Some(inner), .. } if source.is(names) && inner.has(earlier))
        })
    }

    pub(super) fn can_be_indexed(&self) -> bool {
        !self.has("filter filter_map flat_map flatten take_while skip_while map_while scan inspect chain successors from_fn split")
    }

    /// Whether a `zip` can ask for its items by their numbers. It would miss those that are computed and then dropped.
    pub(super) fn can_follow(&self) -> bool {
        self.can_be_indexed() && !self.has_after("skip step_by", "map")
    }

    /// Whether its items follow from their numbers, with no closure to call.
    pub(super) fn is_indexed(&self) -> bool {
        self.can_be_indexed() && !self.has("map")
    }

    /// Whether a loop over it counts through the numbers of its items.
    pub(super) fn is_counted(&self) -> bool {
        match self.source {
            Source::Adapted {
                name: "rev" | "cycle",
                ..
            } => true,
            Source::Adapted { name: "zip", .. } => self.can_follow(),
            _ => self.is_indexed(),
        }
    }

    pub(super) fn has_state(&self) -> bool {
        self.any(&|source| match source {
            Source::Adapted { arguments, .. } => arguments.iter().any(Term::has_state),
            other => matches!(other, Source::Resumable { .. }),
        })
    }

    /// What treats each item alike can adapt the reversed iterator instead.
    pub(super) fn reversed(self, span: Span) -> Self {
        let Source::Adapted {
            name,
            inner: Some(inner),
            arguments,
        } = self.source.clone()
        else {
            return self.adapted("rev", Vec::new(), span);
        };
        match (name, &arguments[..]) {
            ("map" | "filter" | "filter_map" | "inspect" | "copied", _) => {
                inner.reversed(span).adapted(name, arguments, self.span)
            }
            ("chain", [Term::Iterator(other)]) => {
                let first = Term::Iterator(inner.reversed(span).into());
                other
                    .clone()
                    .reversed(span)
                    .adapted(name, vec![first], self.span)
            }
            _ => self.adapted("rev", Vec::new(), span),
        }
    }
}
