//! Which channel each row of an array file belongs to.

use super::Problem;
use super::names::{CHANNEL, LABEL, has_word};
use super::table::Table;
use super::units::{number, words};
use crate::text::quote;

/// The column that numbers the channels, if there is one, and each row's number.
pub fn channels(table: &Table) -> Result<Option<(usize, Vec<u64>)>, Problem> {
    let Some(header) = &table.header else {
        return Ok(None);
    };
    let others = || (0..header.cells.len()).filter(|column| !table.axes.contains(column));
    // As `channel no.` does, and `channel gain` does not.
    let is_only = |column: usize, lists: &[&[&str]]| {
        (words(header.cell(column)).iter())
            .all(|word| lists.iter().any(|list| list.contains(&&word[..])))
    };
    let is_channel = |&column: &usize| {
        has_word(header.cell(column), &CHANNEL)
            && is_only(
                column,
                &[&CHANNEL, &LABEL, &["wav", "audio", "adc", "recorder"]],
            )
    };
    let numbers = |column: usize| {
        table
            .body
            .iter()
            .map(move |row| label_number(row.cell(column)))
    };

    let mut named = others()
        .filter(is_channel)
        .filter(|&column| numbers(column).any(|n| n.is_some()));
    if let Some(column) = named.next() {
        if named.next().is_some() {
            return Err(Problem::at(header, "must name only one column channel"));
        }
        let mut found = Vec::new();
        for (row, number) in table.body.iter().zip(numbers(column)) {
            let cell = quote(row.cell(column));
            let number = number.ok_or_else(|| {
                Problem::at(
                    row,
                    format!("channel: must be a whole number, not `{cell}`"),
                )
            })?;
            if let Some(first) = found.iter().position(|&other| other == number) {
                let line = table.body[first].line;
                return Err(Problem::at(
                    row,
                    format!("channel {number} is also on line {line}"),
                ));
            }
            found.push(number);
        }
        return Ok(Some((column, found)));
    }

    // Rows that were sorted by something else look like this, and so does an array that is wired so.
    for column in others() {
        let is_label = is_only(column, &[&LABEL]) || number(table.body[0].cell(column)).is_none();
        let numbers: Option<Vec<u64>> = numbers(column).collect();
        if is_label && numbers.is_some_and(|numbers| is_count(&numbers) && !numbers.is_sorted()) {
            let name = quote(header.cell(column));
            return Err(Problem::at(
                header,
                format!(
                    "`{name}` numbers the rows out of order, so either may be the order of the channels; \
                 name it `channel`, or add a column `channel`"
                ),
            ));
        }
    }
    Ok(None)
}

/// Whether `numbers` count up from 0 or 1, in some order.
pub fn is_count(numbers: &[u64]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted[0] <= 1
        && sorted
            .iter()
            .zip(sorted[0]..)
            .all(|(&found, wanted)| found == wanted)
}

/// The 3 of `3`, `3.0`, `ch3` or `Mic 3`.
fn label_number(cell: &str) -> Option<u64> {
    let digits = cell.trim_start_matches(|c: char| c.is_alphabetic() || " _#".contains(c));
    let digits = if digits.len() < cell.len() {
        digits.trim_start_matches('-')
    } else {
        digits
    };
    number(digits)
        .filter(|x| *x >= 0.0 && x.fract() == 0.0)
        .map(|x| x as u64)
}
