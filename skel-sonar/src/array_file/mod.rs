//! An array's positions, from a CSV file as a person or a spreadsheet saves one.
//!
//! A row that is skipped or misread would shift every later channel, so what could be
//! read in two ways is refused.

mod columns;
mod rows;

use std::fmt::Display;
use std::path::Path;

use self::columns::Columns;
use self::rows::{Row, Rows};
use crate::error::{Error, Result};
use crate::geometry::{FARTHEST, Vec3};
use crate::text::{self, quote};

pub const MOST_HYDROPHONES: usize = 4096;

/// Reads from one to `most` positions, along the array's axes.
pub fn read(path: &Path, most: usize) -> Result<Vec<Vec3>> {
    let file = File { path, most };
    let Rows { rows, separator } = Rows::split(&text::read(path)?);
    let (columns, body) = file.find_columns(&rows, separator == b' ')?;
    let body: Vec<&Row> = body.iter().filter(|row| !row.is_comment()).collect();
    if !(1..=most).contains(&body.len()) {
        return Err(file.miscounted(body.len()));
    }
    let positions = body.iter().map(|row| file.position(row, &columns));
    let positions = positions.collect::<Result<_>>()?;
    file.check_decimal_marks(&body, &columns)?;
    Ok(positions)
}

struct File<'a> {
    path: &'a Path,
    most: usize,
}

impl File<'_> {
    /// Also gives the rows that follow the titles and the header.
    fn find_columns<'r>(&self, rows: &'r [Row], aligned: bool) -> Result<(Columns, &'r [Row])> {
        let mut headers = rows.iter().enumerate().filter_map(|(index, row)| {
            let names = columns::header(row, aligned)?;
            let first = rows[index + 1..]
                .iter()
                .find(|row| !row.is_comment() && !row.is_metres());
            // A sentence that mentions x and y is a title.
            let is_title = first.is_some_and(|first| {
                columns::header(first, aligned).is_some()
                    || (aligned || row.is_comment()) && first.cells.len() != names.len()
            });
            (row.is_text() && !is_title).then_some((index, names, first))
        });
        if let Some((index, names, first)) = headers.next() {
            if rows[..index].iter().any(Row::is_position) {
                return Err(self.error(&rows[index], "the header must come before the positions"));
            }
            let columns = Columns::named(&names, first).map_err(|e| self.error(&rows[index], e))?;
            let has_units = rows.get(index + 1).is_some_and(Row::is_metres);
            return Ok((columns, &rows[index + 1 + usize::from(has_units)..]));
        }

        let (titles, body) = rows.split_at(rows.iter().take_while(|row| row.is_text()).count());
        let first = body.first().ok_or_else(|| self.miscounted(0))?;
        let columns = Columns::unnamed(first, body).map_err(|e| self.error(first, e))?;
        match titles.last() {
            Some(row) if !row.is_comment() && !aligned && row.cells.len() == columns.width => {
                let found = quote(&row.cells.join(", "));
                Err(self.error(
                    row,
                    format!("a header must name x, y and perhaps z, not `{found}`"),
                ))
            }
            _ => Ok((columns, body)),
        }
    }

    fn position(&self, row: &Row, columns: &Columns) -> Result<Vec3> {
        let (width, found) = (columns.width, row.cells.len());
        if found > width {
            return Err(self.error(row, format!("must have {width} columns, not {found}")));
        }
        let mut position = [0.0; 3];
        for ((value, &column), axis) in position.iter_mut().zip(&columns.axes).zip(["x", "y", "z"])
        {
            let cell = row.cells.get(column).map_or("", String::as_str);
            *value = (rows::number(cell).filter(|x| x.abs() <= FARTHEST)).ok_or_else(|| {
                let allowed = format!("a number from {} to {FARTHEST}", -FARTHEST);
                match cell {
                    "" => self.error(row, format!("{axis}: missing; must be {allowed}")),
                    _ => self.error(
                        row,
                        format!("{axis}: must be {allowed}, not {}", quote(cell)),
                    ),
                }
            })?;
        }
        Ok(Vec3::new(position[0], position[1], position[2]))
    }

    /// Beside `0.5`, `1,250` might be a thousand times what it seems, and so might the reverse.
    fn check_decimal_marks(&self, body: &[&Row], columns: &Columns) -> Result<()> {
        let first_with = |mark: char| {
            let has = |cell: &String| cell.trim_end_matches(mark).contains(mark);
            (body.iter()).find(|row| columns.axes.iter().any(|&k| has(&row.cells[k])))
        };
        match (first_with(','), first_with('.')) {
            (Some(comma), Some(point)) => Err(self.error(
                comma,
                format!(
                    "has a decimal comma, and line {} a point; use only one",
                    point.line
                ),
            )),
            _ => Ok(()),
        }
    }

    fn miscounted(&self, count: usize) -> Error {
        let (name, most) = (self.path.display(), self.most);
        Error::Input(format!(
            "{name}: must have 1 to {most} rows of x, y and z, not {count}"
        ))
    }

    fn error(&self, row: &Row, problem: impl Display) -> Error {
        Error::Input(format!("{}:{}: {problem}", self.path.display(), row.line))
    }
}
