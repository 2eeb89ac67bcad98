//! Binding a pass's operands to buffers of the device.

use std::ops::Range;

use skel_codegen::Passing;
use skel_runtime::Result;
use skel_runtime::op::{Op, Operand};

use super::DeviceExecutor;
use crate::Device;
use crate::arguments::Bound;
use crate::slack::Slack;

impl<D: Device> DeviceExecutor<D> {
    /// How much more than their footprints the buffers of these items hold.
    pub(crate) fn slack(&self, op: &Op<'_>, items: &Range<usize>) -> Slack {
        match self.keeps {
            true => Slack::of(op, items),
            false => Slack::None,
        }
    }

    pub(super) fn bind_operands(
        &self,
        op: &Op<'_>,
        passing: &[Passing],
        items: &Range<usize>,
    ) -> Result<Vec<(Bound, Passing)>> {
        let (mut bound, mut passing) = (Ok(Vec::new()), passing.iter());
        let slack = self.slack(op, items);
        op.visit(items.clone(), &mut |operand| {
            if !matches!(operand, Operand::Kernel(_))
                && let (Ok(list), Some(&passing)) = (&mut bound, passing.next())
                && passing != Passing::Nothing
            {
                match self.bind(&operand, passing, &slack) {
                    Ok(operand) => list.push((operand, passing)),
                    Err(error) => bound = Err(error),
                }
            }
        });
        bound
    }

    pub(super) fn bind(
        &self,
        operand: &Operand<'_>,
        passing: Passing,
        slack: &Slack,
    ) -> Result<Bound> {
        if let Operand::Value(ty, value) = *operand {
            // SAFETY: an operand points to a value of its type while it is visited.
            return Ok(Bound::Value(unsafe { ty.bytes(value) }));
        }
        let (storage, used) = operand.used().expect("it is no value");
        if let Passing::SpilledTable(_) = passing {
            return Bound::table(storage);
        }
        let wanted = slack.around(storage, used.clone());
        if wanted != used && storage.bytes_to_reserve(self, used.clone()) > 0 {
            storage.reserve_on_device(self, wanted)?;
        }
        let copy = match operand.needed_parts() {
            Some((_, parts)) => storage.read_parts_on_device(self, used, parts)?,
            None => storage.reserve_on_device(self, used)?,
        };
        Ok(Bound::Items(copy, storage.extent()))
    }
}
