//! Draws a PNG file, with a font that is built into the program.

use std::error::Error;
use std::io::Write;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;

pub const FONT: &str = "sans-serif";

pub type Canvas<'a> = DrawingArea<BitMapBackend<'a>, Shift>;
pub type Drawn = Result<(), Box<dyn Error>>;

/// `draw` gets a white canvas of `size` pixels.
pub fn write_png(
    mut file: impl Write,
    size: (u32, u32),
    draw: impl FnOnce(&Canvas) -> Drawn,
) -> Drawn {
    register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
        .map_err(|_| "the built-in font is damaged")?;
    let mut pixels = vec![u8::MAX; 3 * (size.0 * size.1) as usize];
    draw(&BitMapBackend::with_buffer(&mut pixels, size).into_drawing_area())?;

    let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file.flush()?)
}
