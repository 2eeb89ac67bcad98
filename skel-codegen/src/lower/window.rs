//! Windows: making one, and reading from it. A window's pointer is to its centre.

use skel_runtime::fault::{self, Cause, Site};
use skel_runtime::ir::{Kind, Scalar, Type, WindowType};
use skel_runtime::op::{Node, NodeId, Window};

use super::Module;
use super::body::Body;
use super::chain::{flatten, split};
use super::operands::{Given, Operands, offset};
use super::value::{Nature, Place, Value, View};
use crate::tree::{CType, Expr, Operator, Space, Statement, Unary, is_large};

/// What a window knows of one axis.
pub(super) struct Along {
    pub(super) axis: Place,
    pub(super) centre: Expr,
    stride: Expr,
    fill: Expr,
}

/// Where [`View::parts`] has the stride of the first axis.
const FIRST_STRIDE: usize = 3;

fn signed(number: Expr) -> Expr {
    number.convert(Scalar::Unsigned(64), Scalar::Signed(64))
}

/// A large item is read in place, so a window hands over its address.
fn handed_over(item: Place) -> Expr {
    match is_large(item.ty) {
        true => item.expr.unary(Unary::Address),
        false => item.expr,
    }
}

impl View {
    fn window_type(&self) -> &'static WindowType {
        let Kind::Window(ty) = self.kind else {
            unreachable!("{self:?} is not a window")
        };
        ty
    }

    /// The item at these steps from a window's centre.
    fn neighbour(&self, steps: Vec<Expr>) -> Expr {
        let terms = (steps.into_iter().zip(self.axes())).map(|(steps, along)| steps * along.stride);
        let distance = terms.reduce(|sum, term| sum + term);
        handed_over(self.item(distance.expect("a window has an axis")))
    }

    pub(super) fn axes(&self) -> Vec<Along> {
        let along = |parts: &[Expr]| Along {
            axis: Place::new(parts[0].clone(), self.window_type().axis, Nature::Fixed),
            centre: parts[1].clone(),
            stride: parts[2].clone(),
            fill: parts[3].clone(),
        };
        self.parts[1..].chunks(4).map(along).collect()
    }
}

impl Operands<'_> {
    pub(super) fn window_of(&self, node: NodeId) -> &Window {
        let Node::Window(window) = self.graph.node(node) else {
            unreachable!("{node:?} is not a window")
        };
        window
    }

    /// The window of output `i`.
    pub(super) fn window(
        &self,
        body: &mut Body<'_>,
        given: &Given,
        node: NodeId,
        i: Expr,
    ) -> Value {
        let mut window = self.in_global(body, self.window_of(node), i);
        if let Some((_, centre, width)) = given.tile.clone().filter(|tile| tile.0 == node) {
            (window.space, window.pointer) = (Space::Shared, centre);
            window.parts[FIRST_STRIDE] = width;
        }
        Value::View(window)
    }

    fn in_global(&self, body: &mut Body<'_>, window: &Window, i: Expr) -> View {
        let Node::Load { items } = *self.graph.node(window.input) else {
            unreachable!("a plan for a device stores the input of a stencil")
        };
        let (axes, fills) = (self.value(window.axes), self.value(window.fills));
        let (own, number) = (3 - window.ty.rank..3, |k, name| axes.at(k).field(name).expr);
        let outputs = |k| number(k, "len") - Expr::number(2) * number(k, "margin");
        let coordinates = split(i, own.clone().map(outputs).collect());
        let (mut parts, mut tests, mut place) = (Vec::new(), Vec::new(), Vec::new());
        for (k, coordinate) in own.zip(coordinates) {
            let (len, radius) = (number(k, "len"), number(k, "radius"));
            let centre = Some(coordinate + number(k, "margin"));
            let centre = body.variable(Some("centre"), Type::U64, centre).expr;
            tests.push(centre.clone().binary(Operator::Ge, radius.clone()));
            tests.push((centre.clone() + radius).binary(Operator::Lt, len.clone()));
            place.push((centre.clone(), len));
            let stride = (k + 1..3).map(|k| number(k, "len")).reduce(|a, b| a * b);
            let stride = signed(stride.unwrap_or(Place::length(1)));
            parts.extend([axes.at(k).expr, centre, stride, handed_over(fills.at(k))]);
        }
        let interior = tests.into_iter().reduce(|a, b| a.binary(Operator::And, b));
        parts.insert(
            0,
            body.variable(Some("interior"), Type::BOOL, interior).expr,
        );
        View {
            kind: Kind::Window(window.ty),
            space: Space::Global,
            pointer: Expr::Operand(items) + offset(items, flatten(place)),
            parts,
        }
    }

    /// Defines the function that fills a tile for this window.
    pub(super) fn define_fetch(&self, module: &mut Module, node: NodeId) {
        let window = self.window_of(node);
        module.define_for_template("fetch".into(), window.ty.item, |body| {
            let i = body.item_number();
            let offsets = ["down", "right"].map(|it| body.parameter(it, CType::Value(Type::I64)));
            let view = self.in_global(body, window, i);
            let value = body.variable(None, window.ty.item, None);
            body.read_across_edges(&view, &offsets, &value.expr, fault::here())?;
            Some(value.into())
        });
    }
}

impl Body<'_> {
    pub(super) fn read_window(
        &mut self,
        window: &View,
        offset: Place,
        site: Site,
    ) -> Option<Place> {
        let offsets = Vec::from_iter(offset.coordinates().into_iter().map(|it| it.expr));
        for (along, offset) in window.axes().iter().zip(&offsets) {
            let radius = along.axis.field("radius").expr;
            let reach = signed(radius.clone());
            let before = (offset.clone()).binary(Operator::Lt, reach.clone().unary(Unary::Neg));
            let is_outside =
                before.binary(Operator::Or, offset.clone().binary(Operator::Gt, reach));
            let offset = (offset.clone()).convert(Scalar::Signed(64), Scalar::Unsigned(64));
            self.check(is_outside, Cause::Offset, site, [offset, radius]);
        }
        let (ty, inside) = (window.kind.item(), window.neighbour(offsets.clone()));
        if window.space == Space::Shared {
            return Some(self.temporary(ty, inside));
        }
        let (value, place) = if is_large(ty) {
            let pointer = self.declare(None, CType::Pointer(ty, Space::Global));
            let item = pointer.clone().unary(Unary::Deref);
            (pointer, Place::read_only(item, ty, Space::Global))
        } else {
            let place = self.variable(None, ty, None).fixed();
            (place.expr.clone(), place)
        };
        let (at_edge, outcome) =
            self.nested(|body| body.read_across_edges(window, &offsets, &value, site));
        let interior = vec![Statement::Assign(value, inside)];
        self.push(Statement::If(window.parts[0].clone(), interior, at_edge));
        outcome.map(|()| place)
    }

    fn read_across_edges(
        &mut self,
        window: &View,
        offsets: &[Expr],
        value: &Expr,
        site: Site,
    ) -> Option<()> {
        let (mut steps, mut fills) = (Vec::new(), Vec::new());
        for (along, offset) in window.axes().into_iter().zip(offsets) {
            let centre = signed(along.centre);
            let wanted = self.temporary(Type::I64, centre.clone() + offset.clone());
            let arguments = vec![along.axis.into(), wanted.into()];
            let locate = (window.window_type().locate)();
            let at = self.invoke(locate, site, arguments)?.place().expr;
            steps.push(at.clone() - centre);
            fills.push((at.binary(Operator::Lt, Expr::number(0)), along.fill));
        }
        let set = |to| Statement::Assign(value.clone(), to);
        let choice = (fills.into_iter())
            .rfold(set(window.neighbour(steps)), |rest, (test, fill)| {
                Statement::If(test, vec![set(fill)], vec![rest])
            });
        self.push(choice);
        Some(())
    }
}
