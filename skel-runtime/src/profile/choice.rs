//! Why the `auto` backend ran a call where it did.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::call::Origin;
use super::columns::write_lines;

/// What the `auto` backend predicted for one call, and where it ran it. It prints as a table.
///
/// ```
/// use skel::prelude::*;
///
/// let auto: Backend = "auto".parse()?;
/// let x = Vector::filled(1000, 1.0_f32);
/// let (sum, report) = skel::profile(|| auto.install(|| x.sum()));
/// let choice = &report.choices()[0];
/// assert_eq!((sum?, choice.items()), (1000.0, 1000));
/// println!("{choice}\n{}", choice.at_size(1_000_000_000));
/// # Ok::<(), skel::Error>(())
/// ```
#[derive(Clone)]
pub struct Choice {
    pub(super) location: &'static Location<'static>,
    pub(super) chain: u64,
    pub(super) backend: &'static str,
    items: usize,
    predictions: Vec<Prediction>,
    skipped: Vec<(&'static str, String)>,
    resize: Resize,
}

/// The predictions and the skipped backends for another number of items.
type Resize = Arc<dyn Fn(usize) -> (Vec<Prediction>, Vec<(&'static str, String)>) + Send + Sync>;

/// How long a call would take on one backend.
///
/// A copy or a compilation that later calls are expected to share counts only with this call's
/// share.
#[derive(Clone, Debug)]
pub struct Prediction {
    backend: &'static str,
    basis: Basis,
    terms: Terms,
    error: Option<f64>,
}

/// What a [`Prediction`] of a kernel's time rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// The kernel's operations, at the speeds from the backend's calibration.
    Estimate,
    /// That estimate, corrected by a decision tree that has learned from other kernels.
    Tree,
    /// Measurements of this kernel on this backend.
    History,
}

/// The seconds that make up a call.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    pub launch: f64,
    pub arithmetic: f64,
    pub memory: f64,
    pub transfers: f64,
    pub compilation: f64,
}

impl Terms {
    pub fn total(&self) -> f64 {
        self.launch + self.arithmetic + self.memory + self.transfers + self.compilation
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

impl Prediction {
    #[doc(hidden)]
    pub fn new(backend: &'static str, basis: Basis, terms: Terms, error: Option<f64>) -> Self {
        Self {
            backend,
            basis,
            terms,
            error,
        }
    }

    /// The backend's name, such as `rayon` or `cuda:0`.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// println!("for {}", prediction.backend());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn backend(&self) -> &str {
        self.backend
    }

    /// What the launch, arithmetic and memory times rest on.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// println!("{:?}", prediction.basis());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The time that the call takes however few items it has.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// assert!(prediction.launch_time() <= prediction.total_time());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn launch_time(&self) -> Duration {
        duration(self.terms.launch)
    }

    /// The time for the kernels' operations.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// assert!(prediction.arithmetic_time() <= prediction.total_time());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn arithmetic_time(&self) -> Duration {
        duration(self.terms.arithmetic)
    }

    /// The time for reading and writing the backend's own memory.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// assert!(prediction.memory_time() <= prediction.total_time());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn memory_time(&self) -> Duration {
        duration(self.terms.memory)
    }

    /// The time for bringing stale inputs to the backend, and for the host to read the outputs.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// assert!(prediction.transfer_time() <= prediction.total_time());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn transfer_time(&self) -> Duration {
        duration(self.terms.transfers)
    }

    /// The time for compiling the programs, or for loading them from the disk cache.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// assert!(prediction.compile_time() <= prediction.total_time());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn compile_time(&self) -> Duration {
        duration(self.terms.compilation)
    }

    /// The sum of the five times above.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// println!("{:?} in all", prediction.total_time());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn total_time(&self) -> Duration {
        duration(self.terms.total())
    }

    /// How far off this way of predicting was for measurements that it had not seen, as a
    /// share: 0.1 is 10%. `None` if there are too few measurements to tell.
    ///
    /// For [`Basis::History`], the largest size that has been measured is held out and predicted
    /// from the others. Otherwise it is the median over other kernels, each held out in turn.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let prediction = &report.choices()[0].predictions()[0];
    /// if let Some(error) = prediction.held_out_error() {
    ///     println!("about {:.0}% off", 100.0 * error);
    /// }
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn held_out_error(&self) -> Option<f64> {
        self.error
    }
}

impl Choice {
    #[doc(hidden)]
    pub fn new(
        (chain, items): (u64, usize),
        backend: &'static str,
        (predictions, skipped): (Vec<Prediction>, Vec<(&'static str, String)>),
        resize: Resize,
    ) -> Self {
        Self {
            location: Origin::current().location,
            chain,
            backend,
            items,
            predictions,
            skipped,
            resize,
        }
    }

    /// The terminal call.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let choice = &report.choices()[0];
    /// assert_eq!(choice.location().file(), file!());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn location(&self) -> &'static Location<'static> {
        self.location
    }

    /// The size of the call: the items of its largest container, or of its chain if it has more.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let choice = &report.choices()[0];
    /// assert_eq!(choice.items(), 1000);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn items(&self) -> usize {
        self.items
    }

    /// The name of the backend that won.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let choice = &report.choices()[0];
    /// println!("{} won", choice.backend());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn backend(&self) -> &str {
        self.backend
    }

    /// One for each backend that could run the call.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let choice = &report.choices()[0];
    /// assert!(choice.predictions().iter().any(|it| it.backend() == choice.backend()));
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn predictions(&self) -> &[Prediction] {
        &self.predictions
    }

    /// The name of each other backend, and why it was left out.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let choice = &report.choices()[0];
    /// for (backend, reason) in choice.skipped() {
    ///     println!("{backend}: {reason}");
    /// }
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn skipped(&self) -> impl Iterator<Item = (&str, &str)> {
        self.skipped.iter().map(|(name, why)| (*name, &**why))
    }

    /// The choice for the same call with this many [`items`](Self::items), from all that has been
    /// measured by now. Its containers grow in proportion, and so does a loop in a kernel that
    /// runs once for each item. Nothing is run.
    ///
    /// ```
    /// # use skel::prelude::*;
    /// # let auto: Backend = "auto".parse()?;
    /// # let (_, report) = skel::profile(|| auto.install(|| Vector::filled(1000, 1).sum()));
    /// let choice = &report.choices()[0];
    /// println!("{} would win with a million", choice.at_size(1_000_000).backend());
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn at_size(&self, items: usize) -> Self {
        let (predictions, skipped) = (self.resize)(items);
        let best = predictions.iter().min_by_key(|each| each.total_time());
        Self {
            backend: best.map_or(self.backend, |best| best.backend),
            items,
            predictions,
            skipped,
            resize: self.resize.clone(),
            ..*self
        }
    }
}

impl fmt::Debug for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Choice")
            .field("location", &self.location)
            .field("items", &self.items)
            .field("backend", &self.backend)
            .field("predictions", &self.predictions)
            .field("skipped", &self.skipped)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Estimate => "estimate",
            Self::Tree => "tree",
            Self::History => "history",
        })
    }
}

const HEADINGS: [&str; 9] = [
    "backend",
    "basis",
    "launch",
    "arithmetic",
    "memory",
    "transfers",
    "compiling",
    "total µs",
    "error",
];

fn cells(prediction: &Prediction) -> [String; 9] {
    let (terms, micros) = (prediction.terms, |time: f64| format!("{:.1}", time * 1e6));
    [
        prediction.backend.into(),
        prediction.basis.to_string(),
        micros(terms.launch),
        micros(terms.arithmetic),
        micros(terms.memory),
        micros(terms.transfers),
        micros(terms.compilation),
        micros(terms.total()),
        (prediction.error).map_or(String::new(), |error| format!("{:.0}%", error * 100.0)),
    ]
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (location, backend, items) = (self.location, self.backend, self.items);
        writeln!(f, "{location}: {backend} for {items} items")?;
        let mut lines = vec![HEADINGS.map(String::from)];
        lines.extend(self.predictions.iter().map(cells));
        write_lines(f, &lines, 2)?;
        (self.skipped()).try_for_each(|(name, why)| writeln!(f, "{name} is skipped: {why}"))
    }
}
