//! What became of the loops of a function with `#[skel::parallel]`.

use std::fmt;
use std::panic::Location;

/// What became of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LoopOutcome {
    /// Its rounds ran in parallel.
    Parallel,
    /// Some of its statements ran in parallel, and the others in order inside a kernel.
    Split,
    /// Its rounds ran in order inside a kernel, whose items are those of other loops.
    InKernel,
    /// It ran on the host, as it does without the attribute.
    AsWritten,
}

impl fmt::Display for LoopOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Parallel => "parallel",
            Self::Split => "split",
            Self::InKernel => "in a kernel",
            Self::AsWritten => "as written",
        })
    }
}

/// A loop of a function with `#[skel::parallel]`, and one thing that became of it.
#[derive(Clone, Debug)]
pub struct Loop {
    pub(super) key: LoopKey,
    pub(super) runs: u64,
}

pub type LoopKey = (&'static Location<'static>, LoopOutcome, &'static str);

impl Loop {
    /// Where its `for` stands.
    ///
    /// ```
    /// # #[skel::parallel]
    /// # fn double(x: &mut [u32]) {
    /// #     for x in x.iter_mut() {
    /// #         *x *= 2;
    /// #     }
    /// # }
    /// let ((), report) = skel::profile(|| double(&mut [1, 2, 3]));
    /// assert_eq!(report.loops()[0].location().file(), file!());
    /// ```
    pub fn location(&self) -> &'static Location<'static> {
        self.key.0
    }

    /// What became of it.
    ///
    /// ```
    /// # #[skel::parallel]
    /// # fn double(x: &mut [u32]) {
    /// #     for x in x.iter_mut() {
    /// #         *x *= 2;
    /// #     }
    /// # }
    /// let ((), report) = skel::profile(|| double(&mut [1, 2, 3]));
    /// assert_eq!(report.loops()[0].outcome(), skel::LoopOutcome::Parallel);
    /// ```
    pub fn outcome(&self) -> LoopOutcome {
        self.key.1
    }

    /// Why, for people to read.
    ///
    /// ```
    /// # #[skel::parallel]
    /// # fn double(x: &mut [u32]) {
    /// #     for x in x.iter_mut() {
    /// #         *x *= 2;
    /// #     }
    /// # }
    /// let ((), report) = skel::profile(|| double(&mut [1, 2, 3]));
    /// println!("{}", report.loops()[0].reason());
    /// ```
    pub fn reason(&self) -> &str {
        self.key.2
    }

    /// How often that happened. Loops that were decided together count with the outermost.
    ///
    /// ```
    /// # #[skel::parallel]
    /// # fn double(x: &mut [u32]) {
    /// #     for x in x.iter_mut() {
    /// #         *x *= 2;
    /// #     }
    /// # }
    /// let ((), report) = skel::profile(|| double(&mut [1, 2, 3]));
    /// assert_eq!(report.loops()[0].runs(), 1);
    /// ```
    pub fn runs(&self) -> u64 {
        self.runs
    }
}

impl fmt::Display for Loop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((location, outcome, reason), runs) = (self.key, self.runs);
        write!(f, "loop at {location}: {outcome} ({runs}×): {reason}")
    }
}
