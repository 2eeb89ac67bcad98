//! Unfold.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use super::load::{Load, Producer};
use super::{Skeleton, Staging, dispatch, groups};
use crate::container::{Extent, Storage};
use crate::ir::Kind;
use crate::kernel::Value;
use crate::lanes::{Aligned, LANES, Lanes, Ref, field};
use crate::plan::{Action, Description, DeviceCode, Mode, Operand, Part, Pass, Runner};
use crate::sealed::Sealed;
use crate::{Element, Kernel, Result, Vector};

/// The skeleton that [`Vector::unfold`] builds.
#[must_use = "a skeleton does nothing until a terminal call such as `collect`"]
pub struct Unfold<S, K> {
    states: S,
    steps: usize,
    kernel: K,
}

impl<T: Element> Vector<T> {
    /// Steps each item `steps` times, as a state of its own.
    ///
    /// `kernel` gets the state, the item's index and the step. What it returns at
    /// step `t` of item `i` lands in row `t`, column `i` of a matrix. The states
    /// change once, when a terminal call runs the chain.
    ///
    /// ```
    /// use skel::prelude::*;
    ///
    /// let mut counters = Vector::from(vec![0, 100]);
    /// let count = kernel!(|n: &mut i32, _item: usize, _step: usize| {
    ///     *n += 1;
    ///     *n
    /// });
    /// assert_eq!(counters.unfold(2, count).collect()?.as_slice()?, [1, 101, 2, 102]);
    /// assert_eq!(counters.as_slice()?, [2, 102]);
    /// # Ok::<(), skel::Error>(())
    /// ```
    pub fn unfold<K: Kernel<Step<T>>>(&mut self, steps: usize, kernel: K) -> Unfold<&mut Self, K> {
        Unfold {
            states: self,
            steps,
            kernel,
        }
    }
}

type Step<T> = (&'static mut T, usize, usize);

impl<S: fmt::Debug, K> fmt::Debug for Unfold<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unfold")
            .field("states", &self.states)
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl<S, K> Sealed for Unfold<S, K> {}

impl<'a, T: Element, K: Kernel<Step<T>>> Skeleton for Unfold<&'a mut Vector<T>, K> {
    type Item = K::Output;
    type Shape = (usize, usize);
    type Source = Load<K::Output, Storage, Steps<'a, T, K>>;

    fn stage(self, _: Staging<'_>) -> Result<Self::Source> {
        let output = Storage::vacant::<K::Output>(Extent::of((self.steps, self.states.len()))?);
        let Self {
            states,
            steps,
            kernel,
        } = self;
        Ok(Load::new(
            output,
            Steps {
                states: states.storage(),
                steps,
                kernel,
                state: PhantomData,
            },
        ))
    }
}

/// The pass of an Unfold.
pub struct Steps<'a, T, K> {
    states: &'a Storage,
    steps: usize,
    kernel: K,
    state: PhantomData<T>,
}

impl<T: Element, K: Kernel<Step<T>>> Producer for Steps<'_, T, K> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let width = self.states.extent().items();
        runner.run(&Pass {
            extent: self.states.extent(),
            grain: LANES,
            calls_per_item: self.steps,
            operands: &|items, visit| {
                visit(Operand::Changes(self.states, items.clone()));
                visit(Operand::scattered(output, &items));
                visit(Operand::value(&self.steps));
                visit(Operand::value(&width));
                self.kernel.operands(visit);
            },
            // SAFETY: the executor has made the operands ready.
            action: Action::Each(&|items, mode| unsafe { self.run(items, mode, output.host()) }),
            device: DeviceCode::of::<Self>(&|| Description {
                template: include_str!("../emit/templates/unfold.cl"),
                parts: vec![
                    Part::Operand("STATES"),
                    Part::Operand("OUTPUT"),
                    Part::Operand("STEPS"),
                    Part::Operand("WIDTH"),
                    Part::Kernel {
                        name: "advance",
                        kernel: self.kernel.function(),
                        parameters: vec![Kind::Reference(T::TYPE), usize::KIND, usize::KIND],
                        result: K::Output::TYPE,
                    },
                ],
            }),
        })
    }
}

impl<T: Element, K: Kernel<Step<T>>> Steps<'_, T, K> {
    unsafe fn run(&self, items: Range<usize>, mode: Mode, output: *mut K::Output) {
        let (states, width, steps) = (
            self.states.host::<T>(),
            self.states.extent().items(),
            self.steps,
        );
        // SAFETY: these states and these columns of the output are ours. A kernel
        // returns an element, so the reference to its state ends with the call.
        unsafe {
            dispatch(
                mode,
                #[inline(always)]
                || {
                    let env = self.kernel.bind();
                    for item in items.clone() {
                        let mut state = states.add(item).read();
                        for step in 0..steps {
                            let arguments = (&mut *std::ptr::from_mut(&mut state), item, step);
                            output
                                .add(step * width + item)
                                .write(self.kernel.one(&env, arguments));
                        }
                        states.add(item).write(state);
                    }
                },
                #[inline(always)]
                || {
                    let env = self.kernel.bind();
                    for group in groups(items.clone()) {
                        let Aligned(state) = &mut Aligned(Lanes::read(states, group));
                        for step in 0..steps {
                            let mut arguments = Lanes::<Step<T>>::uninit();
                            let place = Ref::local(&raw mut arguments);
                            field::<0, _, _, _>(place).set(Lanes::handle(Ref::local(state)));
                            field::<1, _, _, _>(place).set(group.indices());
                            field::<2, _, _, _>(place).set(Lanes::splat(&step));
                            let values = self.kernel.group(&env, &raw mut arguments);
                            values.write(output.add(step * width + group.start), group.count);
                        }
                        state.write(states.add(group.start), group.count);
                    }
                },
            );
        }
    }
}
