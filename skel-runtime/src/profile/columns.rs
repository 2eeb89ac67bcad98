//! Text in aligned columns.

use std::fmt;

/// Writes aligned lines, in which the columns from `first_number` on are set to the right.
pub(super) fn write_lines<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    lines: &[[String; N]],
    first_number: usize,
) -> fmt::Result {
    let widths: [usize; N] = std::array::from_fn(|column| {
        let widths = lines.iter().map(|line| line[column].chars().count());
        widths.max().unwrap_or(0)
    });
    for line in lines {
        let mut text = String::new();
        for (column, (cell, width)) in line.iter().zip(widths).enumerate() {
            text += &match column < first_number {
                true => format!("{cell:width$}  "),
                false => format!("{cell:>width$}  "),
            };
        }
        writeln!(f, "{}", text.trim_end())?;
    }
    Ok(())
}
