//! Running a chain again and again, on its own last result.

mod on_device;
mod previous;
mod time_tile;

use std::cell::{Cell, RefCell};

pub use previous::Previous;
use skel_kernel::{Element, Shape, storage};
use skel_runtime::plan::{Executor, Runner};
use skel_runtime::stack::moving;
use skel_runtime::storage::Storage;
use skel_runtime::{Error, ErrorKind, Result};
use time_tile::TimeTile;

use crate::chain::{Setup, Source};
use crate::{Container, Skeleton};

pub fn iterate<'a, T: Element, S: Shape, C: Skeleton<Item = T, Shape = S>>(
    container: &'a mut Container<T, S>,
    steps: usize,
    step: impl FnOnce(&'a Previous<T, S>) -> C,
    backend: &dyn Executor,
) -> Result<()> {
    moving::<C::Source, _>(|| {
        let iteration = Iteration::new(container, step, backend)?;
        let advance = |backend: &dyn Executor, mut steps: usize| {
            while steps > 0 {
                steps -= iteration.advance(backend, steps)?;
            }
            Ok(())
        };
        (backend.repeat(&|runner| iteration.step(runner), steps, &advance))
            .unwrap_or_else(|| advance(backend, steps))
    })
}

pub fn iterate_until<'a, T: Element, S: Shape, C: Skeleton<Item = T, Shape = S>>(
    container: &'a mut Container<T, S>,
    limit: usize,
    step: impl FnOnce(&'a Previous<T, S>) -> C,
    mut is_done: impl FnMut(&Container<T, S>, &Container<T, S>) -> Result<bool>,
    backend: &dyn Executor,
) -> Result<Option<usize>> {
    moving::<C::Source, _>(|| {
        let iteration = Iteration::new(container, step, backend)?;
        for steps in 1..=limit {
            iteration.advance(backend, 1)?;
            if is_done(&iteration.spare.borrow(), iteration.previous.held().get())? {
                return Ok(Some(steps));
            }
        }
        Ok(None)
    })
}

/// Two containers that swap after each step, so that the user's container has the last result.
struct Iteration<'a, T, S, C> {
    source: C,
    previous: &'a Previous<T, S>,
    spare: RefCell<Container<T, S>>,
}

impl<'a, T: Element, S: Shape, C: Source<Item = T>> Iteration<'a, T, S, C> {
    fn new<Chain: Skeleton<Item = T, Shape = S, Source = C>>(
        container: &'a mut Container<T, S>,
        step: impl FnOnce(&'a Previous<T, S>) -> Chain,
        backend: &dyn Executor,
    ) -> Result<Self> {
        let (extent, previous) = (container.storage().extent(), Previous::new(container));
        let repeats = true;
        let source = step(previous).into_source(Setup { backend, repeats })?;
        extent.expect::<S>(source.extent(), "the container and a step of `iterate`")?;
        Ok(Self {
            source,
            previous,
            spare: RefCell::new(Container::new(storage::vacant::<T>(extent))),
        })
    }

    /// The plan of one step. It changes only the spare container.
    fn step(&self, runner: Runner<'_>) -> Result<()> {
        self.source.store(self.spare.borrow().storage(), runner)
    }

    /// Takes at least one step and at most `limit`, and says how many.
    fn advance(&self, backend: &dyn Executor, limit: usize) -> Result<usize> {
        let (source, held) = (&self.source, self.previous.held());
        let from = held.get().storage();
        let tile = TimeTile::plan(source, from, limit, backend.host_threads());
        let (unwinding, taken) = (Unwinding(from), Cell::new(0));
        let outcome = backend.execute(&|runner| {
            let spare = self.spare.borrow();
            let storages = [from, spare.storage()];
            if let Some(tile) = &tile {
                return tile.run(source, storages, runner);
            }
            if limit > 1 && runner.device.is_some() {
                taken.set(on_device::take_steps(source, storages, limit, runner)?);
            }
            match taken.get() {
                0 => self.step(runner),
                _ => Ok(()),
            }
        });
        std::mem::forget(unwinding);
        // A device reports a fault only later, so there it spoils the container anyway.
        outcome.inspect_err(|error| from.fail(error))?;
        let steps = tile.as_ref().map_or(taken.get().max(1), TimeTile::steps);
        if tile.is_none() || steps % 2 == 1 {
            // SAFETY: no pass is running, and `held` is not used again.
            unsafe { self.previous.swap(&mut self.spare.borrow_mut()) };
        }
        Ok(steps)
    }
}

/// Spoils the container if a kernel panics, as a cluster's ranks may then be at different steps.
struct Unwinding<'a>(&'a Storage);

impl Drop for Unwinding<'_> {
    fn drop(&mut self) {
        let message = "a kernel panicked in a step of `iterate` on this container";
        self.0.fail(&Error::new(ErrorKind::Fault, message));
    }
}
