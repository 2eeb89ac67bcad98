//! Which values may be references, or hold some.
//!
//! Lanes and devices keep a copy in the place of a shared reference that is stored, assigned or
//! chosen by a branch. This tells where such a copy may have to be made, so that other code pays
//! nothing for it. Where it misses a reference, generated code does not compile.

use std::collections::BTreeMap;

use super::{Kind, Label, Local, Node, Role, Variable};
use crate::names;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refers {
    Never,
    /// A capture or a constant. Its parts may be references, but it counts as an element if it is stored.
    Unknown,
    Directly,
    /// A reference, perhaps to another.
    Indirectly,
    /// It may have references inside, as an `Option<&T>` does.
    Inside,
}

/// Methods and functions whose results hold a reference or an error of std.
const BORROWING: &str =
    "get first last first_chunk last_chunk as_ref try_into try_from skel_failure";

/// Those whose results hold what their arguments do.
const PASSING: &str = "unwrap unwrap_err unwrap_or ok_or and or xor zip take replace flatten unzip then_some \
    ok err copied cloned skel_option skel_success skel_copy skel_nth skel_mapped";

pub struct Borrows {
    locals: Vec<Refers>,
    is_assigned: Vec<bool>,
    blocks: BTreeMap<Label, Refers>,
}

impl Borrows {
    pub fn of(root: &Node, locals: &[Variable]) -> Self {
        let at_first = |variable: &Variable| match variable.role {
            Role::Capture => Refers::Unknown,
            Role::Handle { .. } => Refers::Directly,
            Role::Element | Role::Closure(_) | Role::Let | Role::Counter => Refers::Never,
        };
        let mut borrows = Self {
            locals: locals.iter().map(at_first).collect(),
            is_assigned: vec![false; locals.len()],
            blocks: BTreeMap::new(),
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            root.walk(&mut |node| changed |= borrows.learn(node));
        }
        borrows
    }

    /// Says whether the node has changed what is known.
    fn learn(&mut self, node: &Node) -> bool {
        if let Kind::Closure(parameters, ..) = &node.kind {
            let was = |&(local, _): &(Local, _)| {
                std::mem::replace(&mut self.locals[local], Refers::Directly)
            };
            return parameters
                .iter()
                .map(was)
                .filter(|was| *was != Refers::Directly)
                .count()
                > 0;
        }
        let (Kind::Let { value, .. }
        | Kind::Assign(_, value)
        | Kind::Break(_, value)
        | Kind::Block(_, value)) = &node.kind
        else {
            return false;
        };
        let mut new = self.refers(value);
        let known = match &node.kind {
            Kind::Let { local, .. } => &mut self.locals[*local],
            Kind::Break(label, _) | Kind::Block(label, _) => {
                self.blocks.entry(*label).or_insert(Refers::Never)
            }
            _ => {
                let place = node.children()[1];
                let Kind::Local(local) = place.root().kind else {
                    return false;
                };
                match place.kind {
                    Kind::Local(_) => self.is_assigned[local] = true,
                    _ => new = holding(new),
                }
                &mut self.locals[local]
            }
        };
        std::mem::replace(known, new.max(*known)) < new
    }

    pub fn refers(&self, node: &Node) -> Refers {
        let most = |nodes: &[&Node]| {
            nodes
                .iter()
                .map(|node| self.refers(node))
                .fold(Refers::Never, Refers::max)
        };
        let inside = |whole: &Node| match self.refers(whole) {
            Refers::Inside => Refers::Inside,
            _ => Refers::Never,
        };
        let result = |name: &proc_macro2::Ident, children: &[&Node]| match () {
            () if name == "row" => Refers::Directly,
            () if names::among(BORROWING, name) => Refers::Inside,
            () if names::among(PASSING, name) && !children.is_empty() => {
                inside(children[0]).max(holding(most(&children[1..])))
            }
            () => Refers::Never,
        };
        match &node.kind {
            Kind::Constant(_) => Refers::Unknown,
            Kind::Local(local) => self.locals[*local],
            Kind::Field(whole, _)
            | Kind::Payload { place: whole, .. }
            | Kind::Index(whole, ..)
            | Kind::Slice(whole, ..)
            | Kind::Repeat(_, whole, _) => inside(whole),
            Kind::Deref(reference) => Some(self.refers(reference))
                .filter(|it| *it > Refers::Directly)
                .unwrap_or(Refers::Never),
            Kind::Borrow { place, .. } => match self.refers(place) {
                Refers::Never | Refers::Unknown => Refers::Directly,
                deeper => deeper.max(Refers::Indirectly),
            },
            Kind::Part(whole, _) => match self.locals[*whole] {
                same @ (Refers::Never | Refers::Inside) => same,
                _ => Refers::Directly,
            },
            Kind::Method { name, .. } => result(name, &node.children()),
            Kind::Call {
                path, arguments, ..
            } => match names::std_function(path, arguments.len()) {
                Some(("cmp", _)) => most(&node.children()),
                _ => result(names::last(&path.path), &node.children()),
            },
            Kind::Record {
                path: Some(path), ..
            } if names::among("None Ok Err", names::last(path)) => Refers::Inside,
            Kind::Record { .. } | Kind::Array(..) => holding(most(&node.children())),
            Kind::Lent(_, value) | Kind::Seen(_, value) => self.refers(value),
            Kind::Sequence(nodes) => nodes.last().map_or(Refers::Never, |last| self.refers(last)),
            Kind::Block(label, _) => self.leaving(*label),
            Kind::If(_, then, otherwise) => most(&[then, otherwise]),
            _ => Refers::Never,
        }
    }

    fn leaving(&self, block: Label) -> Refers {
        self.blocks.get(&block).copied().unwrap_or(Refers::Never)
    }

    /// Whether storing the value may take a copy.
    pub fn may_borrow(&self, node: &Node) -> bool {
        self.refers(node) >= Refers::Directly
    }

    pub fn block_may_borrow(&self, block: Label) -> bool {
        self.leaving(block) >= Refers::Directly
    }

    pub fn has_references_inside(&self, local: Local) -> bool {
        self.locals[local] == Refers::Inside
    }

    /// Whether the local may be a reference that is assigned again, and so must be a copy from the start.
    pub fn keeps_a_copy(&self, local: Local) -> bool {
        self.is_assigned[local] && self.locals[local] >= Refers::Directly
    }

    /// Whether the place may lie in such a copy. A reference to it could outlast that, and so is
    /// one to a copy of its own.
    pub fn may_be_overwritten(&self, place: &Node) -> bool {
        matches!(place.root().kind, Kind::Local(local) if self.keeps_a_copy(local) || self.has_references_inside(local))
    }
}

/// What holds such a value.
fn holding(part: Refers) -> Refers {
    match part {
        Refers::Never | Refers::Unknown => Refers::Never,
        _ => Refers::Inside,
    }
}
