//! Finds the stages of some statements: it descends into loops, and splits bodies.

use syn::{Error, Result};

use super::accesses::Access;
use super::{Check, Level, Stage, Stages, stage};
use crate::parallel::affine::{Condition, OUT_OF_BOUNDS};
use crate::parallel::refusal::{conflict, dependence};
use crate::parallel::tree::{Kind, LoopId, Nest, Node};

/// Whether this is a `let` that each round of an inner loop may compute for itself.
fn can_sink(nest: &Nest, statement: &Node) -> bool {
    matches!(statement.kind, Kind::Let(local) if nest.definition(local).is_some())
        && !statement.has_loops()
        && !statement.any(&Kind::has_effect)
}

/// Whether it also has the same value in every stage.
fn can_share(nest: &Nest, statement: &Node) -> bool {
    let is_unstable = |kind: &Kind| match *kind {
        Kind::Read(array) => nest.arrays[array].is_written,
        Kind::For(_) | Kind::While => true,
        _ => kind.has_effect(),
    };
    can_sink(nest, statement) && !nest.rests_on(statement, &is_unstable)
}

pub(super) fn stages(nest: &Nest, chain: &[Level], statements: &[Node]) -> Result<Stages> {
    let whole = || stage::plan(nest, chain, statements);
    if let [lets @ .., last] = statements
        && let Kind::For(id) = last.kind
        && nest.bounds(id).is_some()
        && lets.iter().all(|it| can_sink(nest, it))
    {
        let level = Level {
            lets: lets.to_vec(),
            id,
        };
        let inner = stages(
            nest,
            &[chain, &[level]].concat(),
            &last.children[2].children,
        );
        return inner.or_else(|error| {
            if chain.is_empty() {
                Err(error)
            } else {
                whole().map_err(|_| error)
            }
        });
    }
    if chain.is_empty() {
        return Err(Error::new(
            nest.sources[0].1,
            "its iterator is not computed from numbers alone",
        ));
    }
    let in_parts = || split(nest, chain, statements).transpose();
    match statements.iter().any(|it| matches!(it.kind, Kind::For(_))) {
        true => match in_parts() {
            Ok(Some(stages)) => Ok(stages),
            Ok(None) => whole(),
            Err(error) => whole().map_err(|_| error),
        },
        false => whole().or_else(|error| in_parts().ok().flatten().ok_or(error)),
    }
}

/// Runs of statements that share no variable but the `let`s that each can have a copy of.
fn parts(nest: &Nest, statements: &[Node]) -> Vec<Vec<Node>> {
    let has_for = |part: &[Node]| part.iter().any(|it| matches!(it.kind, Kind::For(_)));
    let (mut parts, mut shared): (Vec<Vec<Node>>, _) = (Vec::new(), Vec::new());
    // The last statement that must be in the present part.
    let mut reach = None;
    for (k, statement) in statements.iter().enumerate() {
        let is_tied = reach >= Some(k);
        if can_share(nest, statement) {
            shared.push(statement.clone());
            if !is_tied && parts.is_empty() {
                continue;
            }
        } else {
            // Plain statements between loops stay together, as one launch costs less than two.
            let joins = has_for(statements)
                && !has_for(&statements[k..=k])
                && parts.last().is_some_and(|it| !has_for(it))
                && !matches!(statement.kind, Kind::Let(_));
            if !is_tied && !joins {
                parts.push(shared.clone());
            }
            if let Kind::Let(local) = statement.kind {
                reach = reach.max(statements.iter().rposition(|it| it.mentions(local)));
            }
        }
        parts
            .last_mut()
            .expect("a part has begun")
            .push(statement.clone());
    }
    // A part does not end with `let`s that only later ones use.
    for part in &mut parts {
        while part.last().is_some_and(|it| can_share(nest, it)) {
            part.pop();
        }
    }
    parts
}

/// `None` if the statements cannot be cut.
fn split(nest: &Nest, chain: &[Level], statements: &[Node]) -> Option<Result<Stages>> {
    let parts = parts(nest, statements);
    let can_copy = chain
        .iter()
        .flat_map(|level| &level.lets)
        .all(|it| can_share(nest, it));
    let is_last_used = statements.last().is_some_and(|it| !can_share(nest, it));
    let loops = Vec::from_iter(chain.iter().map(|level| level.id));
    (parts.len() > 1 && can_copy && is_last_used).then(|| {
        let mut all = Stages::default();
        for part in parts {
            let own = stages(nest, chain, &part)?;
            for (earlier, later) in all
                .stages
                .iter()
                .flat_map(|a| own.stages.iter().map(move |b| (a, b)))
            {
                all.is_doubtful |= keep_apart(nest, [earlier, later], &loops, &mut all.checks)?;
            }
            all.stages.extend(own.stages);
            all.checks.extend(own.checks);
            all.is_doubtful |= own.is_doubtful;
        }
        Ok(all)
    })
}

/// Adds the tests that two stages meet only within one round of the loops that they share. Says
/// whether those may well fail.
fn keep_apart(
    nest: &Nest,
    stages: [&Stage; 2],
    loops: &[LoopId],
    checks: &mut Vec<Check>,
) -> Result<bool> {
    let mut is_doubtful = false;
    let pairs = stages[0]
        .accesses
        .iter()
        .flat_map(|a| stages[1].accesses.iter().map(move |b| (a, b)));
    for (a, b) in pairs.filter(|(a, b)| a.array == b.array && (a.is_write() || b.is_write())) {
        let (write, other): (&Access, _) = if a.is_write() { (a, b) } else { (b, a) };
        let (Some(f), Some(g)) = (&write.index, &other.index) else {
            return dependence(&write.node, &other.node, "may");
        };
        let [outer_f, outer_g] = [f, g].map(|it| it.poly.over(loops));
        if loops.iter().any(|&id| !f.poly.has(id) && !g.poly.has(id))
            || nest.is_carried(&outer_f, &outer_g, loops)
        {
            return dependence(
                &write.node,
                &other.node,
                if outer_f == outer_g && f.poly != g.poly {
                    "may"
                } else {
                    ""
                },
            );
        }
        is_doubtful |= outer_f != outer_g;
        let exact = g
            .conditions
            .iter()
            .filter(|it| !matches!(it, Condition::NotNegative(_, OUT_OF_BOUNDS)));
        checks.extend(exact.cloned().map(Check::Holds));
        checks.push(Check::Apart {
            indices: [f.poly.clone(), g.poly.clone()],
            loops: loops.to_vec(),
            reason: conflict(&write.node, &other.node, "may"),
        });
    }
    Ok(is_doubtful)
}
