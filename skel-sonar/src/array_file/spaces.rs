//! Names that hold spaces, in a table whose cells are separated by spaces.

use std::collections::HashSet;

use super::Problem;
use super::rows::Row;
use super::units::length;

/// Brings each row down to `width` cells, if only one way leaves numbers in the columns `axes`.
pub fn join_names(body: &mut [Row], axes: &[usize], width: usize) -> Result<(), Problem> {
    let unclear = |row: &Row| {
        Problem::at(
            row,
            "it is not clear which spaces are part of a name; separate the columns with commas or tabs",
        )
    };
    for row in body.iter_mut().filter(|row| row.cells.len() > width) {
        let surplus = row.cells.len() - width;
        let starts = (0..width).filter(|k| !axes.contains(k) && length(row.cell(*k)).is_none());
        let mut readings = starts.filter_map(|start| {
            let mut cells = row.cells.clone();
            let name = cells[start..=start + surplus].join(" ");
            cells.splice(start..=start + surplus, [name]);
            axes.iter()
                .all(|&k| length(&cells[k]).is_some())
                .then_some(cells)
        });
        let Some(cells) = readings.next() else {
            continue;
        };
        if readings.any(|other| axes.iter().any(|&k| other[k] != cells[k])) {
            return Err(unclear(row));
        }
        row.cells = cells;
    }

    // `Mic 1`, `Mic 2` with a later cell left out would pass for a name and an x.
    for &axis in axes.iter().filter(|&&axis| axis > 0) {
        let is_split = |row: &&Row| {
            row.cell(axis - 1).chars().all(char::is_alphabetic)
                && row.cell(axis).parse::<u16>().is_ok()
        };
        let continues = |row: &&Row| {
            let numbered = format!("{} ", row.cell(axis - 1));
            body.iter()
                .any(|other| other.cell(axis - 1).starts_with(&numbered))
        };
        let names: HashSet<_> = body.iter().map(|row| row.cell(axis - 1)).collect();
        let all_repeat = 2 * names.len() <= body.len() && body.iter().all(|row| is_split(&row));
        if let Some(row) = body
            .iter()
            .filter(is_split)
            .find(|row| all_repeat || continues(row))
        {
            return Err(unclear(row));
        }
    }
    Ok(())
}
