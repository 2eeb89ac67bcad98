//! Writing a picture, and comparing one with plain Rust.

use std::fs::File;
use std::io::BufWriter;

use skel::prelude::*;

use super::Result;

pub type Picture = Matrix<[u8; 3]>;

/// Writes a PNG file.
pub fn save(picture: &Picture, path: &str) -> Result<()> {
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
    println!("All {} items are equal to plain Rust.", actual.len());
    Ok(())
}
