//! Windows: making one, and reading from it. A window's pointer is to its centre.

use super::body::Body;
use super::chain::split;
use super::module::Module;
use super::operands::Operands;
use super::private::is_large;
use super::value::{Nature, Place, Space, Value, View};
use crate::Element;
use crate::fault::{self, Cause, Site};
use crate::ir::{Kind, Type};
use crate::kernel::Marker;
use crate::window::{Axis, fold};

/// What a window knows of one axis.
pub(super) struct Along {
    pub(super) axis: Place,
    pub(super) centre: String,
    stride: String,
    fill: String,
}

impl View {
    /// The item at the sum of these distances from a window's centre, or its address if it is large.
    fn source(&self, distances: &[String]) -> String {
        let item = self.item(&distances.join(" + "));
        format!("{}{}", if is_large(item.ty) { "&" } else { "" }, item.code)
    }

    pub(super) fn axes(&self) -> Vec<Along> {
        let along = |parts: &[String]| Along {
            axis: Place::new(&parts[0], Axis::TYPE, Nature::Fixed),
            centre: parts[1].clone(),
            stride: parts[2].clone(),
            fill: parts[3].clone(),
        };
        self.parts[1..].chunks(4).map(along).collect()
    }
}

impl Operands {
    /// The window of output `i`.
    pub(super) fn window(&mut self, body: &mut Body<'_>, rank: usize, i: &str) -> Value {
        let packing = &mut body.module.packing;
        packing.strays = true;
        if !std::mem::take(&mut packing.wants_tile) {
            return Value::View(self.in_global(body, rank, i));
        }
        packing.tiled = Some(Self(self.0.iter().copied().take(3).collect()));
        let mut window = self.in_global(body, rank, i);
        let pointer = body.module.pointer_type(window.kind.item(), Space::Shared);
        body.module.packing.parameters += &format!(", {pointer} centre, i64 width");
        (window.space, window.pointer, window.parts[3]) =
            (Space::Shared, "centre".into(), "width".into());
        Value::View(window)
    }

    fn in_global(&mut self, body: &mut Body<'_>, rank: usize, i: &str) -> View {
        let ((n, ty, _), axes, fills) = (self.next(), self.value(), self.value());
        let own = Vec::from_iter((3 - rank..3).map(|k| k.to_string()));
        let number = |k: &str, name| axes.item(k).field(name).code;
        let outputs = own
            .iter()
            .map(|k| format!("({} - 2 * {})", number(k, "len"), number(k, "margin")));
        let indices = split(i, &Vec::from_iter(outputs));
        let (mut parts, mut tests, mut place) = (Vec::new(), Vec::new(), String::from("0"));
        for (index, (k, coordinate)) in own.iter().zip(indices).enumerate() {
            let (len, radius) = (number(k, "len"), number(k, "radius"));
            let centre = body
                .temporary(
                    u64::TYPE,
                    &format!("{coordinate} + {}", number(k, "margin")),
                )
                .code;
            tests.push(format!(
                "{centre} >= {radius} && {centre} + {radius} < {len}"
            ));
            place = format!("({place}) * {len} + {centre}");
            let inner = own[index + 1..]
                .iter()
                .map(|k| format!(" * {}", number(k, "len")));
            let stride = format!("(i64)(1{})", String::from_iter(inner));
            let fill = format!(
                "{}{}",
                if is_large(ty) { "&" } else { "" },
                fills.item(k).code
            );
            parts.extend([axes.item(k).code, centre, stride, fill]);
        }
        parts.insert(0, body.temporary(bool::TYPE, &tests.join(" && ")).code);
        View {
            kind: Kind::Window(ty, rank),
            space: Space::Global,
            pointer: format!("(operand{n} + ({place} - span{n}.first))"),
            parts,
        }
    }
}

impl Body<'_> {
    pub(super) fn read_window(
        &mut self,
        window: &View,
        offset: Place,
        site: Site,
    ) -> Option<Place> {
        let (offsets, mut terms) = (offset.coordinates(), Vec::new());
        for (along, Place { code, .. }) in window.axes().iter().zip(&offsets) {
            let radius = along.axis.field("radius").code;
            let outside = format!("{code} < -(i64){radius} || {code} > (i64){radius}");
            self.check(
                &outside,
                Cause::Offset,
                site,
                [&format!("(u64){code}"), &radius],
            );
            terms.push(format!("{code} * {}", along.stride));
        }
        let ty = window.kind.item();
        if window.space == Space::Shared {
            return Some(self.temporary(ty, &window.source(&terms)));
        }
        // A large item is read in place, so `value` is its address.
        let (value, place) = if is_large(ty) {
            let (name, declared) = (self.name(""), self.module.pointer_type(ty, Space::Global));
            self.declare(&declared, &name);
            let place = Place::read_only(format!("(*{name})"), ty, Space::Global);
            (name, place)
        } else {
            let place = self.variable("", ty, None).fixed();
            (place.code.clone(), place)
        };
        self.line(format!(
            "if ({}) {value} = {};",
            window.parts[0],
            window.source(&terms)
        ));
        self.braces("else", |body| {
            body.read_across_edges(window, &offsets, &value, site)
        })?;
        Some(place)
    }

    fn read_across_edges(
        &mut self,
        window: &View,
        offsets: &[Place],
        value: &str,
        site: Site,
    ) -> Option<()> {
        let (mut terms, mut fills) = (Vec::new(), Vec::new());
        for (along, offset) in window.axes().into_iter().zip(offsets) {
            let centre = format!("(i64){}", along.centre);
            let wanted = self.temporary(i64::TYPE, &format!("{centre} + {}", offset.code));
            let at = self.invoke(fold::callee(), site, vec![along.axis.into(), wanted.into()])?;
            let at = at.place().code;
            terms.push(format!("({at} - {centre}) * {}", along.stride));
            fills.push(format!("if ({at} < 0) {value} = {}; else", along.fill));
        }
        fills.into_iter().for_each(|line| self.line(line));
        self.line(format!("{value} = {};", window.source(&terms)));
        Some(())
    }
}

impl Module {
    /// Emits a chain whose first window is in a tile, and `fetch`, which fills the tile.
    /// Gives the macros that `tile.cl` needs.
    pub(super) fn write_tiled(
        &mut self,
        name: &str,
        ty: &'static Type,
        compute: impl FnOnce(&mut Body<'_>) -> Option<Value>,
    ) -> [(&'static str, String); 4] {
        self.packing.wants_tile = true;
        self.write_entry(name, "u64 i", ty, compute);
        let mut operands = self
            .packing
            .tiled
            .take()
            .expect("a tiled chain starts with a window");
        let (item, axes) = (operands.0[0].1, Operands([operands.0[1]].into()).value());
        self.write_entry("fetch", "u64 i, i64 down, i64 right", item, |body| {
            let (window, value) = (
                operands.in_global(body, 2, "i"),
                body.variable("", item, None),
            );
            let offsets = ["down", "right"].map(|name| Place::new(name, i64::TYPE, Nature::Fixed));
            body.read_across_edges(&window, &offsets, &value.code, fault::here())?;
            Some(value.into())
        });
        let number = |k, name| axes.item(k).field(name).code;
        [
            ("INPUT", self.type_name(item)),
            ("RESULT", self.pack_name(ty)),
            (
                "RADIUS(k)",
                format!("((u32){})", number("1 + (k)", "radius")),
            ),
            (
                "COLS",
                format!("({} - 2 * {})", number("2", "len"), number("2", "margin")),
            ),
        ]
    }
}
