//! The positions in an array file's cells, in metres.

use super::Problem;
use super::names::{self, AXES};
use super::rows::Row;
use super::table::Table;
use super::units::{self, METRES, Unit, length, words};
use crate::geometry::{FARTHEST, Vec3};
use crate::text::quote;

/// The column that gives each row's unit, if there is one.
pub fn unit_column(table: &Table) -> Option<usize> {
    let is_unit =
        |name: &String| matches!(&words(name)[..], [.., last] if last == "unit" || last == "units");
    let names = &table.header.as_ref()?.cells;
    (0..names.len()).find(|&k| {
        let is_plain = words(&names[k]).len() == 1 && table.body[0].numbers() == table.axes.len();
        let is_length = table
            .body
            .iter()
            .any(|row| Unit::parse(row.cell(k)).is_some());
        is_unit(&names[k])
            && (is_length || is_plain && !table.body[0].cell(k).contains(char::is_numeric))
    })
}

/// Also gives the units that they were in.
pub fn positions(table: &Table) -> Result<(Vec<Vec3>, Vec<Unit>), Problem> {
    let unit_column = unit_column(table);
    let (mut lengths, mut signs) = (Vec::new(), [1.0; 3]);
    let mut column_units = [None; 3];
    if let Some(header) = &table.header {
        for (axis, &column) in table.axes.iter().enumerate() {
            (column_units[axis], signs[axis]) = names::unit_and_sign(header.cell(column), axis)
                .map_err(|e| Problem::at(header, e))?;
        }
    }
    for row in &table.body {
        let row_unit = unit_column
            .map(|column| row.cell(column))
            .filter(|cell| !cell.is_empty())
            .map(|cell| {
                let problem = format!(
                    "unit: must be m, cm, mm, inches or feet, not {}",
                    quote(cell)
                );
                Unit::parse(cell).ok_or_else(|| Problem::at(row, problem))
            });
        let row_unit = row_unit.transpose()?;
        for (axis, &column) in table.axes.iter().enumerate() {
            let (value, own) = cell(row, column, axis)?;
            let unit = agree(row, [own, row_unit, column_units[axis]])?;
            lengths.push((row, axis, signs[axis] * value, unit));
        }
    }
    check_marks(table)?;

    let spread = |axis: usize| {
        let values = || {
            lengths
                .iter()
                .filter(move |length| length.1 == axis)
                .map(|length| length.2)
        };
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    };
    let is_complete = lengths.iter().all(|length| length.3.is_some());
    let general = general_unit(table, spread(0).max(spread(1)), is_complete)?;
    let mut used: Vec<Unit> = Vec::new();
    for unit in lengths
        .iter()
        .filter_map(|length| length.3)
        .chain(general.map(|(unit, _)| unit))
    {
        if !used.contains(&unit) {
            used.push(unit);
        }
    }
    if let Some((unit, title)) = general
        && lengths
            .iter()
            .all(|length| length.3.is_some_and(|own| own != unit))
    {
        agree(title, [Some(unit), lengths[0].3])?;
    }

    let mut metres = Vec::new();
    for &(row, axis, value, unit) in &lengths {
        let unit = unit.or(general.map(|(unit, _)| unit));
        let other = used.iter().find(|&&other| other != METRES);
        if let (None, Some(other), true) = (unit, other, value != 0.0) {
            let (axis, other) = (AXES[axis], other.name);
            return Err(Problem::at(
                row,
                format!(
                    "{axis}: has no unit, while other lengths are in {other}; give each column its unit"
                ),
            ));
        }
        metres.push(unit.unwrap_or(METRES).to_metres(value));
    }
    let position = |row: &[f64]| Vec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0));
    Ok((
        metres.chunks(table.axes.len()).map(position).collect(),
        used,
    ))
}

fn cell(row: &Row, column: usize, axis: usize) -> Result<(f64, Option<Unit>), Problem> {
    length(row.cell(column))
        .filter(|(x, _)| x.abs() <= FARTHEST)
        .ok_or_else(|| {
            let (axis, allowed) = (
                AXES[axis],
                format!("a number from {} to {FARTHEST}", -FARTHEST),
            );
            Problem::at(
                row,
                match row.cell(column) {
                    "" => format!("{axis}: missing; must be {allowed}"),
                    cell => format!("{axis}: must be {allowed}, not {}", quote(cell)),
                },
            )
        })
}

/// The unit that the prose gives, and where. Prose that is unclear is no matter if every length has its own.
fn general_unit(
    table: &Table,
    extent: f64,
    is_complete: bool,
) -> Result<Option<(Unit, &Row)>, Problem> {
    let prose = table.prose.iter().map(|row| (row, row.text()));
    // A header may end as a title does: `x y z in cm`.
    let header =
        table.header.iter().map(
            |row| match row.cell(row.cells.len() - 1).split_once(" in ") {
                Some((_, unit)) if !is_complete => (row, format!("positions in {unit}")),
                _ => (row, row.remark.clone()),
            },
        );
    let remarks = table.body.iter().map(|row| (row, row.remark.clone()));

    let mut general: Option<(Unit, &Row)> = None;
    for (row, text) in prose.chain(header).chain(remarks) {
        match units::of_title(&text, extent) {
            Ok(Some(unit)) => {
                agree(row, [Some(unit), general.map(|(unit, _)| unit)])?;
                general = Some((unit, row));
            }
            Err(problem) if !is_complete => return Err(Problem::at(row, problem)),
            _ => {}
        }
    }
    Ok(general)
}

fn agree<const N: usize>(row: &Row, units: [Option<Unit>; N]) -> Result<Option<Unit>, Problem> {
    let mut given = units.into_iter().flatten();
    let first = given.next();
    match first.zip(given.find(|&other| Some(other) != first)) {
        Some((a, b)) => Err(Problem::at(
            row,
            format!(
                "has {}, but the file also gives {}; keep only one",
                a.name, b.name
            ),
        )),
        None => Ok(first),
    }
}

/// Beside `0.5` or `750`, `1,250` might be a thousand times what it seems, and so might `1.250`.
fn check_marks(table: &Table) -> Result<(), Problem> {
    let cells =
        || (table.body.iter()).flat_map(|row| table.axes.iter().map(move |&k| (row, row.cell(k))));
    let first_with =
        |mark: char| cells().find(|(_, cell)| cell.trim_end_matches(mark).contains(mark));
    if let (Some((comma, _)), Some((point, _))) = (first_with(','), first_with('.')) {
        return Err(Problem::at(
            comma,
            format!(
                "has a decimal comma, and line {} a point; use only one",
                point.line
            ),
        ));
    }

    let size = |cell: &str| length(cell).map_or(0.0, |(x, _)| x.abs());
    let may_be_thousands = |cell: &str| {
        cell.split_once(['.', ',']).is_none_or(|(_, rest)| {
            size(cell) >= 1.0 && rest.bytes().take_while(u8::is_ascii_digit).count() == 3
        })
    };
    match first_with(',').or(first_with('.')) {
        Some((row, cell))
            if cells().all(|(_, cell)| may_be_thousands(cell))
                && cells().any(|(_, cell)| !cell.contains(['.', ',']) && size(cell) >= 100.0) =>
        {
            Err(Problem::at(
                row,
                format!(
                    "{} may be thousands; leave out the mark, or add a decimal",
                    quote(cell)
                ),
            ))
        }
        _ => Ok(()),
    }
}
