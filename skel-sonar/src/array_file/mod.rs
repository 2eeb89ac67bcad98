//! An array's positions, from a table as a person or a spreadsheet saves one.
//!
//! A misread row, unit or order gives a wrong bearing that looks right. So what could be read in
//! two ways is refused, and what is converted or passed over is noted.

mod lengths;
mod names;
mod order;
mod rows;
mod spaces;
mod table;
mod units;

use std::path::Path;

use self::rows::{Row, Rows};
use self::table::Table;
use self::units::{METRES, Unit};
use crate::error::{Error, Result};
use crate::geometry::Vec3;
use crate::inputs::Inputs;
use crate::text::{self, quote};

pub const MOST_HYDROPHONES: usize = 4096;
/// Titles and columns that a note spells out.
const MOST_LISTED: usize = 8;

pub struct Array {
    /// In metres along the array's axes, in the order of the channels.
    pub positions: Vec<Vec3>,
    /// Whether a column of channel numbers put the rows in another order.
    pub is_reordered: bool,
}

/// Why a file is refused.
struct Problem {
    line: usize,
    cause: String,
}

impl Problem {
    fn at(row: &Row, cause: impl Into<String>) -> Self {
        Self {
            line: row.line,
            cause: cause.into(),
        }
    }
}

/// Reads from one to `most` positions.
pub fn read(path: &Path, most: usize, inputs: &mut Inputs) -> Result<Array> {
    let name = path.display();
    let refusal = |Problem { line, cause }| Error::Input(format!("{name}:{line}: {cause}"));
    let miscounted = |count| {
        Error::Input(format!(
            "{name}: must have 1 to {most} rows of x, y and z, not {count}"
        ))
    };
    let rows = Rows::split(&text::read(path)?);
    let count = rows.rows.iter().filter(|row| !row.is_text()).count();
    if count > 2 * MOST_HYDROPHONES {
        return Err(miscounted(count));
    }
    let table = Table::new(rows).map_err(refusal)?;
    if !(1..=most).contains(&table.body.len()) {
        return Err(miscounted(table.body.len()));
    }

    let (positions, units) = lengths::positions(&table).map_err(refusal)?;
    let (column, numbers) = order::channels(&table).map_err(refusal)?.unzip();
    let mut order: Vec<usize> = (0..positions.len()).collect();
    let mut notes = notes(&table, &units, column);
    if let Some(numbers) = numbers {
        order.sort_by_key(|&row| numbers[row]);
        if !(numbers.is_sorted() && order::is_count(&numbers)) {
            let first = numbers[order[0]];
            notes.push(format!(
                "the rows are taken in the order of their channel numbers, from {first} up"
            ));
        }
    }
    inputs.add(path, notes);
    Ok(Array {
        positions: order.iter().map(|&row| positions[row]).collect(),
        is_reordered: !order.is_sorted(),
    })
}

fn notes(table: &Table, units: &[Unit], channel_column: Option<usize>) -> Vec<String> {
    let converted = units.iter().filter(|&&unit| unit != METRES);
    let mut notes: Vec<String> = converted
        .map(|unit| format!("lengths in {} are converted to metres", unit.name))
        .collect();
    let mut list = |what: &str, items: Vec<String>| {
        let shown: Vec<String> = items
            .iter()
            .take(MOST_LISTED)
            .map(|item| format!("`{}`", quote(item)))
            .collect();
        let more = if items.len() > MOST_LISTED {
            " and more"
        } else {
            ""
        };
        if !items.is_empty() {
            notes.push(format!("{what}: {}{more}", shown.join(", ")));
        }
    };
    let titles = table.prose.iter().filter(|row| !row.is_comment());
    list("taken as titles", titles.map(Row::text).collect());

    if let Some(header) = &table.header {
        let read = [channel_column, lengths::unit_column(table)];
        let unused = (0..header.cells.len())
            .filter(|&k| !table.axes.contains(&k) && !read.contains(&Some(k)));
        list(
            "columns that are not used",
            unused.map(|k| header.cell(k).to_owned()).collect(),
        );
        if names::has_word(header.cell(table.axes[0]), &["north", "northing"]) {
            notes.push("north is taken as the bow".to_owned());
        }
    }
    notes
}
