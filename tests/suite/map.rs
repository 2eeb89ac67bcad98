//! Map, MapArray, Generate, Zip and the updates, at every awkward size.

use skel::prelude::*;

use crate::support::{assert_same_bits, floats, is_small, sizes};

#[test]
fn a_fused_chain_matches_a_loop() -> skel::Result<()> {
    let table = Vector::from(floats(37, 3));
    let plain_table = table.to_vec()?;
    for len in sizes() {
        let (x, y) = (floats(len, 1), floats(len, 2));
        let expected: Vec<_> = (0..len)
            .map(|i| (x[i] * y[i] + 0.1) / plain_table[i * 7 % 37])
            .collect();

        let (x, y) = (Vector::from(x), Vector::from(y));
        let picked = generate(len, kernel!(|i: usize| i * 7)).map_array(
            &table,
            kernel!(|i: usize, table: &[f32]| table[i % table.len()]),
        );
        let products = x.zip(&y).map(kernel!(|x: f32, y: f32| x * y + 0.1));
        let actual = products
            .zip(picked)
            .map(kernel!(|a: f32, b: f32| a / b))
            .collect()?;
        assert_same_bits(actual.as_slice()?, &expected, len);
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
struct Padded {
    flag: bool,
    wide: u64,
    pair: (u8, i16),
}

#[test]
fn structs_update_in_place() -> skel::Result<()> {
    for len in sizes().into_iter().filter(|&len| len < 10_000) {
        let start = |i: usize| Padded {
            flag: i.is_multiple_of(3),
            wide: i as u64,
            pair: (i as u8, -1),
        };
        let mut items = Vector::from((0..len).map(start).collect::<Vec<_>>());
        items.update_with(
            generate(len, kernel!(|i: usize| i as i16)),
            kernel!(|p: Padded, i: i16| Padded {
                flag: !p.flag,
                wide: p.wide << 33,
                pair: (p.pair.0, i)
            }),
        )?;
        let end = |i: usize| Padded {
            flag: !i.is_multiple_of(3),
            wide: (i as u64) << 33,
            pair: (i as u8, i as i16),
        };
        assert_eq!(items.into_vec()?, (0..len).map(end).collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn a_matrix_knows_its_rows_and_columns() -> skel::Result<()> {
    let shapes = [
        (0, 5),
        (5, 0),
        (1, 1),
        (1, 40),
        (40, 1),
        (7, 3),
        (5, 15),
        (4, 16),
        (3, 17),
        (67, 61),
    ];
    for (rows, cols) in shapes {
        let indices = generate((rows, cols), kernel!(|index: (usize, usize)| index)).collect()?;
        let expected: Vec<_> = (0..rows)
            .flat_map(|row| (0..cols).map(move |col| (row, col)))
            .collect();
        assert_eq!(
            (indices.shape(), indices.as_slice()?),
            ((rows, cols), &expected[..])
        );

        let transposed = generate((cols, rows), kernel!(|row: usize, col: usize| (col, row)))
            .map_array(
                &indices,
                kernel!(|at: (usize, usize), m: MatrixRef<(usize, usize)>| m[at].1
                    + m.row(at.0)[0].0 * m.cols()),
            );
        let expected: Vec<_> = (0..cols)
            .flat_map(|col| (0..rows).map(move |row| col + row * cols))
            .collect();
        assert_eq!(transposed.collect()?.as_slice()?, expected);
    }
    Ok(())
}

#[test]
fn captures_too_large_for_a_launch_s_arguments_still_arrive() -> skel::Result<()> {
    let big: [u32; 2000] = std::array::from_fn(|i| (i * i) as u32);
    let (host, offset) = (vec![5_u32, 6, 7], 2);
    let read = generate(2000, kernel!(|i: usize| big[i] + host[offset])).collect()?;
    assert_eq!(read.into_vec()?, big.map(|square| square + 7));
    Ok(())
}

#[test]
fn a_chain_over_borrows_is_copy() -> skel::Result<()> {
    let x = Vector::from(vec![1, 2, 3]);
    let sums = x
        .stencil(1, Edge::Clamp, kernel!(|w: Window1<i32>| w[0] + w[1]))
        .map(kernel!(|x: i32| -x));
    assert_eq!(
        sums.zip(sums).collect()?.as_slice()?,
        [(-3, -3), (-5, -5), (-6, -6)]
    );
    assert_eq!(sums.sum()?, -14);
    Ok(())
}

/// The CPU writes an output of 64 MiB past its cache, and one group late.
#[test]
fn a_huge_output_is_whole() -> skel::Result<()> {
    let len = if is_small() { 37 } else { (8 << 20) + 37 };
    let output = generate(len, kernel!(|i: usize| !i)).collect()?;
    let wrong = (output.as_slice()?.iter().enumerate()).position(|(i, &item)| item != !i);
    assert_eq!((output.len(), wrong), (len, None));
    Ok(())
}
