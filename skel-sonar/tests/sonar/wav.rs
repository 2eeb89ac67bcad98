//! Reading WAV files, which these tests put together byte by byte.

use std::fs;

use skel_sonar::audio::Reader;
use skel_sonar::inputs::Inputs;

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let padding = &[0][..body.len() % 2];
    [name, &(body.len() as u32).to_le_bytes(), body, padding].concat()
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// The body of a plain `fmt ` chunk, for values of `width` bytes.
fn format(tag: u16, rate: u32, channels: u16, width: u16) -> Vec<u8> {
    let row = channels * width;
    let words = [tag, channels].map(u16::to_le_bytes).concat();
    let rates = [rate, rate * u32::from(row)].map(u32::to_le_bytes).concat();
    [
        words,
        rates,
        [row, 8 * width].map(u16::to_le_bytes).concat(),
    ]
    .concat()
}

fn extensible(tag: u16, width: u16, valid_bits: u16) -> Vec<u8> {
    let words = [22, valid_bits, 0, 0, tag].map(u16::to_le_bytes).concat();
    let guid = b"\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71";
    [&format(0xFFFE, 8000, 2, width)[..], &words, guid].concat()
}

fn file(format: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[&chunk(b"fmt ", format), &chunk(b"data", data)])
}

pub fn float_file(rate: u32, channels: u16, values: &[f64]) -> Vec<u8> {
    let data: Vec<u8> = values
        .iter()
        .flat_map(|&x| (x as f32).to_le_bytes())
        .collect();
    file(&format(3, rate, channels, 4), &data)
}

fn read(bytes: &[u8]) -> Result<Vec<f32>, String> {
    read_with_notes(bytes).map(|(values, _)| values)
}

pub fn read_with_notes(bytes: &[u8]) -> Result<(Vec<f32>, String), String> {
    let mut inputs = Inputs::default();
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.wav");
    fs::write(&path, bytes).unwrap();
    let mut reader = Reader::open(&path, &mut inputs).map_err(|error| error.to_string())?;
    reader.check().map_err(|error| error.to_string())?;
    let mut values = Vec::new();
    while let Some(block) = reader.next_block().unwrap() {
        values.extend(block);
    }
    assert_eq!(
        values.len(),
        reader.header().samples * reader.header().channels
    );
    Ok((values, inputs.notes.concat()))
}

const VALUES: [f32; 4] = [0.5, -1.0, -0.25, 0.0];
const PCM_16: [u8; 8] = [0, 0x40, 0, 0x80, 0, 0xE0, 0, 0];

#[test]
fn every_encoding_gives_the_same_values() {
    let pcm = |width: usize| {
        let wide = VALUES.map(|x| ((x * 2_f32.powi(31)) as i32).to_le_bytes());
        wide.iter()
            .flat_map(|bytes| &bytes[4 - width..])
            .copied()
            .collect()
    };
    let encodings: [(u16, u16, Vec<u8>); 6] = [
        (1, 1, vec![192, 0, 96, 128]),
        (1, 2, PCM_16.to_vec()),
        (1, 3, pcm(3)),
        (1, 4, pcm(4)),
        (3, 4, VALUES.map(f32::to_le_bytes).concat()),
        (3, 8, VALUES.map(|x| f64::from(x).to_le_bytes()).concat()),
    ];
    for (tag, width, data) in encodings {
        let plain = format(tag, 8000, 2, width);
        let longer = [&plain[..], &[0, 0]].concat();
        for format in [plain, longer, extensible(tag, width, 8 * width)] {
            assert_eq!(read(&file(&format, &data)).unwrap(), VALUES, "{format:?}");
        }
    }
    assert_eq!(read(&file(&extensible(1, 4, 24), &pcm(4))).unwrap(), VALUES);
    let least_bits = read(&file(&format(1, 8000, 2, 3), &[1, 0, 0, 255, 255, 255]));
    assert_eq!(least_bits.unwrap(), [2_f32.powi(-23), -(2_f32.powi(-23))]);
}

#[test]
fn other_chunks_and_unknown_sizes_change_nothing() {
    let (format, data) = (
        chunk(b"fmt ", &format(1, 8000, 2, 2)),
        chunk(b"data", &PCM_16),
    );
    let (odd, list) = (chunk(b"bext", b"odd"), chunk(b"LIST", b"INFOmore"));
    let unsized_data = [b"data", &[0xFF; 4][..], &PCM_16].concat();
    let sizes = chunk(b"ds64", &[0_u64, 8, 2].map(u64::to_le_bytes).concat());
    let rf64 = [
        b"RF64",
        &riff(&[&sizes, &format, &unsized_data, &list])[4..],
    ]
    .concat();
    for bytes in [
        riff(&[&odd, &format, &list, &data, &odd]),
        riff(&[&format, &unsized_data]),
        rf64,
    ] {
        assert_eq!(read(&bytes).unwrap(), VALUES);
    }
}

#[test]
fn twenty_four_bits_are_found_at_either_end_of_four_bytes() {
    let integers = [300_001, -70_003, 5, -2_000_000_i32];
    let wanted = integers.map(|x| x as f32 / 8_388_608.0);
    let mut plain = format(1, 8000, 2, 4);
    plain[14] = 24;
    for (format, stored, is_low) in [
        (&plain, integers.map(|x| x & 0xFF_FFFF), true),
        (&plain, integers, true),
        (&extensible(1, 4, 24), integers, true),
        (&extensible(1, 4, 32), integers.map(|x| x & 0xFF_FFFF), true),
        (&plain, integers.map(|x| x << 8), false),
    ] {
        let (values, notes) =
            read_with_notes(&file(format, &stored.map(i32::to_le_bytes).concat())).unwrap();
        assert_eq!(
            (&values[..], notes.contains("at the low end")),
            (&wanted[..], is_low)
        );
    }
    // These are only quiet.
    for (format, stored) in [(plain, [256, -512]), (format(1, 8000, 2, 4), [3, -7])] {
        let values = read(&file(&format, &stored.map(i32::to_le_bytes).concat())).unwrap();
        assert_eq!(values, stored.map(|x| x as f32 / 2_f32.powi(31)));
    }
}

/// A file whose header claims `size` bytes of samples, and that ends with `rest`.
fn claiming(size: u32, rest: &[u8]) -> Vec<u8> {
    let header = file(&format(1, 8000, 2, 2), &[]);
    [&header[..40], &size.to_le_bytes(), rest].concat()
}

#[test]
fn a_size_that_was_never_finished_loses_no_sample() {
    for (size, note) in [
        (0, "does not give its length; all 2 samples"),
        (0x7FFF_F000, "does not give its length"),
        (0x7FFF_FFFF, "does not give its length"),
        (0x8000_0000, "does not give its length"),
        (u32::MAX, "does not give its length"),
        (4, "gives only 1 samples; all 2 samples"),
    ] {
        for end in [&[][..], &chunk(b"LIST", b"INFOmore"), &[1, 2, 3]] {
            let (values, notes) =
                read_with_notes(&claiming(size, &[&PCM_16, end].concat())).unwrap();
            assert_eq!(values, VALUES, "{size} {end:?}");
            assert!(
                notes.contains(note) && notes.contains("cut short") == (end.len() == 3),
                "{notes}"
            );
        }
    }
    let tagged = claiming(8, &[&PCM_16[..], b"TAG", &[b' '; 125]].concat());
    assert_eq!(
        read_with_notes(&tagged),
        Ok((VALUES.to_vec(), String::new()))
    );
}

/// Other systems would write out the 4 GiB of the file's hole.
#[cfg(unix)]
#[test]
fn a_size_that_wrapped_at_4_gib_loses_no_sample() {
    use std::os::unix::fs::FileExt;

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, claiming(8, &PCM_16)).unwrap();
    file.as_file()
        .write_all_at(&chunk(b"note", b"after it"), 52 + (1 << 32))
        .unwrap();
    let mut inputs = Inputs::default();
    let mut reader = Reader::open(file.path(), &mut inputs).unwrap();
    assert_eq!(reader.header().samples, 2 + (1 << 30));
    assert_eq!(reader.next_block().unwrap().unwrap()[..4], VALUES);
    assert!(inputs.notes[0].contains("wrapped at 4 GiB"));
}

#[test]
fn a_long_file_is_read_in_order() {
    let values: Vec<f64> = (0..150_000).map(f64::from).collect();
    assert!(
        read(&float_file(8000, 3, &values))
            .unwrap()
            .into_iter()
            .map(f64::from)
            .eq(values)
    );
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let whole = file(&extensible(1, 2, 16), &PCM_16);
    for length in 0..whole.len() {
        let error = read(&whole[..length]).unwrap_err();
        assert!(error.contains("a.wav: it is truncated"), "{error}");
    }
}

#[test]
fn what_is_not_samples_is_refused() {
    for (bytes, message) in [
        (b"OggS and so forth".to_vec(), "not a WAV or FLAC file"),
        (riff(&[&chunk(b"data", &PCM_16)]), "no format precedes"),
        (
            file(&format(7, 8000, 2, 1), &PCM_16),
            "not 8-bit samples in format 7",
        ),
        (
            file(&format(1, 8000, 0, 2), &PCM_16),
            "at least one channel",
        ),
        (
            file(&format(1, 0, 2, 2), &PCM_16),
            "sample rate must be from",
        ),
        (file(&format(1, 8000, 3, 2), &PCM_16), "it is truncated"),
        (file(&format(1, 8000, 2, 2), &[]), "at least one sample"),
        (
            float_file(8000, 2, &[0.0, 0.0, f64::INFINITY, 0.0]),
            "sample 2 of channel 1: must be",
        ),
    ] {
        let error = read(&bytes).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
