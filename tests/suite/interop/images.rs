//! The pixels and buffers of image.

use image::{GrayImage, ImageBuffer, Luma, LumaA, Rgb, RgbImage, Rgba, imageops};
use skel::ErrorKind;
use skel::prelude::*;

use crate::support::assert_error;

fn photo() -> RgbImage {
    RgbImage::from_fn(37, 5, |x, y| {
        Rgb([x as u8, y as u8, (7 * x + 31 * y) as u8])
    })
}

#[test]
fn a_buffer_becomes_a_matrix_and_back_in_place() -> skel::Result<()> {
    let (image, mut expected) = (photo(), photo());
    let address = image.as_ptr();
    let mut matrix = Matrix::from(image);
    assert_eq!(
        (matrix.shape(), matrix[(4, 9)]),
        ((5, 37), expected[(9, 4)])
    );
    matrix.update(kernel!(|Rgb(channels): Rgb<u8>| Rgb(channels.map(|c| !c))))?;
    imageops::invert(&mut expected);
    let back = RgbImage::try_from(matrix)?;
    assert_eq!((back.as_ptr(), back), (address, expected));
    Ok(())
}

#[test]
fn spare_channels_and_capacity_are_left_out() -> skel::Result<()> {
    for (len, capacity) in [(6, 6), (6, 7), (7, 9), (10, 11)] {
        let mut channels = Vec::with_capacity(capacity);
        channels.extend(1..=len);
        let image = RgbImage::from_raw(1, 2, channels).unwrap();
        let pixels = [Rgb([1, 2, 3]), Rgb([4, 5, 6])];
        assert_eq!(skel::image::view(&image).collect_vec()?, pixels);
        assert_eq!(Matrix::from(image).into_vec()?, pixels);
    }
    let empty = Matrix::from(RgbImage::new(0, 3));
    assert_eq!(RgbImage::try_from(empty)?.dimensions(), (0, 3));
    Ok(())
}

#[test]
fn views_turn_an_image_as_the_crate_does() -> skel::Result<()> {
    let (image, mut turned) = (photo(), RgbImage::new(5, 37));
    let quarter_turn = skel::image::view(&image).transpose().flip(1);
    quarter_turn.collect_into(&mut skel::image::view_mut(&mut turned))?;
    assert_eq!(turned, imageops::rotate90(&image));
    Ok(())
}

#[test]
fn each_pixel_is_an_element() -> skel::Result<()> {
    let mix = |p: Rgb<u8>| {
        let mut wide = Rgba([p[0] as f32, p[1] as f32, p.0[2] as f32, 1.0]);
        wide.0[3] = wide[(p[0] % 3) as usize];
        (wide, LumaA([p[2] as u16, 300]), p == Rgb([1, 0, 7]))
    };
    let (wide, gray, same) = skel::image::view(&photo())
        .map(kernel!(|p: Rgb<u8>| {
            let mut wide = Rgba([p[0] as f32, p[1] as f32, p.0[2] as f32, 1.0]);
            wide.0[3] = wide[(p[0] % 3) as usize];
            (wide, LumaA([p[2] as u16, 300]), p == Rgb([1, 0, 7]))
        }))
        .unzip()?;
    let (wide, gray) = (ImageBuffer::try_from(wide)?, ImageBuffer::try_from(gray)?);
    for (x, y, &pixel) in photo().enumerate_pixels() {
        let same = same[(y as usize, x as usize)];
        assert_eq!((wide[(x, y)], gray[(x, y)], same), mix(pixel));
    }
    Ok(())
}

#[test]
fn bad_channels_and_shapes_are_errors() {
    let (image, mut out) = (photo(), RgbImage::new(5, 37));
    let beyond = skel::image::view(&image).map(kernel!(|p: Rgb<u8>| p[p[1].min(3) as usize]));
    assert_error(
        beyond.collect_vec(),
        ErrorKind::Fault,
        &["index 3", "images.rs"],
    );

    let mismatch = skel::image::view(&image).collect_into(&mut skel::image::view_mut(&mut out));
    assert_error(mismatch, ErrorKind::Shape, &["(5, 37)", "(37, 5)"]);
    assert_eq!(out, RgbImage::new(5, 37));

    let endless = GrayImage::try_from(Matrix::filled((0, 1 << 32), Luma([0])));
    assert_error(endless, ErrorKind::Shape, &["(0, 4294967296)", "image"]);
}
