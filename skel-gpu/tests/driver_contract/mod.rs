//! What every implementation of `Device` must do. Each driver crate includes this
//! module in a test whose root defines `BACKEND`, `DIALECT`, `count` and `open`.

use std::thread;

use skel_gpu::{Argument, Device, Grid};
use skel_runtime::driver::Buffer;
use skel_runtime::{Error, ErrorKind};

use crate::{BACKEND, DIALECT, Driver, count, open};

type Memory = <Driver as Device>::Buffer;
type Program = <Driver as Device>::Program;

const AFFINE: usize = 0;
const DIVIDE_ROOT: usize = 1;
const LAST_THREAD: usize = 2;

/// Every device. It fails with the driver's reason if there is none.
pub fn devices() -> Vec<Driver> {
    let first = open(0).unwrap();
    let others = (1..count().unwrap()).map(|index| open(index).unwrap());
    [first].into_iter().chain(others).collect()
}

pub fn upload<T: Copy>(device: &Driver, items: &[T]) -> Memory {
    let buffer = device.allocate(size_of_val(items)).unwrap();
    // SAFETY: the buffer has the size of `items`.
    unsafe { buffer.upload(0, items.as_ptr().cast(), size_of_val(items)) }.unwrap();
    buffer
}

/// # Safety
/// The buffer holds at least `len` items of type `T`.
pub unsafe fn download<T: Copy + Default>(buffer: &Memory, len: usize) -> Vec<T> {
    let mut items = vec![T::default(); len];
    // SAFETY: both sides hold `len` items.
    unsafe { buffer.download(0, items.as_mut_ptr().cast(), len * size_of::<T>()) }.unwrap();
    items
}

fn assert_error(error: &Error, kind: ErrorKind, parts: &[&str]) {
    assert_eq!(error.kind(), kind, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "no `{part}` in: {error}");
    }
}

fn compile(device: &Driver) -> Program {
    let source = [DIALECT, include_str!("kernels.cl")].concat();
    device
        .compile(&source, &["affine", "divide_root", "last_thread"])
        .unwrap()
}

/// Queues `to[i] = from[i] * scale + offset`, with the struct at an odd address.
///
/// # Safety
/// Both buffers hold `len` items of `f32`.
unsafe fn affine(
    device: &Driver,
    program: &Program,
    [to, from]: [&Memory; 2],
    len: usize,
    [scale, offset]: [f32; 2],
) {
    let line = [
        &[0][..],
        &(len as u64).to_ne_bytes(),
        &scale.to_ne_bytes(),
        &offset.to_ne_bytes(),
    ]
    .concat();
    let arguments = [
        Argument::Buffer(to),
        Argument::Value(&line[1..]),
        Argument::Buffer(from),
    ];
    // SAFETY: the arguments are those of `affine`, which touches `len` items.
    unsafe { device.launch(program, AFFINE, Grid::Threads(len), &arguments) }.unwrap();
}

fn ramp(len: usize) -> Vec<f32> {
    (1..=len).map(|i| i as f32 / 7.0).collect()
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn ranges_make_the_round_trip() {
    for device in devices() {
        let buffer = upload(&device, b"abcdefg");
        let mut middle = [0; 4];
        // SAFETY: both ranges lie inside the seven bytes, and the host arrays have their sizes.
        unsafe {
            buffer.upload(2, b"XYZ".as_ptr(), 3).unwrap();
            buffer.download(3, middle.as_mut_ptr(), 4).unwrap();
            assert_eq!(download::<u8>(&buffer, 7), b"abXYZfg");
        }
        assert_eq!(&middle, b"YZfg");
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn a_struct_goes_by_value_and_arithmetic_is_not_contracted() {
    let (scale, offset) = (0.3_f32, -1.1_f32);
    assert!(
        ramp(63)
            .iter()
            .any(|x| x.mul_add(scale, offset) != x * scale + offset)
    );
    for device in devices() {
        let program = compile(&device);
        for len in [1, 63, 64, 65, 127, 128, 129, 1009] {
            let (from, to) = (
                upload(&device, &ramp(len)),
                device.allocate(len * 4).unwrap(),
            );
            // SAFETY: both buffers hold `len` items.
            let result = unsafe {
                affine(&device, &program, [&to, &from], len, [scale, offset]);
                download::<f32>(&to, len)
            };
            let expected: Vec<f32> = ramp(len).iter().map(|x| x * scale + offset).collect();
            assert_eq!(result, expected);
        }
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn division_and_roots_are_correctly_rounded() {
    let mut items = ramp(1000);
    items.push(f32::MIN_POSITIVE / 5.0);
    let expected: Vec<f32> = items.iter().map(|x| (x / 3.0).sqrt()).collect();
    for device in devices() {
        let (program, buffer) = (compile(&device), upload(&device, &items));
        let len = (items.len() as u64).to_ne_bytes();
        let arguments = [Argument::Buffer(&buffer), Argument::Value(&len)];
        // SAFETY: the arguments are those of `divide_root`, and the buffer holds `len` items.
        let result = unsafe {
            device
                .launch(
                    &program,
                    DIVIDE_ROOT,
                    Grid::Threads(items.len()),
                    &arguments,
                )
                .unwrap();
            download::<f32>(&buffer, items.len())
        };
        assert_eq!(result, expected);
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn buffers_and_programs_may_be_dropped_while_launches_are_queued() {
    let len = 1000;
    for device in devices() {
        let program = compile(&device);
        let mut buffer = upload(&device, &vec![0.0_f32; len]);
        for _ in 0..50 {
            let next = device.allocate(len * 4).unwrap();
            // SAFETY: both buffers hold `len` items.
            unsafe { affine(&device, &program, [&next, &buffer], len, [1.0, 1.0]) };
            buffer = next;
        }
        drop(program);
        device.wait().unwrap();
        drop(device);
        // SAFETY: the buffer holds `len` items.
        assert_eq!(unsafe { download::<f32>(&buffer, len) }, vec![50.0; len]);
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn threads_share_devices_programs_and_buffers() {
    let len = 300;
    let devices = devices();
    let programs: Vec<Program> = devices.iter().map(compile).collect();
    let ones: Vec<Memory> = devices
        .iter()
        .map(|device| upload(device, &vec![1.0_f32; len]))
        .collect();
    let work = |scale: f32| {
        let mut outputs = Vec::new();
        for (index, device) in devices.iter().enumerate().cycle().take(20) {
            let to = device.allocate(len * 4).unwrap();
            // SAFETY: both buffers hold `len` items.
            unsafe {
                affine(
                    device,
                    &programs[index],
                    [&to, &ones[index]],
                    len,
                    [scale, 0.0],
                )
            };
            outputs.push(to);
        }
        outputs
    };
    thread::scope(|scope| {
        let workers = [2.0, 3.0, 4.0, 5.0].map(|scale| (scale, scope.spawn(move || work(scale))));
        for (scale, worker) in workers {
            for output in worker.join().unwrap() {
                // SAFETY: the buffer holds `len` items.
                assert_eq!(unsafe { download::<f32>(&output, len) }, vec![scale; len]);
            }
        }
    });
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn a_grid_may_exceed_32_bits() {
    let threads = (1_u64 << 32) + 5;
    for device in devices().into_iter().take(1) {
        let (program, buffer) = (compile(&device), upload(&device, &[0_u64]));
        let last = (threads - 1).to_ne_bytes();
        let arguments = [Argument::Buffer(&buffer), Argument::Value(&last)];
        // SAFETY: the arguments are those of `last_thread`, which writes one item.
        let result = unsafe {
            device
                .launch(
                    &program,
                    LAST_THREAD,
                    Grid::Threads(threads as usize),
                    &arguments,
                )
                .unwrap();
            download::<u64>(&buffer, 1)
        };
        assert_eq!(result, [threads - 1]);
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn a_full_device_is_an_error_and_stays_usable() {
    for device in devices() {
        let kept = upload(&device, b"kept");
        for bytes in [usize::MAX >> 16, usize::MAX] {
            let error = device.allocate(bytes).err().unwrap();
            let parts = ["out of memory", &device.info().name, &bytes.to_string()];
            assert_error(&error, ErrorKind::OutOfMemory, &parts);
        }
        // SAFETY: both buffers hold four bytes.
        unsafe {
            assert_eq!(download::<u8>(&kept, 4), b"kept");
            assert_eq!(download::<u8>(&upload(&device, b"more"), 4), b"more");
        }
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn a_compile_error_carries_the_log() {
    for device in devices() {
        let source = [
            DIALECT,
            "KERNEL void broken(GLOBAL int *x) { *x = not_declared; }",
        ]
        .concat();
        let error = device.compile(&source, &["broken"]).err().unwrap();
        assert_error(
            &error,
            ErrorKind::Device,
            &["not_declared", &device.info().name],
        );
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn a_missing_entry_is_named() {
    for device in devices() {
        let source = [DIALECT, "KERNEL void present(GLOBAL int *x) { *x = 1; }"].concat();
        let error = device
            .compile(&source, &["present", "absent"])
            .err()
            .unwrap();
        assert_error(&error, ErrorKind::Device, &["`absent`"]);
    }
}

#[test]
#[ignore = "skipped: needs this crate's driver"]
fn a_bad_index_names_the_devices_that_exist() {
    let count = devices().len();
    let error = open(count).err().unwrap();
    let names = [0, count - 1, count].map(|index| format!("{BACKEND}:{index}"));
    assert_error(
        &error,
        ErrorKind::Unavailable,
        &names.each_ref().map(String::as_str),
    );
}
