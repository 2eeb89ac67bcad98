//! Transforms that are larger than their device.

use skel::Result;

use super::bits::{check_complex, check_real};
use crate::support::small_device;

#[test]
#[ignore = "skipped: needs a device"]
fn rows_and_columns_beyond_the_budget_stream() -> Result<()> {
    let (backend, _turn) = small_device();
    let shape @ (lines, len) = (2500, 64);
    let (outcome, report) = backend.install(|| skel::profile(|| check_complex::<f32>(shape, true)));
    outcome?;
    // Neither the rows nor the columns were left to the host.
    assert!(
        report.bytes_to_host() >= (2 * 8 * lines * len) as u64,
        "{report}"
    );
    backend.install(|| check_real::<f32>((600, 256), false))
}

#[test]
#[ignore = "skipped: needs a device"]
fn a_line_beyond_the_budget_goes_to_the_host() -> Result<()> {
    let (backend, _turn) = small_device();
    backend.install(|| check_complex::<f32>((1, 1 << 17), false))
}
