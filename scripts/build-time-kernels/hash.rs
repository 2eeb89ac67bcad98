pub fn run(keys: &Vector<u32>, weights: &Vector<f32>) -> skel::Result<f32> {
    let score = kernel!(|key: u32, weight: f32| {
        let mut hash = key ^ NUMBER;
        hash = (hash ^ (hash >> 16)).wrapping_mul(0x7feb_352d);
        hash = (hash ^ (hash >> 15)).wrapping_mul(0x846c_a68b);
        match hash & 3 {
            0 => weight,
            1 => weight * (hash >> 8) as f32,
            _ => -weight,
        }
    });
    keys.zip(weights).map(score).sum()
}
