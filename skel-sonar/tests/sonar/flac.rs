//! Reading FLAC files.

use std::io::Cursor;

use flac_codec::encode::{FlacSampleWriter, Options};

use crate::wav::read_with_notes;

/// A file of 700 samples of three channels, in blocks of 256, and its values.
fn encode(bits: u32) -> (Vec<u8>, Vec<f32>) {
    let full = 2_f64.powi(bits as i32 - 1);
    let integers: Vec<i32> = (0..2100)
        .map(|i| (0.9 * full * f64::from(i).sin()) as i32)
        .collect();
    let mut file = Cursor::new(Vec::new());
    let options = Options::fast().block_size(256).unwrap().no_padding();
    let mut writer = FlacSampleWriter::new(&mut file, options, 8000, bits, 3, None).unwrap();
    writer.write(&integers).unwrap();
    writer.finalize().unwrap();
    (
        file.into_inner(),
        integers
            .iter()
            .map(|&x| (f64::from(x) / full) as f32)
            .collect(),
    )
}

#[test]
fn every_depth_has_a_full_scale_of_one() {
    for bits in [8, 16, 24, 32] {
        let (file, values) = encode(bits);
        assert_eq!(read_with_notes(&file), Ok((values, String::new())));
    }
}

#[test]
fn a_count_that_was_never_finished_loses_no_sample() {
    let (mut file, values) = encode(16);
    let tagged = [&file[..], b"TAG", &[b' '; 125]].concat();
    assert_eq!(read_with_notes(&tagged).unwrap().0, values);
    for count in [0_u32, 300] {
        file[22..26].copy_from_slice(&count.to_be_bytes());
        let (found, notes) = read_with_notes(&file).unwrap();
        assert!(
            found == values && notes.contains("all 700 samples"),
            "{notes}"
        );
    }
}

#[test]
fn a_file_that_is_cut_or_damaged_is_refused() {
    let mut file = encode(16).0;
    for length in (4..file.len()).step_by(41) {
        let error = read_with_notes(&file[..length]).unwrap_err();
        assert!(error.contains("is truncated"), "{error}");
    }
    let middle = file.len() / 2;
    file[middle] ^= 1;
    let error = read_with_notes(&file).unwrap_err();
    assert!(error.contains("damaged after 256 samples"), "{error}");
}
