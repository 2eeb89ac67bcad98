//! The `unsafe` code of storage, views and lanes, at sizes that Miri can interpret.
//! `scripts/test miri` runs it there, and the suite covers the same ground at full size.
//!
//! The tests named `padded_` put a type that has padding into `Lanes`. See there for what follows.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use skel::prelude::*;
use skel_kernel::lanes;
use skel_runtime::driver::Buffer;
use skel_runtime::plan::{Action, Executor, Mode, Pass};
use skel_runtime::storage::Memory;
use skel_runtime::{Result, fault};

/// Runs passes on this thread, in two parts.
struct InMode(Mode);

impl Executor for InMode {
    unsafe fn run(&self, pass: &Pass<'_>, items: Range<usize>) -> Result<()> {
        pass.make_ready_on_host(items.clone())?;
        let middle = items.start + items.len() / 2;
        let parts = [items.start..middle, middle..items.end];
        fault::catch(|| match pass.action {
            Action::Each(code) => (parts.into_iter().filter(|part| !part.is_empty()))
                .for_each(|part| code(part, self.0)),
            Action::Reduce(reduce) => (reduce.subtree)(items.clone(), self.0, reduce.output.host()),
        })?;
        pass.outputs(items, |storage, written| storage.wrote_on_host(written));
        Ok(())
    }

    fn host_threads(&self) -> Option<usize> {
        Some(1)
    }

    fn description(&self) -> String {
        String::new()
    }
}

fn in_each_mode(check: impl Fn() -> Result<()>) -> Result<()> {
    let modes = [Mode::Baseline]
        .into_iter()
        .chain(lanes::supported().then_some(Mode::Lanes));
    modes
        .map(|mode| Backend::from_executor("test", InMode(mode)))
        .try_for_each(|it| it.install(&check))
}

/// It has padding, which no code may read.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
struct Padded {
    flag: bool,
    value: u32,
}

fn padded(len: u32) -> Vec<Padded> {
    Vec::from_iter((0..len).map(|value| Padded {
        flag: value % 3 == 0,
        value,
    }))
}

fn numbers(rows: usize, cols: usize) -> Result<Matrix<u32>> {
    Matrix::from_vec((rows, cols), Vec::from_iter(0..(rows * cols) as u32))
}

#[test]
fn padded_items_are_mapped_in_whole_and_partial_gangs() -> Result<()> {
    in_each_mode(|| {
        for len in [0, 1, 37] {
            let (items, table) = (padded(len), [5_u32, 6, 7]);
            let step = kernel!(|p: Padded| {
                let mut local = [p.value; 3];
                local[p.value as usize % 3] = table[p.value as usize % 3];
                (
                    Padded { flag: !p.flag, ..p },
                    if p.flag {
                        local[0]
                    } else {
                        local[1] as u8 as u32
                    },
                )
            });
            let (flipped, chosen) = view(&items).map(step).unzip()?;
            let expected = items.iter().map(|p| [5, 6, p.value][p.value as usize % 3]);
            assert_eq!(chosen.into_vec()?, Vec::from_iter(expected));
            assert!(
                flipped
                    .as_slice()?
                    .iter()
                    .zip(&items)
                    .all(|(a, b)| a.flag != b.flag)
            );
        }
        let short = [1_u32; 5];
        assert!(
            generate(20, kernel!(|i: usize| short[i]))
                .collect()
                .is_err()
        );
        Ok(())
    })
}

#[test]
fn views_reach_only_their_items() -> Result<()> {
    in_each_mode(|| {
        let (m, mut target) = (numbers(18, 3)?, [0_u32; 40]);
        let transposed = (0..54).map(|i| i % 18 * 3 + i / 18);
        assert_eq!(m.transpose().collect_vec()?, Vec::from_iter(transposed));
        m.col(2)
            .collect_into(&mut view_mut(&mut target[3..39]).step_by(2))?;
        let expected = |i: u32| {
            if i >= 3 && i % 2 == 1 && i < 39 {
                (i - 3) / 2 * 3 + 2
            } else {
                0
            }
        };
        assert_eq!(Vec::from(target), Vec::from_iter((0..40).map(expected)));
        let mut rows = numbers(2, 20)?;
        rows.slice_mut((1.., 1..))
            .update(kernel!(|x: u32| x + 100))?;
        rows.update_rows(kernel!(
            |row: usize, items: &mut [u32]| items[0] = row as u32 + 7
        ))?;
        assert_eq!(rows.as_slice()?[19..22], [19, 8, 121]);
        Ok(())
    })
}

#[test]
fn padded_windows_stay_within_stored_and_fused_inputs() -> Result<()> {
    in_each_mode(|| {
        let (m, ahead) = (numbers(6, 20)?, kernel!(|w: Window2<u32>| w[(1, 1)]));
        let wrapped = Vec::from_iter((0..120).map(|i| (i / 20 + 1) % 6 * 20 + (i + 1) % 20));
        assert_eq!(m.stencil((1, 1), Edge::Wrap, ahead).collect_vec()?, wrapped);
        let fused = m
            .map(kernel!(|x: u32| x))
            .stencil((1, 1), Edge::Wrap, ahead);
        assert_eq!(fused.collect_vec()?, wrapped);
        let mut x = Vector::from_iter(0..35_u32);
        x.iterate(2, |x| {
            x.stencil(1, Edge::Constant(9), kernel!(|w: Window1<u32>| w[1]))
        })?;
        assert_eq!(x.into_vec()?, Vec::from_iter((2..35).chain([9, 9])));
        Ok(())
    })
}

#[test]
fn folds_use_their_scratch_and_no_more() -> Result<()> {
    in_each_mode(|| {
        let (m, add) = (numbers(17, 18)?, kernel!(|a: u32, b: u32| a + b));
        let x = m.slice((..2, ..)).reshape(36);
        assert_eq!((x.sum()?, m.reduce(0, add)?), (630, 305 * 153));
        assert_eq!(m.sum_rows().collect_vec()?[16], (288..306).sum());
        assert_eq!(m.sum_cols().collect_vec()?[17], (17..306).step_by(18).sum());
        assert_eq!(x.scan(1, add).collect_vec()?[35], 631);
        assert_eq!(x.filter(kernel!(|x: u32| x > 33)).collect_vec()?, [34, 35]);
        assert_eq!(x.slide(1, Edge::Clamp, add).collect_vec()?[35], 104);
        assert_eq!(
            x.histogram(2, kernel!(|x: u32| (x > 5) as usize))?
                .into_vec()?,
            [6, 30]
        );
        Ok(())
    })
}

#[test]
fn an_ordered_reduction_counts_its_items_numbers() -> Result<()> {
    in_each_mode(|| {
        let x = Vector::from_iter((0..512_u64).map(|i| i % 300));
        let later = kernel!(|a: (usize, u64), b: (usize, u64)| if b.1 >= a.1 { b } else { a });
        assert_eq!(x.enumerate().reduce((0, 0), later)?, (299, 299));
        Ok(())
    })
}

/// A device whose memory is the host's.
struct Elsewhere;

struct Bytes(Mutex<Box<[MaybeUninit<u8>]>>);

impl Memory for Elsewhere {
    fn id(&self) -> usize {
        0
    }

    fn name(&self) -> &'static str {
        "elsewhere"
    }

    fn allocate(&self, bytes: usize) -> Result<Arc<dyn Buffer>> {
        Ok(Arc::new(Bytes(Mutex::new(Box::new_uninit_slice(bytes)))))
    }
}

impl Buffer for Bytes {
    unsafe fn upload(&self, offset: usize, from: *const u8, bytes: usize) -> Result<()> {
        let mut own = self.0.lock().unwrap();
        // SAFETY: the caller's bytes are readable, and the slice has as many.
        unsafe {
            own[offset..][..bytes]
                .as_mut_ptr()
                .copy_from(from.cast(), bytes)
        };
        Ok(())
    }

    unsafe fn download(&self, offset: usize, to: *mut u8, bytes: usize) -> Result<()> {
        let own = self.0.lock().unwrap();
        // SAFETY: the caller's bytes are writable, and the slice has as many.
        unsafe { own[offset..][..bytes].as_ptr().copy_to(to.cast(), bytes) };
        Ok(())
    }
}

#[test]
fn items_come_back_whole_from_a_buffer_that_has_grown() -> Result<()> {
    let x = Vector::from(padded(30));
    let storage = skel_core::terminal::storage_of(&x);
    for items in [10..20, 5..25] {
        storage.read_on_device(&Elsewhere, items.clone())?;
        storage.wrote_on_device(&Elsewhere, items, None, None);
    }
    assert_eq!(x.clone().into_vec()?, padded(30));
    storage.evict(&Elsewhere, true)?;
    assert_eq!(x.into_vec()?, padded(30));
    Ok(())
}
