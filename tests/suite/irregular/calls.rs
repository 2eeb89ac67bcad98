//! Each call once. Each result is that of the plain loop in its comment.
use skel::ErrorKind;
use skel::prelude::*;

#[test]
fn sorting_is_stable() -> skel::Result<()> {
    let mut v = Vector::from([3_i32, -1, 2]);
    v.sort()?;
    assert_eq!(v.as_slice()?, [-1, 2, 3]);

    // -0.0 goes before 0.0, and every NaN last. Tuples and arrays go field by field.
    let floats = [0.0_f32, f32::INFINITY, -0.0, -2.0];
    let sorted = view(&floats)
        .sorted()
        .map(kernel!(|x: f32| x.to_bits()))
        .collect_vec()?;
    assert_eq!(sorted, [-2.0, -0.0, 0.0, f32::INFINITY].map(f32::to_bits));

    let ages = Vector::from([30_u8, 20, 30, 10]);
    let by_age = ages
        .enumerate()
        .sorted_by_key(kernel!(|_i: usize, age: u8| age));
    assert_eq!(by_age.collect_vec()?, [(3, 10), (1, 20), (0, 30), (2, 30)]);

    let mut pairs = vec![(1_u8, 0.5_f32), (2, 2.5), (3, 0.5)];
    skel::view_mut(&mut pairs)
        .sort_by(kernel!(|a: (u8, f32), b: (u8, f32)| b.1.total_cmp(&a.1)))?;
    assert_eq!(pairs, [(2, 2.5), (1, 0.5), (3, 0.5)]);
    Ok(())
}

#[test]
fn items_join_by_key() -> skel::Result<()> {
    // for (key, x) in items { bins[key] += x }
    let (keys, x) = (
        Vector::from([0_usize, 1, 1, 0]),
        Vector::from([1e9_f32, 1e-9, 1e-9, 0.0]),
    );
    assert_eq!(keys.zip(&x).sum_by_key(3)?.as_slice()?, [1e9, 2e-9, 0.0]);

    // Sums take tuples, arrays and complex numbers, here and in `sum` and `sum_rows`.
    let counted = keys.map(kernel!(|key: usize| (key, ([1.0_f32, 2.0], 1_u32))));
    assert_eq!(counted.sum_by_key(2)?[1], ([2.0, 4.0], 2));

    // for (key, x) in items { bins[key] = operator(bins[key], x) }, for any associative operator
    let digits = Vector::from([(1_u32, 10_u32), (2, 10), (3, 10), (4, 10)]);
    let append = kernel!(|a: (u32, u32), b: (u32, u32)| (a.0 * b.1 + b.0, a.1 * b.1));
    assert_eq!(
        keys.zip(&digits)
            .reduce_by_key(2, (0, 1), append)?
            .as_slice()?,
        [(14, 100), (23, 100)]
    );

    assert_eq!(
        keys.zip(&x)
            .sum_by_key(1)
            .and_then(|bins| bins.to_vec())
            .unwrap_err()
            .kind(),
        ErrorKind::Fault
    );
    Ok(())
}

#[test]
fn scattering() -> skel::Result<()> {
    // for (place, x) in items { c[place] = x }
    let mut c = Vector::filled(4, 0_i32);
    c.scatter(view(&[(2_usize, 5), (0, 6), (2, 7)]))?;
    assert_eq!(c.as_slice()?, [6, 0, 7, 0]);

    // for (place, x) in items { m[place] = operator(m[place], x) }
    let mut m = Matrix::filled((2, 2), 4_i32);
    let items = [((0_usize, 1_usize), 9), ((1, 0), 1), ((1, 0), 3)];
    m.scatter_with(view(&items), kernel!(|a: i32, b: i32| a.min(b)))?;
    assert_eq!(m.as_slice()?, [4, 4, 1, 4]);
    Ok(())
}

#[test]
fn segments_of_any_length() -> skel::Result<()> {
    // A sparse matrix by a vector. Offsets are of any unsigned type, and have one item more than there are segments.
    let (starts, cols) = (
        Vector::from([0_u32, 2, 2, 5]),
        Vector::from([0_u32, 2, 0, 1, 2]),
    );
    let (values, x) = (
        Vector::from([1.0_f32, 2.0, 3.0, 4.0, 5.0]),
        Vector::from([1.0_f32, 10.0, 100.0]),
    );
    let products = values
        .zip(&cols)
        .map(kernel!(|value: f32, col: u32| value * x[col as usize]));
    assert_eq!(
        products.sum_segments(&starts).collect_vec()?,
        [201.0, 0.0, 543.0]
    );

    let add = kernel!(|a: f32, b: f32| a + b);
    assert_eq!(
        values.reduce_segments(&starts, 0.5, add).collect_vec()?,
        [3.5, 0.5, 12.5]
    );
    assert_eq!(
        values.scan_segments(&starts, 0.0, add).collect_vec()?,
        [1.0, 3.0, 3.0, 7.0, 12.0]
    );

    // Neighbours with equal keys: run lengths, or a group-by after a sort.
    let ones = view(b"aabccc").map(kernel!(|letter: u8| (letter, 1_u32)));
    let runs = ones.reduce_runs(kernel!(|a: u32, b: u32| a + b));
    assert_eq!(runs.collect_vec()?, [(b'a', 2), (b'b', 1), (b'c', 3)]);
    Ok(())
}

#[test]
fn more_or_fewer_items() -> skel::Result<()> {
    // items.flat_map(|x| (0..count(x)).map(move |k| item(x, k)))
    let v = Vector::from([2_u32, 0, 3]);
    let spread = v.expand(
        kernel!(|x: u32| x as usize),
        kernel!(|x: u32, k: usize| 10 * x + k as u32),
    );
    assert_eq!(spread.collect_vec()?, [20, 21, 30, 31, 32]);
    assert_eq!(
        v.filter_map(kernel!(|x: u32| x.checked_sub(1)))
            .collect_vec()?,
        [1, 2]
    );
    assert_eq!(v.chain(v.rev()).collect_vec()?, [2, 0, 3, 3, 0, 2]);
    Ok(())
}
