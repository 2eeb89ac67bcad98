//! Which columns of an array file hold x, y and z.

use super::rows::{Row, number};
use crate::text::quote;

const AXES: [&[&str]; 3] = [&["x"], &["y"], &["z", "depth"]];
const OTHER_UNITS: [&str; 9] = [
    "mm", "cm", "km", "ft", "feet", "inch", "inches", "yd", "deg",
];

pub struct Columns {
    /// Of x, y and, unless the array is flat, z.
    pub axes: Vec<usize>,
    /// The most cells that a row may have.
    pub width: usize,
}

impl Columns {
    /// With no header, the columns are x, y and perhaps z.
    pub fn unnamed(first: &Row, body: &[Row]) -> Result<Self, String> {
        let width = first.cells.len();
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let margin = body
            .iter()
            .filter(|row| !row.is_comment())
            .map(indent)
            .min()
            .unwrap_or(0);
        match width - margin {
            2 | 3 => Ok(Self {
                axes: (margin..width).collect(),
                width,
            }),
            count => Err(format!(
                "must have 2 or 3 columns, or a header that names x, y and z, not {count} columns"
            )),
        }
    }

    /// The columns that `header` names, given the first row of positions.
    pub fn named(header: &[String], first: Option<&Row>) -> Result<Self, String> {
        let mut axes = Vec::new();
        for names in AXES {
            let mut found = (0..header.len()).filter(|&k| has_word(&header[k], names));
            axes.extend(found.next());
            if found.next().is_some() {
                return Err(format!("must name only one column {}", names[0]));
            }
        }
        if let Some(&k) = axes.iter().find(|&&k| has_word(&header[k], &OTHER_UNITS)) {
            return Err(format!("must be in metres, not `{}`", quote(&header[k])));
        }

        // Numbers that follow y under another name may well be depths.
        let next = axes[1] + 1;
        let has_numbers = first.and_then(|row| number(row.cells.get(next)?)).is_some();
        if axes.len() == 2 && next < header.len() && next != axes[0] && has_numbers {
            let name = quote(&header[next]);
            return Err(format!(
                "has `{name}` after y, and no z; name it z, or add a column z"
            ));
        }
        Ok(Self {
            axes,
            width: header.len(),
        })
    }
}

/// The names in a row, if x and y are two of them. Where spaces separate the cells, a unit in
/// brackets belongs to the name before it, and `#` is no column.
pub fn header(row: &Row, aligned: bool) -> Option<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for cell in row.cells.iter().filter(|cell| !(aligned && *cell == "#")) {
        match names.last_mut() {
            Some(name) if aligned && cell.starts_with(['(', '[']) => *name += cell,
            _ => names.push(cell.clone()),
        }
    }
    let column = |axis: usize| names.iter().position(|name| has_word(name, AXES[axis]));
    (column(0)? != column(1)?).then_some(names)
}

/// Whether `cell` has one of `words`, as `pos_x`, `xPos` and `X (m)` have `x`.
fn has_word(cell: &str, words: &[&str]) -> bool {
    let mut spaced = String::new();
    for letter in cell.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    (spaced.to_lowercase().split(|c: char| !c.is_alphabetic())).any(|word| words.contains(&word))
}
