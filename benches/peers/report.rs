//! The tables, in Markdown.

use crate::compare::Times;

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Target {
    /// Two cells: the figure, in bold if it misses, and the target.
    fn cells(self, figure: f64, decimals: usize, unit: &str) -> String {
        let (met, sign, bound) = match self {
            Self::AtLeast(bound) => (figure >= bound, '≥', bound),
            Self::AtMost(bound) => (figure <= bound, '≤', bound),
        };
        let mark = if met { "" } else { "**" };
        format!("{mark}{figure:.decimals$}{unit}{mark} | {sign} {bound}{unit}")
    }
}

pub fn begin_kernels() {
    println!("| Kernel | skel, ms | Against rayon | Target | Against C++ | Target |");
    println!("|---|--:|--:|--:|--:|--:|");
}

pub fn kernel(name: &str, [skel, rayon, cpp]: Times, [over_rayon, over_cpp]: [f64; 2]) {
    let milliseconds = 1e3 * skel;
    let decimals = (2.0 - milliseconds.log10().floor()).max(0.0) as usize;
    let rayon = Target::AtLeast(over_rayon).cells(rayon / skel, 2, "×");
    let cpp = Target::AtLeast(over_cpp).cells(cpp / skel, 2, "×");
    println!("| {name} | {milliseconds:.decimals$} | {rayon} | {cpp} |");
}

pub fn begin_others() {
    println!("\n| Figure | Measured | Target |");
    println!("|---|--:|--:|");
}

pub fn other(name: &str, figure: f64, unit: &str, target: Target) {
    let decimals = if unit == "×" { 2 } else { 0 };
    println!("| {name} | {} |", target.cells(figure, decimals, unit));
}
