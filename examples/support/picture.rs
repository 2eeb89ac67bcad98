//! Reading and writing a picture, and comparing one with plain Rust.

use std::fs::{self, File};
use std::io::{BufWriter, Cursor};

use skel::prelude::*;

use super::Result;

pub type Picture = Matrix<[u8; 3]>;

/// Reads a PNG or JPEG file.
pub fn load(path: &str) -> Result<Picture> {
    let decode = || match &fs::read(path)?[..] {
        bytes @ [0x89, b'P', b'N', b'G', ..] => decode_png(bytes),
        bytes @ [0xff, 0xd8, ..] => decode_jpeg(bytes),
        _ => Err("it is neither a PNG nor a JPEG file".into()),
    };
    decode().map_err(|error| format!("cannot read {path}: {error}").into())
}

/// Transparent pixels show a white page.
fn decode_png(bytes: &[u8]) -> Result<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let size = reader.output_buffer_size().filter(|&size| size <= 1 << 32);
    let mut samples = vec![0; size.ok_or("it is over 4 GiB when unpacked")?];
    let frame = reader.next_frame(&mut samples)?;
    let pixels = samples[..frame.buffer_size()].chunks(frame.color_type.samples());
    let pixels = pixels.map(|pixel| {
        let (alpha, colours) = (u32::from(pixel[pixel.len() - 1]), &pixel[..pixel.len() - 1]);
        [0, 1, 2].map(|k| 255 - (u32::from(255 - colours[k % colours.len()]) * alpha / 255) as u8)
    });
    let shape = (frame.height as usize, frame.width as usize);
    Ok(Matrix::from_vec(shape, pixels.collect())?)
}

fn decode_jpeg(bytes: &[u8]) -> Result<Picture> {
    let options = zune_jpeg::zune_core::options::DecoderOptions::default().set_strict_mode(true);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let samples = decoder.decode()?;
    let (cols, rows) = decoder.dimensions().ok_or("it has no size")?;
    Ok(Matrix::from_vec(
        (rows, cols),
        samples.as_chunks().0.to_vec(),
    )?)
}

pub fn is_same_file(a: &str, b: &str) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// Writes a PNG file.
pub fn save(picture: &Picture, path: &str) -> Result<()> {
    animate(std::slice::from_ref(picture), path)
}

/// Writes a PNG file, which a browser plays if there are several frames.
pub fn animate(frames: &[Picture], path: &str) -> Result<()> {
    let (rows, cols) = frames[0].shape();
    let pixels = frames
        .iter()
        .map(skel::gather)
        .collect::<skel::Result<Vec<_>>>()?;
    // On a cluster, only the first rank gets the pixels.
    let Some(pixels) = pixels.into_iter().collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    let write = || -> Result<()> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = png::Encoder::new(file, cols.try_into()?, rows.try_into()?);
        encoder.set_color(png::ColorType::Rgb);
        if frames.len() > 1 {
            encoder.set_animated(frames.len().try_into()?, 0)?;
            encoder.set_frame_delay(1, 25)?;
        }
        let mut writer = encoder.write_header()?;
        for frame in &pixels {
            writer.write_image_data(frame.as_flattened())?;
        }
        Ok(writer.finish()?)
    };
    write().map_err(|error| format!("cannot write {path}: {error}"))?;
    println!("Wrote {path}: {cols} × {rows}.");
    Ok(())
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
