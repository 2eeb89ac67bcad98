//! The first table as a picture: how many times as fast as each peer skel is.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use skel_sonar::output::canvas::{self, Drawn, FONT};

use crate::race::Times;

/// In pixels.
const WIDTH: u32 = 900;
const NAMES: u32 = 330;
const ROW: u32 = 18;
const MARGINS: u32 = 80;

/// The ends of the axis. A ratio beyond them is drawn there.
const RATIOS: [f64; 2] = [1.0 / 6.0, 40.0];

/// The colour-blind can tell these apart (Okabe and Ito).
const RAYON: ShapeStyle = dot(RGBAColor(0, 114, 178, 1.0));
const FASTEST: ShapeStyle = dot(RGBAColor(230, 159, 0, 1.0));

const fn dot(color: RGBAColor) -> ShapeStyle {
    ShapeStyle {
        color,
        filled: true,
        stroke_width: 1,
    }
}

pub fn draw(mut rows: Vec<(&str, Times)>, path: &Path) -> Drawn {
    let ratios = |it: &Times| [it.rayon, it.fastest].map(|peer| peer / it.skel);
    rows.sort_by(|a, b| ratios(&a.1)[0].total_cmp(&ratios(&b.1)[0]));
    let (size, top) = (
        (WIDTH, MARGINS + ROW * rows.len() as u32),
        rows.len() as f64 - 0.5,
    );
    canvas::write_png(BufWriter::new(File::create(path)?), size, |canvas| {
        let marks = vec![0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
        let axis = (RATIOS[0]..RATIOS[1]).log_scale().with_key_points(marks);
        let mut chart = ChartBuilder::on(canvas)
            .margin(12)
            .x_label_area_size(50)
            .y_label_area_size(NAMES)
            .build_cartesian_2d(axis, -0.5..top)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .disable_y_axis()
            .x_desc("skel's speed over the peer's; right of 1× it is faster")
            .x_label_formatter(&|ratio| format!("{ratio}×"))
            .label_style((FONT, 16))
            .draw()?;
        chart.draw_series([PathElement::new([(1.0, -0.5), (1.0, top)], BLACK)])?;

        let points = |peer: usize| {
            let ratios = rows.iter().map(move |row| ratios(&row.1)[peer]);
            let ratios = ratios.map(|ratio| ratio.clamp(RATIOS[0], RATIOS[1]));
            ratios.zip((0..).map(f64::from))
        };
        let right = TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Right, VPos::Center));
        for ((name, _), (ratio, y)) in rows.iter().zip(points(0)) {
            let (start, faint) = ((RATIOS[0], y), BLACK.mix(0.15));
            chart.draw_series([PathElement::new([start, (ratio, y)], faint)])?;
            let (x, y) = chart.backend_coord(&start);
            canvas.draw_text(&name.replace('`', ""), &right, (x - 8, y))?;
        }
        // Where rayon is the fastest, its larger dot shows round the other.
        let peers = [
            ("against careful Rust under rayon", RAYON, 6),
            ("against the fastest of rayon, C++ and ISPC", FASTEST, 4),
        ];
        for (peer, (label, style, radius)) in peers.into_iter().enumerate() {
            chart
                .draw_series(points(peer).map(|point| Circle::new(point, radius, style)))?
                .label(label)
                .legend(move |(x, y)| Circle::new((x + 10, y), radius, style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE)
            .label_font((FONT, 15))
            .draw()?;
        Ok(())
    })
}
