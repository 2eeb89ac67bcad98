//! The passes of a transform.
//!
//! Any backend can run a pass for each sweep, and split or stream it by lines. The threads of one
//! process instead take some lines through all sweeps while those are in the cache. If there are too
//! few lines for that, they share the groups of each sweep.

use std::ops::Range;
use std::sync::OnceLock;

use num_complex::Complex;
use skel_kernel::lanes::LANES;
use skel_kernel::storage;
use skel_runtime::Result;
use skel_runtime::op::fourier::{End, Form, Fourier, Sweep, items_in_block};
use skel_runtime::op::{Footprint, Op, OpKind, Operand, Operands, Strides};
use skel_runtime::plan::{Action, Pass, Runner};
use skel_runtime::storage::{Extent, Storage};

use super::Transformable;
use super::cache::{self, MOST_PLANS};
use super::cpu::{Ahead, Pipelines, Side, Step, Table};
use super::plan::{Kind, Plan, Problem};
use super::transformable::Real;
use crate::chain::{Producer, Source};
use crate::skeleton::line_input::{LineInput, Placed};

/// The fewest items that are worth a call of the CPU code.
const GRAIN: usize = 4096;

/// The fewest items that are worth a pass of their own for each sweep.
const LEAST_SHARED: usize = 1 << 15;

/// A larger block would not stay in any cache, and the host may have no memory for it.
const MOST_IN_SCRATCH: usize = 1 << 21;

/// The fewest groups in a device's block, if neighbouring groups lie side by side. Their items then
/// fill sectors. Whole columns get by with fewer, as they save a sweep.
const NEIGHBOURS: usize = 8;
const NEIGHBOURING_COLUMNS: usize = 4;

pub struct Transformation<S> {
    pub(super) input: LineInput<S>,
    pub(super) axis: usize,
    pub(super) kind: Kind,
}

impl<S: Source<Item: Transformable>> Producer for Transformation<S> {
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let real = size_of::<<S::Item as Transformable>::Real>();
        let problem = Problem {
            kind: self.kind,
            len: self.input.line_len(),
            has_real_input: size_of::<S::Item>() == real,
        };
        let lines = self.input.lines();
        // Bluestein's method has two arrays of up to two and a half times as many complex numbers.
        let bytes = (lines * problem.len).saturating_mul(5 * 2 * real);
        let is_split = runner.shares > 1 || runner.divides(bytes);
        // Each strip of rows that lie among each other would need them all.
        let suits = |it: Strides| !is_split || self.axis == 0 || it.has_compact_lines();
        let job = Job {
            input: self.input.place(runner, suits)?,
            output,
            lines,
            has_columns: self.axis == 0 && lines > 1,
            is_split,
        };
        job.run(problem, real, runner)
    }
}

struct Job<'a> {
    input: Placed<'a>,
    output: &'a Storage,
    lines: usize,
    /// Whether the output's lines lie among each other.
    has_columns: bool,
    /// Whether passes are likely to run in strips.
    is_split: bool,
}

/// A sweep with the lines that it reads and writes.
#[derive(Clone, Copy)]
struct Leg<'a> {
    sweep: Sweep,
    from: Placed<'a>,
    to: Placed<'a>,
    lines: usize,
}

impl Job<'_> {
    /// `real` is the size of the numbers. This function is not generic, so programs share its code.
    fn run(&self, problem: Problem, real: usize, runner: Runner<'_>) -> Result<()> {
        match real {
            _ if self.output.all().is_empty() => Ok(()),
            4 => self.run_in::<f32>(problem, runner),
            _ => self.run_in::<f64>(problem, runner),
        }
    }

    fn run_in<T: Real>(&self, problem: Problem, runner: Runner<'_>) -> Result<()> {
        let plan = cache::plan::<T>(problem)?;
        let len = self.output.all().len() / self.lines;
        let to = self.dense(self.output, len, self.has_columns);
        if let Some(threads) = runner.own_threads() {
            return self.on_threads(&plan, to, threads, runner);
        }
        // A table stays on a device only if all that the cache keeps could not crowd it.
        let is_small = |budget: usize| plan.bytes() <= budget / (2 * MOST_PLANS);
        let passing = (!runner.budget.is_none_or(is_small)).then(|| plan.borrowed());
        let table = (passing.as_ref().unwrap_or(&plan.resident), plan.table());

        let has_columns = self.has_columns && !self.is_split;
        let held = items_in_block(
            runner.device.map(|it| it.info().dialect),
            2 * size_of::<T>(),
        );
        let sweeps = plan.sweeps.iter().flat_map(|sweep| {
            let whole = if has_columns {
                held / NEIGHBOURING_COLUMNS
            } else {
                held
            };
            sweep.cut(
                if sweep.span <= whole {
                    whole
                } else {
                    held / NEIGHBOURS
                },
                1,
            )
        });
        let run = |leg: Leg<'_>| leg.by_lines(table, runner);
        if has_columns == self.has_columns {
            return self.through::<T>(sweeps, [self.input, to], has_columns, run);
        }

        // Strips can share only rows, so the columns are rows meanwhile.
        let vacant = |like: &Storage, len: usize| match like.item_size() == size_of::<T>() {
            true => storage::vacant::<T>(Extent::column(self.lines * len)),
            false => storage::vacant::<Complex<T>>(Extent::column(self.lines * len)),
        };
        let rows = [
            vacant(self.input.storage, problem.len),
            vacant(self.output, len),
        ];
        let ends = [
            self.dense(&rows[0], problem.len, false),
            self.dense(&rows[1], len, false),
        ];
        run(Leg::copy::<T>(self.input, ends[0], self.lines, problem.len))?;
        self.through::<T>(sweeps, ends, false, run)?;
        run(Leg::copy::<T>(
            ends[1].crossed(),
            to.crossed(),
            len,
            self.lines,
        ))
    }

    /// Lines of `len` items that fill a storage.
    fn dense<'s>(&self, storage: &'s Storage, len: usize, has_columns: bool) -> Placed<'s> {
        let (across, along) = if has_columns {
            (1, self.lines)
        } else {
            (len, 1)
        };
        let strides = Strides {
            first: 0,
            across: across.cast_signed(),
            along: along.cast_signed(),
        };
        Placed { storage, strides }
    }

    /// Runs the sweeps in turn, with a new storage after each but the last.
    fn through<T: Real>(
        &self,
        sweeps: impl Iterator<Item = Sweep>,
        [input, output]: [Placed<'_>; 2],
        has_columns: bool,
        run: impl Fn(Leg<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut sweeps, mut last) = (sweeps.peekable(), None::<Storage>);
        while let Some(sweep) = sweeps.next() {
            let extent = Extent::of((self.lines, sweep.write.count))?;
            let next = (sweeps.peek()).map(|_| storage::vacant::<Complex<T>>(extent));
            let [from, to] = [(&last, input), (&next, output)].map(|(between, end)| {
                let dense = |it| self.dense(it, it.all().len() / self.lines, has_columns);
                between.as_ref().map_or(end, dense)
            });
            run(Leg {
                sweep,
                from,
                to,
                lines: self.lines,
            })?;
            last = next;
        }
        Ok(())
    }

    fn on_threads<T: Real>(
        &self,
        plan: &Plan<T>,
        to: Placed<'_>,
        threads: usize,
        runner: Runner<'_>,
    ) -> Result<()> {
        let (sweeps, table) = (&plan.sweeps, plan.table());
        let pipeline = plan
            .on_cpu
            .for_lines(self.lines, [self.input.strides, to.strides]);
        let (block, len) = (pipeline.block(), sweeps[0].len);
        let blocks = self.lines.div_ceil(block);
        let is_uneven = blocks < 2 * threads && !blocks.is_multiple_of(threads);
        if block * len
            >= if is_uneven {
                LEAST_SHARED
            } else {
                MOST_IN_SCRATCH
            }
        {
            let sweeps = pipeline.steps().iter().map(|step| step.sweep);
            return self.through::<T>(sweeps, [self.input, to], block > 1, |leg| {
                leg.by_groups(&Step::new(leg.sweep, table, block > 1), runner)
            });
        }
        let describe = |lines: Range<usize>, operands: &mut Operands<'_>| {
            operands.add(self.input.reads(lines.clone(), sweeps[0].input_len()));
            operands.add(Operand::scattered(to.storage, &lines));
        };
        runner.run(&Pass {
            op: Op::on_host(Extent::column(self.lines), &describe),
            grain: block.max(GRAIN / len),
            calls_per_item: sweeps.iter().map(Sweep::calls).sum(),
            // SAFETY: the executor has made the operands ready, and these lines ours.
            action: Action::Each(&|lines, mode| unsafe {
                pipeline.run([self.input, to], lines, mode);
            }),
        })
    }
}

impl Leg<'_> {
    fn copy<'a, T: Real>(from: Placed<'a>, to: Placed<'a>, lines: usize, len: usize) -> Leg<'a> {
        let mut end = End::plain(len);
        if to.storage.item_size() == size_of::<T>() {
            end.form = Form::Real;
        }
        let sweep = Sweep {
            read: end,
            write: end,
            ..Sweep::copy(len)
        };
        Leg {
            sweep,
            from,
            to,
            lines,
        }
    }

    /// The pass that any backend can run and split.
    fn by_lines<T: Real>(
        &self,
        (storage, table): (&Storage, Table<T>),
        runner: Runner<'_>,
    ) -> Result<()> {
        let Self {
            sweep, from, to, ..
        } = *self;
        let scale = T::nearest(sweep.scale);
        let describe = |lines: Range<usize>, operands: &mut Operands<'_>| {
            operands.named("input", from.reads(lines.clone(), sweep.input_len()));
            operands.named(
                "table",
                Operand::Reads(storage, Footprint::among(storage.all())),
            );
            operands.named("scale", storage::operand(&scale));
            let output = match to.strides.along {
                1 => Operand::Writes(to.storage, to.strides.hull(lines, sweep.write.stored())),
                _ => Operand::scattered(to.storage, &lines),
            };
            operands.named("output", output);
        };
        let kind = OpKind::Fourier(Fourier {
            sweep,
            input: from.strides,
            output: to.strides,
            plane: table.plane,
        });
        let new = match [sweep.read.form, sweep.write.form].map(|form| form == Form::Complex) {
            [true, true] => Op::new::<[Complex<T>; 2]>,
            [true, false] => Op::new::<(Complex<T>, T)>,
            [false, true] => Op::new::<(T, Complex<T>)>,
            [false, false] => Op::new::<[T; 2]>,
        };
        let (strides, on_cpu) = ([from.strides, to.strides], OnceLock::new());
        runner.run(&Pass {
            op: new(kind, Extent::column(self.lines), &describe),
            grain: (GRAIN / sweep.len).max(if sweep.len < GRAIN { LANES } else { 1 }),
            calls_per_item: sweep.calls(),
            // SAFETY: the executor has made the operands ready, and these lines ours.
            action: Action::Each(&|lines, mode| unsafe {
                let pipelines = on_cpu.get_or_init(|| Pipelines::new(&[sweep], table));
                pipelines
                    .for_lines(lines.len(), strides)
                    .run([from, to], lines, mode);
            }),
        })
    }

    /// A pass for the threads of one process. An item is some groups of all lines.
    fn by_groups<T: Real>(&self, step: &Step<T>, runner: Runner<'_>) -> Result<()> {
        let Self {
            sweep, from, to, ..
        } = *self;
        let each = (GRAIN / sweep.span).next_multiple_of(LANES);
        let describe = |items, operands: &mut Operands<'_>| {
            operands.add(from.reads(0..self.lines, sweep.input_len()));
            operands.add(Operand::scattered(to.storage, &items));
        };
        runner.run(&Pass {
            op: Op::on_host(Extent::column(sweep.groups().div_ceil(each)), &describe),
            grain: 1,
            calls_per_item: self.lines * each * (sweep.calls() / sweep.groups()),
            action: Action::Each(&|items, mode| {
                let groups = items.start * each..sweep.groups().min(items.end * each);
                let sides = [
                    Side::new(from, sweep.read.form),
                    Side::new(to, sweep.write.form),
                ];
                // SAFETY: the executor has made the operands ready, and these groups ours.
                unsafe { step.run(sides, self.lines, groups, &mut { Ahead::NOTHING }, mode) };
            }),
        })
    }
}
