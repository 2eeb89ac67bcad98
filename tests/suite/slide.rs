//! Sliding windows. A result depends on its own window's items alone.

use skel::ErrorKind;
use skel::prelude::*;

use crate::dice::cases;
use crate::folds::{Affine, addition, affine, cols_of, compose, rows_of, shapes, words};
use crate::support::{assert_error, assert_same_bits, floats, is_small};

#[test]
fn a_spike_or_a_nan_stays_in_its_own_windows() -> skel::Result<()> {
    let mut x = vec![1.0_f32; 100_000];
    (x[10], x[5000]) = (1e9, f32::NAN);
    let sums = view(&x)
        .slide(2, Edge::Clamp, kernel!(|a: f32, b: f32| a + b))
        .collect_vec()?;
    assert_eq!(sums.iter().filter(|&&sum| sum != 5.0).count(), 10);
    Ok(())
}

#[test]
fn any_associative_operator_slides() -> skel::Result<()> {
    let image = Matrix::from_vec((2, 4), vec![1_u8, 9, 2, 3, 4, 0, 0, 8])?;
    let higher = kernel!(|a: u8, b: u8| a.max(b));
    assert_eq!(
        image.slide_rows(1, Edge::Valid, higher).collect_vec()?,
        [9, 9, 4, 8]
    );
    let wide = image.map(kernel!(|x: u8| x as u32));
    assert_eq!(
        wide.slide_cols(1, Edge::Constant(0), kernel!(|a: u32, b: u32| a + b))
            .max()?,
        Some(11)
    );
    Ok(())
}

/// A run of items: their composition, which shows their order, and their number.
type Run = (Affine, usize);

const CONSTANT: Run = ((77, 5), 1);

/// It faults on a run that is longer than `limit`.
fn join_up_to(limit: usize) -> impl Kernel<(Run, Run), Output = Run> + Copy {
    kernel!(move |a: Run, b: Run| {
        assert!(b.1 <= limit - a.1, "too long a run");
        (compose(a.0, b.0), a.1 + b.1)
    })
}

fn join(a: Run, b: Run) -> Run {
    (compose(a.0, b.0), a.1 + b.1)
}

fn runs(len: usize) -> Vec<Run> {
    let run = |word| (affine(word), 1);
    words(len, 43).into_iter().map(run).collect()
}

fn edges<T>(constant: T) -> [Edge<T>; 6] {
    use Edge::*;
    [Clamp, Wrap, Mirror, Reflect, Constant(constant), Valid]
}

/// What a line repeats from index 0 on, if the edge is periodic.
fn period<T: Copy>(line: &[T], edge: Edge<T>) -> Vec<T> {
    let back = match edge {
        Edge::Mirror if line.len() > 2 => &line[1..line.len() - 1],
        Edge::Reflect => line,
        _ => &[],
    };
    line.iter().chain(back.iter().rev()).copied().collect()
}

/// The line with `radius` items beyond each end, unless its edge is `Valid`.
fn padded<T: Copy>(line: &[T], radius: usize, edge: Edge<T>) -> Vec<T> {
    let (len, period) = (line.len() as isize, period(line, edge));
    let item = |i: isize| match edge {
        Edge::Constant(constant) if !(0..len).contains(&i) => constant,
        Edge::Clamp => line[i.clamp(0, len - 1) as usize],
        _ => period[i.rem_euclid(period.len() as isize) as usize],
    };
    let is_padded = len > 0 && !matches!(edge, Edge::Valid);
    let reach = if is_padded { radius as isize } else { 0 };
    (-reach..len + reach).map(item).collect()
}

fn fold<'a>(items: impl IntoIterator<Item = &'a Run>) -> Run {
    items.into_iter().copied().fold(((1, 0), 0), join)
}

/// Slides along the rows and down the columns, given what each line should become.
fn check_lines<T: Element + PartialEq + std::fmt::Debug>(
    input: &Matrix<T>,
    (radius, edge): (usize, Edge<T>),
    operator: impl Kernel<(T, T), Output = T> + Copy,
    expected: impl Fn(&[T]) -> Vec<T>,
) -> skel::Result<()> {
    let (items, shape) = (input.as_slice()?, input.shape());
    let all = |lines: Vec<Vec<T>>| Vec::from_iter(lines.iter().map(|line| expected(line)));
    let across = input.slide_rows(radius, edge, operator).collect()?;
    assert!(
        rows_of(across.as_slice()?, across.shape()) == all(rows_of(items, shape)),
        "rows of {shape:?}, {radius}, {edge:?}"
    );
    let down = input.slide_cols(radius, edge, operator).collect()?;
    assert!(
        cols_of(down.as_slice()?, down.shape()) == all(cols_of(items, shape)),
        "columns of {shape:?}, {radius}, {edge:?}"
    );
    Ok(())
}

fn check_runs(shape: (usize, usize), radius: usize, edge: Edge<Run>) -> skel::Result<()> {
    let (m, width) = (
        Matrix::from_vec(shape, runs(shape.0 * shape.1))?,
        2 * radius + 1,
    );
    check_lines(&m, (radius, edge), join_up_to(width), |line| {
        Vec::from_iter(padded(line, radius, edge).windows(width).map(fold))
    })
}

/// Each edge and each radius in turn, as all pairs for every shape would take long.
fn settings<T: Copy>(case: usize, constant: T) -> (usize, Edge<T>) {
    let radii = [1, 0, 7, 2, 3, 1, if is_small() { 9 } else { 20 }];
    (radii[case % 7], edges(constant)[case % 6])
}

fn slide_shapes() -> Vec<(usize, usize)> {
    match is_small() {
        true => shapes(&[0, 1, 5], &[1, 17, 273], 40),
        false => shapes(&[0, 1, 2, 5, 16, 19], &[0, 1, 3, 15, 64, 65, 273, 1300], 40),
    }
}

#[test]
fn each_result_joins_its_window_in_order() -> skel::Result<()> {
    for (case, shape) in slide_shapes().into_iter().enumerate() {
        let (radius, edge) = settings(case, CONSTANT);
        check_runs(shape, radius, edge)?;
    }
    Ok(())
}

#[test]
fn a_radius_may_be_any_multiple_of_the_lines() -> skel::Result<()> {
    for (case, mut dice) in cases(45, 96).enumerate() {
        let (shape, radius) = ((dice.len(24), dice.len(40)), dice.len(200));
        check_runs(shape, radius, edges(CONSTANT)[case % 6])?;
    }
    Ok(())
}

/// The window round item `centre`, with powers for what lies beyond the ends.
fn far_window(line: &[Run], centre: usize, radius: usize, edge: Edge<Run>) -> Run {
    fn power(run: Run, times: usize) -> Run {
        match times {
            0 => fold([]),
            1 => run,
            _ => join(power(join(run, run), times / 2), power(run, times % 2)),
        }
    }
    let [left, right] = match edge {
        Edge::Constant(constant) => [constant; 2],
        Edge::Clamp => [line[0], line[line.len() - 1]],
        _ => {
            let (mut period, width) = (period(line, edge), 2 * radius + 1);
            let len = period.len();
            period.rotate_left((centre + len - radius % len) % len);
            let whole = power(fold(&period), width / len);
            return join(whole, fold(&period[..width % len]));
        }
    };
    let before = join(power(left, radius - centre), fold(line));
    join(before, power(right, radius - (line.len() - 1 - centre)))
}

#[test]
fn a_huge_radius_gives_its_value() -> skel::Result<()> {
    let radii = [1 << 40, (1 << 40) + 1_234_567, usize::MAX / 2];
    for (case, shape) in [(1, 17), (2, 5), (19, 33), (1, 300)]
        .into_iter()
        .enumerate()
    {
        let m = Matrix::from_vec(shape, runs(shape.0 * shape.1))?;
        for (turn, edge) in edges(CONSTANT).into_iter().enumerate() {
            let radius = radii[(case + turn) % 3];
            check_lines(&m, (radius, edge), join_up_to(2 * radius + 1), |line| {
                let centres = 0..if edge == Edge::Valid { 0 } else { line.len() };
                Vec::from_iter(centres.map(|centre| far_window(line, centre, radius, edge)))
            })?;
        }
    }
    Ok(())
}

/// In the last two, a thread on the CPU takes several blocks in a row. The last is so wide that
/// the totals of its blocks have blocks with totals.
#[test]
fn a_wide_window_slides_over_long_lines() -> skel::Result<()> {
    let sizes = [
        ((1500, 1), 300),
        ((9000, 3), 2100),
        ((900, 300), 270),
        ((270_000, 1), 67_000),
    ];
    for (shape, radius) in sizes.into_iter().take(if is_small() { 1 } else { 4 }) {
        let (m, width) = (
            Matrix::from_vec(shape, runs(shape.0 * shape.1))?,
            2 * radius + 1,
        );
        for edge in [Edge::Valid, Edge::Mirror] {
            let slid = m.slide_cols(radius, edge, join_up_to(width)).collect()?;
            let results = cols_of(slid.as_slice()?, slid.shape());
            assert_eq!(results.len(), shape.1);
            for (line, actual) in cols_of(m.as_slice()?, shape).iter().zip(results) {
                let items = padded(line, radius, edge);
                assert_eq!(actual.len(), items.len() - 2 * radius);
                assert_eq!(actual[0], fold(&items[..width]));
                // The maps have inverses, so each of these fixes a result, given the one before.
                for (i, pair) in actual.windows(2).enumerate() {
                    let both = join(pair[0], items[i + width]);
                    assert_eq!(join(items[i], pair[1]), both, "{shape:?}, {edge:?}, {i}");
                }
            }
        }
    }
    Ok(())
}

/// The grouping of docs/groupings.md, over a padded line that had `len` items.
fn grouped(items: &[f32], len: usize, width: usize) -> Vec<f32> {
    let from_left = |items: &[f32]| items[1..].iter().fold(items[0], |a, b| a + b);
    let (span, wide) = (width - 1, len.clamp(16, 256));
    if span == 0 || items.len() < width {
        return items[..items.len().saturating_sub(span)].to_vec();
    }
    let block = if span < 2 * wide { span } else { wide };
    let (outputs, whole) = (items.len() - span, span / block - 1);
    let totals = items.chunks_exact(block).skip(1).map(from_left);
    let totals = Vec::from_iter(totals.take(outputs.div_ceil(block) + whole - 1));
    let middles = (whole > 0).then(|| grouped(&totals, totals.len(), whole));
    let result = |i: usize| {
        let end = (i / block + 1) * block;
        let suffix = items[i..end].iter().copied().rev().reduce(|b, a| a + b);
        let middle = middles.iter().map(|middles| middles[i / block]);
        let after = items[end + whole * block..i + width].iter().copied();
        suffix.unwrap() + middle.chain(after).reduce(|a, b| a + b).unwrap()
    };
    (0..outputs).map(result).collect()
}

#[test]
fn floats_group_as_documented() -> skel::Result<()> {
    let narrow = slide_shapes().into_iter().enumerate();
    let narrow = narrow.map(|(case, shape)| (shape, settings(case, 0.1)));
    let wide = [
        ((33, 20), (47, Edge::Constant(0.1))),
        ((40, 40), (100, Edge::Wrap)),
        ((1, 4500), (255, Edge::Valid)),
        ((1, 4500), (256, Edge::Valid)),
        ((1, 4500), (900, Edge::Valid)),
    ];
    let wide = wide.into_iter().take(if is_small() { 1 } else { 5 });
    for (shape, (radius, edge)) in narrow.chain(wide) {
        let m = Matrix::from_vec(shape, floats(shape.0 * shape.1, 44))?;
        check_lines(&m, (radius, edge), addition(), |line| {
            grouped(&padded(line, radius, edge), line.len(), 2 * radius + 1)
        })?;
    }
    Ok(())
}

#[test]
fn windows_may_have_any_width() -> skel::Result<()> {
    let len = if is_small() { 70 } else { 5000 };
    let (runs, floats) = (runs(len), floats(len, 45));
    let widths = [1, 2, 5, 20, 140, 512, 514, 1000, len, len + 1, usize::MAX];
    for width in widths {
        let joined = view(&runs).reduce_windows(width, join_up_to(width));
        let expected = Vec::from_iter(runs.windows(width).map(fold));
        assert!(joined.collect_vec()? == expected, "width {width}");
        let sums = view(&floats).reduce_windows(width, addition());
        assert_same_bits(&sums.collect_vec()?, &grouped(&floats, len, width), "sums");
    }
    let empty = view(&floats).reduce_windows(0, addition()).collect_vec();
    assert_error(empty, ErrorKind::Shape, &["width of at least 1"]);
    Ok(())
}

/// Lane code transposes these sixteen bytes at a time.
#[test]
fn small_scalars_keep_their_places() -> skel::Result<()> {
    fn check<T: Element + PartialEq + std::fmt::Debug + std::ops::BitXor<Output = T>>(
        narrow: fn(u32) -> T,
        operator: impl Kernel<(T, T), Output = T> + Copy,
    ) -> skel::Result<()> {
        let shape = (19, if is_small() { 45 } else { 333 });
        let items = words(shape.0 * shape.1, 46).into_iter().map(narrow);
        let m = Matrix::from_vec(shape, items.collect())?;
        check_lines(&m, (11, Edge::Mirror), operator, |line| {
            let join = |window: &[T]| window[1..].iter().fold(window[0], |a, &b| a ^ b);
            Vec::from_iter(padded(line, 11, Edge::Mirror).windows(23).map(join))
        })
    }
    check(|word| word as u8, kernel!(|a: u8, b: u8| a ^ b))?;
    check(|word| word as i16, kernel!(|a: i16, b: i16| a ^ b))
}

#[test]
fn two_slides_make_a_box_filter() -> skel::Result<()> {
    let image = generate(
        (21, 34),
        kernel!(|row: usize, col: usize| (row * col % 7) as f32),
    );
    let whole_box = kernel!(|w: Window2<f32>| {
        let mut sum = 0.0;
        for down in -5..=5 {
            for right in -5..=5 {
                sum += w[(down, right)];
            }
        }
        sum
    });
    let rows = image.slide_rows(5, Edge::Mirror, addition());
    let slid = rows.slide_cols(5, Edge::Mirror, addition()).collect()?;
    let expected = image.stencil((5, 5), Edge::Mirror, whole_box).collect()?;
    assert_same_bits(slid.as_slice()?, expected.as_slice()?, "the box");
    Ok(())
}

#[test]
fn a_fault_in_any_pass_is_an_error() {
    let x = Vector::from(runs(40));
    // The first run that is too long is a window, a block, repeats, a middle and a window.
    for (radius, limit) in [(1, 2), (100, 8), (5000, 100), (100, 100), (100, 200)] {
        let slid = x.slide(radius, Edge::Clamp, join_up_to(limit));
        assert_error(slid.collect_vec(), ErrorKind::Fault, &["too long a run"]);
    }
}

#[test]
fn a_window_that_cannot_be_counted_is_an_error() {
    for radius in [usize::MAX / 2 + 1, usize::MAX] {
        let x = Vector::from(vec![1.0]);
        let slid = x.slide(radius, Edge::Clamp, addition()).collect_vec();
        assert_error(slid, ErrorKind::Shape, &[&radius.to_string(), "too many"]);
    }
}

#[test]
fn an_empty_matrix_may_have_lines_of_any_length() -> skel::Result<()> {
    let empty = Matrix::<f32>::from_vec((0, usize::MAX), vec![])?;
    let slid = empty.slide_rows(1 << 60, Edge::Clamp, addition());
    assert_eq!(slid.collect()?.shape(), empty.shape());
    Ok(())
}
