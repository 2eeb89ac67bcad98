//! Statements that join a value to a total or to a bin, and so may run in any order.

use syn::Result;

use super::refusal::{at, dependence, text};
use super::tree::{ArrayId, Join, Kind, Nest, Node, Operator, Target, Total};

fn join_of(name: &str) -> Option<Join> {
    let operator = match name {
        "+" | "-" | "wrapping_add" | "wrapping_sub" => Operator::Sum,
        "*" | "wrapping_mul" => Operator::Product,
        "min" => Operator::Min,
        "max" => Operator::Max,
        "&" => Operator::And,
        "|" => Operator::Or,
        "^" => Operator::Xor,
        _ => return None,
    };
    let is_negated = matches!(name, "-" | "wrapping_sub");
    Some(Join {
        operator,
        is_negated,
    })
}

/// How `old = value`, or the compound assignment with this operator, joins which term.
pub fn as_update(old: &Node, operator: Option<&str>, value: &Node) -> Option<(Join, Node)> {
    if let Some(name) = operator {
        return Some((join_of(name)?, value.clone()));
    }
    let (Kind::Binary(name, _) | Kind::Method(name, _), [left, right]) =
        (&value.kind, &value.children[..])
    else {
        return None;
    };
    let join = join_of(name)?;
    // Each literal has a class of its own, so only their text shows two indices with literals to be equal.
    let is_old = |it: &Node| it == old || (it.kind == old.kind && text(it) == text(old));
    if value.any(&Kind::has_effect) {
        None
    } else if is_old(left) {
        Some((join, right.clone()))
    } else if is_old(right) && !join.is_negated {
        Some((join, left.clone()))
    } else {
        None
    }
}

/// The same for a `Write`, with a `Read` of its item.
fn update_of(write: &Node) -> Option<(Join, Node, Node)> {
    let Kind::Write(array, operator) = &write.kind else {
        return None;
    };
    let old = Node {
        kind: Kind::Read(*array),
        children: write.children[1..].to_vec(),
        ..write.clone()
    };
    let (join, term) = as_update(&old, operator.as_deref(), &write.children[0])?;
    Some((join, term, old))
}

impl Nest {
    /// The number of a total. `place` is where the user names it.
    pub fn total(&mut self, total: Total, place: &Node) -> Result<usize> {
        match self.totals.iter().position(|it| it.target == total.target) {
            Some(known) if self.totals[known].operator == total.operator => Ok(known),
            Some(_) => Err(at(
                place,
                format!("{} is reduced with two operators", text(place)),
            )),
            None => {
                self.totals.push(total);
                Ok(self.totals.len() - 1)
            }
        }
    }

    fn find(&self, test: &dyn Fn(&Node) -> bool) -> Option<&Node> {
        self.statements.iter().find_map(|it| it.find(test))
    }

    /// Refuses a reduction whose variable the nest also reads.
    pub fn check_totals(&self) -> Result<()> {
        for (number, total) in self.totals.iter().enumerate() {
            let Target::Scalar(scalar) = total.target else {
                continue;
            };
            let write = self.find(&|it| matches!(it.kind, Kind::Reduce(own, _) if own == number));
            if let (Some(write), Some(read)) =
                (write, self.find(&|it| it.kind == Kind::Scalar(scalar)))
            {
                let mut error = at(
                    read,
                    format!("{} has its value from another round", text(read)),
                );
                error.combine(at(write, format!("{} is written here", text(write))));
                return Err(error);
            }
        }
        Ok(())
    }

    /// Turns the updates of an array into those of bins, if an index is not affine, or into
    /// reductions, if all indices are the same in all rounds.
    pub fn find_updates(&mut self, array: ArrayId) -> Result<()> {
        let mut writes = Vec::new();
        for statement in &self.statements {
            statement.walk(&mut |it| {
                writes.extend(
                    matches!(it.kind, Kind::Write(own, _) if own == array).then(|| it.clone()),
                )
            });
        }
        let scattered = writes.iter().find(|it| self.index(it).is_none());
        let is_fixed = |it: &Node| {
            self.index(it)
                .is_some_and(|index| index.poly.is_invariant())
        };
        let Some(first) = scattered.or(writes.first().filter(|_| writes.iter().all(is_fixed)))
        else {
            return Ok(());
        };
        let modal = if scattered.is_some() { "may" } else { "" };
        let operator = |write| update_of(write).map(|it| it.0.operator);
        if let Some(other) = writes
            .iter()
            .find(|it| operator(it).is_none() || operator(it) != operator(first))
        {
            return dependence(first, other, modal);
        }
        let mut statements = self.statements.clone();
        statements
            .iter_mut()
            .try_for_each(|it| self.convert(it, array, scattered.is_some()))?;
        self.statements = statements;
        match self.find(&|it| it.kind == Kind::Read(array)) {
            Some(read) => dependence(first, read, "may"),
            None => Ok(()),
        }
    }

    fn convert(&mut self, node: &mut Node, array: ArrayId, has_bins: bool) -> Result<()> {
        if let Some((join, term, old)) = update_of(node).filter(|it| it.2.kind == Kind::Read(array))
        {
            node.children[0] = term;
            node.kind = Kind::Bin(array, join);
            if !has_bins {
                let total = Total {
                    target: Target::Item(old),
                    operator: join.operator,
                    class: self.arrays[array].class,
                };
                node.kind = Kind::Reduce(self.total(total, node)?, join);
                node.children.truncate(1);
            }
        }
        node.children
            .iter_mut()
            .try_for_each(|it| self.convert(it, array, has_bins))
    }
}
