//! Measuring a backend's rates, once.

use std::ops::Range;
use std::slice;
use std::sync::{Mutex, PoisonError};

use skel_core::{Skeleton, Vector, terminal};
use skel_kernel::{Element, kernel};
use skel_runtime::plan::{Executor, Pass, Plan, Readiness};
use skel_runtime::{Error, ErrorKind, Result};

use crate::candidate::Candidate;
use crate::history::{History, Subject};
use crate::measure::{Clock, Timing, timed};
use crate::survey::{Surveyor, rehearse};
use crate::work::{Rates, Work};

/// A size is quadrupled until a call takes this many seconds, or the size is the largest.
const LONG_ENOUGH: f64 = 1.5e-3;
const LARGEST: usize = 1 << 22;

const REPEATS: usize = 3;
const ROUNDS: u32 = 8;

/// Runs calls on one candidate, and keeps what it measured of the last.
struct Bench<'a> {
    candidate: &'a Candidate,
    clock: Clock,
    surveyor: Surveyor,
    last: Mutex<Option<Lap>>,
}

struct Lap {
    work: Work,
    timing: Timing,
    /// The seconds taken to compile or load the program, unless it was loaded already.
    building: Option<(Subject, f64)>,
}

impl Executor for Bench<'_> {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.candidate.executor.run(pass, items) }
    }

    fn execute(&self, plan: Plan<'_>) -> Result<()> {
        let (candidate, mut subject) = (self.candidate, None);
        rehearse(plan, |pass| {
            subject = match candidate
                .device
                .map(|device| device.readiness(pass))
                .transpose()?
            {
                Some(Readiness::Uncompiled) => Some(Subject::Compile),
                Some(Readiness::Cached) => Some(Subject::Load),
                Some(Readiness::Loaded) | None => None,
            };
            Ok(())
        })?;
        let (prepared, seconds) = timed(self.clock, || candidate.prepare(plan));
        prepared?;
        let run = || candidate.executor.execute(plan);
        let timing = candidate.measure(slice::from_ref(candidate), self.clock, plan, &run)?;
        let lap = self
            .surveyor
            .survey(plan, false)
            .zip(timing)
            .map(|(survey, timing)| Lap {
                work: survey.work(),
                timing,
                building: subject.zip(Some(seconds)),
            });
        *self.last.lock().unwrap_or_else(PoisonError::into_inner) = lap;
        Ok(())
    }

    fn description(&self) -> String {
        self.candidate.executor.description()
    }
}

/// A type of float, with a kernel that is a typical mix of operations.
trait Float: Element + From<f32> {
    fn churn(
        from: &Vector<Self>,
        rounds: u32,
        to: &mut Vector<Self>,
        on: &dyn Executor,
    ) -> Result<()>;
}

macro_rules! float {
    ($float:ty) => {
        impl Float for $float {
            fn churn(
                from: &Vector<Self>,
                rounds: u32,
                to: &mut Vector<Self>,
                on: &dyn Executor,
            ) -> Result<()> {
                let churn = kernel!(|x: $float| {
                    let mut total = x;
                    for round in 0..rounds {
                        let y = x + (round % 8) as $float;
                        total += (-y).exp() + x / (2.0 + y * y);
                    }
                    total
                });
                terminal::collect_into(from.map(churn), to, on)
            }
        }
    };
}

float!(f32);
float!(f64);

impl Bench<'_> {
    /// Times the quickest of a few calls. Copies and compilations go to the history if `copies`.
    fn time<T: Float>(
        &self,
        len: usize,
        rounds: u32,
        copies: bool,
        history: &mut History,
    ) -> Result<(Work, f64)> {
        let (mut from, mut to) = (
            Vector::filled(len, T::from(0.5)),
            Vector::filled(len, T::from(0.0)),
        );
        let (mut quickest, mut work, mut first) = (f64::INFINITY, Work::default(), None);
        let mut add = |subject, bytes: usize, seconds| {
            history.add(
                (self.candidate.id, subject),
                Work::copy(bytes as f64),
                seconds,
                |_| 1.0,
            );
        };
        for repeat in 0..REPEATS {
            T::churn(&from, rounds, &mut to, self)?;
            let lap = self
                .last
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take();
            let lap =
                lap.ok_or_else(|| Error::new(ErrorKind::Device, "an earlier launch has failed"))?;
            (quickest, work) = (quickest.min(lap.timing.run), lap.work);
            first = first.or(lap.building.zip(Some(lap.timing.run)));
            if copies && self.candidate.device.is_some() {
                let (read, download) = timed(self.clock, || to.as_slice().map(size_of_val));
                // The first copies also allocate.
                if let (1.., bytes) = (repeat, read?) {
                    add(Subject::Upload, bytes, lap.timing.transfer);
                    add(Subject::Download, bytes, download);
                }
                from.as_mut_slice()?;
            }
        }
        if let Some(((subject, seconds), first_run)) = first {
            // A driver may finish compiling at the first launch.
            add(subject, 0, seconds + first_run - quickest);
        }
        Ok((work, quickest))
    }
}

/// Calls `time` with ever larger sizes, until a call takes far longer than a `launch`.
fn grow(
    launch: f64,
    mut time: impl FnMut(usize) -> Result<(Work, f64)>,
) -> Result<(usize, Work, f64)> {
    let mut size = 64;
    loop {
        let (work, seconds) = time(size)?;
        if size == LARGEST || seconds >= LONG_ENOUGH.max(10.0 * launch) {
            return Ok((size, work, (seconds - launch).max(seconds / 4.0)));
        }
        size *= 4;
    }
}

/// Gives the history the candidate's rates, and its first times for copies and compilation.
pub(crate) fn calibrate(candidate: &Candidate, clock: Clock, history: &mut History) -> Result<()> {
    let bench = Bench {
        candidate,
        clock,
        surveyor: Surveyor::new(slice::from_ref(candidate)),
        last: Mutex::new(None),
    };
    let launch = bench.time::<f32>(1, 0, true, history)?.1;
    let (len, work, seconds) = grow(launch, |len| bench.time::<f32>(len, 0, false, history))?;
    let byte = seconds / work.bytes;
    if candidate.device.is_some() {
        bench.time::<f32>(len, 0, true, history)?;
    }
    let per_operation = |(_, work, seconds): (usize, Work, f64)| {
        (seconds - work.bytes * byte).max(seconds / 4.0) / work.operations()
    };
    let single = per_operation(grow(launch, |len| {
        bench.time::<f32>(len, ROUNDS, false, history)
    })?);
    let serial = per_operation(grow(launch, |rounds| {
        bench.time::<f32>(1, rounds as u32, false, history)
    })?);
    let double = match candidate.device.is_none_or(|device| device.info().has_f64) {
        true => per_operation(grow(launch, |len| {
            bench.time::<f64>(len, ROUNDS, false, history)
        })?),
        false => single,
    };
    // A coarse clock can make a time zero.
    let rates = [launch, single, double, serial, byte].map(|rate| rate.max(1e-15));
    history.set_rates(candidate.id, Rates::from_numbers(rates));
    Ok(())
}
