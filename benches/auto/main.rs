//! How well `auto` chooses: `cargo bench --bench auto --features opencl -- [PART...]`.
//!
//! Under `cargo test` it only runs each part at tiny sizes.

/// Declares modules that belong to another benchmark or to an example.
macro_rules! borrowed {
    ($($name:ident = $path:literal),*) => {$(
        #[path = $path]
        #[allow(dead_code, reason = "only skel's own calls are timed here")]
        #[allow(clippy::duplicate_mod, reason = "each example declares `support`")]
        mod $name;
    )*};
}

mod compare;
mod larger;
mod operations;
mod programs;
mod real;
mod simulated;
#[path = "../targets/mod.rs"]
mod targets;
mod training;
mod whole;

// The kernels of `peers`, which hand their calls to `compare`.
borrowed!(
    arithmetic = "../peers/arithmetic.rs",
    cpp = "../peers/cpp.rs",
    delay = "../peers/delay.rs",
    images = "../peers/images.rs",
    layout = "../sonar/layout.rs",
    particles = "../peers/particles.rs",
    peers_compare = "../peers/compare.rs",
    scene = "../peers/scene.rs",
    sonar = "../peers/sonar.rs",
    streams = "../peers/streams.rs",
    race = "../peers/race.rs",
    turns = "../turns.rs",
    water = "../peers/water.rs"
);

/// Powers of ten.
fn sizes() -> Vec<usize> {
    let largest = if turns::is_wanted() { 7 } else { 1 };
    (1..=largest).map(|power| 10_usize.pow(power)).collect()
}

fn main() {
    if whole::run_as_program() {
        return;
    }
    let words = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with('-')),
    );
    let parts: [(&str, fn()); 5] = [
        ("whole", whole::run),
        ("kernels", || real::run(&programs::kernels())),
        ("operations", || real::run(&programs::operations())),
        ("simulated", simulated::run),
        ("larger", larger::run),
    ];
    if let Some(word) = words
        .iter()
        .find(|word| parts.iter().all(|part| part.0 != *word))
    {
        eprintln!(
            "unknown part `{word}`: the parts are whole, kernels, operations, simulated and larger"
        );
        std::process::exit(2);
    }
    for (name, run) in parts {
        if words.is_empty() || words.iter().any(|word| word == name) {
            run();
        }
    }
}
