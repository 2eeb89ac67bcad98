//! Running hand-written kernels through skel's own driver layer. So they get the same compiler
//! options; they spell out the FMAs that nvcc would make.

pub mod sonar;

use std::any::Any;
use std::rc::Rc;

use skel::Result;
use skel_gpu::{Argument, Device, Grid};
use skel_runtime::driver::Buffer;

/// What can go to a hand-written kernel as bytes, and come back from one.
///
/// # Safety
/// The type has no padding, and any bytes are a value of it.
pub unsafe trait Plain: Copy {}

// SAFETY: any bytes are a number.
unsafe impl Plain for u8 {}
// SAFETY: as above.
unsafe impl Plain for u32 {}
// SAFETY: as above.
unsafe impl Plain for u64 {}
// SAFETY: as above.
unsafe impl Plain for f32 {}
// SAFETY: as above.
unsafe impl Plain for f64 {}
// SAFETY: an array is its items, end to end.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// Items on a device.
#[derive(Clone)]
pub struct Array {
    buffer: Rc<dyn Buffer>,
    bytes: usize,
}

impl Array {
    pub fn new<T: Plain>(device: &impl Device, items: &[T]) -> Result<Self> {
        let bytes = size_of_val(items);
        assert!(bytes > 0, "a buffer cannot be empty");
        let buffer = Rc::new(device.allocate(bytes)?);
        // SAFETY: the buffer has the size of the items, which is not zero.
        unsafe { buffer.upload(0, items.as_ptr().cast(), bytes)? };
        Ok(Self { buffer, bytes })
    }

    /// The first `len` items.
    pub fn read<T: Plain + Default>(&self, len: usize) -> Result<Vec<T>> {
        let mut items = vec![T::default(); len];
        let bytes = size_of_val(&*items);
        assert!(
            (1..=self.bytes).contains(&bytes),
            "the array has no such items"
        );
        // SAFETY: both sides have these bytes, and any bytes are a `T`.
        unsafe { self.buffer.download(0, items.as_mut_ptr().cast(), bytes)? };
        Ok(items)
    }
}

pub enum Value {
    Array(Array),
    Bytes(Vec<u8>),
}

/// What can be a kernel's argument.
pub trait AsValue {
    fn as_value(&self) -> Value;
}

impl AsValue for Array {
    fn as_value(&self) -> Value {
        Value::Array(self.clone())
    }
}

/// The kernels take sizes as `unsigned`.
impl AsValue for usize {
    fn as_value(&self) -> Value {
        u32::try_from(*self)
            .expect("the size has 32 bits")
            .as_value()
    }
}

impl<T: Plain> AsValue for T {
    fn as_value(&self) -> Value {
        // SAFETY: the value has no padding, so all its bytes are initialised.
        let bytes =
            unsafe { std::slice::from_raw_parts(std::ptr::from_ref(self).cast(), size_of::<T>()) };
        Value::Bytes(bytes.to_vec())
    }
}

pub struct Launch {
    entry: &'static str,
    grid: Grid,
    arguments: Vec<Value>,
}

impl Launch {
    pub fn new(entry: &'static str, grid: Grid, arguments: &[&dyn AsValue]) -> Self {
        let arguments = arguments.iter().map(|it| it.as_value()).collect();
        Self {
            entry,
            grid,
            arguments,
        }
    }
}

pub fn blocks<const N: usize>(lens: [usize; N], threads: usize) -> Grid {
    let blocks = std::array::from_fn(|axis| lens.get(axis).copied().unwrap_or(1));
    Grid::Blocks { blocks, threads }
}

pub struct Program<D: Device> {
    device: Rc<D>,
    program: D::Program,
    entries: Vec<&'static str>,
}

impl<D: Device> Program<D> {
    /// It has the entry points of these launches.
    pub fn new(device: &Rc<D>, source: &str, launches: &[Launch]) -> Result<Self> {
        let entries = Vec::from_iter(launches.iter().map(|launch| launch.entry));
        Ok(Self {
            device: device.clone(),
            program: device.compile(source, &entries)?,
            entries,
        })
    }

    /// # Safety
    /// The arguments match the kernels' parameters, and the arrays are as large as those assume.
    pub unsafe fn run(&self, launches: &[Launch]) -> Result<()> {
        launches.iter().try_for_each(|launch| {
            let entry = self.entries.iter().position(|entry| *entry == launch.entry);
            let arguments = Vec::from_iter(launch.arguments.iter().map(|value| {
                match value {
                    Value::Array(array) => Argument::Buffer(
                        (&*array.buffer as &dyn Any)
                            .downcast_ref()
                            .expect("it is this device's"),
                    ),
                    Value::Bytes(bytes) => Argument::Value(bytes),
                }
            }));
            // SAFETY: by the caller's promise.
            unsafe {
                (self.device).launch(
                    &self.program,
                    entry.expect("it is an entry"),
                    launch.grid,
                    &arguments,
                )
            }
        })
    }
}
