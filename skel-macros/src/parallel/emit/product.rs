//! The launches of a stage that has a matrix product.

use proc_macro2::TokenStream;
use syn::Result;

use super::kernel::{Printer, kernel};
use super::names::{axes, form, host, pairs, shape, variable};
use super::{holds, stage};
use crate::parallel::plan::{Accumulation, Product, Stage, Start};
use crate::parallel::tree::{Kind, Nest};

/// A small product, or one whose factors may be out of bounds, runs as the stage would without it.
pub fn launches(nest: &Nest, stage: &Stage, product: &Product) -> Result<TokenStream> {
    let (loops, depth) = (axes(&stage.axes), variable("axis", product.depth));
    let mut tests = vec![host!(__loops::suits_product(#loops, #depth))];
    for (k, condition) in product.conditions.iter().enumerate() {
        tests
            .extend((!product.conditions[..k].contains(condition)).then(|| holds(nest, condition)));
    }
    let mut totals = TokenStream::new();
    for (k, accumulation) in product.accumulations.iter().enumerate() {
        let (name, value) = (
            variable("product", k),
            totals_of(nest, stage, product, accumulation)?,
        );
        totals.extend(host!(let #name = #value;));
        let mut classes = Vec::new();
        accumulation.step.walk(&mut |node| match node.kind {
            Kind::Assign(local, _) => classes.push(nest.locals[local].1),
            Kind::Read(array) | Kind::Write(array, _) => classes.push(nest.arrays[array].class),
            _ => {}
        });
        let examples = classes
            .into_iter()
            .filter(|_| product.is_masked)
            .map(|it| nest.example(it));
        tests.extend(examples.map(|it| host!(__loops::is_float(#it))));
    }
    let rest = stage::passes(nest, stage, &product.rest, product.accumulations.len())?;
    let plain = stage::passes(nest, stage, &stage.body, 0)?;
    Ok(host!(if #(#tests)&&* { #totals #rest } else #plain))
}

fn totals_of(
    nest: &Nest,
    stage: &Stage,
    product: &Product,
    it: &Accumulation,
) -> Result<TokenStream> {
    let mut printer = Printer::new(nest, &[]);
    let statement = it
        .step
        .children
        .last()
        .expect("a step ends with its statement");
    let (total, class) = match statement.kind {
        Kind::Assign(local, _) => (variable("local", local), nest.locals[local].1),
        _ => {
            let array = statement.access().expect("the statement writes an item").0;
            let index = nest
                .index(statement)
                .expect("a written index is affine")
                .poly;
            printer.items.push((array, index, variable("total", 0)));
            (variable("total", 0), nest.arrays[array].class)
        }
    };
    let [rows, depth] = [stage.axes[0], product.depth].map(|id| variable("axis", id));
    let columns = stage.axes.get(1).map(|&id| variable("axis", id));
    let columns = columns.map_or_else(|| host!(__loops::Axis::UNIT), |axis| host!(#axis));
    let mut factor = |side: usize, loops: TokenStream| {
        // A step that reads one matrix and no vector ignores a vector made of that matrix.
        let items = if it.factors[side].is_empty() {
            &it.factors[0]
        } else {
            &it.factors[side]
        };
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for (array, index) in items {
            let name = variable("factor", printer.items.len());
            printer.items.push((*array, index.clone(), name.clone()));
            let (array, index, shape) = (variable("array", *array), form(index), shape(2));
            names.push(host!(#name));
            places.push(host!(#array.places::<#shape>(#index, #loops)));
        }
        (
            pairs(names),
            places
                .into_iter()
                .reduce(|all, next| host!(__loops::zip((#all, #next)))),
        )
    };
    let (a, left) = factor(0, host!(&[#rows, #depth]));
    let (b, right) = factor(1, host!(&[#depth, #columns]));
    let (example, shape) = (nest.example(class), shape(stage.axes.len()));
    let start = match &it.start {
        Start::Value(value) => {
            let value = printer.node(value);
            host!(Value(__loops::typed_like(#example, #value)))
        }
        Start::Items((array, index)) => {
            let (array, index, loops) = (variable("array", *array), form(index), axes(&stage.axes));
            host!(Items(#example, #array.places(#index, #loops)))
        }
    };
    let statements = printer.statements(&it.step);
    let (kernel, captures) = (
        kernel(host!(|mut #total: _, #a: _, #b: _| { #statements #total }))?,
        printer.captures(),
    );
    Ok(host!({
        #captures
        let (__start, __factors) = (__loops::Start::<_, #shape>::#start, (#left, #right));
        let __arguments = __loops::steps_of(&__start, &__factors);
        __launch.multiply(__start, __factors, #kernel)?
    }))
}
