//! `flip`, `permute`, `broadcast`, `chain` and `filter_map`.

use skel::ErrorKind::Shape;
use skel::prelude::*;

use super::{indices, number};
use crate::dice::cases;
use crate::support::{assert_error, large};

const ORDERS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

#[test]
fn flips_and_permutations_are_read_and_written() -> skel::Result<()> {
    let double = kernel!(|x: usize| 2 * x);
    for mut dice in cases(190, 120) {
        let lens = [dice.len(4), dice.len(20), dice.len(50)];
        let (order, axis) = (ORDERS[dice.below(6)], dice.below(3));
        let turned = order.map(|axis| lens[axis]);
        let place = |mut index: [usize; 3]| {
            index[axis] = turned[axis] - 1 - index[axis];
            number(
                lens,
                [0, 1, 2].map(|k| index[order.iter().position(|&it| it == k).unwrap()]),
            )
        };
        let places = Vec::from_iter(indices(turned).map(place));
        let mut tensor = Tensor::from_vec(lens.into(), Vec::from_iter(0..places.len()))?;
        let view = tensor.permute(order.into()).flip(axis).collect()?;
        assert_eq!(
            (view.shape(), view.as_slice()?),
            (turned.into(), &places[..])
        );

        // Writing the same view undoes it.
        view.map(double)
            .collect_into(&mut tensor.view_mut().permute(order.into()).flip(axis))?;
        assert_eq!(
            tensor.to_vec()?,
            Vec::from_iter((0..places.len()).map(|k| 2 * k))
        );
    }
    Ok(())
}

#[test]
fn a_reversed_chain_computes_only_its_own_items() -> skel::Result<()> {
    for len in [0, 1, 15, 16, 17, 100, large() + 5] {
        let shares = generate(len + 1, kernel!(|k: usize| 1_000_000 / k));
        let expected = Vec::from_iter((1..=len).rev().map(|k| 1_000_000 / k));
        assert_eq!(shares.slice(1..).rev().collect_vec()?, expected);
    }
    Ok(())
}

#[test]
fn broadcasts_repeat_axes_of_length_one_and_add_new_ones() -> skel::Result<()> {
    for mut dice in cases(191, 60) {
        let lens = [dice.len(3), dice.len(20), dice.len(50)];
        let own = [1, [1, lens[1]][dice.below(2)], [1, lens[2]][dice.below(2)]];
        let matrix = Matrix::from_vec((own[1], own[2]), Vec::from_iter(0..own[1] * own[2]))?;
        let place = |index: [usize; 3]| number(own, [0, 1, 2].map(|k| index[k] % own[k]));
        let repeated = matrix.broadcast(<(_, _, _)>::from(lens)).collect_vec()?;
        assert_eq!(
            repeated,
            Vec::from_iter(indices(lens).map(place)),
            "{own:?} to {lens:?}"
        );
    }
    Ok(())
}

#[test]
fn bad_axes_and_shapes_are_errors() {
    let m = Matrix::filled((2, 3), 0_usize);
    assert_error(m.flip(2).collect(), Shape, &["(2, 3) has no axis 2"]);
    assert_error(m.sum_axis(7).collect(), Shape, &["(2, 3) has no axis 7"]);
    assert_error(
        m.permute((1, 1)).collect(),
        Shape,
        &["[1, 1]", "each axis once"],
    );
    assert_error(m.broadcast((2, 6)).collect(), Shape, &["(2, 3) to (2, 6)"]);
    assert_error(m.broadcast(3).collect(), Shape, &["(2, 3) to 3"]);
    let empty = Tensor::filled((1 << 40, 1 << 40, 0), 0_usize);
    assert_error(
        empty.permute((2, 0, 1)).collect(),
        Shape,
        &["1099511627776"],
    );
    assert!(m.broadcast((usize::MAX, 2, 3)).collect().is_err());
}

#[test]
fn chain_and_filter_map_agree_with_iterators() -> skel::Result<()> {
    let (third, hundredth) = (
        kernel!(|x: u32| x.is_multiple_of(3).then_some(x / 3)),
        kernel!(|x: u32| 100 / x),
    );
    for mut dice in cases(192, 30) {
        let [a, b] =
            [(); 2].map(|()| Vec::from_iter((0..dice.len(300)).map(|_| dice.below(99) as u32 + 1)));
        let both = view(&a).map(hundredth).chain(view(&b));
        let expected = Vec::from_iter(a.iter().map(|x| 100 / x).chain(b.iter().copied()));
        assert_eq!(both.collect_vec()?, expected);
        let thirds = Vec::from_iter(
            b.iter()
                .filter_map(|x| x.is_multiple_of(3).then_some(x / 3)),
        );
        assert_eq!(view(&b).filter_map(third).collect_vec()?, thirds);
    }

    // A stencil takes it as it takes any chain.
    let (ramp, len) = (Vector::from(Vec::from_iter(1..=large() as u32)), large());
    let joined = ramp.map(hundredth).chain(ramp.rev());
    let steps = joined.stencil(
        1,
        Edge::Wrap,
        kernel!(|w: Window1<u32>| w[1].abs_diff(w[0])),
    );
    let steps = steps.collect_vec()?;
    assert_eq!(
        [steps[0], steps[len - 1], steps[len], steps[2 * len - 1]],
        [50, len as u32, 1, 99]
    );
    Ok(())
}
