//! skel against itself: chains beside separate calls, and windows of two widths.

use skel::prelude::*;

use crate::compare::{check, uniform};
use crate::images::image;
use crate::race::{direct, race};

const STEPS: usize = 100;

fn blank(side: usize) -> Matrix<f32> {
    Matrix::filled((side, side), 0.0)
}

/// The time of a fused blur, dilate and subtract, as a share of that of three calls.
pub fn fusion(side: usize) -> skel::Result<f64> {
    let image = image(side)?;
    let blur = kernel!(|w: Window2<f32>| {
        let mut sum = 0.0;
        for row in -1..=1 {
            sum += w[(row, -1)] + w[(row, 0)] + w[(row, 1)];
        }
        sum * (1.0 / 9.0)
    });
    let dilate = kernel!(|w: Window2<f32>| {
        let mut most = w[(0, 0)];
        for row in -1..=1 {
            most = most.max(w[(row, -1)]).max(w[(row, 0)]).max(w[(row, 1)]);
        }
        most
    });
    let subtract = kernel!(|dilated: f32, pixel: f32| dilated - pixel);

    let blurring = image.stencil((1, 1), Edge::Clamp, blur);
    let chain = (blurring.stencil((1, 1), Edge::Clamp, dilate))
        .zip(&image)
        .map(subtract);
    let [mut fused, mut blurred, mut dilated, mut separate] = [(); 4].map(|()| blank(side));
    let mut calls = || {
        blurring.collect_into(&mut blurred)?;
        (blurred.stencil((1, 1), Edge::Clamp, dilate)).collect_into(&mut dilated)?;
        dilated
            .zip(&image)
            .map(subtract)
            .collect_into(&mut separate)
    };
    let [one, three] = race([
        direct(|| chain.collect_into(&mut fused).unwrap()),
        direct(|| calls().unwrap()),
    ]);
    check(
        "separate calls",
        separate.as_slice()?,
        fused.as_slice()?,
        0.0,
    );
    Ok(one / three)
}

/// The time of `iterate`, as a share of that of one call for each step.
pub fn iterate(side: usize) -> skel::Result<f64> {
    let diffuse = crate::diffusion::diffuse();
    let together = |grid: &mut Matrix<f32>| {
        grid.iterate(STEPS, |grid| grid.stencil((1, 1), Edge::Clamp, diffuse))
    };
    let mut next = blank(side);
    let mut apart = |grid: &mut Matrix<f32>| -> skel::Result<()> {
        for _ in 0..STEPS {
            (grid.stencil((1, 1), Edge::Clamp, diffuse)).collect_into(&mut next)?;
            std::mem::swap(grid, &mut next);
        }
        Ok(())
    };
    let (mut iterated, mut stepped) = (image(side)?, image(side)?);
    together(&mut iterated)?;
    apart(&mut stepped)?;
    check(
        "separate calls",
        stepped.as_slice()?,
        iterated.as_slice()?,
        0.0,
    );
    let [one, many] = race([
        direct(|| together(&mut iterated).unwrap()),
        direct(|| apart(&mut stepped).unwrap()),
    ]);
    Ok(one / many)
}

/// The time of a sliding sum of width 255 over that of one of width 15.
pub fn sliding_sum(len: usize) -> skel::Result<f64> {
    const RADII: [usize; 2] = [7, 127];
    let signal = Vector::from(uniform(len, 1, 0.0, 1.0));
    let add = kernel!(|a: f32, b: f32| a + b);
    let sum = |radius: usize, out: &mut Vector<f32>| {
        let sums = signal.slide(radius, Edge::Valid, add);
        sums.collect_into(out).unwrap();
    };
    let [mut narrow, mut wide] = RADII.map(|radius| Vector::filled(signal.len() - 2 * radius, 0.0));
    let [short, long] = race([
        direct(|| sum(RADII[0], &mut narrow)),
        direct(|| sum(RADII[1], &mut wide)),
    ]);
    for (radius, sums) in RADII.into_iter().zip([narrow, wide]) {
        let windows = signal.as_slice()?.windows(2 * radius + 1);
        let plain = Vec::from_iter(windows.map(|window| window.iter().sum::<f32>()));
        check("a plain loop", &plain, sums.as_slice()?, 1e-4);
    }
    Ok(long / short)
}
