//! Loops that `#[skel::parallel(strict)]` refuses.

#[skel::parallel(strict)]
fn smooth(x: &mut [f32]) {
    for i in 1..x.len() {
        x[i] = (x[i] * x[i - 1]).sqrt();
    }
}

#[skel::parallel(strict)]
fn running(x: &[u32], y: &mut [u32]) {
    let mut sum = 0;
    for i in 0..x.len() {
        sum += x[i];
        y[i] = sum;
    }
}

#[skel::parallel(strict)]
fn scatter(places: &[usize], y: &mut [usize]) {
    for i in 0..places.len() {
        y[places[i]] = i;
    }
}

#[skel::parallel(strict)]
fn exits(x: &mut [u32]) {
    for x in x.iter_mut() {
        if *x == 0 {
            break;
        }
        *x -= 1;
    }
}

/// The loop over time is exempt, as one inside it launches. The last loop is not.
#[skel::parallel(strict)]
fn prints(steps: usize, x: &mut [u32]) {
    for step in 0..steps {
        for x in x.iter_mut() {
            *x += 1;
        }
        println!("{step}");
    }
    for x in x.iter() {
        println!("{x}");
    }
}

fn twice(x: u32) -> u32 {
    2 * x
}

#[skel::parallel(strict)]
fn calls(x: &mut [u32]) {
    for x in x.iter_mut() {
        *x = twice(*x);
    }
}

#[skel::parallel(strict)]
fn types(x: &mut std::collections::VecDeque<u128>, step: u128) {
    for i in 0..x.len() {
        x[i] += step;
    }
}

#[skel::parallel(fast)]
fn option() {}

#[skel::parallel]
const fn constant() {}

#[skel::parallel]
struct NoFunction;

fn main() {}
