//! Lists every backend, and says why any of them cannot start.

mod support;

use std::process::ExitCode;

use skel::prelude::*;

fn main() -> ExitCode {
    support::report("devices", list())
}

fn list() -> support::Result<()> {
    if let Some(extra) = std::env::args().nth(1) {
        return Err(format!("unexpected argument `{extra}`\nusage: devices").into());
    }
    let mut broken = Vec::new();
    for (name, backend) in Backend::survey() {
        match backend {
            Ok(backend) => {
                println!("{name:12}{}", backend.description());
                if let Err(error) = backend.install(check) {
                    println!("{:12}it starts, but a sum fails: {error}", "");
                    broken.push(name);
                }
            }
            Err(reason) => println!("{name:12}cannot start: {reason}"),
        }
    }
    println!("\nCalls run on {}.", Backend::current()?);
    if broken.is_empty() {
        return Ok(());
    }
    Err(format!("a sum failed on {}", broken.join(", ")).into())
}

fn check() -> support::Result<()> {
    match generate(1000, kernel!(|i: usize| i)).sum()? {
        499_500 => Ok(()),
        sum => Err(format!("0 to 999 add up to {sum}").into()),
    }
}
