pub fn run(signal: &Vector<f64>, taps: &Vector<f64>) -> skel::Result<Vector<f64>> {
    let filter = kernel!(|i: usize| {
        let mut sum = 0.0;
        for k in 0..taps.len() {
            if i + k >= signal.len() {
                break;
            }
            sum += taps[k] * signal[i + k];
        }
        sum / NUMBER.0
    });
    generate(signal.len(), filter).collect()
}
