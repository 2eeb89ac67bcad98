//! Random nests of loops for `#[skel::parallel]`, each beside the same function without it.
//!
//! A nest is written with no regard to what the attribute can prove. The `oracle` runs it, and says
//! from its accesses which loops had a dependence.

mod oracle;
mod random;
mod tree;

use std::fmt::Write;
use std::ops::Range;

use crate::dice::Dice;

const SIGNATURE: &str = "([n, m, p]: [usize; 3], x: &[i32], a: &mut [i32], b: &mut [i32], c: &mut [i32]) -> ([i32; 3], [i32; 4])";

/// The elements of the table `NESTS`.
pub fn source(seeds: Range<u64>) -> String {
    let (mut functions, mut table) = (String::new(), String::new());
    for seed in seeds {
        let mut dice = Dice(seed);
        let nest = random::nest(&mut dice);
        let mut body =
            "let (mut t0, mut t1, mut t2, mut h) = (1_i32, -2_i32, 3_i32, [5_i32; 4]);\n"
                .to_owned();
        nest.write(&mut body);
        _ = writeln!(
            functions,
            "#[skel::parallel] fn parallel{seed}{SIGNATURE} {{ {body} ([t0, t1, t2], h) }}"
        );
        _ = writeln!(
            functions,
            "fn plain{seed}{SIGNATURE} {{ {body} ([t0, t1, t2], h) }}"
        );
        let mut traced = || {
            let sizes = [2 + dice.below(6), 2 + dice.below(6), dice.below(9)];
            format!("({sizes:?}, &{:?})", oracle::verdicts(&nest, sizes))
        };
        let runs = [traced(), traced()].join(", ");
        _ = writeln!(
            table,
            "Nest {{ seed: {seed}, parallel: parallel{seed}, plain: plain{seed}, traced: [{runs}] }},"
        );
    }
    // Each `for` has a line of its own, in the order of the verdicts.
    format!("{functions}\npub static NESTS: &[Nest] = &[\n{table}];\n")
}
