//! A run as Markdown tables, padded so that they read well in a terminal too.

use clap::ValueEnum;

use crate::cases::Sweep;
use crate::contenders::{ONE_THREAD, UNDER_RAYON};
use crate::record::{Line, Record, Run};

pub fn markdown(run: &Run) -> String {
    let mut text = "# The sonar benchmark\n\n".to_owned();
    text.extend(run.notes.iter().map(|note| format!("- {note}\n")));
    text += "\nTimes are medians, in milliseconds for a block. `a + b` is the kernel and then the \
             transfer.\nA speed-up counts both. The spread is the interquartile range of the \
             kernel's times.\n";
    for &sweep in Sweep::value_variants() {
        for &kernel in sweep.kernels() {
            let lines = run.lines(sweep, kernel);
            if !lines.is_empty() {
                let rows = if sweep == Sweep::Base {
                    base(run, &lines)
                } else {
                    along(&lines)
                };
                text += &format!("\n## {kernel}: {sweep}\n\n{}", padded(&rows));
            }
        }
    }
    text
}

fn base(run: &Run, lines: &[Line]) -> Vec<Vec<String>> {
    let head = [
        "",
        "Kernel",
        "Transfer",
        "Spread",
        "Over one thread",
        "Over plain rayon",
    ];
    let rows = lines.iter().flatten().map(|record| {
        let speed_up = |baseline| format!("{:.2}×", run.speed_ups(record, baseline)[1]);
        vec![
            record.name(),
            three_digits(record.timing.kernel),
            three_digits(record.timing.transfer),
            format!("{:.0}%", 100.0 * record.timing.spread),
            speed_up(ONE_THREAD),
            speed_up(UNDER_RAYON),
        ]
    });
    [head.map(String::from).to_vec()]
        .into_iter()
        .chain(rows)
        .collect()
}

/// A column for each value of the sweep.
fn along(lines: &[Line]) -> Vec<Vec<String>> {
    let row = |name, line: &Line, cell: fn(&Record) -> String| {
        [name]
            .into_iter()
            .chain(line.iter().map(|record| cell(record)))
            .collect()
    };
    let head = row(String::new(), &lines[0], |record| record.value.to_string());
    let rows = lines.iter().map(|line| row(line[0].name(), line, times));
    [head].into_iter().chain(rows).collect()
}

fn times(record: &Record) -> String {
    let kernel = three_digits(record.timing.kernel);
    match record.timing.transfer {
        0.0 => kernel,
        transfer => format!("{kernel} + {}", three_digits(transfer)),
    }
}

fn three_digits(value: f64) -> String {
    let decimals = if value > 0.0 {
        2.0 - value.log10().floor()
    } else {
        0.0
    };
    format!("{value:.*}", decimals.clamp(0.0, 3.0) as usize)
}

fn padded(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).fold(3, usize::max)
    };
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        text += &format!("| {:<1$} |", row[0], width(0));
        text.extend((1..row.len()).map(|column| format!(" {:>1$} |", row[column], width(column))));
        if index == 0 {
            text += &format!("\n|-{}-|", "-".repeat(width(0)));
            text.extend((1..row.len()).map(|column| format!("-{}:|", "-".repeat(width(column)))));
        }
        text += "\n";
    }
    text
}
