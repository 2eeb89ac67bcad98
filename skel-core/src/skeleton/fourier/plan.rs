//! The sweeps of a transform, and their table.
//!
//! A length whose prime factors are all radices has stages of its own. Any other goes by
//! Bluestein's algorithm, as a convolution with a chirp, which takes two longer transforms. A real
//! signal of even length is a complex one of half the length, whose spectrum is then split.

use skel_kernel::lanes::LANES;
use skel_kernel::storage;
use skel_runtime::Result;
use skel_runtime::op::fourier::{End, Form, Mirror, Sweep, TWIDDLES, radices};
use skel_runtime::storage::{Storage, host_is_full};

use super::cpu::{self, Pipelines, Table};
use super::planes::Planes;
use super::transformable::Real;

/// No host has the memory for a longer line's table, whose size could overflow.
const LONGEST: usize = 1 << 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Forward,
    Inverse,
    OfReal,
    /// To a signal of this length.
    ToReal(usize),
}

/// All that a plan depends on, but for the type of its numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Problem {
    pub(super) kind: Kind,
    /// The items of an input's line. There is at least one.
    pub(super) len: usize,
    pub(super) has_real_input: bool,
}

pub(super) struct Plan<T> {
    /// Each has all stages of its length, or none.
    pub(super) sweeps: Vec<Sweep>,
    pub(super) on_cpu: Pipelines<T>,
    /// It borrows `planes`, and keeps their copies on devices.
    pub(super) resident: Storage,
    planes: Planes<T>,
}

/// The length of the transforms that convolve so many items. Fours are the cheapest stages.
fn convolution_len(items: usize) -> usize {
    let least = 2 * items - 1;
    let lens = [1, 3, 5, 9, 15].map(|odd| odd * least.div_ceil(odd).next_power_of_two());
    lens.into_iter().fold(usize::MAX, usize::min)
}

impl<T: Real> Plan<T> {
    pub(super) fn new(problem: Problem) -> Result<Self> {
        let (signal, is_inverse, is_real) = match problem.kind {
            Kind::Forward => (problem.len, false, false),
            Kind::Inverse => (problem.len, true, false),
            Kind::OfReal => (problem.len, false, true),
            Kind::ToReal(len) => (len, true, true),
        };
        if signal > LONGEST {
            return Err(host_is_full(signal.saturating_mul(2 * size_of::<T>())));
        }
        let is_paired = is_real && signal.is_multiple_of(2);
        let items = if is_paired { signal / 2 } else { signal };
        let is_direct = radices(items).product::<usize>() == items;
        let len = if is_direct {
            items
        } else {
            convolution_len(items)
        };

        // A gang may read beyond the end of a section, and finds zeros there.
        let mut end = 0;
        let mut section = |len: usize, is_needed: bool| {
            let next = end + usize::from(is_needed) * (len + LANES).next_multiple_of(LANES);
            std::mem::replace(&mut end, next)
        };
        section(TWIDDLES + len, true);
        let (chirp, filter) = (section(items, !is_direct), section(len, !is_direct));
        let twists = section(items + 1, is_paired);
        let mut planes = Planes::new(end)?;
        planes.add_stages(len)?;

        let mut sweeps = vec![Sweep::whole(len)];
        if is_direct {
            (sweeps[0].read.swaps, sweeps[0].write.swaps) = (is_inverse, is_inverse);
        } else {
            let wide = Plan::<f64>::new(Problem {
                kind: Kind::Forward,
                len,
                has_real_input: false,
            })?;
            planes.add_chirp(items, is_inverse, [chirp, filter], len, |taps, bins| {
                cpu::transform_here(&wide.on_cpu, taps, bins);
            })?;
            let mut back = Sweep::whole(len);
            sweeps[0].read = End::plain(items);
            (sweeps[0].read.weights, sweeps[0].write.weights) = (Some(chirp), Some(filter));
            (back.write, back.read.swaps) = (sweeps[0].read, true);
            back.write.swaps = true;
            sweeps.push(back);
        }
        if is_paired {
            planes.add_twists(items, is_inverse, twists)?;
        }

        let last = sweeps.len() - 1;
        if is_inverse {
            sweeps[last].scale = 1.0 / items as f64;
        }
        if problem.has_real_input {
            sweeps[0].read.form = if is_paired { Form::Pairs } else { Form::Real };
        }
        match (problem.kind, is_paired) {
            (Kind::Forward | Kind::Inverse, _) => {}
            (Kind::OfReal, false) => sweeps[last].write.count = signal / 2 + 1,
            (Kind::OfReal, true) => sweeps.push(Sweep {
                mirror: Mirror::Split { twists },
                ..Sweep::copy(items + 1)
            }),
            (Kind::ToReal(_), false) => {
                (sweeps[0].mirror, sweeps[last].write.form) = (Mirror::Conjugate, Form::Real);
            }
            (Kind::ToReal(_), true) => {
                sweeps[0].mirror = Mirror::Join { twists };
                sweeps[last].write.form = Form::Pairs;
            }
        }
        Ok(Self {
            on_cpu: Pipelines::new(&sweeps, planes.table()),
            sweeps,
            resident: borrowed(&planes),
            planes,
        })
    }

    pub(super) fn table(&self) -> Table<T> {
        self.planes.table()
    }

    /// The table, in a storage that must not outlive the plan.
    pub(super) fn borrowed(&self) -> Storage {
        borrowed(&self.planes)
    }

    pub(super) fn bytes(&self) -> usize {
        self.resident.all().len() * size_of::<T>()
    }
}

fn borrowed<T: Real>(planes: &Planes<T>) -> Storage {
    let Table { first, plane } = planes.table();
    // SAFETY: the planes are complete, no pass writes them, and the plan keeps them.
    unsafe { storage::borrow(first.cast_mut(), 2 * plane) }
}
