//! The code that tries to run a nest as launches.
//!
//! For `for i in 0..n { y[i] = a * x[i] }` it is, in short:
//!
//! ```text
//! let (x, y, a, n) = ..;                      // through the gate
//! let axis = Axis::new(0, 0, n);
//! if gate.is_open() && Work::default().with(&[axis], 3, ..).is_long() {
//!     launch(|launch| {
//!         require(Form(x.len - 1, &[(axis, -1)]).is_never_negative(), ..)?;    // and more tests
//!         let rounds = Rounds::new(&[axis]).with(x.places(Form(0, &[(axis, 1)]), &[axis]));
//!         launch.store(rounds.map(kernel!(|(_, x)| a * x)), y.places(..))
//!     })
//! }
//! ```

mod cost;
mod gate;
mod kernel;
mod names;
mod product;
mod stage;

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::Result;

pub use self::gate::callee_slot;
use self::names::{axes, form, host, variable};
use super::affine::{Condition, Poly};
use super::plan::{Check, Launches, Plan};
use super::tree::{Kind, Nest};

const SHORT: &str = "it is too short or too light to repay a launch";
const FORCED: &str =
    "it is so short that it launches only in a profile, or to leave a container on its device";
const TYPES: &str =
    "a type is not a number or an array of numbers, or a function has no `#[kernel_fn]`";

fn site(span: Span) -> TokenStream {
    quote_spanned!(span=> ::skel::__loops::here())
}

/// A loop's entry in a profile. `outcome` names a `LoopOutcome`.
pub fn entry(span: Span, outcome: &str, reason: impl quote::ToTokens) -> TokenStream {
    let (site, outcome) = (site(span), names::word(outcome, Span::call_site()));
    host!((#site, ::skel::LoopOutcome::#outcome, #reason))
}

pub fn record(entries: &[TokenStream]) -> TokenStream {
    host!(if ::skel::__loops::may_be_on() { ::skel::__loops::record(&[#(#entries),*]); })
}

/// An expression that says whether the nest has run. If not, it has changed nothing.
pub fn attempt(plan: &Plan, is_strict: bool) -> Result<TokenStream> {
    let nest = &plan.nest;
    let axis = |id| {
        let ([start, end], name) = (
            nest.bounds(id)?.map(|it| form(&it.poly)),
            variable("axis", id),
        );
        Some(host!(let #name = __loops::Axis::new(#id, #start, #end);))
    };
    let (gate, loops) = (
        gate::gate(nest, is_strict),
        (0..nest.loops.len()).filter_map(axis),
    );
    let (work, is_exact) = (cost::work(plan), cost::is_exact(nest));
    let arrays = (0..nest.arrays.len()).map(|k| variable("lent", k));

    let written = || nest.scalars.iter().enumerate().filter(|it| it.1.is_written);
    let [results, values] =
        ["result", "value"].map(|stem| Vec::from_iter(written().map(|it| variable(stem, it.0))));
    let paths = written().map(|it| &it.1.path.expr);
    let (checks, open, launches) = (
        plan.checks.iter().filter_map(|it| check(nest, it)),
        gate::open(nest),
        launches(plan)?,
    );
    let outputs = nest
        .arrays
        .iter()
        .enumerate()
        .filter(|it| it.1.is_written)
        .map(|it| variable("array", it.0));
    let run = host!(move |__launch| {
        #(#checks)*
        #open
        #(let mut #results = #values;)*
        #launches
        #(#outputs.close()?;)*
        ::core::result::Result::Ok((#(#results,)*))
    });
    let launch = quote_spanned!(nest.sources[0].1=> ::skel::__loops::launch(#run));

    // The inner loops of a doubtful nest speak for themselves.
    let reported = &nest.sources[..if plan.is_doubtful {
        1
    } else {
        nest.sources.len()
    }];
    let as_written = record(&Vec::from_iter(
        reported
            .iter()
            .map(|it| entry(it.1, "AsWritten", host!(__reason))),
    ));
    let launched = record(&outcomes(plan));
    Ok(host!({
        use ::skel::__loops;
        #gate
        #(#loops)*
        let __has_containers = false #(|| #arrays.is_container())*;
        let __is_long = #work.is_long(__has_containers);
        let __outcome = if !__gate.is_open() {
            ::core::result::Result::Err(#TYPES)
        } else if __is_long || (#is_exact && __loops::launches_anyway(__has_containers)) {
            #launch
        } else {
            ::core::result::Result::Err(#SHORT)
        };
        match __outcome {
            ::core::result::Result::Ok((#(#results,)*)) => {
                #(__gate.assign(&mut #paths, #results);)*
                #launched
                true
            }
            ::core::result::Result::Err(__reason) => {
                #as_written
                false
            }
        }
    }))
}

fn launches(plan: &Plan) -> Result<TokenStream> {
    match &plan.launches {
        Launches::Rows(rows) => stage::rows(&plan.nest, rows),
        Launches::Stages(stages) => (stages.iter())
            .map(|it| match &it.product {
                Some(product) => product::launches(&plan.nest, it, product),
                None => stage::passes(&plan.nest, it, &it.body, 0),
            })
            .collect(),
    }
}

fn holds(nest: &Nest, condition: &Condition) -> TokenStream {
    let (Condition::Fits(poly, _) | Condition::NotNegative(poly, _)) = condition;
    let form = form(poly);
    match condition {
        _ if is_small(poly) => host!(true),
        Condition::NotNegative(..) => host!(#form.is_never_negative()),
        &Condition::Fits(_, class) => {
            let example = nest.example(class);
            host!(#form.fits(#example))
        }
    }
}

/// Whether it is a constant that all integers hold.
fn is_small(poly: &Poly) -> bool {
    poly.as_constant().is_some_and(|it| (0..128).contains(&it))
}

fn check(nest: &Nest, check: &Check) -> Option<TokenStream> {
    let axis = |&id| variable("axis", id);
    let (test, reason) = match check {
        Check::Holds(Condition::Fits(poly, _) | Condition::NotNegative(poly, _))
            if is_small(poly) =>
        {
            return None;
        }
        Check::Holds(it @ Condition::Fits(..)) => (
            holds(nest, it),
            "an index or a bound may overflow, or fall below zero",
        ),
        Check::Holds(it @ Condition::NotNegative(_, reason)) => (holds(nest, it), *reason),
        Check::HasRounds(id) => {
            let axis = axis(id);
            (host!(#axis.has_rounds()), "a loop has no rounds")
        }
        Check::Fills(id, rounds) => {
            let (axis, rounds) = (axis(id), form(rounds));
            (
                host!(#axis.is_filled_by(#rounds)),
                "an inner loop covers too little of its range",
            )
        }
        Check::Apart {
            indices,
            loops,
            reason,
        } => {
            let ([a, b], across) = (indices.each_ref().map(form), axes(loops));
            let test = match loops.is_empty() {
                true => host!(are_apart(#a, #b)),
                false => host!(are_apart_across(#a, #b, #across)),
            };
            (host!(__loops::#test), reason.as_str())
        }
        Check::SuitsAsBins(array, loops) => {
            let (bins, axes) = (variable("lent", *array), loops.iter().map(axis));
            let rounds = names::product(axes.map(|axis| host!(#axis.len)));
            (
                host!(#bins.suits_as_bins(#rounds)),
                "it has too many bins for its rounds",
            )
        }
    };
    Some(host!(__loops::require(#test, #reason)?;))
}

/// The entry of each loop, after a launch.
fn outcomes(plan: &Plan) -> Vec<TokenStream> {
    let nest = &plan.nest;
    let bodies = match &plan.launches {
        Launches::Stages(stages) => stages.iter().map(|it| (&it.axes[..], &it.body)).collect(),
        Launches::Rows(rows) => vec![(&[0][..], &rows.body)],
    };
    let outcome = |(source, &(_, span)): (usize, &(_, Span))| {
        let is_own = |id: &usize| nest.loops[*id].source == source;
        let parallel = Vec::from_iter(bodies.iter().filter(|it| it.0.iter().any(is_own)));
        let is_inside = bodies.iter().any(|it| {
            it.1.any(&|kind| matches!(kind, Kind::For(id) if is_own(id)))
        });
        let joins = parallel.iter().any(|it| {
            it.1.any(&|kind| matches!(kind, Kind::Reduce(..) | Kind::Bin(..)))
        });
        let (outcome, reason) = match (parallel.is_empty(), is_inside) {
            (false, false) if joins => ("Parallel", "its rounds share only reductions or bins"),
            (false, false) => ("Parallel", "its rounds are independent"),
            (false, true) => (
                "Split",
                "its rounds are independent in some statements, and update the same items in others",
            ),
            (true, true) => (
                "InKernel",
                "each round of the parallel loops runs it in order",
            ),
            (true, false) => ("InKernel", "it is unrolled"),
        };
        entry(
            span,
            outcome,
            host!(if __is_long { #reason } else { #FORCED }),
        )
    };
    nest.sources.iter().enumerate().map(outcome).collect()
}
