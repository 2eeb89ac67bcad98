//! The pass in which a kernel owns a row of each of some matrices. A column is a row of the transpose.
//!
//! A kernel's slice has its items side by side. Where a row has gaps, CPU code copies a band of rows
//! at a time, and any other backend copies the whole matrix there and back.

mod rows;
mod tuples;

use std::ops::Range;

use rows::{Band, Place, Rows};
use skel_kernel::Kernel;
use skel_kernel::lanes::{Gang, LANES, Lanes, with_simd};
use skel_runtime::ir::Kind;
use skel_runtime::op::{Op, OpKind, Operand, Operands};
use skel_runtime::plan::{Action, Executor, Mode, Pass, Runner};
use skel_runtime::storage::Extent;
use skel_runtime::{Error, ErrorKind, Result};
pub use tuples::Matrices;

use crate::chain::{TypedOperands, gangs, in_scalars};
use crate::skeleton::Along;

/// A band of columns has a few cache lines of each row.
const BAND: usize = 32;

macro_rules! names {
    ($($k:literal)*) => {[$([concat!("items", $k), concat!("offset", $k), concat!("stride", $k), concat!("cols", $k)]),*]};
}

/// Those of each matrix's operands.
const NAMES: [[&str; 4]; 6] = names!(0 1 2 3 4 5);

/// Where each row lies, and its length.
type Slices<const N: usize> = [(*mut u8, usize); N];

struct Update<'a, K, F, L, const N: usize> {
    matrices: [Rows<'a>; N],
    kernel: K,
    /// Makes the kernel's arguments from a row's index and slices.
    arguments: F,
    /// The same for a gang of rows.
    lanes: L,
    /// Those of the arguments.
    kinds: &'a [Kind],
}

impl<Args, K, F, L, const N: usize> Update<'_, K, F, L, N>
where
    K: Kernel<Args, Output = ()>,
    F: Fn(usize, Slices<N>) -> Args + Sync,
    L: Fn(Gang, Slices<N>) -> Lanes<Args> + Sync,
{
    fn run<const COLUMNS: bool>(&self, backend: &dyn Executor) -> Result<()> {
        let counts = self.matrices.each_ref().map(|it| it.place.shape().0);
        if counts != [counts[0]; N] {
            let lines = if COLUMNS { "columns" } else { "rows" };
            let message =
                format!("an update needs as many {lines} in each matrix, but they have {counts:?}");
            return Err(Error::new(ErrorKind::Shape, message));
        }
        let copies = self.matrices.each_ref().map(Rows::room_for_a_copy);
        let outcome = backend.execute(&|runner| {
            let is_on_host = runner.own_threads().is_some();
            let copies = copies
                .each_ref()
                .map(|it| it.as_ref().filter(|_| !is_on_host).map(Place::whole));
            let copied = || {
                (self.matrices.iter().zip(copies)).filter_map(|(rows, copy)| Some((rows, copy?)))
            };
            copied().try_for_each(|(rows, copy)| (rows.store)(rows.place, copy, runner))?;
            self.pass::<COLUMNS>(
                std::array::from_fn(|k| copies[k].unwrap_or(self.matrices[k].place)),
                runner,
            )?;
            copied().try_for_each(|(rows, copy)| (rows.store)(copy, rows.place, runner))
        });
        outcome.inspect_err(|error| {
            self.matrices
                .iter()
                .for_each(|it| it.place.storage.fail(error))
        })
    }

    /// Neighbouring columns run in lanes. Rows run as scalar code: lanes would have to gather and
    /// scatter every item, where the optimiser can vectorise a loop along a row.
    fn pass<const COLUMNS: bool>(&self, places: [Place<'_>; N], runner: Runner<'_>) -> Result<()> {
        let (count, cols) = places[N - 1].shape();
        let has_gaps = places.iter().any(|it| it.layout.rows().is_none());
        let has_gangs = COLUMNS && places.iter().all(Place::has_gangs);
        let describe = |rows: Range<usize>, operands: &mut Operands<'_>| {
            for (place, [items, names @ ..]) in places.iter().zip(NAMES) {
                let ((offset, stride), cols) =
                    (place.layout.rows().unwrap_or_default(), place.shape().1);
                let hull = place.layout.hull(rows.start * cols..rows.end * cols);
                operands.named(items, Operand::Changes(place.storage, hull));
                for (name, value) in names.into_iter().zip([offset, stride, cols]) {
                    operands.named(name, skel_kernel::storage::operand(&value));
                }
            }
            operands.named_kernel("update", &self.kernel, self.kinds);
        };
        // SAFETY: the executor has made these rows ours, and the mode is one that the CPU has.
        // A kernel returns nothing, so the references to its rows end with the call.
        let code = |rows: Range<usize>, mode| unsafe {
            let (env, height) = (
                self.kernel.bind(),
                if has_gaps {
                    BAND.min(rows.len())
                } else {
                    rows.len()
                },
            );
            let in_lanes = mode == Mode::Lanes && rows.len() >= LANES / 2 && has_gangs;
            let mut bands: [_; N] =
                std::array::from_fn(|k| Band::new(&self.matrices[k], places[k], height, in_lanes));
            for start in rows.clone().step_by(height) {
                let rows = start..rows.end.min(start + height);
                bands.iter_mut().for_each(|band| band.fetch(rows.clone()));
                if const { COLUMNS } && in_lanes {
                    with_simd(
                        #[inline(always)]
                        || {
                            for gang in gangs(rows.clone()) {
                                let slices = bands
                                    .each_ref()
                                    .map(|band| band.row((gang.start - start) / LANES));
                                self.kernel.lanes(&env, &mut (self.lanes)(gang, slices));
                            }
                        },
                    );
                } else {
                    in_scalars(
                        mode,
                        #[inline(always)]
                        || {
                            for index in rows.clone() {
                                let slices = bands.each_ref().map(|band| band.row(index - start));
                                self.kernel.one(&env, (self.arguments)(index, slices));
                            }
                        },
                    );
                }
                bands
                    .iter_mut()
                    .for_each(|band| band.put_back(rows.clone()));
            }
        };
        let (extent, share) = (
            Extent::column(count),
            count / runner.host_threads.unwrap_or(1),
        );
        runner.run(&Pass {
            op: match has_gaps {
                true => Op::new::<(K, Args)>(OpKind::Host, extent, &describe),
                false => {
                    Op::new::<(K, Args)>(OpKind::UpdateRows { matrices: N }, extent, &describe)
                }
            },
            grain: if has_gaps { share.clamp(1, BAND) } else { 1 },
            calls_per_item: cols,
            action: Action::Each(&code),
        })
    }
}
