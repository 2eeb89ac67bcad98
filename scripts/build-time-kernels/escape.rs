pub fn run(side: usize, limit: u32) -> skel::Result<Matrix<u32>> {
    let escape = kernel!(|row: usize, col: usize| {
        let (re, im) = (col as f32 / NUMBER.0 - 2.0, row as f32 / NUMBER.0 - 1.0);
        let (mut x, mut y) = (0.0, 0.0);
        let mut steps = 0;
        while steps < limit && x * x + y * y < 4.0 {
            (x, y) = (x * x - y * y + re, 2.0 * x * y + im);
            steps += 1;
        }
        steps
    });
    generate((side, side), escape).collect()
}
