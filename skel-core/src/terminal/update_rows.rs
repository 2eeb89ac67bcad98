//! The pass in which a kernel owns a row.

use std::ops::Range;

use crate::container::Extent;
use crate::ir::Kind;
use crate::kernel::Value;
use crate::output::Sink;
use crate::plan::{Action, Description, DeviceCode, Executor, Operand, Part, Pass};
use crate::skeleton::in_scalars;
use crate::{Element, Error, ErrorKind, Kernel, Result, ViewMut};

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
    backend.execute(&|runner| {
        runner.run(&Pass {
            extent: Extent::column(rows),
            grain: 1,
            calls_per_item: cols,
            operands: &|rows, visit| {
                let hull = layout.hull(rows.start * cols..rows.end * cols);
                visit(Operand::Changes(storage, hull));
                for number in [&offset, &stride, &cols] {
                    visit(Operand::value(number));
                }
                kernel.operands(visit);
            },
            action: Action::Each(&code),
            device: DeviceCode::of::<(K, T)>(&|| Description {
                template: include_str!("../emit/templates/update_rows.cl"),
                parts: vec![
                    Part::Operand("ITEMS"),
                    Part::Operand("OFFSET"),
                    Part::Operand("STRIDE"),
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
    })?;
    Sink::<T>::finish(&output)
}
