//! Where each local is last used, so that lane code need not keep its value for idle lanes beyond
//! that.

use std::collections::HashMap;

use crate::tree::{Body, Kind, Local, Node};

/// Nodes are numbered in the order in which they finish.
pub(super) struct Mentions {
    numbers: HashMap<*const Node, usize>,
    /// For each local, the last node that may use it.
    last: Vec<usize>,
}

impl Mentions {
    pub(super) fn of(body: &Body) -> Self {
        let mut mentions = Self {
            numbers: HashMap::new(),
            last: vec![0; body.locals.len()],
        };
        mentions.visit(&body.root);
        mentions
    }

    /// Whether code that stands after `node` may use the local.
    pub(super) fn follow(&self, node: &Node, local: Local) -> bool {
        self.last[local] > self.numbers[&std::ptr::from_ref(node)]
    }

    fn visit(&mut self, node: &Node) {
        node.children()
            .into_iter()
            .for_each(|child| self.visit(child));
        let number = self.numbers.len();
        self.numbers.insert(node, number);
        let (place, until) = match &node.kind {
            // The reference may live to the end of the body.
            Kind::Borrow { place, .. } => (&**place, usize::MAX),
            Kind::Method { receiver, .. } => (&**receiver, number),
            _ => (node, number),
        };
        if let Kind::Local(local) = place.root().kind {
            self.last[local] = self.last[local].max(until);
        }
    }
}
