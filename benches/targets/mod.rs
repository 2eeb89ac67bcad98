//! A figure beside what it should be, as cells of a Markdown table.

#![allow(dead_code, reason = "each benchmark uses a part")]

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Target {
    /// Two cells: the figure, in bold if it misses, and the target.
    pub fn cells(self, figure: f64, decimals: usize, unit: &str) -> String {
        let (met, sign, bound) = match self {
            Self::AtLeast(bound) => (figure >= bound, '≥', bound),
            Self::AtMost(bound) => (figure <= bound, '≤', bound),
        };
        let mark = if met { "" } else { "**" };
        format!("{mark}{figure:.decimals$}{unit}{mark} | {sign} {bound}{unit}")
    }
}

/// Begins a table of [`figure`]s.
pub fn begin() {
    println!("\n| Figure | Measured | Target |");
    println!("|---|--:|--:|");
}

pub fn figure(name: &str, figure: f64, unit: &str, target: Target) {
    let decimals = match unit {
        "×" => 2,
        "%" => 1,
        _ => 0,
    };
    println!("| {name} | {} |", target.cells(figure, decimals, unit));
}
