//! A backend that holds in rayon's tasks.
#![cfg(feature = "rayon")]

use std::sync::mpsc;

use rayon::prelude::*;
use skel::prelude::*;

use crate::support::on_threads;

fn named(name: &'static str) -> Backend {
    Backend::from_executor(name, skel_cpu::Sequential)
}

fn current() -> String {
    Backend::current().unwrap().to_string()
}

#[test]
fn it_holds_on_every_thread_of_a_pool_like_the_caller_s() {
    let backend = named("inner");
    let everywhere = || backend.par_install(|| rayon::broadcast(|_| current()));
    assert_eq!(on_threads(3, everywhere), ["inner"; 3]);
    assert_eq!(on_threads(2, everywhere), ["inner"; 2]);

    let (sender, receiver) = mpsc::channel();
    backend.par_install(|| rayon::spawn(move || sender.send(current()).unwrap()));
    assert_eq!(receiver.recv().unwrap(), "inner");
    assert!(!rayon::broadcast(|_| current()).contains(&"inner".into()));
}

#[test]
fn it_nests_with_itself_and_with_install() {
    let [a, b] = ["a", "b"].map(named);
    let seen = a.par_install(|| {
        let inner = b.install(|| [a.par_install(current), current()]);
        (inner, b.par_install(current), current())
    });
    assert_eq!(seen, (["a".into(), "b".into()], "b".into(), "a".into()));
}

/// The one outer thread can run the sibling task only while it waits for the inner pool.
#[test]
fn a_task_that_the_waiting_thread_takes_up_keeps_its_own_backend() {
    let [outer, installed, inner] = ["outer", "installed", "inner"].map(named);
    let (sender, receiver) = mpsc::channel();
    let both = || {
        let wait = move || (receiver.recv().unwrap(), current());
        let sibling = move || sender.send(current()).unwrap();
        rayon::join(|| installed.install(|| inner.par_install(wait)), sibling).0
    };
    let seen = on_threads(1, || outer.par_install(both));
    assert_eq!(seen, ("outer".into(), "inner".into()));
}

#[test]
fn the_calls_of_a_par_iter_run_on_the_backend() {
    let sequential: Backend = "sequential".parse().unwrap();
    let sum = |len: usize| {
        let (sum, report) = skel::profile(|| Vector::filled(len, 1).sum());
        assert_eq!(report.events()[0].backend(), "sequential");
        sum.unwrap()
    };
    let sums = || Vec::from_par_iter((1..200_usize).into_par_iter().map(sum));
    let sums: Vec<i32> = on_threads(4, || sequential.par_install(sums));
    assert_eq!(sums, Vec::from_iter(1..200));
}
