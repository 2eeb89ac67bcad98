//! A sweep of a Fourier transform.
//!
//! A block has some groups in shared memory, and takes them through *rounds*. In a round a thread
//! takes up to 16 items through two stages in registers, and puts them back where they were, so one
//! barrier is enough. The first round reads global memory and the last writes it. A round of one
//! item only copies: it comes first or last if threads would otherwise touch scattered places.
//!
//! Govindaraju et al., "High performance discrete Fourier transforms on graphics processors", keep
//! Stockham's order in shared memory too. Here the first round reverses the digits instead.

use skel_codegen::Size;
use skel_runtime::op::Strides;
use skel_runtime::op::fourier::{
    End, Form, Fourier, LARGEST_RADIX, Mirror, Sweep, TWIDDLES, items_in_block, radices,
};

use super::task::THREADS;
use super::{Mapping, Schedule, Task, template};

/// Each length is a program of its own, and a real transform or a long one is several.
const MOST_SPECIALISED: usize = 64;

/// The bytes that neighbouring threads should read or write together.
const SECTOR: usize = 32;

/// The rounds' sizes, less one, are the digits of two numbers.
const DIGIT_BITS: usize = 5;
const DIGITS: usize = 6;

/// The items of a block, if the work is too small to fill the device.
const FEW_ITEMS: usize = 4 * THREADS;

pub(super) fn schedule(task: &Task<'_>, fourier: Fourier) -> Schedule {
    let Fourier {
        sweep,
        input,
        output,
        plane,
    } = fourier;
    let (size, work) = (2 * task.item_size("table"), task.items.len() * sweep.len);
    let template = template!("butterflies.cl", "ends.cl", "rounds.cl");
    let mut schedule = Schedule::new(task, template, work);
    schedule.most_specialised = MOST_SPECIALISED;
    let is_special = schedule.specialises();

    // Whether neighbouring groups lie closer together than a group's own items do.
    let reads_across = sweep.groups() > 1 || !input.has_compact_lines();
    let writes_across = sweep.done > 1 || sweep.span == 1 || !output.has_compact_lines();
    let scatters = |is_across: bool, round: usize| {
        !is_special || (!is_across && sweep.span / round * size < SECTOR)
    };
    let mut rounds = rounds(sweep.span);
    if rounds
        .last()
        .is_none_or(|&last| scatters(writes_across, last))
    {
        rounds.push(1);
    }
    if sweep.span > 1 && scatters(reads_across, rounds[0]) {
        rounds.insert(0, 1);
    }
    let digits = |first: usize| {
        let some = rounds.iter().skip(first).take(DIGITS).rev();
        some.fold(0, |digits, round| digits << DIGIT_BITS | (round - 1))
    };

    // Padding keeps the threads of a warp in different banks.
    let pads = sweep.span.is_power_of_two();
    let pitch = (sweep.span + usize::from(pads) * (sweep.span / 16 + sweep.span / 256)) | 1;
    let most = items_in_block(Some(task.target.dialect), size);
    let wanted = if task.is_large(work) { most } else { FEW_ITEMS };
    let cells = most + most / 8;
    let groups = 1 << (wanted / sweep.span).clamp(1, cells / pitch).ilog2();

    let (mirror, twists) = match sweep.mirror {
        Mirror::None => (0, 0),
        Mirror::Conjugate => (1, 0),
        Mirror::Split { twists } => (2, twists),
        Mirror::Join { twists } => (3, twists),
    };
    let largest = rounds.iter().copied().fold(1, usize::max);
    let choices = [
        ("SPAN", sweep.span),
        ("ROUNDS", rounds.len()),
        ("FIRST_SIZES", digits(0)),
        ("LATER_SIZES", digits(DIGITS)),
        ("HELD", groups),
        ("PITCH", pitch),
        ("PADS", pads.into()),
        ("HAS_COLUMNS", (!input.has_compact_lines()).into()),
        ("READS_ACROSS", reads_across.into()),
        ("WRITES_ACROSS", writes_across.into()),
        ("MIRROR", mirror),
        ("IS_SCALED", (sweep.scale != 1.0).into()),
    ];
    let schedule = (choices.into_iter())
        .fold(schedule, |it, (name, value)| {
            it.with_size(name, value, usize::MAX)
        })
        .in_blocks(task, THREADS)
        .with_barriers(true)
        .with_constants(&[
            ("IS_SPECIAL", is_special.into()),
            ("CELLS", if is_special { groups * pitch } else { cells }),
            ("LARGEST", if is_special { largest } else { LARGEST_RADIX }),
            ("TWIDDLES", TWIDDLES),
        ])
        .with_size("GROUPS", sweep.groups(), 1)
        .with_size("DONE", sweep.done, 1)
        .with_numbers(&[("PLANE", plane), ("TWISTS", twists)])
        .reaching((task.op.extent.items() * sweep.len).saturating_add(most));
    let schedule = with_end(schedule, &READ, &sweep, sweep.read, input);
    let mapping = Mapping::Parts {
        of_item: sweep.groups(),
        in_block: groups,
    };
    with_end(schedule, &WRITE, &sweep, sweep.write, output).launching(task, mapping)
}

/// The sizes of the rounds that have stages. A 4 joins the 2 or the 4 before it.
fn rounds(span: usize) -> Vec<usize> {
    let mut rounds = Vec::new();
    for radix in radices(span) {
        match (rounds.last_mut(), radix) {
            (Some(last @ (2 | 4)), 4) => *last *= 4,
            _ => rounds.push(radix),
        }
    }
    rounds
}

macro_rules! names {
    ($end:literal) => {
        names!($end: "FIRST" "ACROSS" "COUNT" "WEIGHTS" "ALONG" "IS_COMPLEX" "HAS_PAIRS" "IS_SHORT" "SWAPS" "WEIGHS")
    };
    ($end:literal: $($name:literal)*) => { [$(concat!($end, "_", $name)),*] };
}

const READ: [&str; 10] = names!("READ");
const WRITE: [&str; 10] = names!("WRITE");

fn with_end(
    schedule: Schedule,
    names: &[&'static str; 10],
    sweep: &Sweep,
    end: End,
    strides: Strides,
) -> Schedule {
    let [
        first,
        across,
        count,
        weights,
        along,
        is_complex,
        choices @ ..,
    ] = *names;
    let schedule = schedule
        .with_numbers(&[
            (first, strides.first),
            (across, strides.across.cast_unsigned()),
            (count, end.count),
            (weights, end.weights.unwrap_or(0)),
        ])
        .with_size(along, strides.along.cast_unsigned(), 1)
        .with(is_complex, Size::Known((end.form == Form::Complex).into()));
    let facts = [
        end.form == Form::Pairs,
        end.count < sweep.len,
        end.swaps,
        end.weights.is_some(),
    ];
    (choices.into_iter().zip(facts)).fold(schedule, |it, (name, fact)| {
        it.with_size(name, fact.into(), 1)
    })
}
