//! A loop of which each round has a row of each written array to itself, as with `chunks_mut`.

use syn::{Error, Result};

use super::{Check, Launches, Plan};
use crate::parallel::affine::{Affine, Poly};
use crate::parallel::refusal::{conflict, dependence};
use crate::parallel::tree::{ArrayId, Kind, Local, Nest, Node};

/// `update_rows` takes at most so many matrices.
const MOST_ARRAYS: usize = 6;

/// An array, indices between which all that a round uses lie, and what it means if rounds overlap.
pub struct Row {
    pub array: ArrayId,
    pub indices: Vec<Poly>,
    pub reason: String,
}

pub struct Rows {
    pub rows: Vec<Row>,
    /// One round of the outermost loop.
    pub body: Node,
    pub proved: Vec<Local>,
}

/// The ends of the slice or the matrix's row within which an index is checked.
fn checked_within(nest: &Nest, index: &Node) -> Option<[Affine; 2]> {
    match (&index.kind, &index.children[..]) {
        (Kind::Below, [inner, _]) => checked_within(nest, inner),
        (Kind::Binary(name, _), [offset, own]) if name == "+" && own.kind == Kind::Below => {
            let last = offset
                .clone()
                .with("+", own.children[1].clone())
                .with("-", Node::usize(1, index.span));
            Some([nest.affine(offset)?, nest.affine(&last)?])
        }
        _ => None,
    }
}

pub(super) fn plan(nest: &Nest) -> Result<Plan> {
    let [lets @ .., root] = &nest.statements[..] else {
        unreachable!("a nest ends with its loop")
    };
    let unsuited = || Error::new(root.span, "its rounds do not each have a row");
    let mut body = Node::block([lets, &root.children[2].children].concat(), root.span);
    let is_constant = |it: &Node| nest.affine(&it.children[0]).is_some();
    if !nest.totals.is_empty() || !lets.iter().all(is_constant) {
        return Err(unsuited());
    }
    let (accesses, mut conditions) = (nest.accesses(&body), Vec::new());
    let (mut rows, mut is_doubtful) = (Vec::new(), false);
    for array in (0..nest.arrays.len()).filter(|&array| nest.arrays[array].is_written) {
        let own = || accesses.iter().filter(|it| it.array == array);
        let write = own().find(|it| it.is_write()).ok_or_else(unsuited)?;
        let mut indices: Vec<Poly> = Vec::new();
        for access in own() {
            let flat = nest.flat(array, access.node.access().expect("this is an access").1);
            let slice = checked_within(nest, &flat).filter(|ends| ends[0].poly.has(0));
            is_doubtful |= slice.is_none()
                && access
                    .node
                    .source
                    .as_ref()
                    .is_some_and(|it| it.to_string().contains('['));
            let ends = slice
                .map(Vec::from)
                .or_else(|| Some(vec![access.index.clone()?]));
            for end in ends.ok_or_else(unsuited)? {
                let first = indices.first().unwrap_or(&end.poly);
                let step = end.poly.coefficient(0);
                let is_column = step.as_constant() == Some(1) && end.poly.loops().len() > 1;
                if step != first.coefficient(0)
                    || !end.poly.has(0)
                    || is_column
                    || indices
                        .iter()
                        .any(|it| nest.is_carried(&it.over(&[0]), &end.poly.over(&[0]), &[0]))
                {
                    return dependence(&write.node, &access.node, "may");
                }
                conditions.extend(end.conditions);
                indices.extend((!indices.contains(&end.poly)).then_some(end.poly));
            }
        }
        let other = own().next_back().unwrap_or(write);
        rows.push(Row {
            array,
            indices,
            reason: conflict(&write.node, &other.node, "may"),
        });
    }
    if rows.len() > MOST_ARRAYS {
        return Err(unsuited());
    }
    let proved = nest.prove(&mut body, &[0], &mut conditions);
    let mut checks = Vec::from_iter(conditions.into_iter().map(Check::Holds));
    nest.check_loop(0, &mut checks);
    let launches = Launches::Rows(Rows { rows, body, proved });
    Ok(Plan {
        nest: nest.clone(),
        launches,
        checks,
        is_doubtful,
    })
}
