//! The pass in which a kernel owns a row.

use std::ops::Range;

use skel_kernel::kernel::Value;
use skel_kernel::{Element, Kernel};
use skel_runtime::ir::Kind;
use skel_runtime::op::{Op, OpKind, Operand};
use skel_runtime::plan::{Action, Executor, Pass};
use skel_runtime::storage::Extent;
use skel_runtime::{Error, ErrorKind, Result};

use crate::ViewMut;
use crate::chain::{Sink, TypedOperands, in_scalars};

/// The CPU runs scalar code. Lanes across rows would have to gather and scatter every item,
/// where the optimiser can vectorise a loop along a row.
pub fn update_rows<T: Element, K>(
    matrix: &mut ViewMut<'_, T, (usize, usize)>,
    kernel: K,
    backend: &dyn Executor,
) -> Result<()>
where
    K: Kernel<(usize, &'static mut [T]), Output = ()>,
{
    let output = matrix.placed()?;
    let (storage, layout) = output.parts();
    let (rows, cols) = layout.extent().shape::<(usize, usize)>();
    let Some((offset, stride)) = layout.rows() else {
        let message = "`update_rows` needs a view whose rows each lie side by side";
        return Err(Error::new(ErrorKind::Shape, message));
    };
    // SAFETY: the executor has made these rows ours, and the mode is one that the CPU has.
    // A kernel returns nothing, so the reference to its row ends with the call.
    let code = |rows: Range<usize>, mode| unsafe {
        let (items, env) = (storage.host::<T>(), kernel.bind());
        in_scalars(
            mode,
            #[inline(always)]
            || {
                for index in rows {
                    let first = items.add(offset + index * stride);
                    let row = std::slice::from_raw_parts_mut(first, cols);
                    kernel.one(&env, (index, row));
                }
            },
        );
    };
    let kind = OpKind::UpdateRows {
        offset,
        stride,
        cols,
    };
    backend.execute(&|runner| {
        runner.run(&Pass {
            op: Op::new::<(K, T)>(kind, Extent::column(rows), &|rows, operands| {
                let hull = layout.hull(rows.start * cols..rows.end * cols);
                operands.named("items", Operand::Changes(storage, hull));
                operands.named_kernel("update", &kernel, &[usize::KIND, Kind::Slice(T::TYPE)]);
            }),
            grain: 1,
            calls_per_item: cols,
            action: Action::Each(&code),
        })
    })?;
    Sink::<T>::finish(&output)
}
