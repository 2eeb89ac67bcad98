//! Lazy copying, by counting bytes. A CPU backend copies none.

use skel::prelude::*;

use crate::support::{is_device, is_mixed, on_device};

const LEN: usize = 1000;
const BYTES: u64 = 4000;

/// The bytes that `work` moves to a device and to the host.
fn traffic(work: impl FnOnce() -> skel::Result<()>) -> (u64, u64) {
    let (result, report) = skel::profile(work);
    result.unwrap();
    (report.bytes_to_device(), report.bytes_to_host())
}

fn on_a_device(bytes: (u64, u64)) -> (u64, u64) {
    if on_device() { bytes } else { (0, 0) }
}

fn double() -> impl Kernel<i32, Output = i32> {
    kernel!(|x: i32| 2 * x)
}

#[test]
fn a_container_follows_its_writers_between_backends() -> skel::Result<()> {
    let (mut x, mut expected) = (Vector::filled(LEN, 1), 1);
    let mut previous: Backend = "sequential".parse()?;
    for backend in Backend::available()
        .into_iter()
        .chain(Backend::available().into_iter().rev())
        .take(20)
    {
        let moved = traffic(|| backend.install(|| x.update(double())));
        let crossing = |side: &Backend| {
            if backend != previous && is_device(side) {
                BYTES
            } else {
                0
            }
        };
        assert_eq!(
            moved,
            (crossing(&backend), crossing(&previous)),
            "from {previous} to {backend}"
        );
        (previous, expected) = (backend, 2 * expected);
    }
    assert_eq!(x.into_vec()?, [expected; LEN]);
    Ok(())
}

mod single {
    use super::*;

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn a_chain_of_calls_uploads_once_and_downloads_once() {
        assert!(!is_mixed());
        let moved = traffic(|| {
            let x = Vector::filled(LEN, 1);
            let y = x.map(double()).collect()?;
            let mut z = y
                .stencil(
                    1,
                    Edge::Wrap,
                    kernel!(|w: Window1<i32>| w[-1] + w[1] + x[0]),
                )
                .collect()?;
            z.update_with(&x, kernel!(|z: i32, x: i32| z + x))?;
            assert_eq!((z.as_slice()?, z[3], x[0]), (&[6; LEN][..], 6, 1));
            Ok(())
        });
        assert_eq!(moved, on_a_device((BYTES, BYTES)));
    }

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn a_host_write_makes_exactly_the_next_call_upload() -> skel::Result<()> {
        assert!(!is_mixed());
        let (mut x, mut y) = (Vector::filled(LEN, 1), Vector::filled(LEN, 0));
        let mut call = |x: &Vector<i32>| traffic(|| x.map(double()).collect_into(&mut y));
        assert_eq!(
            call(&x),
            on_a_device((BYTES, 0)),
            "the output is not uploaded"
        );
        assert_eq!(call(&x), (0, 0));
        assert_eq!(x.as_slice()?[0], 1);
        assert_eq!(
            call(&x),
            (0, 0),
            "a host read leaves the device's copy current"
        );
        x.as_mut_slice()?[0] = 5;
        assert_eq!(call(&x), on_a_device((BYTES, 0)));
        assert_eq!(call(&x), (0, 0));
        assert_eq!(y.as_slice()?[..2], [10, 2]);
        Ok(())
    }

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn a_reduction_downloads_only_its_result() -> skel::Result<()> {
        assert!(!is_mixed());
        let x = generate(LEN, kernel!(|i: usize| i as i32)).collect()?;
        assert_eq!(
            traffic(|| x.sum().map(|sum| assert_eq!(sum, 499_500))),
            on_a_device((0, 4))
        );
        Ok(())
    }

    #[test]
    #[ignore = "skipped: needs one CPU backend or one device"]
    fn a_program_compiles_once_whatever_its_captures_hold() {
        assert!(!is_mixed());
        let x = Vector::filled(LEN, 1);
        let ((), report) = skel::profile(|| {
            for (gain, edge) in [(1, Edge::Clamp), (2, Edge::Wrap), (3, Edge::Constant(1))] {
                let scaled = x.stencil(gain as usize, edge, kernel!(|w: Window1<i32>| gain * w[1]));
                assert_eq!(scaled.sum().unwrap(), gain * LEN as i32);
            }
        });
        let events = report.events().iter();
        let cached = events.filter(|event| event.kind() == skel::EventKind::CacheHit);
        assert_eq!(
            report.compilations() + cached.count() as u64,
            u64::from(on_device())
        );
    }
}
