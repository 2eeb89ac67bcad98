//! What is generated for each operation, against the files in `tests/snapshots`. To accept a
//! change, run these with `UPDATE_EXPECT=1`, and read the difference.

use std::fmt::Write;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use expect_test::expect_file;
use skel::prelude::*;
use skel_runtime::Result;
use skel_runtime::analysis::Analysis;
use skel_runtime::driver::{DeviceInfo, Dialect};
use skel_runtime::plan::{Executor, Pass};

use super::{Target, Task, schedule};
use crate::programs::generate as generate_program;

/// Notes each pass's launches and generated code, and has the host run it.
struct Recorder(Arc<Mutex<String>>);

fn device() -> DeviceInfo {
    DeviceInfo {
        name: "a GPU".into(),
        dialect: Dialect::Cuda,
        memory: 1 << 30,
        largest_buffer: 1 << 30,
        multiprocessors: 2,
        largest_block: 1024,
        has_watchdog: false,
        compiler: String::new(),
        block_stack: None,
        has_f64: true,
        deviations: Vec::new(),
    }
}

impl Executor for Recorder {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        let schedule = schedule(&Task {
            op: &pass.op,
            analysis: &Analysis::of(&pass.op.graph()),
            items: items.clone(),
            target: Target::of(&device()),
            may_specialise: true,
        });
        let (template, mut text) = (&schedule.template, self.0.lock().unwrap());
        for launch in &schedule.launches {
            let (entry, grid) = (
                template.entries[launch.entry],
                launch
                    .mapping
                    .grid(launch.items.len(), template.variant.block.unwrap_or(0)),
            );
            _ = writeln!(text, "// `{entry}` of {} on {grid}", template.variant.name);
        }
        let source = generate_program(pass, &schedule, &device())?.source;
        let start = source.find("#define PARAMETERS").unwrap();
        _ = writeln!(
            text,
            "{}",
            source[start..].strip_suffix(template.text).unwrap()
        );
        let host: Backend = "sequential".parse()?;
        // SAFETY: the caller's promise is passed on.
        unsafe { host.executor().run(pass, items) }
    }

    fn description(&self) -> String {
        String::new()
    }
}

fn check(name: &str, calls: impl FnOnce() -> Result<()>) {
    let text = Arc::default();
    let recorder = Backend::from_executor("recorder", Recorder(Arc::clone(&text)));
    recorder.install(calls).unwrap();
    let path = format!("{}/tests/snapshots/{name}.cu", env!("CARGO_MANIFEST_DIR"));
    expect_file![path].assert_eq(&text.lock().unwrap());
}

fn add() -> impl Kernel<(f32, f32), Output = f32> {
    kernel!(|a: f32, b: f32| a + b)
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
}

#[kernel_fn]
fn escape_time(c: Point, limit: u32) -> u32 {
    let mut z = c;
    for round in 0..limit {
        if z.x * z.x + z.y * z.y > 4.0 {
            return round;
        }
        z = Point {
            x: z.x * z.x - z.y * z.y + c.x,
            y: 2.0 * z.x * z.y + c.y,
        };
    }
    limit
}

#[test]
fn maps() {
    let (x, gain) = (Vector::filled(1000, 1.0_f32), 2.0_f32);
    let points = Matrix::filled((20, 30), Point { x: 0.5, y: 0.5 });
    check("map", || {
        x.zip(&x)
            .map(kernel!(|x: f32, y: f32| gain * x + y))
            .collect()?;
        points
            .transpose()
            .map(kernel!(|c: Point| escape_time(c, 50)))
            .collect()?;
        let hashed = kernel!(|i: usize| (x[i * 7 % x.len()], (i as i32 - 3) >> 2));
        generate(100, hashed).unzip().map(drop)
    });
}

#[test]
fn stencils() {
    let image = Matrix::filled((40, 100), 1_u32);
    let blur = kernel!(|w: Window2<u32>| {
        let mut sum = 0;
        for row in -2..=2 {
            for col in -2..=2 {
                sum += w[(row, col)];
            }
        }
        sum / 25
    });
    check("stencil", || {
        let step = kernel!(|w: Window1<u32>| w[1].abs_diff(w[0]));
        image.row(0).stencil(1, Edge::Wrap, step).collect()?;
        image.stencil((2, 2), Edge::Clamp, blur).collect().map(drop)
    });
}

#[test]
fn reductions() {
    let x = Vector::filled(300 * 4096, 1.0_f32);
    check("reduce", || {
        x.sum()?;
        x.slice(..5000).reduce(0.0, add())?;
        let products = x
            .slice(..9)
            .pairs(x.slice(..70))
            .map(kernel!(|a: f32, b: f32| a * b));
        products.sum_rows().collect().map(drop)
    });
}

#[test]
fn scans_and_filters() {
    let x = Vector::filled(10_000, 1.0_f32);
    check("scan", || x.scan(0.0, add()).collect().map(drop));
    let rows = x.reshape((10, 1000)).scan_rows(0.0, add());
    check("scan_lines", || rows.collect().map(drop));
    let in_range = kernel!(|x: f32| x > 0.0 && x < 9.0);
    check("filter", || x.filter(in_range).collect().map(drop));
}

#[test]
fn histograms_and_slides() {
    let x = Vector::filled(10_000, 1.0_f32);
    check("histogram", || {
        x.histogram(8, kernel!(|x: f32| x as usize)).map(drop)
    });
    check("slide", || {
        x.slide(50_000, Edge::Wrap, add()).collect().map(drop)
    });
}

#[test]
fn unfolds_and_rows() {
    let mut states = Matrix::filled((5, 8), 1_u32);
    let next = kernel!(|state: &mut u32, _index: (usize, usize), step: usize| {
        *state = state.wrapping_mul(1_664_525).wrapping_add(step as u32);
        (*state >> 24) as u8
    });
    check("unfold", || states.unfold(3, next).collect().map(drop));
    let accumulate = kernel!(|_row: usize, items: &mut [u32]| {
        for col in 1..items.len() {
            items[col] ^= items[col - 1];
        }
    });
    check("update_rows", || states.update_rows(accumulate));
}

#[test]
fn products() {
    let a = Matrix::filled((40, 20), 1_i32);
    check("product", || {
        a.matmul(a.transpose()).collect()?;
        a.matmul(a.row(0)).collect().map(drop)
    });
}

#[test]
fn transforms() {
    let (short, long) = (
        Vector::filled(9, 1.0_f32),
        Matrix::filled((5, 1000), 1.0_f64),
    );
    check("fourier", || {
        short.rfft().collect()?;
        long.ifft_rows().collect().map(drop)
    });
}

#[test]
fn sorts_segments_and_bins() {
    let (x, offsets) = (
        Vector::filled(3000, 1.0_f32),
        Vector::from([0_u32, 7, 3000]),
    );
    check("sort", || {
        x.sorted_by(kernel!(|a: f32, b: f32| a.total_cmp(&b)))
            .collect()
            .map(drop)
    });
    check("segmented", || {
        x.scan_segments(&offsets, 0.0, add()).collect().map(drop)
    });
    check("bins", || {
        x.map(kernel!(|x: f32| (x as u8, x)))
            .sum_by_key(8)
            .map(drop)
    });
}
