//! What the names in a header say of their columns.

use super::rows::Row;
use super::units::{Unit, words};
use crate::text::quote;

pub const AXES: [&str; 3] = ["x", "y", "z"];
/// For each axis, the words for its own direction and for the opposite one.
const DIRECTIONS: [[&[&str]; 2]; 3] = [
    [
        &["forward", "fwd", "north", "northing"],
        &["aft", "astern", "south"],
    ],
    [
        &["starboard", "stbd", "right", "east", "easting"],
        &["port", "left", "west"],
    ],
    [&["depth", "down"], &["up", "height"]],
];
const NO_LENGTHS: [&str; 13] = [
    "deg",
    "degrees",
    "rad",
    "radians",
    "px",
    "pixels",
    "wavelengths",
    "lambda",
    "λ",
    "nm",
    "mils",
    "miles",
    "fathoms",
];
const OTHER_COORDINATES: [&str; 15] = [
    "lat",
    "lon",
    "latitude",
    "longitude",
    "r",
    "range",
    "radius",
    "theta",
    "phi",
    "az",
    "azimuth",
    "bearing",
    "angle",
    "east",
    "north",
];
/// Words that go with the one before, as in `serial number` and `gain dB`.
const SUFFIXES: [&str; 10] = [
    "number",
    "no",
    "nr",
    "name",
    "pos",
    "position",
    "coord",
    "coordinate",
    "offset",
    "db",
];
pub const CHANNEL: [&str; 4] = ["channel", "chan", "ch", "track"];
pub const LABEL: [&str; 14] = [
    "id",
    "no",
    "nr",
    "n",
    "num",
    "number",
    "index",
    "idx",
    "mic",
    "microphone",
    "hydrophone",
    "sensor",
    "element",
    "input",
];

pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&&word[..]))
}

/// The names that a row would give as a header, and whether spaces had to tell them apart.
pub fn of_row(row: &Row, aligned: bool) -> (Vec<String>, bool) {
    if !aligned && row.cells.len() > 1 {
        return (row.cells.clone(), false);
    }
    let (text, mut names) = (row.cells.join(" "), Vec::<String>::new());
    for word in text
        .split([' ', '\t', ',', ';', '|'])
        .filter(|word| !["", "#"].contains(word))
    {
        let is_suffix = word.starts_with(['(', '['])
            || Unit::parse(word).is_some()
            || SUFFIXES.contains(&word.to_lowercase().trim_end_matches('.'));
        match names.last_mut() {
            Some(name) if is_suffix || name.contains('(') && !name.contains(')') => {
                *name = format!("{name} {word}")
            }
            _ => names.push(word.to_owned()),
        }
    }
    (names, true)
}

/// The columns that claim an axis: by its letter or, if none does, by its direction.
pub fn claims(names: &[String], axis: usize) -> Vec<usize> {
    let all = || 0..names.len();
    let lettered: Vec<usize> = all()
        .filter(|&k| has_word(&names[k], &AXES[axis..=axis]))
        .collect();
    let directed =
        all().filter(|&k| has_word(&names[k], DIRECTIONS[axis][0]) && !has_word(&names[k], &AXES));
    if lettered.is_empty() {
        directed.collect()
    } else {
        lettered
    }
}

/// Whether x and y are two of `names`, and z neither of those.
pub fn is_header(names: &[String]) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| claims(names, axis).first().copied());
    x.is_some() && y.is_some() && x != y && z != x && z != y
}

/// Whether `names` look like a header's, though x and y are not among them.
pub fn is_foreign_header(names: &[String]) -> bool {
    let is_any = |list: &[&str]| names.iter().any(|name| has_word(name, list));
    is_any(&OTHER_COORDINATES) || is_any(&AXES) || is_any(&CHANNEL) || is_any(&["id"])
}

/// The unit in the name of an axis's column, and −1 if it points the other way.
pub fn unit_and_sign(name: &str, axis: usize) -> Result<(Option<Unit>, f64), String> {
    let shown = quote(name);
    let is_direction = |words: &[&[&str]; 2]| words.iter().any(|list| has_word(name, list));
    if (0..3).any(|other| other != axis && is_direction(&DIRECTIONS[other])) {
        return Err(format!(
            "has `{shown}`, but x is forward or north, y to starboard or east, and z down; rename the columns"
        ));
    }
    let words = words(name);
    let units: Vec<_> = Unit::among(&words).collect();
    let is_explained = !units.is_empty() || is_direction(&DIRECTIONS[axis]);
    let has_brackets = name
        .split_once(['(', '['])
        .is_some_and(|(before, _)| has_word(before, &AXES));
    if has_word(name, &NO_LENGTHS)
        || name.contains('°')
        || units.len() > 1
        || has_brackets && !is_explained
    {
        return Err(format!(
            "must be in m, cm, mm, inches or feet, not `{shown}`"
        ));
    }
    let sign = if has_word(name, DIRECTIONS[axis][1]) {
        -1.0
    } else {
        1.0
    };
    Ok((units.first().map(|&(_, unit)| unit), sign))
}
