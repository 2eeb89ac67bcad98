//! The tables, in Markdown.

use crate::compare::Times;
use crate::targets::Target;

pub fn begin_kernels() {
    println!(
        "\n| Kernel | skel, ms | Against rayon | Target | Against the fastest | Target | Fastest peer |"
    );
    println!("|---|--:|--:|--:|--:|--:|---|");
}

pub fn kernel(name: &str, times: Times, [over_rayon, over_fastest]: [f64; 2]) {
    let (milliseconds, peer) = (1e3 * times.skel, times.fastest_name);
    let decimals = (2.0 - milliseconds.log10().floor()).max(0.0) as usize;
    let rayon = Target::AtLeast(over_rayon).cells(times.rayon / times.skel, 2, "×");
    let fastest = Target::AtLeast(over_fastest).cells(times.fastest / times.skel, 2, "×");
    println!("| {name} | {milliseconds:.decimals$} | {rayon} | {fastest} | {peer} |");
}

pub fn begin_cliffs() {
    println!(
        "\n| Case, 2²⁴ items | skel, ms | Against | Its ms | skel's time over that | Target |"
    );
    println!("|---|--:|---|--:|--:|--:|");
}

pub fn cliff(name: &str, skel: f64, yardstick: &str, theirs: f64, limit: f64) {
    let ratio = Target::AtMost(limit).cells(skel / theirs, 2, "×");
    let [skel, theirs] = [skel, theirs].map(|seconds| 1e3 * seconds);
    println!("| {name} | {skel:.1} | {yardstick} | {theirs:.1} | {ratio} |");
}
