//! How ranks stay in step, and agree on errors.

use std::any::Any;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

use skel_runtime::storage::WithinRank;
use skel_runtime::{Error, ErrorKind, Result};

use super::link::Link;

/// What went wrong on this rank.
pub(super) struct Failure {
    error: Error,
    panic: Option<Box<dyn Any + Send>>,
}

/// The kinds of error, by the numbers under which they travel.
const KINDS: [ErrorKind; 7] = [
    ErrorKind::Fault,
    ErrorKind::Shape,
    ErrorKind::UnknownBackend,
    ErrorKind::Unavailable,
    ErrorKind::OutOfMemory,
    ErrorKind::Unsupported,
    ErrorKind::Device,
];

/// Why ranks meet. All must have the same reason.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    Start,
    /// With the number of items.
    Exchange(usize),
    Pass(usize),
    Wait,
    Timing,
    Exit,
}

impl Occasion {
    fn number(self) -> u64 {
        let (kind, items) = match self {
            Self::Start => (0, 0),
            Self::Exchange(items) => (1, items),
            Self::Pass(items) => (2, items),
            Self::Wait => (3, 0),
            Self::Timing => (4, 0),
            Self::Exit => (5, 0),
        };
        (items as u64) << 3 | kind
    }
}

/// One thread's use of the link. Meanwhile that thread's reads keep to this rank's items.
pub(super) struct Turn<'a> {
    pub(super) link: &'a dyn Link,
    failure: MutexGuard<'a, Option<Failure>>,
    _within: WithinRank,
}

impl<'a> Turn<'a> {
    /// Waits until no other thread has `failure`, which is what this rank has held back.
    pub(super) fn take(link: &'a dyn Link, failure: &'a Mutex<Option<Failure>>) -> Self {
        Self {
            link,
            failure: failure.lock().unwrap_or_else(PoisonError::into_inner),
            _within: WithinRank::enter(),
        }
    }

    /// Runs this rank's own `work`, unless the rank has failed since the last agreement. Says
    /// whether the work succeeded.
    pub(super) fn attempt(&mut self, work: impl FnOnce() -> Result<()>) -> bool {
        if self.failure.is_none() {
            *self.failure = match panic::catch_unwind(AssertUnwindSafe(work)) {
                Ok(outcome) => outcome.err().map(|error| Failure { error, panic: None }),
                Err(payload) => Some(Failure {
                    error: Error::new(
                        ErrorKind::Fault,
                        format!("a kernel panicked on rank {}", self.link.rank()),
                    ),
                    panic: Some(payload),
                }),
            };
        }
        self.failure.is_none()
    }

    /// Turns a failure that is held back into a fault, which spoils containers, because this rank
    /// skips its work until the next agreement.
    pub(super) fn hold_back(&mut self) {
        if let Some(Failure { error, .. }) = &mut *self.failure {
            *error = Error::new(ErrorKind::Fault, error.to_string());
        }
    }

    /// Meets the other ranks. Gives the error of the first failed rank, and the greatest `number`.
    pub(super) fn agree(&mut self, occasion: Occasion, number: u64) -> (Result<()>, u64) {
        self.agree_or(occasion, number, |_, _| ())
    }

    /// As `agree`, but first calls `failed` with any error and the greatest `number`. If one rank
    /// has panicked, all do.
    pub(super) fn agree_or(
        &mut self,
        occasion: Occasion,
        number: u64,
        failed: impl FnOnce(&Error, u64),
    ) -> (Result<()>, u64) {
        let (link, own) = (self.link, self.failure.take());
        let from_last = if own.is_some() {
            link.ranks() - link.rank()
        } else {
            0
        };
        let panicked = own.as_ref().is_some_and(|own| own.panic.is_some());
        let mut numbers = [
            occasion.number(),
            !occasion.number(),
            from_last as u64,
            panicked.into(),
            number,
        ];
        link.greatest(&mut numbers);
        let [most, least, from_last, panicked, number] = numbers;
        if from_last == 0 {
            if most != !least {
                let rule = "every rank must make the same skeleton calls and host reads, in the same order";
                _ = writeln!(
                    io::stderr(),
                    "skel: rank {} is out of step with the others: {rule}",
                    link.rank()
                );
                link.abort();
            }
            return (Ok(()), number);
        }
        let first = link.ranks() - from_last as usize;
        let error = self.spread(
            own.as_ref()
                .filter(|_| first == link.rank())
                .map(|own| &own.error),
        );
        failed(&error, number);
        match own.and_then(|own| own.panic) {
            Some(payload) => panic::resume_unwind(payload),
            None if panicked == 1 => panic::resume_unwind(Box::new(error.to_string())),
            None => (Err(error), number),
        }
    }

    /// Gives every rank the error that just one has.
    fn spread(&self, error: Option<&Error>) -> Error {
        let text = error.map(Error::to_string).unwrap_or_default();
        let kind = error.and_then(|error| KINDS.iter().position(|&kind| kind == error.kind()));
        let mut head = [kind.unwrap_or(0) as u64, text.len() as u64];
        self.link.greatest(&mut head);
        let mut bytes = Vec::from_iter(text.bytes().map(u64::from));
        bytes.resize(head[1] as usize, 0);
        self.link.greatest(&mut bytes);
        let bytes = Vec::from_iter(bytes.into_iter().map(|byte| byte as u8));
        Error::new(KINDS[head[0] as usize], String::from_utf8_lossy(&bytes))
    }
}
