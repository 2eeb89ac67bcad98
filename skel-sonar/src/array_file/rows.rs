//! Splits a table into cells, at whichever separator it was saved with.

use csv::ReaderBuilder;

/// The first of those that find the most numbers is the file's. So `0,5;1,5` has decimal commas.
const SEPARATORS: [u8; 5] = [b';', b'\t', b',', b'|', b' '];

pub struct Row {
    /// Counts from 1, as an editor does.
    pub line: usize,
    /// Trimmed, and with none that is empty at the end.
    pub cells: Vec<String>,
}

pub struct Rows {
    /// Those that are not blank.
    pub rows: Vec<Row>,
    pub separator: u8,
}

impl Rows {
    pub fn split(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let numbers = |table: &Self| table.rows.iter().map(Row::numbers).sum::<usize>();
        let mut best = Self::split_at(&text, SEPARATORS[0]);
        for &separator in &SEPARATORS[1..] {
            let table = Self::split_at(&text, separator);
            if numbers(&table) > numbers(&best) {
                best = table;
            }
        }
        best
    }

    fn split_at(text: &str, separator: u8) -> Self {
        let aligned = separator == b' ';
        let text = if aligned {
            &text.replace('\t', " ")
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

            let mut cells: Vec<String> = (record.iter())
                .map(|cell| cell.trim().trim_matches('"').trim().to_owned())
                .filter(|cell| !(aligned && cell.is_empty()))
                .collect();
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
            Some(Row { line, cells })
        });
        Self {
            rows: rows.collect(),
            separator,
        }
    }
}

impl Row {
    /// A space must follow the `#`, or a spreadsheet's `#REF!` would hide a hydrophone.
    pub fn is_comment(&self) -> bool {
        let first_word = self.cells[0].split_whitespace().next();
        first_word.is_some_and(|word| word.chars().all(|letter| letter == '#'))
    }

    /// Whether it says, under a header, that the unit is the metre.
    pub fn is_metres(&self) -> bool {
        let units = self
            .cells
            .iter()
            .map(|cell| cell.trim_matches(['(', ')', '[', ']', '-']));
        (units.filter(|unit| !unit.is_empty()))
            .all(|unit| matches!(unit, "m" | "metres" | "meters"))
            && self.cells.iter().any(|cell| cell.contains('m'))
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

    fn numbers(&self) -> usize {
        let numbers = self.cells.iter().filter_map(|cell| number(cell));
        if self.is_comment() {
            0
        } else {
            numbers.count()
        }
    }
}

/// Takes a decimal comma, and the minus sign that typesetting gives.
pub fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok()
}
