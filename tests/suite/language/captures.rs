//! What a kernel can capture.

use skel::prelude::*;

use super::types::Point;
use super::{agree, assert_same, numbers, run};

#[test]
fn elements_and_host_slices() {
    let (flag, small, point) = (true, -3_i8, Point { x: 0.5, y: -1.5 });
    let (array, list, borrowed) = (
        [1_u16, 2, 3],
        Vec::from([(1_u8, 2.0_f64), (3, 4.0)]),
        &point,
    );
    agree!(
        numbers(),
        |x: i32| if flag {
            (small, point, borrowed.y * x as f32)
        } else {
            (0, *borrowed, 0.0)
        },
        |x: i32| (array[x as usize % 3], array, list[x as usize % list.len()]),
    );
}

#[test]
fn vectors_and_matrices() -> skel::Result<()> {
    let vector = Vector::from(vec![10, 20, 30]);
    let matrix = Matrix::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6])?;
    let kernel = kernel!(|i: usize| {
        let (row, col) = (i % matrix.rows(), i % matrix.cols());
        assert!(matrix.shape() == (2, 3));
        let mut dot = 0;
        for (a, b) in matrix.row(row).iter().zip(vector.iter()) {
            dot += a * b;
        }
        (dot, matrix[(row, col)], matrix[(1, 2)] + vector[col])
    });
    let inputs: Vec<usize> = (0..35).collect();
    let expected = (0..35).map(|i| {
        (
            [140, 320][i as usize % 2],
            i % 2 * 3 + i % 3 + 1,
            16 + i % 3 * 10,
        )
    });
    assert_same(&inputs, &run(&inputs, kernel), expected);
    Ok(())
}

struct Amplifier {
    name: String,
    gain: f32,
    offsets: (Vec<f32>, usize),
}

impl Amplifier {
    fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        run(
            inputs,
            kernel!(|x: f32| self.gain * x + self.offsets.0[self.offsets.1]),
        )
    }
}

#[test]
fn field_paths_are_read_at_each_launch() {
    let mut amplifier = Amplifier {
        name: "first".into(),
        gain: 2.0,
        offsets: (vec![0.5, 0.25], 0),
    };
    assert_eq!(amplifier.apply(&[3.0; 17]), [6.5; 17], "{}", amplifier.name);
    (amplifier.gain, amplifier.offsets.1) = (-1.0, 1);
    assert_eq!(amplifier.apply(&[3.0; 17]), [-2.75; 17]);
}

#[test]
fn move_takes_ownership() {
    fn look_up(table: Vec<i32>, scale: i32) -> impl Kernel<usize, Output = i32> {
        kernel!(move |i: usize| table[i] * scale)
    }

    assert_eq!(
        run(&[1, 0].repeat(9), look_up(vec![4, 5], 3)),
        [15, 12].repeat(9)
    );
}
