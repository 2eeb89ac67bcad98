//! How much work a nest is, and whether a launch may change its bits.

use proc_macro2::TokenStream;

use super::names::{axes, host, variable};
use crate::parallel::plan::{Launches, Plan, Stage, Stream};
use crate::parallel::read::is_own_math;
use crate::parallel::tree::{Kind, Nest, Node, Operator};

/// The operations of a function or of a division, and the rounds of a loop whose bounds are unknown.
const CALL: i64 = 16;
const DIVISION: i64 = 4;
const ROUNDS: i64 = 32;

/// The operations of a node: a constant, and an `Int` for each loop.
fn operations(nest: &Nest, node: &Node, constant: &mut i64, loops: &mut Vec<TokenStream>) {
    let mut children = &node.children[..];
    *constant += match &node.kind {
        &Kind::For(id) if nest.bounds(id).is_some() => {
            let (axis, each) = (variable("axis", id), round(nest, &children[2]));
            return loops.push(host!(#axis.len * #each));
        }
        Kind::For(_) | Kind::While => {
            let each = round(nest, &children[children.len() - 1]);
            return loops.push(host!(__loops::Int::new(#ROUNDS) * #each));
        }
        Kind::Let(_) if nest.affine(&children[0]).is_some() => return,
        Kind::Read(_) | Kind::Write(..) if nest.index(node).is_some() => {
            children = &children[..usize::from(matches!(node.kind, Kind::Write(..)))];
            1
        }
        Kind::Call(_) => CALL,
        Kind::Method(name, _) if is_own_math(name) => CALL,
        Kind::Method(name, _) | Kind::Binary(name, _)
            if crate::names::is_listed("/ % sqrt", name) =>
        {
            DIVISION
        }
        // A total is one chain of steps, which plain Rust cannot always vectorise.
        Kind::Reduce(..) => 8,
        Kind::Bin(..) => 2,
        Kind::Literal(..)
        | Kind::Local(_)
        | Kind::Scalar(_)
        | Kind::Length(..)
        | Kind::Typed(_) => 0,
        Kind::Block { .. } | Kind::Let(_) => 0,
        _ => 1,
    };
    children
        .iter()
        .for_each(|it| operations(nest, it, constant, loops));
}

fn round(nest: &Nest, body: &Node) -> TokenStream {
    let (mut constant, mut loops) = (0, Vec::new());
    operations(nest, body, &mut constant, &mut loops);
    host!((__loops::Int::new(#constant) #(+ #loops)*))
}

/// Whether plain Rust is likely to vectorise a round.
fn is_simple(nest: &Nest, body: &Node) -> bool {
    let is_costly = |it: &Node| match &it.kind {
        Kind::For(_) | Kind::While | Kind::Reduce(..) | Kind::Bin(..) | Kind::Call(_) => true,
        Kind::Method(name, _) => is_own_math(name),
        Kind::Read(_) => nest.index(it).is_none(),
        _ => false,
    };
    body.find(&is_costly).is_none()
}

fn stage(nest: &Nest, stage: &Stage) -> TokenStream {
    let (loops, each) = (axes(&stage.axes), round(nest, &stage.body));
    let items = stage.streams.iter().map(|it| variable("item", it.array));
    let is_simple = is_simple(nest, &stage.body);
    let bytes = host!(#is_simple.then_some(1_usize #(.max(::core::mem::size_of_val(&#items)))*));
    let is_strided = |it: &&Stream| it.is_written && stage.step(it) != Some(1);
    let is_strided = is_simple && stage.streams.iter().filter(is_strided).count() > 1;
    host!(.with(#loops, #each, #bytes, #is_strided))
}

/// A `Work` of skel-core.
pub fn work(plan: &Plan) -> TokenStream {
    let stages = match &plan.launches {
        Launches::Stages(stages) => stages.iter().map(|it| stage(&plan.nest, it)).collect(),
        Launches::Rows(rows) => {
            let (loops, each) = (axes(&[0]), round(&plan.nest, &rows.body));
            host!(.with(#loops, #each, ::core::option::Option::None, false))
        }
    };
    host!(__loops::Work::default() #stages)
}

/// Whether the launches give the bits of the loop as written.
pub fn is_exact(nest: &Nest) -> TokenStream {
    let mut joins = Vec::from_iter(nest.totals.iter().map(|it| (it.operator, it.class)));
    for statement in &nest.statements {
        statement.walk(&mut |node| {
            if let Kind::Bin(array, join) = node.kind {
                joins.push((join.operator, nest.arrays[array].class));
            }
        });
    }
    let rounded = joins
        .into_iter()
        .filter(|it| matches!(it.0, Operator::Sum | Operator::Product));
    let (examples, has_std_math) = (rounded.map(|it| nest.example(it.1)), !nest.has_own_math);
    host!((#has_std_math #(&& !__loops::is_float(#examples))*))
}
