//! The pass of an Unfold.

use std::mem::MaybeUninit;
use std::ops::Range;

use skel_kernel::kernel::Value;
use skel_kernel::lanes::{Aligned, Gang, LANES, Lanes, Ref, field};
use skel_kernel::{Element, Kernel, Shape};
use skel_runtime::Result;
use skel_runtime::ir::Kind;
use skel_runtime::op::{Op, OpKind, Operand, Operands};
use skel_runtime::plan::{Action, Mode, Pass, Runner};
use skel_runtime::storage::Storage;

use super::Step;
use super::panels::Panels;
use crate::Container;
use crate::chain::{Producer, TypedOperands, dispatch, gangs};

pub struct Steps<'a, T, S, K> {
    states: &'a Container<T, S>,
    steps: usize,
    kernel: K,
}

impl<T: Element, S: Shape, K: Kernel<Step<T, S>>> Producer for Steps<'_, T, S, K> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let (len, steps) = (self.states.len(), self.steps);
        let bytes = output.all().len().saturating_mul(output.item_size());
        let is_split = runner.budget.is_some_and(|budget| bytes > budget);
        if S::RANK > 1 || !is_split {
            return self.advance(
                output,
                self.states.shape().axes()[S::RANK - 1],
                None,
                runner,
            );
        }
        let panels = Panels::new::<K::Output>(len, steps)?;
        self.advance(&panels.storage, panels.width, Some(panels.width), runner)?;
        panels.rearrange::<K::Output>(output, runner)
    }
}

impl<T: Element, S: Shape, K: Kernel<Step<T, S>>> Steps<'_, T, S, K> {
    /// The states are in rows of `width`, each of which yields a layer of `output`.
    fn advance(
        &self,
        output: &Storage,
        width: usize,
        panel: Option<usize>,
        runner: Runner<'_>,
    ) -> Result<()> {
        let (states, steps) = (self.states.storage(), self.steps);
        let describe = |items: Range<usize>, operands: &mut Operands<'_>| {
            let (rows, layer) = (
                items.start / width.max(1)..items.end.div_ceil(width.max(1)),
                width.saturating_mul(steps),
            );
            let results = match S::RANK == 1 && panel.is_none() {
                true => Operand::scattered(output, &items),
                false => Operand::Writes(output, rows.start * layer..rows.end * layer),
            };
            operands.named("states", Operand::Changes(states, items));
            operands.named("output", results);
            let index = operands.indices(&self.states.shape());
            operands.name_chain("index", S::TYPE, index);
            let parameters = [Kind::Reference(T::TYPE), S::KIND, usize::KIND];
            operands.named_kernel("advance", &self.kernel, &parameters);
        };
        runner.run(&Pass {
            op: Op::new::<Self>(OpKind::Unfold { steps, width }, states.extent(), &describe),
            grain: panel.unwrap_or(LANES),
            calls_per_item: self.steps,
            // SAFETY: the executor has made the operands ready.
            action: Action::Each(&|items, mode| unsafe {
                self.run(items, mode, output.host(), width)
            }),
        })
    }
}

impl<'a, T: Element, S: Shape, K: Kernel<Step<T, S>>> Steps<'a, T, S, K> {
    pub(super) fn new(states: &'a mut Container<T, S>, steps: usize, kernel: K) -> Self {
        Self {
            states,
            steps,
            kernel,
        }
    }

    /// Where a state's result for step 0 goes. Those for further steps follow a row apart.
    #[inline(always)]
    fn place(&self, item: usize, width: usize) -> usize {
        item / width * self.steps * width + item % width
    }

    /// # Safety
    /// The operands are current, the CPU supports the mode, and these states and their places in
    /// `output` are the caller's.
    unsafe fn run(&self, items: Range<usize>, mode: Mode, output: *mut K::Output, width: usize) {
        let (states, cursors) = (
            self.states.storage().host::<T>(),
            self.states.shape().cursors(),
        );
        let steps = self.steps;
        // SAFETY: these states and their places in the output are ours. A kernel
        // returns an element, so the reference to its state ends with the call.
        unsafe {
            dispatch(
                mode,
                #[inline(always)]
                || {
                    let env = self.kernel.bind();
                    for item in items.clone() {
                        let (index, to) = (
                            S::index(&cursors, item),
                            output.wrapping_add(self.place(item, width)),
                        );
                        let mut state = states.add(item).read();
                        for step in 0..steps {
                            let arguments = (&mut *std::ptr::from_mut(&mut state), index, step);
                            to.add(step * width).write(self.kernel.one(&env, arguments));
                        }
                        states.add(item).write(state);
                    }
                },
                #[inline(always)]
                || {
                    let env = self.kernel.bind();
                    for gang in gangs(items.clone()) {
                        let indices = S::indices(&cursors, gang);
                        let Aligned(state) = &mut Aligned(Lanes::read(states, gang));
                        let places = self.places(gang, width);
                        let in_one_row = gang.start % width + gang.count <= width;
                        for step in 0..steps {
                            let mut arguments = Lanes::<Step<T, S>>::uninit();
                            let place = Ref::local(&raw mut arguments);
                            field::<0, _, _, _>(place).set(Lanes::handle(Ref::local(state)));
                            field::<1, _, _, _>(place).set(indices);
                            field::<2, _, _, _>(place).set(Lanes::splat(&step));
                            let values = self.kernel.lanes(&env, &raw mut arguments);
                            let row = output.add(step * width);
                            match in_one_row {
                                true => values.write(row.add(places[0]), gang.count),
                                false => scatter(values, row, &places[..gang.count]),
                            }
                        }
                        state.write(states.add(gang.start), gang.count);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn places(&self, gang: Gang, width: usize) -> [usize; LANES] {
        let (mut place, mut col) = (self.place(gang.start, width), gang.start % width);
        std::array::from_fn(|_| {
            let own = place;
            (place, col) = match col + 1 < width {
                true => (place + 1, col + 1),
                false => (place - col + self.steps * width, 0),
            };
            own
        })
    }
}

/// Writes each lane's value to its place.
///
/// # Safety
/// The contract of lane code holds, and these places of `items` are the caller's.
#[inline(always)]
unsafe fn scatter<T: Element>(values: Lanes<T>, items: *mut T, places: &[usize]) {
    let mut copies = MaybeUninit::<[T; LANES]>::uninit();
    // SAFETY: the contract of lane code is passed on, and the places are the caller's.
    unsafe {
        values.write(copies.as_mut_ptr().cast(), LANES);
        for (&place, &value) in places.iter().zip(copies.assume_init_ref()) {
            items.add(place).write(value);
        }
    }
}
