//! What the examples share: their arguments, and writing a picture.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::process::ExitCode;

use skel::prelude::*;

pub type Picture = Matrix<[u8; 3]>;
pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The `main` of an example that takes `[SIZE [FILE]]` and draws a square picture.
pub fn run(name: &str, draw: fn(usize) -> Result<Picture>) -> ExitCode {
    let outcome = arguments(name).and_then(|(size, path)| {
        save(&draw(size)?, &path).map_err(|error| format!("cannot write {path}: {error}"))?;
        println!(
            "Wrote {path}: {size} × {size} on {}, equal to plain Rust.",
            Backend::current()?
        );
        Ok(())
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{name}: {error}");
            ExitCode::FAILURE
        }
    }
}

fn arguments(name: &str) -> Result<(usize, String)> {
    let usage = |problem| format!("{problem}\nusage: {name} [SIZE [FILE]]").into();
    let mut words = std::env::args().skip(1);
    let size = words.next().unwrap_or("768".into());
    let path = words.next().unwrap_or(format!("{name}.png"));
    match (size.parse(), words.next()) {
        (Ok(size @ 1..=16384), None) => Ok((size, path)),
        (_, None) => Err(usage(format!(
            "the size must be from 1 to 16384, not `{size}`"
        ))),
        (_, Some(extra)) => Err(usage(format!("unexpected argument `{extra}`"))),
    }
}

fn save(picture: &Picture, path: &str) -> Result<()> {
    let (rows, cols) = picture.shape();
    let pixels = picture.as_slice()?.as_flattened();
    let file = BufWriter::new(File::create(path)?);
    let mut encoder = png::Encoder::new(file, cols.try_into()?, rows.try_into()?);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}

/// Fails at the first item that differs from `expected(row, col)`.
pub fn check<T: Element + PartialEq>(
    actual: &Matrix<T>,
    expected: impl Fn(usize, usize) -> T,
) -> Result<()> {
    let (_, cols) = actual.shape();
    for (i, &item) in actual.as_slice()?.iter().enumerate() {
        let (row, col) = (i / cols, i % cols);
        if item != expected(row, col) {
            return Err(format!("row {row}, column {col} differs from plain Rust").into());
        }
    }
    Ok(())
}
