//! A report as a table.

use std::cmp::Reverse;
use std::fmt;

use super::columns::write_lines;
use super::report::{Row, Total};
use super::{EventKind, Report};

const HEADINGS: [&str; 7] = [
    "location", "event", "backend", "count", "bytes", "ms", "GB/s",
];

/// The columns before this one hold words, and the others numbers.
const FIRST_NUMBER: usize = 3;

fn cells(&(location, kind, backend): &Row, total: &Total) -> [String; 7] {
    let seconds = total.time.as_secs_f64();
    let moves_data = !matches!(kind, EventKind::Compile | EventKind::CacheHit);
    let rate = (moves_data && seconds > 0.0).then(|| total.bytes as f64 / seconds / 1e9);
    [
        location.to_string(),
        kind.to_string(),
        backend.to_owned(),
        total.count.to_string(),
        total.bytes.to_string(),
        format!("{:.3}", seconds * 1e3),
        rate.map_or(String::new(), |rate| format!("{rate:.2}")),
    ]
}

/// Loops and the choices of `auto` come first, then the rows from the longest, and the totals last.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|&(&(location, kind, backend), total)| {
            (Reverse(total.time), location, kind as u8, backend)
        });
        let mut lines = vec![HEADINGS.map(String::from)];
        lines.extend(rows.iter().map(|(row, total)| cells(row, total)));
        for each in self.loops() {
            writeln!(f, "{each}")?;
        }
        for choice in self.choices() {
            writeln!(f, "{choice}")?;
        }
        write_lines(f, &lines, FIRST_NUMBER)?;
        let [kernels, transfers, compiling] = [
            self.kernel_time(),
            self.transfer_time(),
            self.compile_time(),
        ]
        .map(|time| time.as_secs_f64() * 1e3);
        write!(
            f,
            "kernels {kernels:.3} ms, transfers {transfers:.3} ms, compiling {compiling:.3} ms"
        )?;
        let count: u64 = rows.iter().map(|(_, total)| total.count).sum();
        match self.events().len() as u64 {
            kept if kept < count => write!(f, "\na trace has the first {kept} of {count} events"),
            _ => Ok(()),
        }
    }
}
