//! The spectrum of ambient sea noise.

use crate::scenario::Sea;

/// The noise's power density at `frequency` hertz, in Pa²/Hz.
pub fn density(sea: Sea, frequency: f64) -> f64 {
    let f = frequency / 1000.0;
    let log = f64::log10;
    let turbulence = 17.0 - 30.0 * log(f);
    let shipping = 40.0 + 20.0 * (sea.shipping - 0.5) + 26.0 * log(f) - 60.0 * log(f + 0.03);
    let wind = 50.0 + 7.5 * sea.wind_speed.sqrt() + 20.0 * log(f) - 40.0 * log(f + 0.4);
    let thermal = -15.0 + 20.0 * log(f);

    // The levels are in dB re 1 µPa²/Hz.
    [turbulence, shipping, wind, thermal]
        .iter()
        .map(|level| 1e-12 * 10_f64.powf(level / 10.0))
        .sum()
}
