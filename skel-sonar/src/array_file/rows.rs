//! Splits a table into cells, at whichever separator it was saved with.

use std::cmp::Reverse;

use csv::ReaderBuilder;

use super::units::{Unit, length, number};

/// Of those that fit equally well, the first is the file's. So `0,5;1,5` has decimal commas, and
/// the names between tabs keep their spaces.
const SEPARATORS: [u8; 5] = [b';', b'\t', b'|', b',', b' '];

#[derive(Clone)]
pub struct Row {
    /// Counts from 1, as an editor does.
    pub line: usize,
    /// Trimmed, and with none that is empty at the end.
    pub cells: Vec<String>,
    /// What follows a `#` at its end.
    pub remark: String,
}

pub struct Rows {
    /// Those that are not blank.
    pub rows: Vec<Row>,
    /// Whether spaces separate the cells.
    pub aligned: bool,
}

impl Rows {
    pub fn split(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let tables = SEPARATORS
            .into_iter()
            .map(|separator| Self::split_at(&text, separator));
        tables
            .min_by_key(Self::misfit)
            .expect("there are separators")
    }

    /// The more rows that could be positions the better, and the fewer cells of several numbers.
    fn misfit(&self) -> (Reverse<usize>, usize) {
        let is_glued = |cell: &&String| {
            cell.contains([' ', '\t']) && cell.split_whitespace().all(|word| number(word).is_some())
        };
        let positions = || self.rows.iter().filter(|row| row.numbers() > 1);
        let glued = positions().flat_map(|row| &row.cells).filter(is_glued);
        (Reverse(positions().count()), glued.count())
    }

    fn split_at(text: &str, separator: u8) -> Self {
        let aligned = separator == b' ';
        let text = if aligned {
            &text.replace(['\t', '\u{a0}'], " ")
        } else {
            text
        };
        let mut reader = (ReaderBuilder::new().has_headers(false).flexible(true))
            .delimiter(separator)
            .from_reader(text.as_bytes());
        // Text that is in memory, in rows of any length, has no errors.
        let records = reader.records().map_while(Result::ok);
        let rows = records.filter_map(|record| {
            // A record's position is that of the empty lines before it.
            let position = record.position()?;
            let rest = text.as_bytes()[position.byte() as usize..].iter();
            let line = position.line() as usize + rest.take_while(|&&b| b == b'\n').count();
            Row::new(line, record.iter(), aligned)
        });
        Self {
            rows: rows.collect(),
            aligned,
        }
    }
}

impl Row {
    fn new<'a>(line: usize, fields: impl Iterator<Item = &'a str>, aligned: bool) -> Option<Self> {
        let (mut cells, mut remark) = (Vec::<String>::new(), String::new());
        for field in fields
            .map(str::trim)
            .filter(|field| !(aligned && field.is_empty()))
        {
            // A quote that only ends a cell is an inch.
            let cell = field
                .strip_prefix('"')
                .map_or(field, |rest| rest.trim_matches('"').trim());
            match cells.last_mut() {
                Some(_) if !remark.is_empty() || aligned && cell == "#" => {
                    remark = remark + cell + " "
                }
                Some(last) if aligned && number(last).is_some() && Unit::parse(cell).is_some() => {
                    *last = format!("{last} {cell}");
                }
                _ => cells.push(cell.to_owned()),
            }
        }
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        // A rule under a header, or a fence round a pasted table, is as good as blank.
        if cells.iter().all(|cell| {
            cell.starts_with("```") || cell.trim_matches(['-', '=', ':', ' ']).is_empty()
        }) {
            return None;
        }
        let last = cells.last_mut()?;
        if let Some((cell, rest)) = last.split_once(" # ") {
            (remark, *last) = (rest.to_owned(), cell.trim_end().to_owned());
        }
        Some(Self {
            line,
            cells,
            remark,
        })
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn text(&self) -> String {
        self.cells.join(" ") + " " + &self.remark
    }

    /// A space must follow the `#`, or a spreadsheet's `#REF!` would hide a hydrophone.
    pub fn is_comment(&self) -> bool {
        let first_word = self.cells[0].split_whitespace().next();
        first_word.is_some_and(|word| word.chars().all(|letter| letter == '#'))
    }

    /// Whether it has more words than numbers, as a title has and a mistyped position has not.
    pub fn is_text(&self) -> bool {
        let filled = self.cells.iter().filter(|cell| !cell.is_empty());
        self.is_comment() || filled.count() > 2 * self.numbers()
    }

    /// Whether it is numbers alone.
    pub fn is_position(&self) -> bool {
        self.cells.len() > 1 && self.numbers() == self.cells.len()
    }

    pub fn numbers(&self) -> usize {
        let numbers = self.cells.iter().filter_map(|cell| length(cell));
        if self.is_comment() {
            0
        } else {
            numbers.count()
        }
    }
}
