//! Delay and cubic: each channel hears each source's table late, between its samples.

use rayon::prelude::*;
use skel::prelude::*;

use crate::compare::{Times, compare, uniform};
use crate::cpp;

const CHANNELS: usize = 96;
const SOURCES: usize = 10;
const SAMPLES_PER_METRE: f32 = 3.0;
/// More than the longest delay, in samples.
const LEAD: usize = 1000;

/// One source's sound after `distance`, by Catmull-Rom interpolation. Rayon runs this too.
#[kernel_fn]
fn heard(table: &[f32], sample: usize, distance: f32) -> f32 {
    let position = (sample + LEAD) as f32 - SAMPLES_PER_METRE * distance;
    let cell = position as i32;
    let t = position - cell as f32;
    let i = cell as usize;
    let (a, b, c, d) = (table[i], table[i + 1], table[i + 2], table[i + 3]);
    let cubic = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
    (b + 0.5 * t * (c - a + t * cubic)) / distance
}

#[kernel_fn]
fn distance(x: f32, y: f32, source: [f32; 2], sample: usize) -> f32 {
    let (dx, dy) = (source[0] + 1e-3 * sample as f32 - x, source[1] - y);
    (dx * dx + dy * dy).sqrt()
}

pub fn delay(samples: usize) -> skel::Result<Times> {
    let [x, y] = [1, 2].map(|seed| uniform(CHANNELS, seed, -2.0, 2.0));
    let places = uniform(2 * SOURCES, 3, 50.0, 200.0);
    let (sources, len) = (places.as_chunks::<2>().0, samples + LEAD);
    let tone = (0..SOURCES * len).map(|i| (0.1 * i as f32).sin());
    let tables = Matrix::from_vec((SOURCES, len), tone.collect())?;
    let all = tables.as_slice()?;
    let hear = kernel!(|sample: usize, channel: usize| {
        let mut sum = 0.0;
        for source in 0..SOURCES {
            let distance = distance(x[channel], y[channel], sources[source], sample);
            sum += heard(tables.row(source), sample, distance);
        }
        sum
    });
    compare(
        Matrix::filled((samples, CHANNELS), 0.0),
        1e-4,
        |out| generate((samples, CHANNELS), hear).collect_into(out),
        |out| {
            let rows = out.par_chunks_mut(CHANNELS).enumerate();
            rows.for_each(|(sample, row)| {
                row.fill(0.0);
                for (&source, table) in sources.iter().zip(all.chunks(len)) {
                    for ((sum, &x), &y) in row.iter_mut().zip(&x).zip(&y) {
                        *sum += heard(table, sample, distance(x, y, source, sample));
                    }
                }
            });
        },
        |out| {
            let (shape, out) = ([samples, CHANNELS, SOURCES, len], out.as_mut_ptr());
            let (x, y) = (x.as_ptr(), y.as_ptr());
            // SAFETY: the arrays have this shape, and no delay exceeds the lead.
            unsafe { cpp::delay(&shape, x, y, sources.as_ptr(), all.as_ptr(), out) }
        },
    )
}
