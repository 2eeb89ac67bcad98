//! Windows: making one, and reading from it.
//!
//! In a tile, a window's pointer is to its centre. In global memory it is to the buffer, and each
//! read finds its row from the centre's coordinates. So a compiler sees which loads a thread's
//! neighbouring windows share.

use skel_runtime::fault::{Cause, Site};
use skel_runtime::ir::{Kind, Scalar, Type, WindowType};
use skel_runtime::op::{Node, Window};

use super::body::Body;
use super::operands::Operands;
use super::position::{Given, Position, Width};
use super::value::{Nature, Place, View};
use crate::tree::{CType, Expr, Operator, Space, SpanField, Statement, Unary, is_large};
use crate::{Loading, Size};

const U64: Scalar = Scalar::Unsigned(64);
const I64: Scalar = Scalar::Signed(64);

/// What is known of a window when its kernel is lowered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    /// A lower rank uses the last axes.
    pub(super) radius: Option<[usize; 3]>,
    /// Whether it crosses no edge.
    pub(super) is_inside: bool,
}

/// One of the values that accompany a window's pointer. A number is an axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// The number of the buffer's first item.
    First,
    IsInterior,
    Axis(usize),
    Centre(usize),
    Stride(usize),
    /// A large one is a pointer to it.
    Fill(usize),
    /// Whether the tile goes on round the ends, so that no index need be moved.
    IsPadded(usize),
}

impl Part {
    pub(super) fn all(rank: usize, space: Space, reach: Reach) -> Vec<Self> {
        let (is_tile, has_edges) = (space == Space::Shared, !reach.is_inside);
        let along = |k| {
            [
                (Self::Axis(k), true),
                (Self::Centre(k), true),
                (Self::Stride(k), k + 1 < rank),
                (Self::Fill(k), has_edges),
                (Self::IsPadded(k), has_edges && is_tile),
            ]
        };
        let whole = [(Self::First, !is_tile), (Self::IsInterior, has_edges)].into_iter();
        let all = whole.chain((0..rank).flat_map(along));
        all.filter(|part| part.1).map(|part| part.0).collect()
    }

    /// Its name and its type.
    pub(super) fn parameter(self, ty: &WindowType, width: Width) -> (String, &'static Type) {
        match self {
            Self::First => ("first".into(), width.signed),
            Self::IsInterior => ("is_interior".into(), Type::BOOL),
            Self::Axis(k) => (format!("axis{k}"), ty.axis),
            Self::Centre(k) => (format!("centre{k}"), width.signed),
            Self::Stride(k) => (format!("stride{k}"), width.signed),
            Self::Fill(k) => (format!("fill{k}"), ty.item),
            Self::IsPadded(k) => (format!("is_padded{k}"), Type::BOOL),
        }
    }
}

/// A large item is read in place, so a window hands over its address.
fn handed_over(item: Place) -> Expr {
    match is_large(item.ty) {
        true => item.expr.unary(Unary::Address),
        false => item.expr,
    }
}

impl View {
    pub(super) fn window_type(&self) -> &'static WindowType {
        let Kind::Window(ty) = self.kind else {
            unreachable!("{self:?} is not a window")
        };
        ty
    }

    pub(super) fn part(&self, part: Part) -> Expr {
        let all = Part::all(self.window_type().rank, self.space, self.reach);
        self.parts[all
            .iter()
            .position(|own| *own == part)
            .expect("it has the part")]
        .clone()
    }

    pub(super) fn axis(&self, k: usize) -> Place {
        Place::new(
            self.part(Part::Axis(k)),
            self.window_type().axis,
            Nature::Fixed,
        )
    }

    /// The item at these steps from the centre, which are signed indices.
    fn neighbour(&self, mut steps: Vec<Expr>) -> Expr {
        let (along_row, last) = (steps.pop().expect("a window has an axis"), steps.len());
        let is_tile = self.space == Space::Shared;
        let terms = steps
            .into_iter()
            .enumerate()
            .map(|(k, steps)| match is_tile {
                true => steps * self.part(Part::Stride(k)),
                false => (self.part(Part::Centre(k)) + steps) * self.part(Part::Stride(k)),
            });
        let start = (!is_tile).then(|| self.part(Part::Centre(last)) - self.part(Part::First));
        let pointer = match terms.chain(start).reduce(|sum, term| sum + term) {
            Some(row) => self.pointer.clone() + row,
            None => self.pointer.clone(),
        };
        handed_over(
            Self {
                pointer,
                ..self.clone()
            }
            .item(along_row),
        )
    }
}

impl Operands<'_> {
    pub(super) fn window(&self, body: &mut Body<'_>, window: &Window, position: &Position) -> View {
        let (width, geometry, rank) = (self.width, window.geometry, window.ty.rank);
        let (known, axes) = (self.shape(geometry).reach, self.value(geometry.operand));
        let field = |k: usize, name| axes.at(3 - rank + k).field(name).expr;
        let [radius, margin] = [(0, "radius"), (1, "margin")].map(|(which, name)| {
            move |k: usize| match known {
                Some(known) => Expr::number(known[which][3 - rank + k]),
                None => field(k, name),
            }
        });
        let len = |k| width.offset(field(k, "len"), U64);
        let coordinates = self.coordinates(body, geometry, position).into_iter();
        let centres = Vec::from_iter(coordinates.enumerate().map(|(k, coordinate)| {
            let centre = match known.map(|known| known[1][3 - rank + k]) {
                Some(0) => width.sign(coordinate),
                _ => width.sign(coordinate) + width.offset(margin(k), U64),
            };
            body.variable(Some("centre"), width.signed, Some(centre))
                .expr
        }));
        let (space, pointer, strides, first) = match position.given(window.input) {
            Some(Given::Cell(cell, strides)) => {
                (Space::Shared, cell.clone(), strides.to_vec(), None)
            }
            _ => {
                let Node::Load { items } = *self.graph.node(window.input) else {
                    unreachable!("a stencil's input is stored, or lies in a tile")
                };
                let first = width.sign(Expr::Span(items, SpanField::First));
                let strides = vec![len(rank.max(2) - 2) * len(rank - 1), len(rank - 1)];
                (Space::Global, Expr::Operand(items), strides, Some(first))
            }
        };
        let reach = Reach {
            radius: known.map(|known| known[0]),
            is_inside: position.is_inside,
        };
        let is_interior = |k: usize| {
            let (centre, len) = match known {
                Some(_) => (centres[k].clone(), len(k)),
                None => (width.unsign(centres[k].clone(), U64), field(k, "len")),
            };
            let before = centre.clone().binary(Operator::Ge, radius(k));
            before.binary(
                Operator::And,
                (centre + radius(k)).binary(Operator::Lt, len),
            )
        };
        let part = |part| match part {
            Part::First => first.clone().expect("the window is in global memory"),
            Part::IsInterior => {
                let all = (0..rank)
                    .map(is_interior)
                    .reduce(|a, b| a.binary(Operator::And, b));
                body.variable(Some("is_interior"), Type::BOOL, all).expr
            }
            Part::Axis(k) => axes.at(3 - rank + k).expr,
            Part::Centre(k) => centres[k].clone(),
            Part::Stride(k) => strides[3 - rank + k].clone(),
            Part::Fill(k) => handed_over(self.value(window.fills).at(3 - rank + k)),
            Part::IsPadded(k) => self.size(self.wraps()[3 - rank + k]),
        };
        View {
            kind: Kind::Window(window.ty),
            space,
            reach,
            pointer,
            parts: Part::all(rank, space, reach)
                .into_iter()
                .map(part)
                .collect(),
        }
    }

    fn wraps(&self) -> [Size; 3] {
        let Loading::Tiles(tiling) = &self.variant.loading else {
            unreachable!("only a tiling has tiles")
        };
        tiling.wraps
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
        for (k, offset) in offsets.iter().enumerate() {
            let radius = match window.reach.radius {
                Some(radius) => Place::length(radius[3 - offsets.len() + k]),
                None => window.axis(k).field("radius").expr,
            };
            let reach = radius.clone().convert(U64, I64);
            let before = (offset.clone()).binary(Operator::Lt, reach.clone().unary(Unary::Neg));
            let is_outside =
                before.binary(Operator::Or, offset.clone().binary(Operator::Gt, reach));
            self.check(
                is_outside,
                Cause::Offset,
                site,
                [offset.clone().convert(I64, U64), radius],
            );
        }
        let (ty, width) = (window.kind.item(), self.module.width);
        let inside = window.neighbour(
            offsets
                .iter()
                .map(|it| width.offset(it.clone(), I64))
                .collect(),
        );
        let (value, place) = if is_large(ty) {
            let pointer = self.declare(None, CType::Pointer(ty, Space::Global));
            let item = pointer.clone().unary(Unary::Deref);
            (pointer, Place::read_only(item, ty, Space::Global))
        } else {
            let place = self.variable(None, ty, None).fixed();
            (place.expr.clone(), place)
        };
        let interior = Statement::Assign(value.clone(), inside);
        if window.reach.is_inside {
            self.push(interior);
            return Some(place);
        }
        let at_edge = self.nested(|body| body.read_across_edges(window, &offsets, &value, site));
        self.push(Statement::If(
            window.part(Part::IsInterior),
            vec![interior],
            at_edge.0,
        ));
        Some(place)
    }

    fn read_across_edges(&mut self, window: &View, offsets: &[Expr], value: &Expr, site: Site) {
        let (width, mut steps, mut fills) = (self.module.width, Vec::new(), Vec::new());
        for (k, offset) in offsets.iter().enumerate() {
            let centre = window.part(Part::Centre(k));
            let wanted = width.unsign(centre.clone(), I64) + offset.clone();
            let at = self.variable(Some("at"), Type::I64, Some(wanted));
            let mut may_move = offset.clone().binary(Operator::Ne, Expr::number(0));
            let mut is_filled = at.expr.clone().binary(Operator::Lt, Expr::number(0));
            if window.space == Space::Shared {
                let has_ends = window.part(Part::IsPadded(k)).unary(Unary::Not);
                may_move = may_move.binary(Operator::And, has_ends.clone());
                is_filled = is_filled.binary(Operator::And, has_ends);
            }
            self.push_if(may_move, |body| {
                let (locate, axis) = ((window.window_type().locate)(), window.axis(k));
                let moved = body.invoke(locate, site, vec![axis.into(), at.clone().into()]);
                body.assign(&at, &moved.expect("`locate` returns").place());
            });
            steps.push(width.offset(at.expr, I64) - centre);
            fills.push((is_filled, window.part(Part::Fill(k))));
        }
        let set = |to| Statement::Assign(value.clone(), to);
        let choice = (fills.into_iter())
            .rfold(set(window.neighbour(steps)), |rest, (test, fill)| {
                Statement::If(test, vec![set(fill)], vec![rest])
            });
        self.push(choice);
    }
}
