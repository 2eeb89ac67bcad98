//! A sweep's speed-ups over plain Rust on one thread. Each kernel has two panels: without
//! the transfer, and with it. A colour is a backend, and a marker a decomposition.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use plotters::prelude::*;
use skel_sonar::output::canvas::{self, Canvas, Drawn, FONT};

use crate::cases::{Kernel, Sweep};
use crate::contenders::ONE_THREAD;
use crate::record::{Line, Run};

const PANEL: (u32, u32) = (560, 440);
const KEY_WIDTH: u32 = 200;
/// Black for the baselines, then colours that the colour-blind can tell apart (Okabe and Ito).
const COLOURS: [RGBColor; 7] = [
    BLACK,
    RGBColor(230, 159, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
];
/// Outlines, in pixels from the point: a square, a triangle, a cross, a diamond and a plus.
const MARKERS: [&[(i32, i32)]; 5] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4), (-4, -4)],
    &[(0, -6), (6, 4), (-6, 4), (0, -6)],
    &[(-5, -5), (5, 5), (0, 0), (5, -5), (-5, 5)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0), (0, -6)],
    &[(0, -6), (0, 6), (0, 0), (-6, 0), (6, 0)],
];

type Look = (RGBColor, &'static [(i32, i32)]);

pub fn draw(run: &Run, sweep: Sweep, path: &Path) -> Drawn {
    let kernels = sweep
        .kernels()
        .iter()
        .map(|&kernel| (kernel, run.lines(sweep, kernel)));
    let kernels: Vec<_> = kernels.filter(|(_, lines)| !lines.is_empty()).collect();
    if kernels.is_empty() {
        // An earlier run's plot must not pass for this one's.
        if path.exists() {
            fs::remove_file(path)?;
        }
        return Ok(());
    }

    let size = (2 * PANEL.0 + KEY_WIDTH, kernels.len() as u32 * PANEL.1);
    canvas::write_png(BufWriter::new(File::create(path)?), size, |canvas| {
        for (row, (kernel, lines)) in canvas.split_evenly((kernels.len(), 1)).iter().zip(&kernels) {
            let (panels, key) = row.split_horizontally(2 * PANEL.0);
            for (which, panel) in panels.split_evenly((1, 2)).iter().enumerate() {
                draw_panel(panel, run, *kernel, lines, which)?;
            }
            draw_key(&key, lines)?;
        }
        Ok(())
    })
}

/// `which` is 0 for the kernel alone, and 1 with its transfer.
fn draw_panel(canvas: &Canvas, run: &Run, kernel: Kernel, lines: &[Line], which: usize) -> Drawn {
    let values: Vec<f64> = lines[0].iter().map(|record| record.value as f64).collect();
    let all = lines
        .iter()
        .flatten()
        .flat_map(|record| run.speed_ups(record, ONE_THREAD));
    let ([left, right], [bottom, top]) = (span(values.iter().copied()), span(all));
    let steps = (-3..6).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
    let steps = steps.filter(|step| (bottom..top).contains(step)).collect();

    let title = format!("{kernel}: kernel {}", ["alone", "and transfer"][which]);
    let mut chart = ChartBuilder::on(canvas)
        .caption(title, (FONT, 20))
        .margin(12)
        .x_label_area_size(50)
        .y_label_area_size(65)
        .build_cartesian_2d(
            (left..right).log_scale().with_key_points(values),
            (bottom..top).log_scale().with_key_points(steps),
        )?;
    chart
        .configure_mesh()
        .x_desc(lines[0][0].sweep.to_string())
        .y_desc("speed-up over plain Rust on one thread")
        .x_label_formatter(&|value| format!("{value}"))
        .y_label_formatter(&|value| format!("{}×", *value as f32))
        .label_style((FONT, 15))
        .draw()?;

    for (line, (colour, marker)) in lines.iter().zip(looks(lines)) {
        let points = (line.iter()).map(|r| (r.value as f64, run.speed_ups(r, ONE_THREAD)[which]));
        chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
        chart.draw_series(
            points.map(|point| EmptyElement::at(point) + PathElement::new(marker, colour)),
        )?;
    }
    Ok(())
}

fn draw_key(canvas: &Canvas, lines: &[Line]) -> Drawn {
    let spacing = ((PANEL.1 as usize - 50) / lines.len()).min(20);
    for ((line, (colour, marker)), y) in lines.iter().zip(looks(lines)).zip((45..).step_by(spacing))
    {
        canvas.draw(&PathElement::new([(0, y), (36, y)], colour.stroke_width(2)))?;
        canvas.draw(&(EmptyElement::at((18, y)) + PathElement::new(marker, colour)))?;
        canvas.draw(&Text::new(line[0].name(), (44, y - 4), (FONT, 16)))?;
    }
    Ok(())
}

/// The lines of a backend follow one another.
fn looks(lines: &[Line]) -> Vec<Look> {
    let backends = lines.chunk_by(|a, b| a[0].timing.backend == b[0].timing.backend);
    (backends.zip(COLOURS.into_iter().cycle()))
        .flat_map(|(lines, colour)| {
            MARKERS
                .into_iter()
                .cycle()
                .take(lines.len())
                .map(move |marker| (colour, marker))
        })
        .collect()
}

/// The ends of a logarithmic axis that holds `values`.
fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let ends = values.fold((f64::MAX, 0.0_f64), |(low, high), x| {
        (low.min(x), high.max(x))
    });
    [ends.0 / 1.15, ends.1 * 1.15]
}
