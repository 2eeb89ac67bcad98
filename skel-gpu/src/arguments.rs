//! A launch's arguments, in the order of the parameters that `skel_codegen` declares.

use std::any::Any;
use std::sync::Arc;

use skel_codegen::Passing;
use skel_runtime::Result;
use skel_runtime::driver::{Buffer, Ticket};
use skel_runtime::ir::Type;
use skel_runtime::storage::{DeviceCopy, Extent, Memory, Storage};

use crate::pool::Pooled;
use crate::{Argument, Device, Grid};

/// An operand, ready for a launch.
#[derive(Clone)]
pub(crate) enum Bound {
    Items(DeviceCopy, Extent),
    Value(Vec<u8>),
    /// The items of a table that has no argument of its own.
    Table(Vec<u8>, Extent),
}

impl Bound {
    /// A table that reaches the device by way of the host.
    pub(crate) fn table(storage: &Storage) -> Result<Self> {
        storage.read_on_host(storage.all())?;
        let all = Type::Array(storage.ty(), storage.all().len());
        // SAFETY: all items are current on the host, side by side.
        let bytes = unsafe { all.bytes(storage.host()) };
        Ok(Self::Table(bytes, storage.extent()))
    }
}

/// A launch's grid, and the values of `LAUNCH` in `launch.cl`.
pub(crate) struct Header {
    pub(crate) grid: Grid,
    pub(crate) values: [Vec<u8>; 4],
}

/// Numbers as a program's type `idx` has them.
pub(crate) fn indices(numbers: &[usize], is_narrow: bool) -> Vec<u8> {
    match is_narrow {
        true => numbers
            .iter()
            .flat_map(|it| (*it as u32).to_ne_bytes())
            .collect(),
        false => bytemuck::cast_slice(numbers).into(),
    }
}

enum Owned<'a> {
    Buffer(Arc<dyn Buffer>),
    Value(&'a [u8]),
    /// The `Span` of `launch.cl`.
    Span(Vec<u8>),
}

pub(crate) struct Arguments<'a> {
    list: Vec<Owned<'a>>,
    spilled: Vec<u8>,
    is_narrow: bool,
    /// Whether an operand comes from a launch that may yet fault.
    pub(crate) can_inherit: bool,
}

impl<'a> Arguments<'a> {
    pub(crate) fn new(spilled: usize, is_narrow: bool) -> Self {
        Self {
            list: Vec::new(),
            spilled: vec![0; spilled],
            is_narrow,
            can_inherit: false,
        }
    }

    /// The ledger of faults is locked until the launch, so that the slots stay as they are.
    pub(crate) fn add(&mut self, bound: &'a Bound, passing: Passing) -> Result<()> {
        let (first, extent, slot) = match (bound, passing) {
            (Bound::Value(bytes), Passing::SpilledValue(offset)) => {
                self.spill(offset, bytes);
                return Ok(());
            }
            (Bound::Value(bytes), _) => {
                self.list.push(Owned::Value(bytes));
                return Ok(());
            }
            (Bound::Items(copy, extent), _) => {
                self.list.push(Owned::Buffer(copy.buffer.clone()));
                let slot = copy.ticket.as_ref().map_or(Ok(0), Ticket::slot)?;
                (copy.held.start, extent, slot as usize)
            }
            (Bound::Table(bytes, extent), _) => {
                let offset = self.spilled.len().next_multiple_of(size_of::<u64>());
                self.spilled.resize(offset, 0);
                self.spilled.extend(bytes);
                (offset, extent, 0)
            }
        };
        self.can_inherit |= slot != 0;
        let [a, b, c] = extent.axes();
        let span = indices(&[first, a, b, c, slot], self.is_narrow);
        match passing {
            Passing::SpilledSpan(offset) | Passing::SpilledTable(offset) => {
                self.spill(offset, &span);
            }
            _ => self.list.push(Owned::Span(span)),
        }
        Ok(())
    }

    fn spill(&mut self, offset: usize, bytes: &[u8]) {
        self.spilled[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Adds the buffers that follow the operands.
    pub(crate) fn finish(
        &mut self,
        memory: &dyn Memory,
        constants: Option<&Arc<dyn Buffer>>,
    ) -> Result<()> {
        let buffers = [upload(memory, &self.spilled)?, constants.cloned()];
        (self.list).extend(buffers.into_iter().flatten().map(Owned::Buffer));
        Ok(())
    }

    pub(crate) fn iter<D: Device>(&self) -> impl Iterator<Item = Argument<'_, D::Buffer>> {
        self.list.iter().map(|owned| match owned {
            Owned::Buffer(buffer) => own::<D>(&**buffer),
            Owned::Value(bytes) => Argument::Value(bytes),
            Owned::Span(span) => Argument::Value(span),
        })
    }
}

/// A buffer with these bytes, unless there are none.
pub(crate) fn upload(memory: &dyn Memory, bytes: &[u8]) -> Result<Option<Arc<dyn Buffer>>> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let buffer = memory.allocate(bytes.len())?;
    // SAFETY: the buffer has the size of the bytes.
    unsafe { buffer.upload(0, bytes.as_ptr(), bytes.len())? };
    Ok(Some(buffer))
}

pub(crate) fn own<D: Device>(buffer: &dyn Buffer) -> Argument<'_, D::Buffer> {
    Argument::Buffer(own_buffer::<D>(buffer))
}

pub(crate) fn own_buffer<D: Device>(buffer: &dyn Buffer) -> &D::Buffer {
    let pooled = (buffer as &dyn Any).downcast_ref::<Pooled<D>>();
    &pooled.expect("the buffer is this device's").buffer
}
