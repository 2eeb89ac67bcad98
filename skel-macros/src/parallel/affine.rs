//! Indices and bounds as polynomials that are linear in the loops' variables.
//!
//! A polynomial has the exact value, where Rust's arithmetic may wrap. The two agree if the exact
//! value fits the type, so that is a [`Condition`] wherever more than a sum or a product follows.

use std::collections::BTreeMap;

use super::classes::{Class, INTEGER, SIGNED};
use super::tree::{ArrayId, Kind, LoopId, Nest, Node, Origin};

/// Larger coefficients could overflow in a product.
const LARGEST: i128 = 1 << 48;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Loop(LoopId),
    Scalar(usize),
    Length(ArrayId, Option<usize>),
    /// A method of skel-core's `Int`, on values that are the same in all rounds.
    Apply(&'static str, Poly, Poly),
}

/// The factor of each product of atoms. The atoms are sorted, so a loop comes first.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Poly(pub BTreeMap<Vec<Atom>, i128>);

impl Poly {
    pub fn constant(value: i128) -> Self {
        Self::default().plus(&Self([(Vec::new(), 1)].into()), value)
    }

    fn atom(atom: Atom) -> Self {
        Self([(vec![atom], 1)].into())
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.0
            .keys()
            .all(Vec::is_empty)
            .then(|| self.0.values().sum())
    }

    /// `self + factor * other`.
    pub fn plus(mut self, other: &Self, factor: i128) -> Self {
        for (atoms, own) in &other.0 {
            *self.0.entry(atoms.clone()).or_default() += factor * own;
        }
        self.0.retain(|_, factor| *factor != 0);
        self
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.clone().plus(other, -1)
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default();
        for (a, b) in self
            .0
            .iter()
            .flat_map(|a| other.0.iter().map(move |b| (a, b)))
        {
            let mut atoms = [&a.0[..], b.0].concat();
            atoms.sort();
            product = product.plus(&Self([(atoms, *a.1)].into()), *b.1);
        }
        (self.is_invariant() || other.is_invariant()).then_some(product)
    }

    pub fn loops(&self) -> Vec<LoopId> {
        let mut loops = Vec::from_iter(self.0.keys().filter_map(|atoms| match atoms.first() {
            Some(&Atom::Loop(id)) => Some(id),
            _ => None,
        }));
        loops.dedup();
        loops
    }

    pub fn has(&self, id: LoopId) -> bool {
        self.loops().contains(&id)
    }

    pub fn is_invariant(&self) -> bool {
        self.loops().is_empty()
    }

    pub fn is_over(&self, loops: &[LoopId]) -> bool {
        self.loops().iter().all(|id| loops.contains(id))
    }

    pub fn coefficient(&self, id: LoopId) -> Self {
        let term = |(atoms, factor): (&Vec<Atom>, &i128)| {
            Some((atoms.strip_prefix(&[Atom::Loop(id)])?.to_vec(), *factor))
        };
        Self(self.0.iter().filter_map(term).collect())
    }

    /// Without the terms of other loops than these.
    pub fn over(&self, loops: &[LoopId]) -> Self {
        let mut own = self.clone();
        (own.0).retain(
            |atoms, _| !matches!(atoms.first(), Some(Atom::Loop(id)) if !loops.contains(id)),
        );
        own
    }
}

/// What must hold in all rounds.
#[derive(Clone, PartialEq)]
pub enum Condition {
    Fits(Poly, Class),
    /// With what it means if not.
    NotNegative(Poly, &'static str),
}

/// An integer that is its polynomial, and faults nowhere, if the conditions hold.
#[derive(Clone, Default)]
pub struct Affine {
    pub poly: Poly,
    pub conditions: Vec<Condition>,
}

impl From<Poly> for Affine {
    fn from(poly: Poly) -> Self {
        let conditions = Vec::new();
        Self { poly, conditions }
    }
}

impl Affine {
    fn fitting(mut self, class: Class) -> Self {
        self.conditions
            .push(Condition::Fits(self.poly.clone(), class));
        self
    }

    /// Another value, under the conditions of both.
    fn and(mut self, other: Self, poly: Poly) -> Self {
        for condition in other.conditions {
            if !self.conditions.contains(&condition) {
                self.conditions.push(condition);
            }
        }
        Self { poly, ..self }
    }

    fn at_most(self, limit: Self, spare: i128, reason: &'static str) -> Self {
        let room = limit
            .poly
            .minus(&self.poly)
            .plus(&Poly::constant(spare), -1);
        let poly = self.poly.clone();
        let mut both = (self.fitting(Class::USIZE)).and(limit.fitting(Class::USIZE), poly);
        both.conditions.push(Condition::NotNegative(room, reason));
        both
    }

    fn apply(self, name: &'static str, other: Self, class: Class) -> Option<Self> {
        let (a, b) = (self.poly.clone(), other.poly.clone());
        let is_invariant = a.is_invariant() && b.is_invariant();
        let poly = match name {
            "min" | "max" if a == b => a,
            _ if is_invariant => Poly::atom(Atom::Apply(name, a, b)),
            _ => return None,
        };
        Some(
            self.fitting(class)
                .and(other.fitting(class), poly)
                .fitting(class),
        )
    }

    /// `max(self - other, 0)`.
    fn excess(self, other: Self, extra: i128, class: Class) -> Option<Self> {
        let difference = self.poly.minus(&other.poly).plus(&Poly::constant(extra), 1);
        let poly = match difference.as_constant() {
            Some(constant) => Poly::constant(constant.max(0)),
            None if difference.is_invariant() => {
                Poly::atom(Atom::Apply("max", difference, Poly::default()))
            }
            None => return None,
        };
        Some(self.fitting(class).and(other.fitting(class), poly))
    }
}

pub const OUT_OF_BOUNDS: &str = "an index may be out of bounds";

impl Nest {
    /// The first value of a loop's variable, and the one after its last.
    pub fn bounds(&self, id: LoopId) -> Option<[Affine; 2]> {
        let it = &self.loops[id];
        let class = self.locals[it.variable].1;
        let (start, mut end) = (
            self.affine(&it.start)?,
            self.affine(&it.end)?.fitting(class),
        );
        end.poly = end.poly.plus(&Poly::constant(it.is_inclusive.into()), 1);
        Some([start.fitting(class), end])
    }

    pub fn is_rectangular(&self, id: LoopId) -> bool {
        (self.bounds(id)).is_some_and(|bounds| bounds.iter().all(|it| it.poly.is_invariant()))
    }

    /// The number of the item that an access names.
    pub fn index(&self, access: &Node) -> Option<Affine> {
        let (array, coordinates) = access.access()?;
        self.affine(&self.flat(array, coordinates))
    }

    pub fn affine(&self, node: &Node) -> Option<Affine> {
        let child = |k: usize| self.affine(&node.children[k]);
        let integer = |class| self.classes.may_be(class, INTEGER).then_some(());
        let affine = match &node.kind {
            Kind::Literal(digits, class) => {
                integer(*class)?;
                Poly::constant(digits.parse::<i64>().ok()?.into()).into()
            }
            &Kind::Local(local) => match &self.locals[local].0 {
                &Origin::Loop(id) => {
                    let [start, end] = self.bounds(id)?;
                    start.and(end, Poly::atom(Atom::Loop(id)))
                }
                Origin::Let(value) => self.affine(value)?,
                Origin::Mutable => return None,
            },
            &Kind::Scalar(scalar) => {
                integer(self.scalars[scalar].class)?;
                Poly::atom(Atom::Scalar(scalar)).into()
            }
            &Kind::Length(array, axis) => {
                let axis = axis.filter(|_| self.arrays[array].rank > Some(1));
                Poly::atom(Atom::Length(array, axis)).into()
            }
            Kind::Typed(_) => child(0)?,
            Kind::Block { has_value: true } if node.children.len() == 1 => child(0)?,
            Kind::Unary(operator) if operator == "-" => {
                let value = child(0)?;
                let poly = Poly::default().minus(&value.poly);
                Affine { poly, ..value }
            }
            &Kind::Cast(from, to) | &Kind::Convert(from, to) => {
                integer(from).and(integer(to))?;
                child(0)?.fitting(from).fitting(to)
            }
            Kind::Binary(name, class) | Kind::Method(name, class) if node.children.len() == 2 => {
                integer(*class)?;
                self.operation(name, *class, child(0)?, child(1)?)?
            }
            Kind::Below => child(0)?.at_most(child(1)?, 1, OUT_OF_BOUNDS),
            Kind::AtMost => child(0)?.at_most(child(1)?, 0, OUT_OF_BOUNDS),
            Kind::ChunkLen => {
                child(0)?.at_most(child(1)?, 0, "its last chunk is shorter than the others")
            }
            &Kind::Distance {
                class,
                is_inclusive,
            } => child(1)?.excess(child(0)?, is_inclusive.into(), class)?,
            &Kind::Offset(class) => self.operation("+", class, child(0)?, child(1)?)?,
            _ => return None,
        };
        (affine.poly.0.values().all(|it| it.abs() < LARGEST)).then_some(affine)
    }

    fn operation(&self, name: &str, class: Class, a: Affine, b: Affine) -> Option<Affine> {
        let poly = match name {
            "+" => a.poly.clone().plus(&b.poly, 1),
            "-" => a.poly.minus(&b.poly),
            "*" => a.poly.times(&b.poly)?,
            "<<" | ">>" => {
                let power = match b.poly.as_constant() {
                    Some(bits @ 0..48) => Poly::constant(1 << bits).into(),
                    _ => b.apply("power", Affine::default(), class)?,
                };
                let mut a = a;
                a.conditions.push(Condition::NotNegative(
                    a.poly.clone(),
                    "a shift may overflow",
                ));
                let power = Affine::fitting(power, class);
                return self.operation(if name == "<<" { "*" } else { "/" }, class, a, power);
            }
            "/" => return a.apply("quotient", b, class),
            "%" => return a.apply("remainder", b, class),
            "min" => return a.apply("min", b, class),
            "max" => return a.apply("max", b, class),
            "div_ceil" => return a.apply("div_ceil", b, class),
            "saturating_sub" if !self.classes.may_be(class, SIGNED) => {
                return a.excess(b, 0, class);
            }
            _ => return None,
        };
        Some(a.and(b, poly))
    }
}
