//! Iterator chains. Each has a few items, and closures that change nothing before its end.

use crate::types::{I32, Type, USIZE};
use crate::writer::{Access, Writer};

struct Chain {
    code: String,
    item: Type,
    /// Whether its items follow from their numbers, so that any adaptor can come next.
    is_exact: bool,
}

impl Writer {
    fn source(&mut self) -> Chain {
        let (integer, len) = (self.integer_type(), self.small(USIZE, 1));
        let place = self.place(Access::Read, &|ty| ty.item().is_some());
        let (code, item) = match (self.dice.below(6), place) {
            (0 | 1, Some(place)) => (
                format!("{}.iter().take(5).copied()", place.code),
                place.ty.item(),
            ),
            (2, Some(place)) => {
                let runs = self.dice.word("windows chunks chunks_exact");
                (
                    format!(
                        "{}.{runs}({len} + 1).take(4).map(|run| run[run.len() - 1])",
                        place.code
                    ),
                    place.ty.item(),
                )
            }
            (3, _) => (
                format!(
                    "[{}, {}].into_iter()",
                    self.expression(I32, 1),
                    self.expression(I32, 0)
                ),
                Some(I32),
            ),
            (4, _) => (format!("(0..{})", self.small(USIZE, 7)), Some(USIZE)),
            _ => {
                let code = format!(
                    "({}{}{})",
                    self.small(integer, 3),
                    self.dice.word(".. ..="),
                    self.small(integer, 7)
                );
                return Chain {
                    code,
                    item: integer,
                    is_exact: false,
                };
            }
        };
        Chain {
            code,
            item: item.expect("the place has items"),
            is_exact: true,
        }
    }

    fn adapted(
        &mut self,
        Chain {
            code,
            item,
            is_exact,
        }: Chain,
        next: Type,
        depth: usize,
    ) -> Chain {
        let (count, by_value, borrowed) = (self.small(USIZE, 3), [("$", item)], [("&$", item)]);
        let (adaptor, item, is_exact) = match self.dice.below(12) {
            0 | 1 => (
                format!(
                    "{}({})",
                    self.dice.word("filter filter take_while skip_while"),
                    self.closure(&borrowed, Type::Bool, depth)
                ),
                item,
                false,
            ),
            2 => (
                format!(
                    "filter_map(|{}| {})",
                    self.parameters(&by_value),
                    self.option(next, depth)
                ),
                next,
                false,
            ),
            3 => (
                format!("{}({count})", self.dice.word("skip take")),
                item,
                is_exact,
            ),
            4 => (format!("step_by({count} + 1)"), item, is_exact),
            5 | 6 if is_exact => ("rev()".into(), item, true),
            7 => (
                format!(
                    "enumerate().map({})",
                    self.closure(&[("($", USIZE), ("$)", item)], next, depth)
                ),
                next,
                is_exact,
            ),
            8 => {
                let other = self.source();
                let closure = self.closure(&[("($", item), ("$)", other.item)], next, depth);
                (
                    format!("zip({}).map({closure})", other.code),
                    next,
                    is_exact && other.is_exact,
                )
            }
            9 => {
                let other = self.source();
                (
                    format!(
                        "chain({}.map({}))",
                        other.code,
                        self.closure(&[("$", other.item)], item, depth)
                    ),
                    item,
                    false,
                )
            }
            _ => (
                format!("map({})", self.closure(&by_value, next, depth)),
                next,
                is_exact,
            ),
        };
        Chain {
            code: format!("{code}.{adaptor}"),
            item,
            is_exact,
        }
    }

    /// A chain whose items have this type.
    pub fn chain(&mut self, ty: Type, depth: usize) -> String {
        let mut chain = self.purely(Self::source);
        for _ in 0..self.dice.below(3) {
            chain = self.purely(|this| this.adapted(chain, ty, depth));
        }
        match chain.item == ty {
            true => chain.code,
            false => format!(
                "{}.map({})",
                chain.code,
                self.closure(&[("$", chain.item)], ty, depth)
            ),
        }
    }

    /// A number from a chain.
    pub fn folded(&mut self, ty: Type, depth: usize) -> String {
        let item = self.number_type();
        match (self.dice.below(6), ty) {
            (0 | 1, Type::Float(_)) => format!(
                "{}.{}::<{ty}>()",
                self.chain(ty, depth),
                self.dice.word("sum product")
            ),
            (0, _) => format!(
                "{}.map(|item| item as {ty} & 3).sum::<{ty}>()",
                self.chain(item, depth)
            ),
            (2, _) => format!("{}.count() as {ty}", self.chain(item, depth)),
            (3, _) => {
                let (chain, test) = (self.chain(item, depth), self.dice.word("any all"));
                format!(
                    "{chain}.{test}({}) as u8 as {ty}",
                    self.busy_closure(&[("$", item)], Type::Bool, depth)
                )
            }
            _ => {
                let (chain, start) = (
                    self.chain(item, depth),
                    self.purely(|this| this.expression(ty, 0)),
                );
                format!(
                    "{chain}.fold({start}, {})",
                    self.busy_closure(&[("$", ty), ("$", item)], ty, depth)
                )
            }
        }
    }

    /// An `Option` from a chain.
    pub fn found(&mut self, ty: Type, depth: usize) -> String {
        let (chain, key) = (self.chain(ty, depth), self.integer_type());
        let end = match (self.dice.below(6), ty) {
            (0, Type::Integer(_)) => format!("{}()", self.dice.word("min max")),
            (0, Type::Float(_)) => format!(
                "{}(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal))",
                self.dice.word("min_by max_by")
            ),
            (1, _) => format!(
                "{}({})",
                self.dice.word("min_by_key max_by_key"),
                self.closure(&[("&$", ty)], key, depth)
            ),
            (2, Type::Integer(_)) => format!(
                "position({}).map(|at| at as {ty})",
                self.closure(&[("$", ty)], Type::Bool, depth)
            ),
            (3, _) => self.dice.word("last() next() nth(2)").into(),
            (4, _) => format!("reduce({})", self.closure(&[("$", ty); 2], ty, depth)),
            _ => format!("find({})", self.closure(&[("&$", ty)], Type::Bool, depth)),
        };
        format!("{chain}.{end}")
    }

    pub fn chain_loop(&mut self, depth: usize) -> String {
        let ty = self.any_type();
        let chain = self.chain(ty, depth);
        if self.dice.one_in(4) {
            let closure = self.busy_closure(&[("$", ty)], Type::Bool, depth);
            return format!("{chain}.map({closure}).for_each(|_| {{}});");
        }
        self.reading(|this| {
            this.with_exit(true, None, |this| {
                format!(
                    "for {} in {chain} {}",
                    this.parameters(&[("$", ty)]),
                    this.block(None, depth)
                )
            })
        })
    }
}
