//! Finds clicks and pings, which are too short to make a track.

use std::ops::Range;

use skel::prelude::*;

use super::bursts::{Burst, Excesses, TOO_LONG};
use super::evidence::Span;
use super::history::History;
use super::look::Transient;
use super::plan::{FRAMES, Plan};
use super::screen::Screen;
use super::spectra::Spectra;
use super::steering::Steering;
use super::trial::Trial;

const MOST_BURSTS: usize = 12;
/// The fewest frames that say what came before a burst, or after.
const SHORTEST_SIDE: usize = 3;
/// Bins on each side of a span, into which the window spreads a tone.
const SKIRT: usize = 2;
/// A burst near the end of a look may seem to lie on either side, so the next search overlaps.
const OVERLAP: usize = 3;

pub struct Transients {
    history: History,
    spans: Vector<Span>,
    /// The frames of those that were found lately, as the recording numbers them.
    found: Vec<Range<usize>>,
}

impl Transients {
    pub fn new(plan: &Plan) -> Self {
        Self {
            history: History::new(plan),
            spans: Vector::from(Span::all(plan.bins.len())),
            found: Vec::new(),
        }
    }

    /// Takes look number `look`, and gives the transients of the one before, or of both if it is
    /// the last. It overwrites `spectra`.
    pub fn add(
        &mut self,
        plan: &Plan,
        look: usize,
        screen: &Screen,
        spectra: &mut Spectra,
        steering: &Steering,
    ) -> skel::Result<Vec<Transient>> {
        let frames = plan.frames_of(look);
        self.history.add(spectra, screen, frames.clone())?;
        if look == 0 && plan.looks() > 1 {
            return Ok(Vec::new());
        }
        let held = self.history.frames();
        let first = plan
            .frames_of(look.saturating_sub(1))
            .start
            .saturating_sub(OVERLAP);
        let end = if look + 1 == plan.looks() {
            frames.end
        } else {
            frames.start
        };
        self.found.retain(|found| found.end > held.start);
        let bits = |frames: &Range<usize>| (1_u64 << frames.end) - (1 << frames.start);
        let near = |frames: &Range<usize>| bits(&(frames.start.saturating_sub(1)..frames.end + 1));
        let mut others = (self.found.iter()).fold(0, |all, found| {
            all | near(&(found.start.saturating_sub(held.start)..found.end - held.start))
        });
        let (series, mut taken) = (&self.history.series, others);
        let excesses = Excesses::new(series, &self.spans, held.len(), plan.channels())?;

        let mut transients = Vec::new();
        for _ in 0..MOST_BURSTS {
            let Some(burst) = excesses.strongest(taken)? else {
                break;
            };
            let Burst { frames, span } = &burst;
            taken |= near(frames);
            if !(first..end).contains(&(held.start + frames.start.midpoint(frames.end))) {
                continue;
            }
            let is_clear = |frame: &usize| (others | near(frames)) >> frame & 1 == 0;
            let before = (0..frames.start)
                .rev()
                .filter(is_clear)
                .take(FRAMES)
                .collect();
            let after = (frames.end..held.len())
                .filter(is_clear)
                .take(FRAMES)
                .collect();
            let mut sides: Vec<Vec<usize>> = vec![before, after];
            sides.retain(|side| side.len() >= SHORTEST_SIDE);
            if frames.len() == TOO_LONG || sides.is_empty() {
                continue;
            }
            let trial = Trial {
                plan,
                history: &self.history,
                steering,
                rows: span.first.saturating_sub(SKIRT)..plan.bins.len().min(span.end + SKIRT),
                frames: frames.clone(),
                sides,
            };
            if let Some(transient) = trial.judge(spectra)? {
                transients.push(transient);
                others |= near(frames);
                self.found
                    .push(held.start + frames.start..held.start + frames.end);
            }
        }
        Ok(transients)
    }
}
