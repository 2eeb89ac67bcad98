//! The values of the command's options, from what the user typed.

use crate::error::{Error, Result};
use crate::scenario::SOUND_SPEEDS;
use crate::text::quote;

pub fn sound_speed(text: &str) -> Result<f64> {
    let (least, most) = SOUND_SPEEDS.into_inner();
    (number(text).filter(|speed| SOUND_SPEEDS.contains(speed))).ok_or_else(|| {
        refusal(
            "--sound-speed",
            &format!("from {least} to {most} m/s"),
            text,
        )
    })
}

pub fn band(text: &str) -> Result<(f64, f64)> {
    (text.split_once(':'))
        .and_then(|(low, high)| number(low).zip(number(high)))
        .filter(|&(low, high)| 0.0 <= low && low < high)
        .ok_or_else(|| {
            refusal(
                "--band",
                "LOW:HIGH in hertz with 0 ≤ LOW < HIGH, such as 500:4000",
                text,
            )
        })
}

pub fn bearing(text: &str) -> Result<f64> {
    (number(text.trim().trim_end_matches('°')).filter(|degrees| degrees.abs() <= 360.0))
        .map(|degrees| degrees.rem_euclid(360.0))
        .ok_or_else(|| refusal("--listen", "a bearing from -360 to 360 degrees", text))
}

/// Those that `text` picks of a recording's `count` channels, counted from 0.
pub fn channels(text: &str, count: usize) -> Result<Vec<usize>> {
    let index = |number: &str| {
        (number
            .trim()
            .parse()
            .ok()
            .filter(|number| (1..=count).contains(number)))
        .map(|number: usize| number - 1)
        .ok_or_else(|| {
            let allowed = format!(
                "numbers from 1 to {count}, the recording's channels, in a list such as 2-4,1"
            );
            refusal("--channels", &allowed, text)
        })
    };
    let mut picked = Vec::new();
    for item in text.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let (first, last) = (index(first)?, index(last)?);
        for step in 0..=first.abs_diff(last) {
            let channel = if first < last {
                first + step
            } else {
                first - step
            };
            if picked.contains(&channel) {
                return Err(Error::Input(format!(
                    "--channels: must name channel {} only once",
                    channel + 1
                )));
            }
            picked.push(channel);
        }
    }
    Ok(picked)
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}

fn refusal(option: &str, allowed: &str, found: &str) -> Error {
    Error::Input(format!("{option}: must be {allowed}, not {}", quote(found)))
}
