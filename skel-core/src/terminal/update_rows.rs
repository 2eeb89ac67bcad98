//! The pass in which a kernel owns a row.

use std::ops::Range;

use crate::container::Extent;
use crate::ir::Kind;
use crate::kernel::Value;
use crate::plan::{Action, Description, DeviceCode, Executor, Mode, Operand, Part, Pass};
use crate::{Element, Kernel, Matrix, Result, lanes};

/// The CPU runs scalar code. Lanes across rows would have to gather and scatter every item,
/// where the optimiser can vectorise a loop along a row.
pub fn update_rows<T: Element, K>(
    matrix: &mut Matrix<T>,
    kernel: K,
    backend: &dyn Executor,
) -> Result<()>
where
    K: Kernel<(usize, &'static mut [T]), Output = ()>,
{
    let (storage, (rows, cols)) = (matrix.storage(), matrix.shape());
    // SAFETY: the executor has made these rows ours, and the mode is one that the CPU has.
    // A kernel returns nothing, so the reference to its row ends with the call.
    let code = |rows: Range<usize>, mode| unsafe {
        let (items, env) = (storage.host::<T>(), kernel.bind());
        scalar(
            mode,
            #[inline(always)]
            || {
                for index in rows {
                    let row = std::slice::from_raw_parts_mut(items.add(index * cols), cols);
                    kernel.one(&env, (index, row));
                }
            },
        );
    };
    backend.execute(&|runner| {
        runner.run(&Pass {
            extent: Extent::column(rows),
            grain: 1,
            calls_per_item: cols,
            operands: &|rows, visit| {
                visit(Operand::Changes(
                    storage,
                    rows.start * cols..rows.end * cols,
                ));
                visit(Operand::value(&cols));
                kernel.operands(visit);
            },
            action: Action::Each(&code),
            device: DeviceCode::of::<(K, T)>(&|| Description {
                template: include_str!("../emit/templates/update_rows.cl"),
                parts: vec![
                    Part::Operand("ITEMS"),
                    Part::Operand("COLS"),
                    Part::Kernel {
                        name: "update",
                        kernel: kernel.function(),
                        parameters: vec![usize::KIND, Kind::Slice(T::TYPE)],
                        result: <()>::TYPE,
                    },
                ],
            }),
        })
    })
}

/// Runs scalar code with the instructions of `mode`, which the CPU must have.
#[inline(always)]
unsafe fn scalar(mode: Mode, code: impl FnOnce()) {
    match mode {
        Mode::Baseline => code(),
        // SAFETY: by the caller's promise.
        Mode::Scalar | Mode::Lanes => unsafe { lanes::with_fma(code) },
    }
}
