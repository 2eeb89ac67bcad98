//! A stage whose inner loop is a matrix product.
//!
//! `matmul_with` takes each total's steps in the loop's order, so this changes no bit. The stage's
//! kernel then takes the totals as arguments in place of running the loop.

use super::Stage;
use crate::parallel::affine::{Condition, Poly};
use crate::parallel::tree::{ArrayId, Kind, Local, LoopId, Nest, Node, Origin};

pub type Item = (ArrayId, Poly);

#[derive(Clone)]
pub enum Start {
    /// A value that is the same in all rounds.
    Value(Node),
    Items(Item),
}

/// A statement of the loop, which updates one total.
#[derive(Clone)]
pub struct Accumulation {
    pub start: Start,
    /// What it reads that is the same along a row of the result, and along a column.
    pub factors: [Vec<Item>; 2],
    /// The `let`s that the statement needs, and the statement.
    pub step: Node,
}

#[derive(Clone)]
pub struct Product {
    pub depth: LoopId,
    pub accumulations: Vec<Accumulation>,
    /// The stage's body without the loop.
    pub rest: Node,
    pub conditions: Vec<Condition>,
    /// Whether some totals are computed and not used, so that their steps must not overflow.
    pub is_masked: bool,
}

struct Finder<'a> {
    nest: &'a Nest,
    stage: &'a Stage,
    /// The statements before the loop.
    before: Vec<Node>,
    product: Product,
}

pub(super) fn find(nest: &Nest, stage: &Stage) -> Option<Product> {
    let mut rest = stage.body.clone();
    let product = Product {
        depth: 0,
        accumulations: Vec::new(),
        rest: rest.clone(),
        conditions: Vec::new(),
        is_masked: false,
    };
    let mut finder = Finder {
        nest,
        stage,
        before: Vec::new(),
        product,
    };
    (stage.axes.len() < 3).then(|| finder.outside(&mut rest))??;
    (!finder.product.accumulations.is_empty()).then_some(Product {
        rest,
        ..finder.product
    })
}

impl Finder<'_> {
    /// Replaces the first loop of a block.
    fn outside(&mut self, block: &mut Node) -> Option<()> {
        for statement in &mut block.children {
            match statement.kind {
                Kind::Mask(_) => {
                    self.product.is_masked = true;
                    return self.outside(&mut statement.children[2]);
                }
                Kind::For(id) if self.nest.is_rectangular(id) => {
                    self.product.depth = id;
                    (self.product.conditions).extend(
                        self.nest
                            .bounds(id)?
                            .into_iter()
                            .flat_map(|it| it.conditions),
                    );
                    *statement = statement.children.swap_remove(2);
                    return self.inside(statement);
                }
                _ if statement.has_loops() => return None,
                _ => self.before.push(statement.clone()),
            }
        }
        None
    }

    /// Replaces the updates in the loop's body with the totals.
    fn inside(&mut self, block: &mut Node) -> Option<()> {
        let (nest, depth) = (self.nest, self.product.depth);
        let is_fixed = |node: &Node| nest.affine(node).is_some_and(|it| !it.poly.has(depth));
        for mut statement in std::mem::take(&mut block.children) {
            let total = Node::new(
                Kind::Total(self.product.accumulations.len()),
                [],
                statement.span,
            );
            match statement.kind {
                Kind::Let(local) if nest.definition(local).is_some() => {
                    if !is_fixed(&statement.children[0]) {
                        self.is_simple(&statement).then_some(())?;
                        self.all_reads(&statement)?;
                        continue;
                    }
                }
                Kind::Mask(_) if statement.children[..2].iter().all(is_fixed) => {
                    self.product.is_masked = true;
                    self.inside(&mut statement.children[2])?;
                }
                Kind::Assign(local, _) => {
                    self.accumulate(&statement, self.start_of(local)?, None)?;
                    (statement.kind, statement.children[0]) = (Kind::Assign(local, None), total);
                }
                Kind::Write(array, _) => {
                    let item = (array, nest.index(&statement)?.poly);
                    self.accumulate(&statement, self.items(item.clone())?, Some(item))?;
                    (statement.kind, statement.children[0]) = (Kind::Write(array, None), total);
                }
                _ => return None,
            }
            block.children.push(statement);
        }
        Some(())
    }

    /// Whether a node can be left out, or computed where the loop would not.
    fn is_simple(&self, node: &Node) -> bool {
        let is_control = |kind: &Kind| {
            kind.has_effect() || matches!(kind, Kind::Let(_) | Kind::For(_) | Kind::While)
        };
        let is_unsafe = |it: &Node| self.nest.can_fault(it) || is_control(&it.kind);
        !self.nest.can_fault(node) && node.children.iter().all(|it| it.find(&is_unsafe).is_none())
    }

    /// Adds the conditions under which no read in `node` faults.
    fn all_reads(&mut self, node: &Node) -> Option<()> {
        for access in self.nest.accesses(node) {
            self.product.conditions.extend(access.index?.conditions);
        }
        Some(())
    }

    fn items(&self, item: Item) -> Option<Start> {
        let writes = |kind: &Kind| matches!(kind, Kind::Write(array, _) if *array == item.0);
        let is_old = !self.before.iter().any(|it| it.any(&writes));
        (is_old && item.1.is_over(&self.stage.axes)).then_some(Start::Items(item))
    }

    fn start_of(&self, local: Local) -> Option<Start> {
        let declaration = self.before.iter().find(|it| it.kind == Kind::Let(local))?;
        if self.before.iter().any(|it| it.mentions(local)) {
            return None;
        }
        let mut value = &declaration.children[0];
        let is_plain = |kind: &Kind| {
            matches!(
                kind,
                Kind::Literal(..)
                    | Kind::Scalar(_)
                    | Kind::Unary(_)
                    | Kind::Typed(_)
                    | Kind::Cast(..)
            )
        };
        if !value.any(&|kind| !is_plain(kind)) {
            return Some(Start::Value(value.clone()));
        }
        while let Kind::Typed(_) = value.kind {
            value = &value.children[0];
        }
        let (Kind::Read(array), index) = (&value.kind, self.nest.index(value)?.poly) else {
            return None;
        };
        let is_stream = self
            .stage
            .streams
            .iter()
            .any(|it| it.array == *array && it.index == index);
        self.items((*array, index)).filter(|_| is_stream)
    }

    /// `own` is the item that the statement updates, unless that is a variable.
    fn accumulate(&mut self, statement: &Node, start: Start, own: Option<Item>) -> Option<()> {
        let target = |it: &Node| match it.kind {
            Kind::Assign(local, _) => (Some(local), None),
            _ => (None, it.access().map(|it| it.0)),
        };
        let last = |it: &Accumulation| it.step.children.last().map(target);
        if !self.is_simple(statement)
            || self
                .product
                .accumulations
                .iter()
                .any(|it| last(it) == Some(target(statement)))
        {
            return None;
        }
        let (mut lets, mut reads) = (Vec::new(), Vec::new());
        self.gather(
            &statement.children[0],
            (target(statement).0, own.as_ref()),
            &mut lets,
            &mut reads,
        )?;
        let (depth, axes) = (self.product.depth, &self.stage.axes);
        let (left, right): (Vec<Item>, Vec<Item>) =
            reads.into_iter().partition(|it| it.1.has(axes[0]));
        let is_product = match axes[..] {
            [_, column] => {
                !left.is_empty() && !right.is_empty() && !left.iter().any(|it| it.1.has(column))
            }
            // Several would be stored first, which takes as long as the product.
            _ => matches!(&left[..], [only] if only.1.has(depth)),
        };
        lets.sort_unstable();
        let declare = |local: Local| {
            Some(Node::new(
                Kind::Let(local),
                [self.nest.definition(local)?.clone()],
                statement.span,
            ))
        };
        let mut step = lets.into_iter().map(declare).collect::<Option<Vec<_>>>()?;
        step.push(statement.clone());
        let step = Node::block(step, statement.span);
        self.product.accumulations.push(Accumulation {
            start,
            factors: [left, right],
            step,
        });
        is_product.then_some(())
    }

    /// Finds the `let`s and the items that a value needs, beside the total itself.
    fn gather(
        &mut self,
        node: &Node,
        total: (Option<Local>, Option<&Item>),
        lets: &mut Vec<Local>,
        reads: &mut Vec<Item>,
    ) -> Option<()> {
        match node.kind {
            Kind::Local(local) if Some(local) == total.0 || lets.contains(&local) => Some(()),
            Kind::Local(local) => {
                let Origin::Let(value) = &self.nest.locals[local].0 else {
                    return None;
                };
                lets.push(local);
                self.gather(value, (None, None), lets, reads)
            }
            Kind::Read(array) => {
                let index = self.nest.index(node)?;
                let item = (array, index.poly);
                if Some(&item) != total.1 {
                    let is_written = self
                        .stage
                        .streams
                        .iter()
                        .any(|it| it.array == array && it.is_written);
                    let loops = [&self.stage.axes[..], &[self.product.depth]].concat();
                    (!is_written && item.1.is_over(&loops)).then_some(())?;
                    self.product.conditions.extend(index.conditions);
                    reads.extend((!reads.contains(&item)).then_some(item));
                }
                Some(())
            }
            Kind::Let(_) | Kind::For(_) | Kind::While => None,
            _ if node.kind.has_effect() || self.nest.can_fault(node) => None,
            _ => node
                .children
                .iter()
                .try_for_each(|it| self.gather(it, total, lets, reads)),
        }
    }
}
