//! The accesses of some statements, and the checks in them that a test before the launch can make.

use crate::names;
use crate::parallel::affine::{Affine, Condition, Poly};
use crate::parallel::classes::{FLOAT, INTEGER};
use crate::parallel::tree::{ArrayId, Kind, Local, LoopId, Nest, Node, Origin};

/// When a node runs.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// Not in every round, or more than once.
    pub is_conditional: bool,
    /// Only after a test such as `i > 0`, which may be what keeps an index within its bounds.
    pub is_guarded: bool,
    pub is_repeated: bool,
}

#[derive(Clone)]
pub struct Access {
    pub node: Node,
    pub array: ArrayId,
    pub index: Option<Affine>,
    pub context: Context,
}

impl Access {
    pub fn is_write(&self) -> bool {
        matches!(self.node.kind, Kind::Write(..))
    }

    pub fn poly(&self) -> Option<&Poly> {
        self.index.as_ref().map(|index| &index.poly)
    }
}

impl Nest {
    /// Whether a node, or a `let` that it rests on, has a mutable variable or a kind that passes `test`.
    pub fn rests_on(&self, node: &Node, test: &dyn Fn(&Kind) -> bool) -> bool {
        let (mut nodes, mut seen) = (vec![node], Vec::new());
        while let Some(node) = nodes.pop() {
            nodes.extend(&node.children);
            match node.kind {
                Kind::Local(local) if !seen.contains(&local) => {
                    seen.push(local);
                    match &self.locals[local].0 {
                        Origin::Let(value) => nodes.push(value),
                        Origin::Loop(_) => {}
                        Origin::Mutable => return true,
                    }
                }
                _ if test(&node.kind) => return true,
                _ => {}
            }
        }
        false
    }

    fn is_guard(&self, condition: &Node) -> bool {
        match &condition.kind {
            Kind::Binary(name, _) if name == "&&" || name == "||" => {
                condition.children.iter().any(|it| self.is_guard(it))
            }
            _ => !self.rests_on(condition, &|kind| matches!(kind, Kind::Read(_))),
        }
    }

    /// Visits nodes in the order in which they end.
    pub fn visit(
        &self,
        node: &mut Node,
        context: Context,
        visit: &mut dyn FnMut(&mut Node, Context),
    ) {
        let (first, is_guarded, is_repeated) = match &node.kind {
            Kind::If => (1, self.is_guard(&node.children[0]), false),
            Kind::Binary(name, _) if name == "&&" || name == "||" => {
                (1, self.is_guard(&node.children[0]), false)
            }
            Kind::Labelled(_) => {
                let leaves = |it: &Node| {
                    it.kind == Kind::If
                        && it.any(&|it| matches!(it, Kind::Leave(_)))
                        && self.is_guard(&it.children[0])
                };
                (0, node.find(&leaves).is_some(), false)
            }
            Kind::Mask(_) => (2, false, false),
            Kind::For(_) => (2, false, true),
            Kind::While => (0, false, true),
            _ => (usize::MAX, false, false),
        };
        let inside = Context {
            is_conditional: true,
            is_guarded: context.is_guarded || is_guarded,
            is_repeated: context.is_repeated || is_repeated,
        };
        for (k, child) in node.children.iter_mut().enumerate() {
            self.visit(child, if k < first { context } else { inside }, visit);
        }
        visit(node, context);
    }

    /// The reads and the writes, but for those of bins.
    pub fn accesses(&self, node: &Node) -> Vec<Access> {
        let mut all = Vec::new();
        self.visit(
            &mut node.clone(),
            Context::default(),
            &mut |node, context| {
                if let Kind::Read(array) | Kind::Write(array, _) = node.kind {
                    all.push(Access {
                        node: node.clone(),
                        array,
                        index: self.index(node),
                        context,
                    });
                }
            },
        );
        all
    }

    /// Whether the node itself can fault, other than by an array's bounds.
    pub fn can_fault(&self, node: &Node) -> bool {
        let is_safe_divisor =
            |it: &Node| matches!(&it.kind, Kind::Literal(digits, _) if digits != "0");
        match &node.kind {
            Kind::Below | Kind::AtMost | Kind::Call(_) => true,
            Kind::Binary(name, class) if name == "/" || name == "%" => {
                self.classes.may_be(*class, INTEGER) && !is_safe_divisor(&node.children[1])
            }
            Kind::Assign(_, Some(name)) | Kind::Write(_, Some(name))
                if name == "/" || name == "%" =>
            {
                !is_safe_divisor(&node.children[0])
            }
            Kind::Method(name, _) => names::is_listed(
                "clamp rem_euclid div_euclid div_ceil next_multiple_of isqrt ilog2",
                name,
            ),
            _ => false,
        }
    }

    /// Takes out the checks that are affine in these loops or in rectangular ones, and adds their
    /// conditions. Gives the `let`s that are then known not to fault.
    pub fn prove(
        &self,
        body: &mut Node,
        loops: &[LoopId],
        conditions: &mut Vec<Condition>,
    ) -> Vec<Local> {
        let mut proved = Vec::new();
        self.visit(body, Context::default(), &mut |node, context| {
            let value = match node.kind {
                Kind::Below | Kind::AtMost | Kind::ChunkLen => &*node,
                Kind::Let(local)
                    if self.definition(local).is_some()
                        && !self.classes.may_be(self.locals[local].1, FLOAT)
                        && node.find(&|it| self.can_fault(it)).is_some() =>
                {
                    &node.children[0]
                }
                _ => return,
            };
            let is_exact = |id: &LoopId| loops.contains(id) || self.is_rectangular(*id);
            let is_testable = |it: &Affine| {
                let mut polys = it
                    .conditions
                    .iter()
                    .map(|(Condition::Fits(poly, _) | Condition::NotNegative(poly, _))| poly);
                !context.is_guarded && polys.all(|poly| poly.loops().iter().all(is_exact))
            };
            if let Some(affine) = self.affine(value).filter(is_testable) {
                conditions.extend(affine.conditions);
                match node.kind {
                    Kind::Let(local) => proved.push(local),
                    _ => *node = node.children.swap_remove(0),
                }
            }
        });
        proved
    }

    /// Whether `a` names in one round what `b` names a few rounds of these loops away, whatever the sizes.
    pub fn is_carried(&self, a: &Poly, b: &Poly, loops: &[LoopId]) -> bool {
        const FARTHEST: i128 = 4;
        let mut differences = vec![a.minus(b)];
        for &id in loops.iter().take(3) {
            let rounds = self
                .bounds(id)
                .and_then(|[start, end]| end.poly.minus(&start.poly).as_constant());
            let (reach, step) = (
                rounds.map_or(FARTHEST, |rounds| (rounds - 1).clamp(0, FARTHEST)),
                a.coefficient(id),
            );
            let moved =
                |it: &Poly| Vec::from_iter((-reach..=reach).map(|by| it.clone().plus(&step, by)));
            differences = differences.iter().flat_map(moved).collect();
        }
        a != b && differences.contains(&Poly::default())
    }
}
