//! What the compiler says about kernels.
//!
//! The messages are those of the Rust release that CI uses, without `rust-src`. See docs/testing.md.

pub mod quiet;

#[test]
#[ignore = "the messages differ between Rust releases; `scripts/test errors` runs it"]
fn refusals_point_at_the_construct_and_offer_a_way_forward() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/errors/refused/*.rs");
    // With this case trybuild builds, as it must to find recursion, where it would only check.
    cases.pass("tests/errors/accepted.rs");
}
