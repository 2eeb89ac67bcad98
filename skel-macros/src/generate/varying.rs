//! Which values and which control flow can differ between lanes.
//!
//! Parameters are varying. So is whatever is computed from them, borrowed mutably, or assigned
//! while lanes that will use it again are idle. The rest is uniform, and stays scalar in lane code.

use std::collections::HashSet;

use super::mentions::Mentions;
use crate::names;
use crate::tree::{Body, Kind, Label, Local, Node, Role};

pub(super) struct Varying<'a> {
    body: &'a Body,
    locals: Vec<bool>,
    /// The blocks that lanes can leave at different times.
    blocks: HashSet<Label>,
    /// The branches and blocks around the node being visited, outermost first.
    regions: Vec<Region<'a>>,
    /// How many regions lie around each local's declaration.
    depths: Vec<usize>,
    mentions: Mentions,
    /// The assignments during which some idle lane may still need the local's old value.
    masked: HashSet<*const Node>,
    changed: bool,
}

struct Region<'a> {
    /// An arm of a branch, or what a block or a loop holds. Idle lanes go on after it.
    inside: &'a Node,
    repeats: bool,
    label: Option<Label>,
    /// Whether some of the lanes that entered the region may be waiting at its end.
    divergent: bool,
}

impl<'a> Varying<'a> {
    pub(super) fn of(body: &'a Body) -> Self {
        let locals = body
            .locals
            .iter()
            .map(|local| matches!(local.role, Role::Element | Role::Handle { .. }))
            .collect();
        let depths = vec![0; body.locals.len()];
        let mut varying = Self {
            body,
            locals,
            blocks: HashSet::new(),
            regions: Vec::new(),
            depths,
            mentions: Mentions::of(body),
            masked: HashSet::new(),
            changed: true,
        };
        while std::mem::take(&mut varying.changed) {
            varying.visit(&body.root);
        }
        varying
    }

    pub(super) fn is_divergent(&self, block: Label) -> bool {
        self.blocks.contains(&block)
    }

    pub(super) fn varies(&self, local: Local) -> bool {
        self.locals[local]
    }

    /// Whether an assignment must leave the idle lanes of its local as they are.
    pub(super) fn is_masked(&self, assignment: &Node) -> bool {
        self.masked.contains(&std::ptr::from_ref(assignment))
    }

    /// Whether `node` can run once for all lanes, as scalar code.
    pub(super) fn is_plain(&self, node: &Node) -> bool {
        let varies = |node: &Node| match node.kind {
            Kind::Local(local) | Kind::Let { local, .. } | Kind::Declare { local, .. } => {
                self.locals[local]
            }
            Kind::Borrow { mutable, .. } => mutable,
            Kind::Closure(..) | Kind::Apply(..) => true,
            _ => false,
        };
        !node.any(varies) && !node.escapes()
    }

    fn mark(&mut self, local: Local) {
        // rustc refuses a write to a capture.
        if self.body.locals[local].role != Role::Capture {
            self.changed |= !std::mem::replace(&mut self.locals[local], true);
        }
    }

    fn diverged_since(&self, depth: usize) -> bool {
        self.regions[depth..].iter().any(|region| region.divergent)
    }

    /// Whether a lane that is idle here may use the local again.
    fn is_awaited(&self, local: Local) -> bool {
        let mut in_loop = false;
        self.regions[self.depths[local]..].iter().any(|region| {
            in_loop |= region.repeats;
            region.divergent && (in_loop || self.mentions.follow(region.inside, local))
        })
    }

    fn inside(&mut self, inside: &'a Node, label: Option<Label>, divergent: bool, repeats: bool) {
        self.regions.push(Region {
            inside,
            repeats,
            label,
            divergent,
        });
        self.visit(inside);
        self.regions.pop();
    }

    fn visit(&mut self, node: &'a Node) {
        let root = |place: &Node| {
            if let Kind::Local(local) = place.root().kind {
                Some(local)
            } else {
                None
            }
        };
        let written = match &node.kind {
            Kind::If(condition, then, otherwise) => {
                self.visit(condition);
                let divergent = !self.is_plain(condition);
                self.inside(then, None, divergent, false);
                return self.inside(otherwise, None, divergent, false);
            }
            Kind::Block(label, inside) => {
                return self.inside(inside, Some(*label), self.is_divergent(*label), false);
            }
            // The callee may call it again and again, in any lanes.
            Kind::Closure(parameters, body, _) => {
                parameters
                    .iter()
                    .for_each(|parameter| self.mark(parameter.0));
                return self.inside(body, None, true, true);
            }
            Kind::Loop(inside) => return self.inside(inside, None, false, true),
            Kind::Break(label, _) => {
                let depth = self
                    .regions
                    .iter()
                    .rposition(|region| region.label == Some(*label))
                    .expect("a break is inside its block");
                if self.diverged_since(depth + 1) {
                    self.changed |= self.blocks.insert(*label);
                }
                None
            }
            Kind::Let { local, value, .. } => {
                self.depths[*local] = self.regions.len();
                Some(*local).filter(|_| !self.is_plain(value))
            }
            Kind::Declare { local, .. } => Some(*local),
            Kind::Assign(place, _) | Kind::Update { place, .. } => root(place).filter(|local| {
                if self.is_awaited(*local) {
                    self.masked.insert(node);
                }
                self.is_masked(node) || !self.is_plain(node)
            }),
            Kind::Borrow {
                mutable: true,
                place,
                ..
            } => root(place),
            // The method may take `&mut self`.
            Kind::Method { name, receiver, .. } if !names::is_reserved(name) => {
                root(receiver).filter(|local| self.body.locals[*local].mutable)
            }
            _ => None,
        };
        written.into_iter().for_each(|local| self.mark(local));
        node.children()
            .into_iter()
            .for_each(|child| self.visit(child));
    }
}
