//! One stage: its axes, and the items that reach its kernel as arguments.

use syn::{Error, Result};

use super::accesses::{Access, Context};
use super::{Check, Level, Product, Stages, product};
use crate::parallel::affine::Poly;
use crate::parallel::refusal::{at, conflict, dependence, text};
use crate::parallel::tree::{ArrayId, Kind, Local, LoopId, Nest, Node};

/// Further reads are look-ups. A chain has at most so many outputs.
const MOST_STREAMS: usize = 20;
const MOST_OUTPUTS: usize = 8;

/// An item of an array for each round of a stage. In the kernel it is a variable.
#[derive(Clone)]
pub struct Stream {
    pub array: ArrayId,
    pub index: Poly,
    /// Whether the kernel needs its old value, and whether it gives a new one.
    pub is_read: bool,
    pub is_written: bool,
}

#[derive(Clone)]
pub struct Stage {
    /// The loops that run in parallel. The last is the one along which items are neighbours.
    pub axes: Vec<LoopId>,
    /// One round of those.
    pub body: Node,
    pub streams: Vec<Stream>,
    /// The `let`s that need not run if they are not used.
    pub proved: Vec<Local>,
    pub product: Option<Product>,
    pub(super) accesses: Vec<Access>,
}

impl Stage {
    /// The distance between a stream's items along the last axis, if that is a constant.
    pub fn step(&self, stream: &Stream) -> Option<i128> {
        stream
            .index
            .coefficient(self.axes[self.axes.len() - 1])
            .as_constant()
    }
}

pub(super) fn plan(nest: &Nest, chain: &[Level], statements: &[Node]) -> Result<Stages> {
    let loops = Vec::from_iter(chain.iter().map(|level| level.id));
    let span = nest.sources[nest.loops[loops[loops.len() - 1]].source].1;
    let core = Node::block(statements.to_vec(), span);
    let axes = axes(nest, &loops, &nest.accesses(&core))?;
    if axes.len() > 3 {
        return Err(Error::new(
            nest.sources[0].1,
            "it has more than three parallel loops",
        ));
    }
    let mut body = chain
        .iter()
        .rev()
        .fold(core, |body, level| enclose(nest, level, &axes, body));
    let accesses = nest.accesses(&body);

    let mut checks = Vec::new();
    loops
        .iter()
        .for_each(|&id| nest.check_loop(id, &mut checks));
    for &id in axes.iter().filter(|&&id| !nest.is_rectangular(id)) {
        let [start, end] = nest.bounds(id).expect("an axis is affine");
        checks.push(Check::Fills(id, end.poly.minus(&start.poly)));
    }
    let streams = streams(&axes, &accesses, &mut checks)?;
    let is_doubtful = keep_apart(nest, (&axes, &loops), &accesses, &mut checks)?;
    check_bins(nest, &body, &axes, &mut checks)?;
    let mut conditions = Vec::new();
    let proved = nest.prove(&mut body, &axes, &mut conditions);
    checks.extend(conditions.into_iter().map(Check::Holds));

    let mut stage = Stage {
        axes,
        body,
        streams,
        proved,
        product: None,
        accesses,
    };
    stage.product = product::find(nest, &stage);
    Ok(Stages {
        stages: vec![stage],
        checks,
        is_doubtful,
    })
}

/// The loops on which the written indices depend, or all if nothing is written.
fn axes(nest: &Nest, loops: &[LoopId], accesses: &[Access]) -> Result<Vec<LoopId>> {
    let mut writes = accesses.iter().filter(|it| it.is_write()).peekable();
    let first = writes.peek().copied();
    let mut axes = first
        .and_then(Access::poly)
        .map_or(loops.to_vec(), Poly::loops);
    for write in writes {
        let index = write.poly().expect("other writes are those of bins");
        if !index.is_over(loops) {
            return Err(at(
                &write.node,
                format!(
                    "an inner loop that cannot be parallel writes {}",
                    text(&write.node)
                ),
            ));
        }
        if index.is_invariant() || index.loops() != axes {
            let fewer = first
                .filter(|_| index.loops().len() > axes.len())
                .unwrap_or(write);
            return dependence(&fewer.node, &fewer.node, "");
        }
        let steps = Vec::from_iter(axes.iter().map(|&id| index.coefficient(id)));
        let slides = |k: usize| steps[..k].contains(&steps[k]) && nest.is_rectangular(axes[k]);
        if (1..steps.len()).any(slides) {
            return dependence(&write.node, &write.node, "");
        }
    }
    let leading = first.map_or(accesses, std::slice::from_ref);
    let neighbours = |id: LoopId| {
        let step = |it: &Access| it.poly()?.coefficient(id).as_constant();
        leading
            .iter()
            .filter(|it| step(it).is_some_and(|step| step.abs() == 1))
            .count()
    };
    axes.sort_by_key(|&id| neighbours(id));
    Ok(axes)
}

/// Puts a level's `let`s before a body, and its loop around it unless that is an axis.
fn enclose(nest: &Nest, level: &Level, axes: &[LoopId], body: Node) -> Node {
    let (it, span) = (&nest.loops[level.id], body.span);
    let around = |kind, body| {
        vec![Node::new(
            kind,
            [it.start.clone(), it.end.clone(), body],
            span,
        )]
    };
    let inside = match (axes.contains(&level.id), nest.is_rectangular(level.id)) {
        (true, true) => body.children,
        (true, false) => around(Kind::Mask(level.id), body),
        (false, _) => around(Kind::For(level.id), body),
    };
    Node::block([level.lets.clone(), inside].concat(), span)
}

fn streams(axes: &[LoopId], accesses: &[Access], checks: &mut Vec<Check>) -> Result<Vec<Stream>> {
    let mut streams: Vec<Stream> = Vec::new();
    for access in accesses {
        let write = accesses
            .iter()
            .find(|it| it.array == access.array && it.is_write());
        let Some(index) = access.poly().filter(|index| index.is_over(axes)) else {
            match write {
                Some(write) => return dependence(&write.node, &access.node, "may"),
                None => continue,
            }
        };
        let is_wanted =
            write.is_some() || (!access.context.is_guarded && streams.len() < MOST_STREAMS);
        match streams
            .iter_mut()
            .find(|it| it.array == access.array && it.index == *index)
        {
            Some(known) => known.is_written |= access.is_write(),
            None if is_wanted => streams.push(Stream {
                array: access.array,
                index: index.clone(),
                is_read: access.context.is_conditional
                    || access.node.kind != Kind::Write(access.array, None),
                is_written: access.is_write(),
            }),
            None => {}
        }
    }
    for (access, index) in accesses
        .iter()
        .filter_map(|it| Some((it, it.index.as_ref()?)))
    {
        if streams
            .iter()
            .any(|it| it.array == access.array && it.index == index.poly)
        {
            checks.extend(index.conditions.iter().cloned().map(Check::Holds));
        }
    }
    match accesses.iter().find(|it| it.is_write()) {
        Some(write) if streams.iter().filter(|it| it.is_written).count() > MOST_OUTPUTS => {
            Err(at(&write.node, "a round writes more than eight items"))
        }
        _ => Ok(streams),
    }
}

/// Adds the tests that each round has its written items to itself, and that different indices name
/// different items. Says whether those may well fail.
fn keep_apart(
    nest: &Nest,
    (axes, loops): (&[LoopId], &[LoopId]),
    accesses: &[Access],
    checks: &mut Vec<Check>,
) -> Result<bool> {
    let mut is_doubtful = false;
    let mut add = |indices: [&Poly; 2], loops: &[LoopId], reason| {
        let is_known = |it: &Check| matches!(it, Check::Apart { indices: [a, b], .. } if [a, b] == indices || [b, a] == indices);
        if !checks.iter().any(is_known) {
            checks.push(Check::Apart {
                indices: indices.map(Poly::clone),
                loops: loops.to_vec(),
                reason,
            });
        }
    };
    for write in accesses.iter().filter(|it| it.is_write()) {
        let own = write.poly().expect("a write is a stream");
        add([own, own], axes, conflict(&write.node, &write.node, "may"));
        for other in accesses
            .iter()
            .filter(|it| it.array == write.array && it.poly() != Some(own))
        {
            let index = other.poly().expect("a written array has only streams");
            if nest.is_carried(own, index, loops) {
                return dependence(&write.node, &other.node, "");
            }
            is_doubtful = true;
            let reason = format!(
                "{} and {} may name the same item",
                text(&write.node),
                text(&other.node)
            );
            add([own, index], &[], reason);
        }
    }
    Ok(is_doubtful)
}

/// A round gives one key and one value for each update of bins.
fn check_bins(nest: &Nest, body: &Node, axes: &[LoopId], checks: &mut Vec<Check>) -> Result<()> {
    let mut outcome = Ok(());
    nest.visit(
        &mut body.clone(),
        Context::default(),
        &mut |node, context| match node.kind {
            Kind::Bin(..) if context.is_repeated => outcome = dependence(node, node, "may"),
            Kind::Bin(array, _) => checks.push(Check::SuitsAsBins(array, axes.to_vec())),
            _ => {}
        },
    );
    outcome
}
