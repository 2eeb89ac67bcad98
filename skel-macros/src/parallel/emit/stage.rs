//! The launches of a stage, and that of an update of rows.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::Result;

use super::kernel::{Printer, kernel};
use super::names::{axes, form, host, pairs, shape, variable};
use crate::parallel::plan::{Rows, Stage, Stream};
use crate::parallel::tree::{Nest, Node, Target};

/// What all passes of a stage share.
struct Round {
    /// Declares `__rounds` and `__arguments`.
    input: TokenStream,
    parameter: TokenStream,
    statements: TokenStream,
}

impl Round {
    /// The chain whose items are `result`, after a round.
    fn chain(&self, result: TokenStream) -> Result<TokenStream> {
        let Self {
            input,
            parameter,
            statements,
        } = self;
        let kernel = kernel(host!(|#parameter: _| { #statements #result }))?;
        Ok(host!({ #input __loops::Skeleton::map(__rounds, #kernel) }))
    }
}

/// The name of a stream's step along a row.
fn step(stream: &Stream, stage: &Stage) -> TokenStream {
    match stage.step(stream) {
        Some(0) => host!(SAME),
        Some(1) => host!(NEXT),
        _ => host!(ANY),
    }
}

fn places(stream: &Stream, stage: &Stage) -> TokenStream {
    let (array, index) = (variable("array", stream.array), form(&stream.index));
    let (shape, axes) = (shape(stage.axes.len()), axes(&stage.axes));
    host!(#array.places::<#shape>(#index, #axes))
}

/// The passes for `body`, which has the totals of so many products. Reductions and bins come first,
/// each in a pass that drops the other results, as they need the items from before the stage.
pub fn passes(nest: &Nest, stage: &Stage, body: &Node, products: usize) -> Result<TokenStream> {
    let mut printer = Printer::new(nest, &stage.proved);
    let name = |(k, it): (usize, &Stream)| (it.array, it.index.clone(), variable("stream", k));
    printer.items = stage.streams.iter().enumerate().map(name).collect();
    let round = round(nest, stage, body, products, &mut printer);

    let mut passes = reduction(nest, &round, &printer.found.totals)?;
    for (k, &(array, operator)) in printer.found.bins.iter().enumerate() {
        let [bins, bin, weight] =
            [("array", array), ("bin", k), ("weight", k)].map(|it| variable(it.0, it.1));
        let (chain, operator) = (
            round.chain(host!((#bin, #weight)))?,
            nest.operator(operator, nest.arrays[array].class),
        );
        passes.extend(host!(__launch.join_bins(&#bins, #chain, #operator)?;));
    }
    passes.extend(stores(stage, &round)?);
    let (captures, wait) = (
        printer.captures(),
        printer.found.can_fault.then(|| host!(__launch.wait()?;)),
    );
    Ok(host!({ #captures #passes #wait }))
}

fn round(
    nest: &Nest,
    stage: &Stage,
    body: &Node,
    products: usize,
    printer: &mut Printer<'_>,
) -> Round {
    let statements = printer.statements(body);
    let positions = Vec::from_iter((0..stage.axes.len()).map(|k| variable("position", k)));
    let variables = stage
        .axes
        .iter()
        .zip(&positions)
        .map(|(&id, position)| printer.loop_variable(id, position));
    let mut declarations = TokenStream::from_iter(variables.flatten());
    let (shape, axes) = (shape(stage.axes.len()), axes(&stage.axes));
    let (mut input, mut parameters) = (
        host!(__loops::Rounds::<#shape, _>::new(#axes)?),
        vec![host!((#(#positions),*))],
    );

    for (k, stream) in stage.streams.iter().enumerate() {
        let (name, example) = (
            variable("stream", k),
            nest.example(nest.arrays[stream.array].class),
        );
        if !stream.is_read {
            declarations.extend(host!(let mut #name = #example;));
            continue;
        }
        let step = step(stream, stage);
        let (places, mutable) = (places(stream, stage), stream.is_written.then(|| host!(mut)));
        input.extend(host!(.with::<{ __loops::#step }, _>(#places)));
        parameters.push(host!(#mutable #name));
    }
    for product in (0..products).map(|k| variable("product", k)) {
        input.extend(host!(.with::<{ __loops::NEXT }, _>(#product.whole())));
        parameters.push(host!(#product));
    }
    let totals = printer.found.totals.iter().map(|&k| {
        (
            variable("total", k),
            nest.totals[k].operator,
            nest.totals[k].class,
        )
    });
    let bins = printer
        .found
        .bins
        .iter()
        .enumerate()
        .map(|(k, it)| (variable("weight", k), it.1, nest.arrays[it.0].class));
    for (name, operator, class) in Vec::from_iter(totals.chain(bins)) {
        let operator = nest.operator(operator, class);
        let identity = printer.capture(host!(#operator.identity));
        declarations.extend(host!(let mut #name = #identity;));
    }
    let bins = (0..printer.found.bins.len()).map(|k| variable("bin", k));
    Round {
        input: host!(let __rounds = #input; let __arguments = __loops::arguments_of(&__rounds);),
        parameter: pairs(parameters),
        statements: host!(#declarations #(let mut #bins = 0_usize;)* #statements),
    }
}

/// One operator on nested pairs. A kernel that nested the others one by one would have a type whose
/// name, in debug information, grows fourfold with each.
fn side_by_side(operators: &[TokenStream]) -> Result<TokenStream> {
    let each = |part: &dyn Fn(usize) -> TokenStream| pairs((0..operators.len()).map(part));
    let named = |stem| move |k| variable(stem, k).into_token_stream();
    let [identity, left, right] = ["identity", "left", "right"].map(named);
    let join = |k| Ident::new(&format!("skel_join{k}"), Span::call_site());
    let declarations = operators.iter().enumerate().map(|(k, operator)| {
        let (identity, join) = (identity(k), join(k));
        host!(let __loops::Operator { identity: #identity, kernel: #join } = #operator;)
    });
    let joined = each(&|k| {
        let (join, left, right) = (join(k), left(k), right(k));
        host!(#join(#left, #right))
    });
    let (identities, lefts, rights) = (each(&identity), each(&left), each(&right));
    let kernel = kernel(host!(move |#lefts: _, #rights: _| #joined))?;
    Ok(host!({
        #(#declarations)*
        let __arguments = __loops::operands_of(&#identities);
        __loops::Operator { identity: #identities, kernel: #kernel }
    }))
}

fn reduction(nest: &Nest, round: &Round, totals: &[usize]) -> Result<TokenStream> {
    let operator = |&k: &usize| nest.operator(nest.totals[k].operator, nest.totals[k].class);
    let operators = match totals {
        [] => return Ok(TokenStream::new()),
        [only] => operator(only),
        _ => side_by_side(&Vec::from_iter(totals.iter().map(operator)))?,
    };
    let names = pairs(
        totals
            .iter()
            .map(|&k| variable("total", k))
            .map(|name| host!(#name)),
    );
    let finish = |k: &usize| {
        let (total, operator) = (variable("total", *k), operator(k));
        match &nest.totals[*k].target {
            &Target::Scalar(scalar) => {
                let result = variable("result", scalar);
                host!(#result = #operator.join(#result, #total);)
            }
            Target::Item(item) => {
                let array = variable("array", item.access().expect("this is an access").0);
                let index = form(
                    &nest
                        .index(item)
                        .expect("the item of a total is affine")
                        .poly,
                );
                host!(__launch.join_item((&#array, #index), #total, #operator)?;)
            }
        }
    };
    let (chain, finish) = (round.chain(names.clone())?, totals.iter().map(finish));
    Ok(host!(let #names = __launch.reduce(#chain, #operators)?; #(#finish)*))
}

fn stores(stage: &Stage, round: &Round) -> Result<TokenStream> {
    let written = || {
        stage
            .streams
            .iter()
            .enumerate()
            .filter(|it| it.1.is_written)
    };
    let target = |(_, stream): (usize, &Stream)| {
        let is_interleaved = stage
            .streams
            .iter()
            .filter(|it| it.array == stream.array)
            .count()
            > 1;
        let (places, step) = (places(stream, stage), step(stream, stage));
        host!(__loops::Target::<_, _, { __loops::#step }>::new(#places, #is_interleaved))
    };
    if written().next().is_none() {
        return Ok(TokenStream::new());
    }
    let (names, targets) = (
        written().map(|it| variable("stream", it.0)),
        written().map(target),
    );
    let chain = round.chain(host!((#(#names),*)))?;
    Ok(host!(__launch.store(#chain, (#(#targets),*))?;))
}

pub fn rows(nest: &Nest, plan: &Rows) -> Result<TokenStream> {
    let mut printer = Printer::new(nest, &plan.proved);
    printer.rows = plan.rows.iter().map(|row| row.array).collect();
    let named = |stem| Vec::from_iter(plan.rows.iter().map(|row| variable(stem, row.array)));
    let [arrays, places, rows, firsts, starts, strides] =
        ["array", "places", "row", "first", "start", "stride"].map(named);
    let (statements, position, axis) = (
        printer.statements(&plan.body),
        variable("position", 0),
        variable("axis", 0),
    );
    let variable = printer.loop_variable(0, &position);
    let kernel = kernel(host!(|#position: usize, #(#rows: &mut [_]),*| {
        #variable
        #(let #firsts = #starts + #position * #strides;)*
        #statements
    }))?;
    let forms = plan
        .rows
        .iter()
        .map(|row| Vec::from_iter(row.indices.iter().map(form)));
    let (forms, reasons) = (
        forms.map(|forms| host!(&[#(#forms),*])),
        plan.rows.iter().map(|row| &row.reason),
    );
    let captures = printer.captures();
    Ok(host!({
        #(let #places = #arrays.rows(#forms, #axis).ok_or(__loops::Stop::AsWritten(#reasons))?;)*
        #(let (#starts, #strides) = #places.spacing();)*
        #captures
        let __matrices = (#(&mut #places.view_mut(),)*);
        let __arguments = __loops::lines_of(&__matrices);
        __launch.update_rows(__matrices, #kernel)?;
        __launch.wait()?;
    }))
}
