//! Where a call goes: straight to the host, to the placer, or first to a later stage.

use std::ops::Range;

use skel_runtime::plan::{Advance, Plan};
use skel_runtime::{Result, profile};

use super::Shared;
use super::brief::Glance;
use super::place::Placed;
use super::placer::Placer;
use crate::measure::timed;
use crate::outlook::Stage;
use crate::tune::is_tuning;

/// Before any stage has started, `iterate` takes so many steps at once, or four times those before.
const FIRST_STEPS: usize = 64;

/// The steps of `iterate` that are left. `None` for an ordinary call.
type Steps = Option<Range<usize>>;

/// How many steps the host takes before their time is looked at.
fn batch(steps: &Steps) -> usize {
    (steps.as_ref()).map_or(1, |left| left.len().min(FIRST_STEPS.max(4 * left.start)))
}

impl Shared {
    /// Runs a call, or some of its `steps`, through `advance`, and gives the number of steps taken.
    /// That is zero if it has started a stage instead.
    #[inline(always)]
    pub(super) fn route(
        &self,
        plan: Plan<'_>,
        steps: Steps,
        advance: Advance<'_>,
    ) -> Result<usize> {
        // Both report on every backend.
        if is_tuning() || profile::is_on() {
            return self.place(self.start(Stage::All)?, plan, steps, advance);
        }
        let placer = self.placer();
        // Even a brief call belongs on a device that has its items.
        if let Some(placer) = placer.filter(|placer| placer.has_used_a_device()) {
            return self.place(placer, plan, steps, advance);
        }
        match Glance::at(plan, steps.as_ref().map_or(1, Range::len)) {
            Glance::Brief => advance(self.host().1, batch(&steps)).map(|()| batch(&steps)),
            glance => self.route_timed(glance, plan, steps, advance),
        }
    }

    #[inline(never)]
    fn route_timed(
        &self,
        glance: Glance,
        plan: Plan<'_>,
        steps: Steps,
        advance: Advance<'_>,
    ) -> Result<usize> {
        let (clock, host) = (self.settings.clock, self.host().1);
        if let Some(placer) = self.placer() {
            // A choice may itself take longer than a brief call.
            return self.place(placer, plan, steps, &|backend, steps| {
                let (outcome, seconds) = timed(clock, || advance(backend, steps));
                glance.confirm(seconds);
                outcome
            });
        }
        let mut work = self.outlook.work.get();
        if let Glance::Long(seconds) = glance {
            work += seconds / host.host_threads().unwrap_or(1) as f64;
        }
        if work >= self.due.get() {
            self.start_hosts_for(work);
            return Ok(0);
        }
        let (outcome, seconds) = timed(clock, || advance(host, batch(&steps)));
        self.outlook.work.add(glance.confirm(seconds));
        outcome.map(|()| batch(&steps))
    }

    #[inline(never)]
    fn place(
        &self,
        placer: &Placer,
        plan: Plan<'_>,
        steps: Steps,
        advance: Advance<'_>,
    ) -> Result<usize> {
        match placer.place(plan, steps, advance, &self.outlook)? {
            Placed::Took(steps) => Ok(steps),
            Placed::Repays(stage) => self.start(stage).map(|_| 0),
        }
    }
}
