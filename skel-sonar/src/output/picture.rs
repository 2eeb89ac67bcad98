//! `bearings.png`: level against bearing and time, with time running down.

use std::path::Path;

use plotters::prelude::*;

use super::canvas::{self, Canvas, Drawn, FONT};
use crate::beamformer::{Bearing, Look, Plan, level};
use crate::error::Result;
use crate::part::Part;

const SIZE: (u32, u32) = (1300, 760);
const SCALE_WIDTH: u32 = 125;
const MARGIN: u32 = 15;
const AXIS_SPACE: u32 = 60;
/// However many looks there are, so that memory does not grow with them.
const ROWS: usize = 600;
/// Finer beams share a column, which shows the strongest.
const MOST_COLUMNS: usize = 720;
const MOST_MARKED_LOOKS: usize = 30;
/// The colours span at least and at most this many decibels.
const SPANS: (f64, f64) = (1.0, 40.0);
const TRACK_COLOUR: RGBColor = RGBColor(255, 60, 60);

/// A source's bearing at evenly spaced times, from the start of the run to its end.
pub type TrueTrack = Vec<f64>;

pub struct Picture {
    part: Part,
    plan: Plan,
    /// The sums of each column's powers, and how many looks went into them.
    rows: Vec<(Vec<f32>, u32)>,
    /// Bearings that were found, and their times.
    marks: Vec<(f64, f64)>,
    looks: usize,
}

impl Picture {
    pub fn new(part: Part, plan: &Plan) -> Self {
        Self {
            part,
            rows: vec![(vec![0.0; plan.beams.min(MOST_COLUMNS)], 0); ROWS],
            plan: plan.clone(),
            marks: Vec::new(),
            looks: 0,
        }
    }

    pub fn add(&mut self, look: &Look) {
        let row = |look: usize| look * ROWS / self.plan.looks();
        let (first, end) = (row(self.looks), row(self.looks + 1));
        for (sums, count) in &mut self.rows[first..end.max(first + 1)] {
            let columns = look.powers.chunks(look.powers.len() / sums.len());
            for (sum, beams) in sums.iter_mut().zip(columns) {
                *sum += beams.iter().copied().fold(0.0, f32::max);
            }
            *count += 1;
        }

        if self
            .looks
            .is_multiple_of(self.plan.looks().div_ceil(MOST_MARKED_LOOKS))
        {
            for &bearing in &look.bearings {
                self.mark(bearing, look.time);
            }
        }
        self.looks += 1;
    }

    pub fn mark(&mut self, bearing: Bearing, time: f64) {
        let sides = [bearing.degrees].into_iter().chain(bearing.image());
        self.marks.extend(sides.map(|degrees| (degrees, time)));
    }

    pub fn finish(self, subject: &Path, truth: &[TrueTrack]) -> Result<Part> {
        let levels: Vec<Vec<f64>> = (self.rows.iter())
            .map(|(sums, count)| {
                sums.iter()
                    .map(|&sum| level(f64::from(sum) / f64::from(*count)))
                    .collect()
            })
            .collect();
        let all = || levels.iter().flatten().copied();
        let top = all().fold(f64::MIN, f64::max);
        let bottom = all()
            .fold(f64::MAX, f64::min)
            .clamp(top - SPANS.1, top - SPANS.0);

        let drawn = canvas::write_png(self.part.writer()?, SIZE, |canvas| {
            let (low, high) = self.plan.band();
            let name = subject.file_name().unwrap_or_default().display();
            let title = format!("{name}: beam levels from {low:.0} to {high:.0} Hz");
            let canvas = canvas.margin(MARGIN, 0, 0, 0).titled(&title, (FONT, 24))?;
            let (key, below) = canvas.split_vertically(22);
            let (map, scale) = below.split_horizontally(SIZE.0 - SCALE_WIDTH);
            draw_key(&key, !truth.is_empty())?;
            self.draw_map(&map, &levels, (bottom, top), truth)?;
            draw_scale(&scale, (bottom, top))
        });
        drawn.map_err(|e| self.part.error(e))?;
        Ok(self.part)
    }

    fn draw_map(
        &self,
        canvas: &Canvas,
        levels: &[Vec<f64>],
        range: (f64, f64),
        truth: &[TrueTrack],
    ) -> Drawn {
        let duration = self.plan.duration();
        let mut chart = ChartBuilder::on(canvas)
            .margin(MARGIN)
            .x_label_area_size(AXIS_SPACE)
            .y_label_area_size(AXIS_SPACE + 20)
            .build_cartesian_2d(0.0..360.0, duration..0.0)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .x_labels(19)
            .x_label_formatter(&|bearing| format!("{bearing:.0}"))
            .x_desc("Bearing (degrees clockwise from the bow)")
            .y_desc("Time (s)")
            .label_style((FONT, 18))
            .draw()?;

        let beam = self.plan.bearing(1.0) / 360.0;
        paint(&chart.plotting_area().strip_coord_spec(), |across, down| {
            let row = &levels[(down * levels.len() as f64) as usize];
            // A beam is drawn around its bearing, and not from it.
            colour(
                row[((across + 0.5 * beam) * row.len() as f64) as usize % row.len()],
                range,
            )
        })?;

        for track in truth {
            let step = duration / (track.len() - 1) as f64;
            let dashes = track.windows(2).zip(0..).step_by(2);
            // A dash that passes the bow would cross the whole picture.
            let dashes = dashes.filter(|(ends, _)| (ends[1] - ends[0]).abs() < 180.0);
            chart.draw_series(dashes.map(|(ends, k)| {
                let time = step * f64::from(k);
                PathElement::new(
                    [(ends[0], time), (ends[1], time + step)],
                    TRACK_COLOUR.stroke_width(2),
                )
            }))?;
        }
        for &mark in &self.marks {
            chart.draw_series([
                Circle::new(mark, 4, BLACK.filled()),
                Circle::new(mark, 3, WHITE.filled()),
            ])?;
        }
        Ok(())
    }
}

fn draw_key(canvas: &Canvas, has_truth: bool) -> Drawn {
    let left = (2 * MARGIN + AXIS_SPACE + 10) as i32;
    canvas.draw(&Circle::new((left, 14), 4, BLACK))?;
    canvas.draw(&Text::new("bearing found", (left + 12, 9), (FONT, 18)))?;
    if has_truth {
        for start in [170, 182, 194].map(|x| left + x) {
            canvas.draw(&PathElement::new(
                [(start, 14), (start + 6, 14)],
                TRACK_COLOUR.stroke_width(2),
            ))?;
        }
        canvas.draw(&Text::new("true track", (left + 210, 9), (FONT, 18)))?;
    }
    Ok(())
}

fn draw_scale(canvas: &Canvas, (bottom, top): (f64, f64)) -> Drawn {
    let mut chart = ChartBuilder::on(canvas)
        .margin(MARGIN)
        .margin_left(0)
        .margin_bottom(MARGIN + AXIS_SPACE)
        .right_y_label_area_size(AXIS_SPACE + 25)
        .build_cartesian_2d(0.0..1.0, bottom..top)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_mesh()
        .y_label_formatter(&|level| format!(" {level:.1}"))
        .y_desc("Level (dB re 1 µPa)")
        .label_style((FONT, 18))
        .draw()?;
    paint(&chart.plotting_area().strip_coord_spec(), |_, down| {
        colour(1.0 - down, (0.0, 1.0))
    })
}

/// Colours each pixel by where its middle is, from 0 to 1 across and down.
fn paint(canvas: &Canvas, colour: impl Fn(f64, f64) -> RGBColor) -> Drawn {
    let (width, height) = canvas.dim_in_pixel();
    let share = |pixel: u32, all: u32| (f64::from(pixel) + 0.5) / f64::from(all);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        canvas.draw_pixel(
            (x as i32, y as i32),
            &colour(share(x, width), share(y, height)),
        )?;
    }
    Ok(())
}

fn colour(level: f64, (bottom, top): (f64, f64)) -> RGBColor {
    ViridisRGB::get_color(((level - bottom) / (top - bottom)).clamp(0.0, 1.0))
}
