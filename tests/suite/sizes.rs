//! Items and variables of up to 16 KiB, and programs that pass a device's promised limits.
//!
//! A test's thread has a stack of 2 MiB.

use std::array;

use skel::prelude::*;
use skel::{ErrorKind, Kernel};

use crate::support::{assert_error, is_small};

const LEN: usize = 4096;

/// The largest item. Kernels touch only its ends, and must carry the rest along.
type Item = [u32; LEN];

fn item(seed: usize) -> Item {
    array::from_fn(|k| (seed * 7919 + k) as u32)
}

fn items(len: usize) -> Vec<Item> {
    (0..len).map(item).collect()
}

/// It is associative, and does not commute.
#[kernel_fn]
fn join(mut a: Item, b: Item) -> Item {
    a[0] = a[0].wrapping_add(b[0]);
    a[LEN - 1] = b[LEN - 1];
    a
}

fn joining() -> impl Kernel<(Item, Item), Output = Item> {
    kernel!(|a: Item, b: Item| join(a, b))
}

/// Unlike `assert_eq!`, it does not print megabytes.
#[track_caller]
fn assert_items(actual: &[Item], expected: impl IntoIterator<Item = Item>) {
    let expected = Vec::from_iter(expected);
    assert_eq!(actual.len(), expected.len());
    assert_eq!((0..actual.len()).find(|&i| actual[i] != expected[i]), None);
}

/// The number of indices, and at how many of them `i` and `7 * i` meet in an array.
fn indices() -> (usize, u32) {
    if is_small() { (3, 1) } else { (20_000, 10) }
}

#[test]
fn a_variable_of_16_kib() -> skel::Result<()> {
    let meets = kernel!(|i: usize| {
        let mut a = [0_u32; 4096];
        a[i % 4096] = 1;
        a[(i * 7) % 4096]
    });
    let (len, expected) = indices();
    assert_eq!(generate(len, meets).sum()?, expected);
    Ok(())
}

#[test]
fn eight_variables_of_16_kib() -> skel::Result<()> {
    #[rustfmt::skip]
    let meets = kernel!(|i: usize| {
        let mut a = [0_u32; 4096]; let mut b = [0_u32; 4096]; let mut c = [0_u32; 4096]; let mut d = [0_u32; 4096];
        let mut e = [0_u32; 4096]; let mut f = [0_u32; 4096]; let mut g = [0_u32; 4096]; let mut h = [0_u32; 4096];
        let (j, k) = (i % 4096, (i * 7) % 4096);
        a[j] = 1; b[j] = 2; c[j] = 3; d[j] = 4; e[j] = 1; f[j] = 2; g[j] = 3; h[j] = 4;
        a[k] + b[k] + c[k] + d[k] + e[k] + f[k] + g[k] + h[k]
    });
    let (len, expected) = indices();
    assert_eq!(generate(len, meets).sum()?, 20 * expected);
    Ok(())
}

/// Functions that call each other in turn, and each keep ten items across the call.
macro_rules! nested {
    ($last:ident) => {
        #[kernel_fn]
        fn $last(i: usize) -> u32 {
            i as u32
        }
    };
    ($name:ident $next:ident $($rest:ident)*) => {
        #[kernel_fn]
        #[cold]
        fn $name(i: usize) -> u32 {
            let mut kept = [[3_u32; LEN]; 10];
            kept[i][i] = $next(i);
            kept[i][i] + kept[3][i]
        }
        nested!($next $($rest)*);
    };
}

nested!(deep_8 deep_7 deep_6 deep_5 deep_4 deep_3 deep_2 deep_1 deep_0);

#[test]
fn what_a_backend_cannot_hold_is_refused_at_the_call() {
    let (deep, line) = (generate(3, kernel!(|i: usize| deep_8(i))), line!());
    let outcome = deep.collect_vec();
    if Backend::current().unwrap().device_memory().is_some() {
        let call = format!("{}:{}", file!(), line + 1);
        assert_error(outcome, ErrorKind::Unsupported, &[&call, "KiB in each"]);
    } else if crate::support::on_cpu() {
        assert_eq!(outcome.unwrap(), [24, 25, 26]);
    }

    let x = Vector::from(items(2));
    let (outcome, line) = (x.enumerate().collect(), line!());
    let call = format!("{}:{line}", file!());
    assert_error(outcome, ErrorKind::Unsupported, &[&call, "16392", "16 KiB"]);
}

#[test]
fn temporaries_share_their_memory() -> skel::Result<()> {
    // With a place for each copy, no device would hold this.
    #[rustfmt::skip]
    let many = kernel!(|x: Item| {
        let mut a = x;
        let kept = &join(x, x);
        a = join(a, x); a = join(a, x); a = join(a, x); a = join(a, x); a = join(a, x);
        a = join(a, x); a = join(a, x); a = join(a, x); a = join(a, x); a = join(a, x);
        a = join(join(a, x), join(x, a));
        (a[0], kept[0])
    });
    let firsts = Vector::from(items(3)).map(many).collect_vec()?;
    assert_eq!(firsts, [0, 7919, 2 * 7919].map(|x| (24 * x, 2 * x)));
    Ok(())
}

#[test]
fn a_pool_with_small_stacks_runs_large_variables() {
    let meets = kernel!(|i: usize| {
        let (mut a, mut b) = ([0_u32; LEN], [0_u32; LEN]);
        a[i % LEN] = 1;
        b[(i * 7) % LEN] = 2;
        a[(i * 7) % LEN] * b[i % LEN]
    });
    let rayon: Backend = if cfg!(feature = "rayon") {
        "rayon"
    } else {
        "sequential"
    }
    .parse()
    .unwrap();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .stack_size(128 << 10)
        .build()
        .unwrap();
    let sum = pool.install(|| rayon.install(|| generate(5000, meets).collect()?.sum()));
    assert_eq!(sum.unwrap(), 6);
}

#[test]
fn reductions_of_the_largest_items() -> skel::Result<()> {
    let (rows, cols) = if is_small() { (2, 3) } else { (65, 67) };
    let x = Vector::from(items(rows * cols));
    let fold = |first: usize, step: usize, len: usize| {
        (0..len).fold(item(9), |total, k| join(total, item(first + k * step)))
    };
    assert_items(&[x.reduce(item(9), joining())?], [fold(0, 1, rows * cols)]);
    let by_row = x.reshape((rows, cols)).reduce_rows(item(9), joining());
    assert_items(
        &by_row.collect_vec()?,
        (0..rows).map(|row| fold(row * cols, 1, cols)),
    );
    let by_col = x.reshape((rows, cols)).reduce_cols(item(9), joining());
    assert_items(
        &by_col.collect_vec()?,
        (0..cols).map(|col| fold(col, cols, rows)),
    );
    Ok(())
}

#[test]
fn a_commutative_reduction_of_items_of_12_kib() -> skel::Result<()> {
    let first = kernel!(|a: [f32; 3072], _b: [f32; 3072]| a);
    let x = Vector::filled(9, [1.0; 3072]);
    assert_eq!(x.reduce([2.0; 3072], first)?[0], 2.0);
    // With an operator that keeps its first argument, any order gives the identity.
    assert_eq!(x.reduce_commutative([2.0; 3072], first)?, [2.0; 3072]);
    Ok(())
}

#[test]
fn a_scan_of_items_of_2_kib() -> skel::Result<()> {
    let add = kernel!(|a: [f32; 512], b: [f32; 512]| {
        let mut c = a;
        for i in 0..512 {
            c[i] += b[i];
        }
        c
    });
    let len = if is_small() { 5 } else { 9000 };
    let x = Vector::filled(len, [1.0_f32; 512]);
    let sums = x.scan([0.0; 512], add).collect_vec()?;
    assert!((0..len).all(|i| sums[i] == [(i + 1) as f32; 512]));
    Ok(())
}

#[test]
fn scans_of_the_largest_items() -> skel::Result<()> {
    let len = if is_small() { 5 } else { 1100 };
    let (x, mut expected) = (Vector::from(items(len)), vec![item(9)]);
    for i in 0..len {
        expected.push(join(expected[i], item(i)));
    }
    let inclusive = x.scan(item(9), joining()).collect_vec()?;
    assert_items(&inclusive, expected[1..].iter().copied());
    let exclusive = x.scan_exclusive(item(9), joining()).collect_vec()?;
    assert_items(&exclusive, expected[..len].iter().copied());
    Ok(())
}

#[test]
fn pairs_filters_and_histograms_of_the_largest_items() -> skel::Result<()> {
    let len = if is_small() { 3 } else { 34 };
    let x = Vector::from(items(len));
    let joined = x.pairs(&x).map(joining()).collect_vec()?;
    assert_items(
        &joined,
        (0..len * len).map(|i| join(item(i / len), item(i % len))),
    );
    let even = x
        .filter(kernel!(|a: Item| a[LEN - 1] % 2 == 1))
        .collect_vec()?;
    assert_items(&even, (0..len).step_by(2).map(item));
    let bin = kernel!(|a: Item, b: Item| (a[0] + b[2]) as usize % 4);
    let counts = x.zip(&x).histogram(4, bin)?;
    assert_eq!(
        counts.as_slice()?,
        [len / 2, 0, len.div_ceil(2), 0].map(|n| n as u64)
    );
    Ok(())
}

#[test]
fn iterated_stencils_of_the_largest_items() -> skel::Result<()> {
    let len = if is_small() { 3 } else { 70 };
    let (mut x, mut expected) = (Vector::from(items(len)), items(len));
    let (edge, around) = (
        Edge::Constant(item(9)),
        kernel!(|w: Window1<Item>| join(w[-1], w[1])),
    );
    x.iterate(2, |x| x.stencil(1, edge, &around).stencil(1, edge, &around))?;
    for _ in 0..4 {
        let at = |i: usize| expected.get(i).copied().unwrap_or_else(|| item(9));
        expected = (0..len)
            .map(|i| join(at(i.wrapping_sub(1)), at(i + 1)))
            .collect();
    }
    assert_items(x.as_slice()?, expected);
    Ok(())
}

#[test]
fn a_slide_of_the_largest_items() -> skel::Result<()> {
    let (len, radius) = if is_small() { (3, 1) } else { (70, 9) };
    let x = Vector::from(items(len));
    let windows = x.slide(radius, Edge::Constant(item(99)), joining());
    let at = |i: usize| item(i.checked_sub(radius).filter(|&i| i < len).unwrap_or(99));
    let window = |i: usize| (i..=i + 2 * radius).map(at).reduce(join).unwrap();
    assert_items(&windows.collect_vec()?, (0..len).map(window));
    Ok(())
}

#[test]
fn an_unfold_of_the_largest_states() -> skel::Result<()> {
    let len = if is_small() { 2 } else { 70 };
    let mut states = Vector::from(items(len));
    let step = kernel!(|state: &mut Item, i: usize, t: usize| {
        state[LEN - 1] += (i + t) as u32;
        *state
    });
    let after = |i: usize, t: usize| {
        let mut state = item(i);
        state[LEN - 1] += (0..=t).map(|t| (i + t) as u32).sum::<u32>();
        state
    };
    let outputs = states.unfold(2, step).collect_vec()?;
    assert_items(&outputs, (0..2 * len).map(|k| after(k % len, k / len)));
    assert_items(states.as_slice()?, (0..len).map(|i| after(i, 1)));
    Ok(())
}

const fn ramp<const N: usize>(step: u32) -> [u32; N] {
    let (mut ramp, mut i) = ([0; N], 0);
    while i < N {
        ramp[i] = i as u32 * step;
        i += 1;
    }
    ramp
}

/// Reads a constant of 256 KiB, a slice of 80 KB, and nine small constants.
#[kernel_fn]
fn look_up(i: usize) -> u32 {
    let (far, k) = (i * 9999, i % 3);
    WIDE[far % WIDE.len()]
        + LONG[far % LONG.len()]
        + (Small::<1>::RAMP[k] + Small::<2>::RAMP[k] + Small::<3>::RAMP[k])
        + (Small::<4>::RAMP[k] + Small::<5>::RAMP[k] + Small::<6>::RAMP[k])
        + (Small::<7>::RAMP[k] + Small::<8>::RAMP[k] + Small::<9>::RAMP[k])
}

#[allow(clippy::large_const_arrays)]
const WIDE: [u32; 1 << 16] = ramp(3);
const LONG: &[u32] = &ramp::<20_000>(5);

struct Small<const STEP: u32>;

impl<const STEP: u32> Small<STEP> {
    const RAMP: [u32; 3] = ramp(STEP);
}

#[test]
fn large_constants_and_captures() -> skel::Result<()> {
    let captured: [u32; 1 << 15] = array::from_fn(|k| 11 * k as u32);
    let sums = generate(20, kernel!(|i: usize| look_up(i) + captured[i * 1000])).collect_vec()?;
    let sum = |i: u32| i * 9999 % (1 << 16) * 3 + i * 9999 % 20_000 * 5 + i % 3 * 45 + 11_000 * i;
    assert_eq!(sums, Vec::from_iter((0..20).map(sum)));
    Ok(())
}

#[test]
fn a_filter_with_a_large_capture_fuses() -> skel::Result<()> {
    let table: [u32; 1 << 15] = array::from_fn(|k| k as u32 % 7);
    let x = Vector::from_iter((0..30_u32).map(|i| 1000 * i));
    let kept = || x.filter(kernel!(move |x: u32| table[x as usize] == 0));
    assert_eq!((kept().sum()?, kept().max()?), (70_000, Some(28_000)));
    Ok(())
}

/// Runs a chain that captures 120 containers and 15 values of 64 bytes.
fn capture_much() -> skel::Result<()> {
    let table = |n: u32| Vector::from(Vec::from_iter((0..n).map(|k| (n + k) as u8)));
    let tables = Vec::from_iter((3..123).map(table));
    let stage = |n: usize| {
        let [a, b, c, d, e, f, g, h] = array::from_fn(|k| &tables[8 * n + k]);
        let value = [n; 8];
        kernel!(move |x: usize| {
            let lens = a.len() + b.len() + c.len() + d.len() + e.len() + f.len() + g.len();
            x + lens + h[x % 3] as usize + value[7]
        })
    };
    macro_rules! stages {
        ($($n:literal)*) => { Vector::from(vec![0, 1, 2])$(.map(stage($n)))*.collect_vec()? };
    }
    let plain = |x: usize, n: usize| x + 7 * (8 * n + 6) + (8 * n + 10 + x % 3) + n;
    let expected = [0, 1, 2].map(|x| (0..15).fold(x, plain));
    assert_eq!(stages!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14), expected);
    Ok(())
}

#[test]
fn more_captures_than_a_launch_has_arguments() -> skel::Result<()> {
    capture_much()
}

#[test]
fn constants_keep_to_what_opencl_promises() {
    let source = kernel!(|i: usize| look_up(i)).opencl_source();
    let constants = Vec::from_iter(source.split("\nCONSTANT_DATA ").skip(1));
    let [constants] = constants[..] else {
        panic!("{} variables in constant memory", constants.len())
    };
    let values = constants.split_once(';').unwrap().0;
    assert_eq!(values.matches('u').count(), 9 * 3, "{values}");
}

/// The lines that give a type other than the flat `Fault` a bare `{0}`.
fn elided_braces(source: &str) -> Vec<&str> {
    let is_elided = |line: &&str| line.contains("= {0}") && !line.contains("Fault ");
    source.lines().filter(is_elided).collect()
}

#[test]
fn initialisers_have_all_their_braces() {
    let nested = kernel!(|x: u8| ([[x; 2]; 3], x as u32));
    for source in [nested.opencl_source(), nested.cuda_source()] {
        assert_eq!(elided_braces(&source), [""; 0]);
        assert!(source.contains("= {{{{0}}}};"), "{source}");
    }
}

mod device {
    use std::fs;

    use super::*;
    use crate::support::{in_child, is_child, large};

    #[test]
    #[ignore = "skipped: needs a device"]
    fn whole_programs_keep_to_the_promised_arguments_and_have_their_braces() -> skel::Result<()> {
        if is_child() {
            let x = Vector::filled(large(), 1_u8);
            let packed = x.map(kernel!(|x: u8| [x, 2]));
            assert_eq!(packed.collect_vec()?, vec![[1, 2]; large()]);
            return capture_much();
        }
        let folder = tempfile::tempdir().unwrap();
        in_child(&[("SKEL_DUMP", folder.path().to_str().unwrap())]);
        let files = Vec::from_iter(
            fs::read_dir(&folder)
                .unwrap()
                .map(|file| file.unwrap().path()),
        );
        let sources = Vec::from_iter(files.iter().map(|file| fs::read_to_string(file).unwrap()));
        assert_eq!(sources.len(), 2);
        assert!(
            sources
                .iter()
                .any(|source| source.contains("pack_ = {{{{0}}}};"))
        );
        let limit = if files[0].extension().unwrap() == "cu" {
            4096
        } else {
            1024
        };
        for source in &sources {
            assert_eq!(elided_braces(source), [""; 0]);
            let list = source
                .lines()
                .find_map(|line| line.strip_prefix("#define PARAMETERS"));
            let bytes = |parameter: &str| match parameter {
                _ if parameter.contains('*') => 8,
                _ if parameter.contains("Span") => 40,
                _ if parameter.contains("Array") => 64,
                _ => 8,
            };
            // `LAUNCH` comes first.
            let total = 32 + list.unwrap().split(',').skip(1).map(bytes).sum::<usize>();
            assert!(total <= limit, "{total} bytes of arguments");
        }
        Ok(())
    }
}
