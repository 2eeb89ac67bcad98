//! Products that are larger than their device.

use skel::Result;
use skel::prelude::*;

use super::{check_floats, fused};
use crate::support::{assert_same_bits, floats, small_device};

#[test]
#[ignore = "skipped: needs a device"]
fn a_product_with_either_factor_beyond_the_budget_streams() -> Result<()> {
    let (backend, _turn) = small_device();
    for lens @ [rows, depth, cols] in [[30_000, 9, 3], [3, 1100, 250]] {
        let report = backend.install(|| check_floats(lens))?;
        // Nothing was left to the host.
        let factors = 4 * (rows + cols) * depth;
        assert!(report.bytes_to_device() >= factors as u64, "{report}");
        assert!(
            report.bytes_to_host() >= (4 * rows * cols) as u64,
            "{report}"
        );
    }

    let lens @ [rows, depth, cols] = [3, 1100, 250];
    let a = Matrix::from_vec((rows, depth), floats(rows * depth, 1))?;
    let turned = Matrix::from_vec((cols, depth), floats(cols * depth, 2))?;
    let b = Vec::from_iter((0..depth * cols).map(|i| turned[(i % cols, i / cols)]));
    let product = backend.install(|| a.matmul(turned.transpose()).collect_vec())?;
    assert_same_bits(&product, &fused(lens, a.as_slice()?, &b), "transposed");
    Ok(())
}

#[test]
#[ignore = "skipped: needs a device"]
fn a_broadcast_factor_beyond_the_budget_is_not_stored() -> Result<()> {
    let (backend, _turn) = small_device();
    let (depth, cols) = (150_000, 8);
    let column = Matrix::filled((depth, 1), 3_u32);
    let row = Matrix::filled((1, depth), 2_u32);
    let product = row.matmul(column.broadcast((depth, cols)));
    let (totals, report) = backend.install(|| skel::profile(|| product.collect_vec()));
    assert_eq!(totals?, vec![6 * depth as u32; cols]);
    assert!(report.bytes_to_device() < 4 * 4 * depth as u64, "{report}");
    Ok(())
}
