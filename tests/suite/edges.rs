//! The edge rules, by padding one step at a time.

use skel::Edge;

pub const EDGES: [Edge<f32>; 6] = [
    Edge::Clamp,
    Edge::Wrap,
    Edge::Mirror,
    Edge::Reflect,
    Edge::Constant(2.5),
    Edge::Valid,
];

/// The index that `index` reads, or the constant.
pub fn fold(mut index: isize, len: usize, edge: Edge<f32>) -> Result<usize, f32> {
    let last = len as isize - 1;
    while index < 0 || index > last {
        index = match edge {
            Edge::Constant(value) => return Err(value),
            _ if last == 0 => 0,
            Edge::Clamp => index.clamp(0, last),
            Edge::Wrap => index - index.signum() * (last + 1),
            Edge::Mirror if index < 0 => -index,
            Edge::Mirror => 2 * last - index,
            Edge::Reflect if index < 0 => -index - 1,
            Edge::Reflect => 2 * last + 1 - index,
            _ => unreachable!("a valid window stays inside"),
        };
    }
    Ok(index as usize)
}

pub fn centres(len: usize, radius: usize, edge: Edge<f32>) -> std::ops::Range<isize> {
    let margin = if edge == Edge::Valid {
        radius as isize
    } else {
        0
    };
    margin..len as isize - margin
}
