//! The arrays and views of ndarray.

use ndarray::{
    Array, Array1, Array2, Array3, ArrayRef2, ArrayView, ArrayView2, ArrayViewMut2, ArrayViewMut3,
    Axis, ShapeBuilder, array, s,
};
use skel::ErrorKind;
use skel::ndarray::{view, view_mut};
use skel::prelude::*;

use crate::support::{assert_error, is_small};

/// Each item differs from all others.
fn counting(shape: (usize, usize, usize)) -> Array3<i32> {
    let items = (1..).take(shape.0 * shape.1 * shape.2).collect();
    Array::from_shape_vec(shape, items).unwrap()
}

fn table(rows: usize, cols: usize) -> Array2<i32> {
    counting((1, rows, cols)).remove_axis(Axis(0))
}

/// Views of all kinds of strides.
const PARTS: [fn(ArrayViewMut3<'_, i32>) -> ArrayViewMut3<'_, i32>; 9] = [
    |all| all,
    |all| all.reversed_axes(),
    |all| all.slice_move(s![..;-1, ..;-1, ..;-1]),
    |all| all.slice_move(s![1.., 1..4, 2..]),
    |all| all.slice_move(s![..;2, ..;-3, 1..;2]),
    |all| all.slice_move(s![.., ..;-2, 1..]).permuted_axes([2, 0, 1]),
    |all| all.slice_move(s![1..2, .., 3..4]),
    |all| all.slice_move(s![2..3, 1..2, 3..4]),
    |all| all.slice_move(s![..;-1, 2..2, ..;2]),
];

/// The second is large enough for tiles, and for several threads.
fn shapes() -> impl Iterator<Item = (usize, usize, usize)> {
    [(3, 5, 19), (5, 90, 131)]
        .into_iter()
        .take(2 - usize::from(is_small()))
}

#[test]
fn a_view_of_any_strides_is_read_and_written() -> skel::Result<()> {
    for (shape, part) in shapes().flat_map(|shape| PARTS.map(|part| (shape, part))) {
        let (mut actual, mut expected) = (counting(shape), counting(shape));
        let read = view(&part(actual.view_mut())).collect()?;
        assert_eq!(Array3::try_from(read)?, part(expected.view_mut()));

        view_mut(part(actual.view_mut())).update(kernel!(|x: i32| -x))?;
        part(expected.view_mut()).mapv_inplace(|x| -x);
        assert_eq!(actual, expected);
    }
    Ok(())
}

#[test]
fn items_of_a_view_may_share_their_places() -> skel::Result<()> {
    let line = Array1::from_iter(0..400);
    let items = line.as_slice().unwrap();
    let windows = |strides| ArrayView::from_shape((60, 40).strides(strides), items).unwrap();
    let broadcast = line.broadcast((3, 400)).unwrap();
    for array in [
        windows((1, 1)),
        windows((3, 2)),
        windows((2, 6)),
        broadcast,
        broadcast.t(),
    ] {
        assert_eq!(Array2::try_from(view(array).collect()?)?, array);
        let part = view(array)
            .reshape(array.len())
            .slice(30..50)
            .collect_vec()?;
        assert!(part.iter().eq(array.iter().skip(30).take(20)));
    }
    Ok(())
}

#[test]
fn views_whose_items_alternate_leave_each_other_alone() -> skel::Result<()> {
    let mut all = table(50, 3);
    let (left, mut middle, right) = all.multi_slice_mut((s![.., 0], s![.., 1], s![..;-1, 2]));
    let (mut left, mut right) = (view_mut(left), view_mut(right));
    for round in 0..2 {
        let pairs = generate(50, kernel!(|i: usize| (i as i32 + round, -(i as i32))));
        pairs.unzip_into((&mut left, &mut right))?;
        // A device may still hold what lay between the views' items.
        middle += 1000;
    }
    left.update_with(view(&middle), kernel!(|a: i32, b: i32| a + b))?;
    drop((left, right));
    let row = |i: i32| [4 * i + 2003, 3 * i + 2002, i - 49];
    assert_eq!(all, Array2::from(Vec::from_iter((0..50).map(row))));
    Ok(())
}

#[test]
fn views_serve_other_skeletons() -> skel::Result<()> {
    let mut a = table(23, 37);
    let part = a.slice(s![1..;2, ..;-3]);
    assert_eq!(view(part).sum()?, part.sum());
    let sums = view(part.t()).sum_rows().collect()?;
    assert_eq!(Array1::try_from(sums)?, part.sum_axis(Axis(0)));
    let product = view(part).matmul(view(part.t())).collect()?;
    assert_eq!(Array2::try_from(product)?, part.dot(&part.t()));

    let mut expected = a.clone();
    view_mut(a.slice_mut(s![..;-2, 1..5]))
        .update_rows(kernel!(|_: usize, row: &mut [i32]| row.swap(0, 3)))?;
    for mut row in expected.slice_mut(s![..;-2, 1..5]).rows_mut() {
        row.swap(0, 3);
    }
    view_mut(a.slice_mut(s![..;-1, 7])).sort()?;
    expected
        .column_mut(7)
        .assign(&table(23, 37).slice(s![..;-1, 7]));
    assert_eq!(a, expected);
    Ok(())
}

#[test]
fn the_standard_layout_is_not_copied() -> skel::Result<()> {
    let array = counting((2, 3, 4));
    let address = array.as_ptr();
    let mut tensor = Tensor::from(array);
    assert_eq!((tensor.shape(), tensor[(1, 2, 0)]), ((2, 3, 4), 21));
    tensor.update(kernel!(|x: i32| -x))?;
    ArrayViewMut3::try_from(&mut tensor)?[(0, 0, 0)] = 7;
    assert_eq!(tensor.sum()?, 8 - 300);
    assert_eq!(ndarray::ArrayView3::try_from(&tensor)?.as_ptr(), address);
    let back = Array3::try_from(tensor)?;
    assert_eq!((back.as_ptr(), back[(1, 2, 0)]), (address, -21));
    Ok(())
}

#[test]
fn an_owned_array_of_any_layout_keeps_its_order() -> skel::Result<()> {
    let arrays = [
        table(4, 5).reversed_axes(),
        table(4, 5).slice_move(s![1..3, ..]),
        table(4, 5).slice_move(s![..;-1, 1..;2]),
        table(4, 5).slice_move(s![2..2, ..]),
        table(3, 0),
    ];
    for array in arrays {
        let expected = array.clone();
        let matrix = Matrix::from(array);
        assert!(matrix.as_slice()?.iter().eq(&expected));
        assert_eq!(Array2::try_from(matrix)?, expected);
    }
    assert_eq!(
        Vector::from(array![1, 2, 3].slice_move(s![..;-2])),
        Vector::from([3, 1])
    );
    Ok(())
}

#[test]
fn kernels_capture_arrays_of_each_rank() -> skel::Result<()> {
    #[kernel_fn]
    fn corner(m: MatrixRef<i32>) -> i32 {
        m[(m.rows() - 1, m.cols() - 1)]
    }

    let (line, owned, cube) = (
        array![5, 6, 7].into_shared(),
        table(5, 4),
        counting((2, 3, 4)),
    );
    let (rows, referred): (_, &ArrayRef2<i32>) = (owned.slice(s![2.., ..]), &owned);
    let mixed = kernel!(|i: usize| {
        [
            line[i],
            rows[(i, 1)],
            referred[(i, 3)],
            cube[(1, i, 2)],
            corner(owned),
        ]
    });
    let expected = |i| [line[i], rows[(i, 1)], owned[(i, 3)], cube[(1, i, 2)], 20];
    assert_eq!(generate(3, mixed).collect_vec()?, [0, 1, 2].map(expected));

    let beyond = generate(4, kernel!(|i: usize| rows[(i, 0)])).sum();
    assert_error(beyond, ErrorKind::Fault, &["row 3", "arrays.rs"]);
    Ok(())
}

#[test]
fn a_captured_array_of_another_layout_is_refused() -> skel::Result<()> {
    let (owned, mut output) = (table(3, 3), Vector::from([7, 8, 9]));
    let turned = owned.t();
    let refused = generate(3, kernel!(|i: usize| turned[(0, i)])).collect_into(&mut output);
    assert_error(
        refused,
        ErrorKind::Shape,
        &["row by row", "as_standard_layout"],
    );
    assert_eq!(output.as_slice()?, [7, 8, 9]);

    let turned = turned.as_standard_layout();
    generate(3, kernel!(|i: usize| turned[(0, i)])).collect_into(&mut output)?;
    assert_eq!(output.as_slice()?, [1, 4, 7]);
    Ok(())
}

#[test]
fn bad_shapes_and_lost_items_are_errors() {
    let (mut out, input) = (table(2, 3), table(2, 3));
    let mismatch = view(input.t()).collect_into(&mut view_mut(&mut out));
    assert_error(mismatch, ErrorKind::Shape, &["(3, 2)", "(2, 3)"]);
    assert_eq!(out, input);

    let mut endless = Matrix::filled((0, usize::MAX), 0);
    assert_error(
        ArrayView2::try_from(&endless),
        ErrorKind::Shape,
        &["too large"],
    );
    assert_error(
        ArrayViewMut2::try_from(&mut endless),
        ErrorKind::Shape,
        &["too large"],
    );
    assert_error(Array2::try_from(endless), ErrorKind::Shape, &["too large"]);

    let mut spoilt = Matrix::from(input);
    _ = spoilt.update(kernel!(|x: i32| 1 / (x - 2)));
    assert_error(Array2::try_from(spoilt), ErrorKind::Fault, &["zero"]);
}
