//! Windows: making one, reading from it, and its methods.

use super::body::Body;
use super::operands::Operands;
use super::value::{Nature, Place, Space, Value, View};
use crate::Element;
use crate::fault::{Cause, Site};
use crate::ir::Kind;
use crate::kernel::Marker;
use crate::window::{Axis, fold};

/// What a window knows of one axis.
pub(super) struct Along {
    pub(super) axis: Place,
    pub(super) centre: String,
    fill: String,
}

impl View {
    pub(super) fn axes(&self) -> Vec<Along> {
        let along = |parts: &[String]| Along {
            axis: Place::new(&parts[0], Axis::TYPE, Nature::Fixed),
            centre: parts[1].clone(),
            fill: parts[2].clone(),
        };
        self.parts[1..].chunks(3).map(along).collect()
    }
}

impl Operands {
    /// The window of output `i`.
    pub(super) fn window(&mut self, body: &mut Body<'_>, rank: usize, i: &str) -> Value {
        let ((n, ty, _), axes, fills) = (self.next(), self.value(), self.value());
        let own = || (3 - rank..3).map(|k| k.to_string());
        let number = |k: &str, name| axes.item(k).field(name).code;
        let outputs =
            own().map(|k| format!("({} - 2 * {})", number(&k, "len"), number(&k, "margin")));
        let mut parts = vec![format!("span{n}.first")];
        for (k, index) in own().zip(super::chain::split(i, &Vec::from_iter(outputs))) {
            let centre = body.temporary(u64::TYPE, &format!("{index} + {}", number(&k, "margin")));
            parts.extend([axes.item(&k).code, centre.code, fills.item(&k).code]);
        }
        Value::View(View {
            kind: Kind::Window(ty, rank),
            space: Space::Global,
            pointer: format!("operand{n}"),
            parts,
        })
    }
}

impl Body<'_> {
    pub(super) fn read_window(
        &mut self,
        window: &View,
        offset: Place,
        site: Site,
    ) -> Option<Place> {
        let axes = window.axes();
        let value = self.variable("", window.kind.item(), None);
        let (mut index, mut fills) = (String::from("0"), Vec::new());
        for (along, offset) in axes.iter().zip(offset.coordinates()) {
            let (code, radius) = (&offset.code, along.axis.field("radius").code);
            let outside = format!("{code} < -(i64){radius} || {code} > (i64){radius}");
            self.check(
                &outside,
                Cause::Offset,
                site,
                [&format!("(u64){code}"), &radius],
            );
            let wanted = self.temporary(i64::TYPE, &format!("(i64){} + {code}", along.centre));
            let arguments = [along.axis.clone(), wanted];
            let at = self.invoke(fold::callee(), site, arguments.map(Value::Place).into())?;
            let at = at.place().code;
            index = format!("({index}) * {} + (u64){at}", along.axis.field("len").code);
            fills.push(format!(
                "if ({at} < 0) {} = {}; else",
                value.code, along.fill
            ));
        }
        let inside = window.item(&format!("{index} - {}", window.parts[0]));
        fills.into_iter().for_each(|line| self.line(line));
        self.line(format!("{} = {};", value.code, inside.code));
        Some(Place {
            nature: Nature::Fixed,
            ..value
        })
    }
}
