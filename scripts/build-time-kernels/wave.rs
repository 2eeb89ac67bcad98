pub fn run(time: &Vector<f32>, decay: f32) -> skel::Result<Vector<f32>> {
    let wave = kernel!(|t: f32| {
        let phase = NUMBER.0 * t + 0.25;
        let envelope = (-decay * t).exp();
        let mut level = envelope * phase.sin();
        if level.abs() > 0.5 {
            level = 0.5 * level + 0.25 * level.signum();
        }
        let floor = 0.001 * t.sqrt();
        level.max(floor)
    });
    time.map(wave).collect()
}
