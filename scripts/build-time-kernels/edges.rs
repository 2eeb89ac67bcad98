pub fn run(image: &Matrix<f32>, threshold: f32) -> skel::Result<Matrix<f32>> {
    let edges = kernel!(|w: Window2<f32>| {
        let across = w[(0, 1)] - w[(0, -1)];
        let down = w[(1, 0)] - w[(-1, 0)];
        let slope = (across * across + down * down).sqrt();
        if slope > threshold {
            w[(0, 0)] + slope / NUMBER.0
        } else {
            0.0
        }
    });
    image.stencil((1, 1), Edge::Clamp, edges).collect()
}
