//! Tells an array file's titles, header and positions apart, and finds the columns of x, y and z.

use std::collections::HashSet;

use super::names::{self, AXES, LABEL, has_word};
use super::order::is_count;
use super::rows::{Row, Rows};
use super::units::{Unit, length};
use super::{Problem, spaces};
use crate::text::quote;

const TOTALS: [&str; 5] = ["total", "totals", "sum", "mean", "average"];

pub struct Table {
    /// The titles and comments.
    pub prose: Vec<Row>,
    /// Its cells are the names of the columns.
    pub header: Option<Row>,
    /// The columns of x, y and, unless the array is flat, z.
    pub axes: Vec<usize>,
    /// A row for each hydrophone.
    pub body: Vec<Row>,
}

impl Table {
    /// Gives no body if there are no positions.
    pub fn new(Rows { rows, aligned }: Rows) -> Result<Self, Problem> {
        let header = find_header(&rows, aligned)?;
        let titles = rows.iter().take_while(|row| row.is_text()).count();
        let (titles, start) = header
            .as_ref()
            .map_or((titles, titles), |&(index, _)| (index, index + 1));
        let (comments, body): (Vec<_>, _) =
            rows[start..].iter().cloned().partition(Row::is_comment);
        let mut table = Self {
            prose: [&rows[..titles], &comments].concat(),
            header: None,
            axes: Vec::new(),
            body,
        };
        match header {
            _ if table.body.is_empty() => {}
            Some((_, header)) => table.name_columns(header, aligned)?,
            None => table.count_columns(rows[..titles].last(), aligned)?,
        }
        Ok(table)
    }

    /// With no header, the columns are x, y and perhaps z.
    fn count_columns(&mut self, title: Option<&Row>, aligned: bool) -> Result<(), Problem> {
        let first = &self.body[0];
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let (margin, width) = (
            self.body.iter().map(indent).min().unwrap_or(0),
            first.cells.len(),
        );
        if let Some(title) = title {
            let (names, is_loose) = names::of_row(title, aligned);
            let is_prose = (is_loose || title.is_comment()) && !names::is_foreign_header(&names);
            if names.len() == width && !is_prose && !is_units(title) {
                let found = quote(&names.join(", "));
                return Err(Problem::at(
                    title,
                    format!("a header must name x, y and perhaps z, not `{found}`"),
                ));
            }
        }

        self.axes = (margin..width).collect();
        let count = self.axes.len();
        if !(2..=3).contains(&count) {
            let problem = format!(
                "must have 2 or 3 columns, or a header that names x, y and z, not {count} columns"
            );
            return Err(Problem::at(first, problem));
        }
        let numbers: Option<Vec<u64>> = self
            .body
            .iter()
            .map(|row| row.cell(margin).parse().ok())
            .collect();
        let places: HashSet<_> = self
            .body
            .iter()
            .map(|row| row.cells.get(margin + 1..))
            .collect();
        if count == 3
            && places.len() > 2
            && places.len() == self.body.len()
            && numbers.is_some_and(|n| is_count(&n))
        {
            let problem =
                "the first column may be x or the channel; add a header, `x,y,z` or `channel,x,y`";
            return Err(Problem::at(first, problem));
        }
        self.check_widths(width)
    }

    fn name_columns(&mut self, mut header: Row, aligned: bool) -> Result<(), Problem> {
        for (axis, letter) in AXES.iter().enumerate() {
            match names::claims(&header.cells, axis)[..] {
                [] => {}
                [column] => self.axes.push(column),
                _ => {
                    return Err(Problem::at(
                        &header,
                        format!("must name only one column {letter}"),
                    ));
                }
            }
        }
        if self.body.len() > 1 && is_units(&self.body[0]) {
            let units = self.body.remove(0).cells;
            // Spaces cannot leave a cell empty for a column that has no unit.
            let is_sparse = aligned && units.len() == self.axes.len();
            let columns = (0..header.cells.len()).filter(|k| !is_sparse || self.axes.contains(k));
            for (column, unit) in columns.zip(units) {
                header.cells[column] += &format!(" {unit}");
            }
        }
        let width = header.cells.len();
        if aligned {
            spaces::join_names(&mut self.body, &self.axes, width)?;
        }

        if self.axes.len() == 3
            && self
                .body
                .iter()
                .all(|row| row.cell(self.axes[2]).is_empty())
            && !aligned
        {
            self.axes.pop();
        } else {
            self.check_next_column(&header)?;
        }
        let is_total = |cell: &String| TOTALS.contains(&&cell.to_lowercase()[..]);
        if let Some(row) = self.body.iter().find(|row| row.cells.iter().any(is_total)) {
            return Err(Problem::at(row, "is a total and no hydrophone; remove it"));
        }
        self.header = Some(header);
        self.check_widths(width)
    }

    /// Numbers that follow y under another name may well be depths.
    fn check_next_column(&self, header: &Row) -> Result<(), Problem> {
        let next = self.axes[1] + 1;
        let is_label =
            has_word(header.cell(next), &LABEL) || has_word(header.cell(next), &names::CHANNEL);
        if self.axes.len() == 2
            && next < header.cells.len()
            && next != self.axes[0]
            && !is_label
            && length(self.body[0].cell(next)).is_some()
        {
            let name = quote(header.cell(next));
            return Err(Problem::at(
                header,
                format!("has `{name}` after y, and no z; name it z, or add a column z"),
            ));
        }
        Ok(())
    }

    fn check_widths(&self, width: usize) -> Result<(), Problem> {
        match self.body.iter().find(|row| row.cells.len() > width) {
            Some(row) => Err(Problem::at(
                row,
                format!("must have {width} columns, not {}", row.cells.len()),
            )),
            None => Ok(()),
        }
    }
}

/// The header's place among `rows`, and its names.
fn find_header(rows: &[Row], aligned: bool) -> Result<Option<(usize, Row)>, Problem> {
    let first_position = rows.iter().position(Row::is_position).unwrap_or(rows.len());
    let candidates = rows.iter().enumerate().filter(|&(index, row)| {
        row.is_text()
            && !(row.is_comment() && index > first_position)
            && names::is_header(&names::of_row(row, aligned).0)
    });
    let Some((index, row)) = candidates.max_by_key(|(_, row)| !row.is_comment()) else {
        return Ok(None);
    };
    if index > first_position {
        return Err(Problem::at(
            row,
            "the header must come before the positions",
        ));
    }

    let (names, is_loose) = names::of_row(row, aligned);
    if let Some(first) = rows[index + 1..].iter().find(|row| row.numbers() > 1)
        && (is_loose || row.is_comment())
    {
        let width = first.cells.len();
        // A sentence that mentions x, y and z is a title, if the table is as it would be without it.
        let axes: Vec<usize> = (0..3)
            .filter_map(|axis| names::claims(&names, axis).first().copied())
            .collect();
        let has_label = names
            .iter()
            .any(|name| has_word(name, &names::CHANNEL) || has_word(name, &LABEL));
        let is_plain = first.is_position() && (width == axes.len() || width == 3 && !has_label);
        if names.len() > width && is_plain && axes.is_sorted() {
            return Ok(None);
        }
        if names.len() > width && axes.iter().any(|&axis| axis >= axes.len()) {
            let (count, line) = (names.len(), first.line);
            return Err(Problem::at(
                row,
                format!(
                    "has {count} names for the {width} columns of line {line}; separate them with commas"
                ),
            ));
        }
    }
    Ok(Some((
        index,
        Row {
            cells: names,
            ..row.clone()
        },
    )))
}

/// Whether a row gives units of length, and no number.
fn is_units(row: &Row) -> bool {
    row.numbers() == 0
        && row
            .cells
            .iter()
            .filter(|cell| Unit::parse(cell).is_some())
            .count()
            > 1
}
