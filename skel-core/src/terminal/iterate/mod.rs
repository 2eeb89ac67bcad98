//! Running a chain again and again, on its own last result.

mod blocks;
mod previous;

pub use previous::Previous;

use crate::container::Storage;
use crate::plan::Executor;
use crate::skeleton::{Source, Staging};
use crate::{Container, Element, Result, Shape, Skeleton};
use blocks::Blocks;

pub fn iterate<'a, T: Element, S: Shape, C: Skeleton<Item = T, Shape = S>>(
    container: &'a mut Container<T, S>,
    mut steps: usize,
    step: impl FnOnce(&'a Previous<T, S>) -> C,
    backend: &dyn Executor,
) -> Result<()> {
    let mut iteration = Iteration::new(container, step, backend)?;
    while steps > 0 {
        steps -= iteration.advance(steps)?;
    }
    Ok(())
}

pub fn iterate_until<'a, T: Element, S: Shape, C: Skeleton<Item = T, Shape = S>>(
    container: &'a mut Container<T, S>,
    limit: usize,
    step: impl FnOnce(&'a Previous<T, S>) -> C,
    mut is_done: impl FnMut(&Container<T, S>, &Container<T, S>) -> Result<bool>,
    backend: &dyn Executor,
) -> Result<Option<usize>> {
    let mut iteration = Iteration::new(container, step, backend)?;
    for steps in 1..=limit {
        iteration.advance(1)?;
        if is_done(&iteration.spare, iteration.previous.held().get())? {
            return Ok(Some(steps));
        }
    }
    Ok(None)
}

/// Two containers that change places after each step, so that the user's has the last result.
struct Iteration<'a, 'b, T, S, C> {
    source: C,
    previous: &'a Previous<T, S>,
    spare: Container<T, S>,
    backend: &'b dyn Executor,
}

impl<'a, 'b, T: Element, S: Shape, C: Source<Item = T>> Iteration<'a, 'b, T, S, C> {
    fn new<Chain: Skeleton<Item = T, Shape = S, Source = C>>(
        container: &'a mut Container<T, S>,
        step: impl FnOnce(&'a Previous<T, S>) -> Chain,
        backend: &'b dyn Executor,
    ) -> Result<Self> {
        let (extent, previous) = (container.storage().extent(), Previous::new(container));
        let repeats = true;
        let source = step(previous).stage(Staging { backend, repeats })?;
        extent.expect::<S>(source.extent(), "the container and a step of `iterate`")?;
        Ok(Self {
            source,
            previous,
            spare: Container::new(Storage::vacant::<T>(extent)),
            backend,
        })
    }

    /// Takes at least one step and at most `limit`, and says how many.
    fn advance(&mut self, limit: usize) -> Result<usize> {
        let held = self.previous.held();
        let (source, from, to) = (&self.source, held.get().storage(), self.spare.storage());
        let blocks = Blocks::plan(source, from, limit, self.backend.host_threads());
        let outcome = self.backend.execute(&|runner| match &blocks {
            Some(blocks) => blocks.run(source, [from, to], runner),
            None => source.store(to, runner),
        });
        // A device reports a fault only later, so there it spoils the container anyway.
        outcome.inspect_err(|error| from.fail(error))?;
        let steps = blocks.map_or(1, |blocks| blocks.steps());
        if steps % 2 == 1 {
            // SAFETY: no pass is running, and `held` is not used again.
            unsafe { self.previous.swap(&mut self.spare) };
        }
        Ok(steps)
    }
}
