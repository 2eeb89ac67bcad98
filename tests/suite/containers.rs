//! Containers on the host.

use skel::prelude::*;

#[test]
fn from_and_into_vec_keep_the_allocation() -> skel::Result<()> {
    let mut items = Vec::with_capacity(10);
    items.extend([1, 2, 3, 4]);
    let address = items.as_ptr();
    let mut matrix = Matrix::from_vec((2, 2), items)?;
    matrix.update(kernel!(|x: i32| -x))?;
    let items = matrix.into_vec()?;
    assert_eq!(
        (items.as_ptr(), items.capacity(), &items[..]),
        (address, 10, &[-1, -2, -3, -4][..])
    );
    Ok(())
}

#[test]
fn a_container_shows_its_shape_and_items() {
    let matrix = Matrix::filled((1, 2), 7);
    assert_eq!(
        (
            matrix.rows(),
            matrix.cols(),
            matrix.len(),
            matrix.is_empty()
        ),
        (1, 2, 2, false)
    );
    assert_eq!(
        format!("{matrix:?}"),
        "Matrix { shape: (1, 2), items: [7, 7] }"
    );
}

#[test]
#[should_panic(expected = "index (0, 2) is out of bounds for the shape (2, 2)")]
fn a_column_past_the_end_does_not_reach_the_next_row() {
    let _ = Matrix::filled((2, 2), 0)[(0, 2)];
}

#[test]
fn the_standard_traits_see_what_a_device_wrote() -> skel::Result<()> {
    let mut x: Vector<i32> = (1..=3).collect();
    x.update(kernel!(|x: i32| 10 * x))?;
    let copy = x.clone();
    x[1] += 1;
    assert_eq!((x.sum()?, copy.sum()?), (61, 60));
    assert_ne!(x, copy);
    assert_ne!(Matrix::filled((2, 3), 0), Matrix::filled((3, 2), 0));
    assert_eq!(
        format!("{:?}", Tensor::<u8>::default()),
        "Tensor { shape: (0, 0, 0), items: [] }"
    );
    Ok(())
}
