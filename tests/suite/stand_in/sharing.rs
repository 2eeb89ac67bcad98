//! Sharing memory with a program's own cudarc code. The stand-in counts each use of a buffer that no
//! event or wait puts after its last use in another stream.

use std::ffi::c_long;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cudarc::driver::{
    CudaContext, CudaFunction, CudaStream, DevicePtr, DevicePtrMut, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::{self, Ptx};
use skel::cuda::Stream;
use skel::prelude::*;
use skel::{ErrorKind, Result};

use super::{BROKEN, StandIn};
use crate::support::assert_error;

/// The program's own side.
struct Own {
    stream: Arc<CudaStream>,
    double: CudaFunction,
    shared: Stream,
}

/// The stand-in loads only cubins, for which cudarc has no safe call.
fn compile() -> Ptx {
    let source = cr#"extern "C" __global__ void twice(int *x, int len) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < len) x[i] *= 2;
    }"#;
    let program = nvrtc::result::create_program(source, None).unwrap();
    // SAFETY: the program is alive until its last call, and the cubin has the size that NVRTC gives.
    unsafe {
        let (options, mut size) = (["--gpu-architecture=sm_90", "--fmad=false"], 0);
        nvrtc::result::compile_program(program, &options).unwrap();
        (nvrtc::sys::nvrtcGetCUBINSize(program, &raw mut size).result()).unwrap();
        let mut cubin = vec![0_u8; size];
        (nvrtc::sys::nvrtcGetCUBIN(program, cubin.as_mut_ptr().cast()).result()).unwrap();
        nvrtc::result::destroy_program(program).unwrap();
        Ptx::from_binary(cubin)
    }
}

impl Own {
    fn new(stream: Arc<CudaStream>, backend: &str) -> Result<Self> {
        // SAFETY: the stream lives as long as the field.
        let shared = unsafe { Stream::from_raw(&backend.parse()?, stream.cu_stream().cast()) }?;
        // The stand-in's NVRTC loads the real one, whose name skel would then find first.
        let module = stream.context().load_module(compile()).unwrap();
        Ok(Self {
            shared,
            double: module.load_function("twice").unwrap(),
            stream,
        })
    }

    fn on(backend: &str) -> Result<Self> {
        Self::new(CudaContext::new(0).unwrap().new_stream().unwrap(), backend)
    }

    /// The device has so many `i32`s at the address.
    fn double(&self, address: u64, len: i32) {
        let mut launch = self.stream.launch_builder(&self.double);
        launch.arg(&address).arg(&len);
        // SAFETY: the arguments are the kernel's, which keeps to those items.
        unsafe { launch.launch(LaunchConfig::for_num_elems(len as u32)) }.unwrap();
    }
}

fn counting(len: i32) -> Vec<i32> {
    (0..len).collect()
}

impl StandIn {
    /// The calls so far that copy, or make the host wait.
    fn costs(&self) -> [c_long; 3] {
        [c"upload", c"download", c"wait"].map(|kind| self.calls(kind))
    }
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn a_lent_container_is_not_copied_and_its_uses_are_in_order() {
    StandIn::run(&[("SKEL_STAND_IN_DEFAULT_STREAM", "1")], |driver| {
        let context = CudaContext::new(0).unwrap();
        for stream in [context.default_stream(), context.new_stream().unwrap()] {
            let (own, mut x) = (Own::new(stream, "cuda")?, Vector::from(counting(100)));
            own.shared
                .lend_mut(&mut x, |address| own.double(address, 100))?;
            let before = driver.costs();
            for _ in 0..2 {
                x.update(kernel!(|x: i32| x + 1))?;
                own.shared
                    .lend_mut(&mut x, |address| own.double(address, 100))?;
            }
            assert_eq!(driver.costs(), before);
            assert!(x.iter().copied().eq((0..100).map(|x| 8 * x + 6)));

            // The host's copy stays current, and the slice gives the memory back.
            let read = own.shared.lend(&x, |address| {
                // SAFETY: the address is that of the container's items.
                let slice = unsafe { own.stream.upgrade_device_ptr::<i32>(address, 100) };
                let read = own.stream.clone_dtoh(&slice);
                slice.leak();
                read.unwrap()
            })?;
            let before = driver.costs();
            assert_eq!((x.as_slice()?, driver.costs()), (&read[..], before));
            x.update(kernel!(|x: i32| x + 1))?;
        }
        assert_eq!(driver.calls(c"race"), 0);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn the_stand_in_notices_an_address_that_outlives_its_loan() {
    StandIn::run(&[], |driver| {
        let (own, mut x) = (Own::on("cuda")?, Vector::from(counting(100)));
        let address = own.shared.lend_mut(&mut x, |address| address)?;
        own.double(address, 100);
        assert_eq!(driver.calls(c"race"), 0);
        x.update(kernel!(|x: i32| x + 1))?;
        assert_eq!(driver.calls(c"race"), 1);
        own.double(address, 100);
        assert_eq!(driver.calls(c"race"), 2);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn slices_are_inputs_and_outputs_where_they_lie() {
    StandIn::run(&[], |driver| {
        let own = Own::on("cuda")?;
        let mut input = own.stream.clone_htod(&counting(6000)).unwrap();
        let mut output = own.stream.clone_htod(&[0; 6000]).unwrap();
        let (before, allocated) = (driver.costs(), driver.calls(c"allocate"));
        {
            let (from, _read) = input.device_ptr_mut(&own.stream);
            let (to, _written) = output.device_ptr_mut(&own.stream);
            own.double(from, 6000);
            // SAFETY: each slice has so many items, and is borrowed exclusively.
            unsafe {
                own.shared.input(from, (60, 100), |m: &Matrix<i32>| {
                    (own.shared).output(to, (100, 60), |mut out| {
                        m.transpose().collect_into(&mut out)
                    })
                })?;
            }
            own.double(from, 6000);
            own.double(to, 6000);
        }
        assert_eq!(
            (driver.costs(), driver.calls(c"allocate")),
            (before, allocated)
        );

        // The pool must not hand out what it was lent.
        generate(6000, kernel!(|_i: usize| -1))
            .collect()?
            .as_slice()?;
        let [input, output] = [input, output].map(|it| own.stream.clone_dtoh(&it).unwrap());
        assert!(input.into_iter().eq((0..6000).map(|k| 4 * k)));
        assert!(
            output
                .into_iter()
                .eq((0..6000).map(|k| 4 * (k % 60 * 100 + k / 60)))
        );
        own.stream.context().check_err().unwrap();
        assert_eq!(driver.calls(c"race"), 0);
        Ok(())
    });
}

/// The matrix exceeds the budget, so its pass is streamed, which evicts the output.
#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn an_output_gets_what_is_computed_elsewhere() {
    StandIn::run(&[], |driver| {
        let (own, host) = (Own::on("cuda@1M")?, "sequential".parse::<Backend>()?);
        let large = Matrix::filled((100, 4000), 4000);
        let mut slice = own.stream.clone_htod(&counting(100)).unwrap();
        for step in 1..=3 {
            let (address, guard) = slice.device_ptr_mut(&own.stream);
            let write = |mut out: skel::ViewMut<'_, i32, usize>| {
                if step == 1 {
                    return host.install(|| out.update(kernel!(|x: i32| -x)));
                }
                large.col(0).collect_into(&mut out)?;
                (2..step).try_for_each(|_| out.update(kernel!(|x: i32| x + 1)))
            };
            // SAFETY: the slice has so many items, and is borrowed exclusively.
            unsafe { own.shared.output(address, 100, write) }?;
            drop(guard);
            let expected = |k: i32| if step == 1 { -k } else { 3998 + step };
            let actual = own.stream.clone_dtoh(&slice).unwrap();
            assert!(actual.into_iter().eq((0..100).map(expected)), "{step}");
        }
        assert_eq!(driver.calls(c"race"), 0);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn wrong_backends_streams_and_addresses_are_errors() {
    StandIn::run(&[("SKEL_STAND_IN_DEVICES", "2")], |_| {
        for name in ["sequential", "cuda:0+cuda:1"] {
            assert_error(Own::on(name), ErrorKind::Unavailable, &[name, "cuda:0"]);
        }
        assert_error(Own::on("cuda:1"), ErrorKind::Device, &["stream", "context"]);

        let own = Own::on("cuda:0")?;
        let slice = own.stream.clone_htod(&counting(8)).unwrap();
        let (address, _guard) = slice.device_ptr(&own.stream);
        // SAFETY: each call is refused, or keeps to the slice.
        let sum = |at, len| unsafe { own.shared.input(at, len, |x: &Vector<i32>| x.sum()) };
        assert_error(
            sum(address + 4, 4),
            ErrorKind::Unsupported,
            &["multiple of 16"],
        );
        assert_error(sum(0, 4), ErrorKind::Unsupported, &["null"]);
        assert_error(sum(address, usize::MAX), ErrorKind::Shape, &["too many"]);
        assert_eq!((sum(0, 0)?, sum(address + 16, 4)?), (0, 22));
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn faults_are_reported_before_other_code_reads() {
    StandIn::run(&[], |_| {
        let (own, mut x) = (Own::on("cuda")?, Vector::from(counting(8)));
        let invert = kernel!(|x: i32| 1 / x);
        x.update(invert)?;
        let lent = own.shared.lend(&x, |_| unreachable!());
        assert_error::<()>(lent, ErrorKind::Fault, &["zero"]);

        let mut slice = own.stream.clone_htod(&counting(8)).unwrap();
        let (address, _guard) = slice.device_ptr_mut(&own.stream);
        // SAFETY: the slice has so many items, and is borrowed exclusively.
        let written = unsafe { own.shared.output(address, 8, |mut out| out.update(invert)) };
        assert_error(written, ErrorKind::Fault, &["zero"]);
        Ok(())
    });
}

#[test]
#[ignore = "skipped: needs the stand-in CUDA driver"]
fn the_order_holds_after_a_panic_and_without_events() {
    StandIn::run(&[], |driver| {
        let (own, mut x) = (Own::on("cuda")?, Vector::from(counting(8)));
        let unwound = catch_unwind(AssertUnwindSafe(|| {
            own.shared.lend_mut(&mut x, |address| {
                own.double(address, 8);
                std::panic::resume_unwind(Box::new(()))
            })
        }));
        assert!(unwound.is_err());
        x.update(kernel!(|x: i32| x + 1))?;

        driver.fail(c"event", 0, 2, BROKEN);
        own.shared
            .lend_mut(&mut x, |address| own.double(address, 8))?;
        assert!(x.iter().copied().eq((0..8).map(|x| 4 * x + 2)));
        assert_eq!(driver.calls(c"race"), 0);
        Ok(())
    });
}
