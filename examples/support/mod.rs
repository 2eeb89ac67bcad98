//! What the examples share: their arguments, their checks, graphs, and writing a picture.

// Each example uses a part of this.
#![allow(dead_code)]

pub mod graph;
pub mod picture;

use std::error::Error;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use picture::Picture;
use skel::Backend;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An example's name, and the sizes that it takes as its first argument.
pub struct Example {
    pub name: &'static str,
    pub default_size: usize,
    pub sizes: RangeInclusive<usize>,
}

impl Example {
    /// The `main` of an example that takes `[SIZE]` and prints its results.
    pub fn run(&self, work: impl FnOnce(usize) -> Result<()>) -> ExitCode {
        self.main("[SIZE]", |size, []| work(size))
    }

    /// The `main` of an example that takes `[SIZE [FILE]]` and draws a picture.
    pub fn draw(&self, draw: impl FnOnce(usize) -> Result<Picture>) -> ExitCode {
        self.main("[SIZE [FILE]]", |size, [path]| {
            picture::save(&draw(size)?, &path.unwrap_or(format!("{}.png", self.name)))
        })
    }

    /// Calls `work` with the size and up to `N` more arguments, and reports its error.
    pub fn main<const N: usize>(
        &self,
        usage: &str,
        work: impl FnOnce(usize, [Option<String>; N]) -> Result<()>,
    ) -> ExitCode {
        let outcome = match self.arguments() {
            Ok((size, rest)) => self.announce(size).and_then(|()| work(size, rest)),
            Err(problem) => Err(format!("{problem}\nusage: {} {usage}", self.name).into()),
        };
        report(self.name, outcome)
    }

    fn announce(&self, size: usize) -> Result<()> {
        say(format_args!(
            "{} at size {size} on {}",
            self.name,
            Backend::current()?
        ));
        Ok(())
    }

    fn arguments<const N: usize>(&self) -> Result<(usize, [Option<String>; N])> {
        let mut words = std::env::args().skip(1);
        let word = words.next().unwrap_or(self.default_size.to_string());
        let Some(size) = word.parse().ok().filter(|size| self.sizes.contains(size)) else {
            let (least, most) = (self.sizes.start(), self.sizes.end());
            return Err(format!("the size must be from {least} to {most}, not `{word}`").into());
        };
        let rest = std::array::from_fn(|_| words.next());
        match words.next() {
            Some(extra) => Err(format!("unexpected argument `{extra}`").into()),
            None => Ok((size, rest)),
        }
    }
}

/// Prints a line once, also on a cluster.
pub fn say(line: impl Display) {
    if Backend::current().is_ok_and(|backend| backend.rank() == 0) {
        println!("{line}");
    }
}

/// Ends a program, with a message if it has failed.
pub fn report(name: &str, outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{name}: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Prints a measured error, and fails if it is over `limit` or is NaN.
pub fn check_error(what: &str, error: f64, limit: f64) -> Result<()> {
    if error.abs() <= limit {
        say(format_args!("{what}: {error:.2e}, within {limit:.2e}."));
        return Ok(());
    }
    Err(format!("{what}: {error:.2e}, beyond {limit:.2e}").into())
}
