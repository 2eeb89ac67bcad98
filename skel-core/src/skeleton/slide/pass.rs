//! The pass of a sliding window. `emit/templates/slide.cl` takes the steps of its CPU code.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::Total;
use crate::container::{Extent, Storage};
use crate::kernel::Value;
use crate::lanes::is_light;
use crate::plan::{Action, Description, DeviceCode, Footprint, Mode, Operand, Part, Pass, Runner};
use crate::skeleton::Source;
use crate::skeleton::lines::{Along, Lines};
use crate::skeleton::load::Producer;
use crate::skeleton::stored::Stored;
use crate::window::{Axis, fold};
use crate::{Edge, Element, Kernel, Result, kernel};

/// Each segment of the output fills a window afresh, and then slides it.
pub struct Sliding<S: Source, T, A, R> {
    pub(super) input: Stored<S>,
    /// The lines of the input, and of the output.
    pub(super) inputs: Lines,
    pub(super) lines: Lines,
    pub(super) axis: Axis,
    pub(super) width: usize,
    pub(super) edge: Edge<S::Item>,
    pub(super) total: Total<T, A, R>,
}

/// Items of a line, with what its edges add, that lie evenly spaced in memory.
pub(super) struct Stretch<T> {
    pub(super) first: *const T,
    pub(super) step: isize,
    pub(super) len: usize,
}

fn locate(axis: Axis) -> impl Kernel<isize, Output = isize> {
    kernel!(move |index: isize| fold(axis, index))
}

impl<S, T, A, R> Producer for Sliding<S, T, A, R>
where
    S: Source<Item: Element>,
    T: Element,
    A: Kernel<(T, S::Item), Output = T>,
    R: Kernel<(T, S::Item), Output = T>,
{
    const FILLS: bool = true;

    fn fill(&self, output: &Storage, runner: Runner<'_>) -> Result<()> {
        let lines = self.lines;
        self.input.earlier(runner)?;
        if output.all().is_empty() {
            return Ok(());
        }
        // A device takes the constant even where it will not read it.
        let fill = match self.edge {
            Edge::Constant(fill) => MaybeUninit::new(fill),
            _ => MaybeUninit::zeroed(),
        };
        runner.run(&Pass {
            extent: Extent::of((lines.segments(), lines.count))?,
            grain: lines.grain(runner),
            calls_per_item: self.width + 2 * lines.segment,
            operands: &|items, visit| {
                let wanted = Footprint::among(self.footprint(items.clone()));
                self.input.operands(wanted, visit);
                visit(Operand::scattered(output, &items));
                visit(Operand::value(&self.total.initial));
                visit(Operand::Value(S::Item::TYPE, fill.as_ptr().cast()));
                visit(Operand::value(&self.first_index(0)));
                let ((across, along), (input_across, _)) = (lines.strides(), self.inputs.strides());
                let numbers = [lines.count, lines.len, lines.segment, self.width];
                for number in numbers.iter().chain(&[across, along, input_across]) {
                    visit(Operand::value(number));
                }
                locate(self.axis).operands(visit);
                self.total.add.operands(visit);
                self.total.remove.operands(visit);
            },
            // SAFETY: the executor has made the operands ready, and segments share no output.
            action: Action::Each(&|items, mode| unsafe {
                match mode {
                    _ if !is_light::<(T, S::Item)>() => self.in_scalars(items, mode, output.host()),
                    Mode::Lanes if lines.has_wide_bands() => self.in_bands(items, output.host()),
                    Mode::Lanes => self.in_bundles(items, output.host()),
                    _ => self.in_scalars(items, mode, output.host()),
                }
            }),
            device: DeviceCode::of::<Self>(&|| self.describe()),
        })
    }
}

impl<S, T, A, R> Sliding<S, T, A, R>
where
    S: Source<Item: Element>,
    T: Element,
    A: Kernel<(T, S::Item), Output = T>,
    R: Kernel<(T, S::Item), Output = T>,
{
    fn footprint(&self, items: Range<usize>) -> Range<usize> {
        let rows = match self.lines.along {
            Along::Rows => self.lines.rows(items),
            Along::Cols => self.axis.reach(self.lines.rows(items)),
        };
        let width = self.input.extent().cols();
        rows.start * width..rows.end * width
    }

    fn describe(&self) -> Description {
        let step = |name, kernel| Part::Kernel {
            name,
            kernel,
            parameters: vec![T::KIND, S::Item::KIND],
            result: T::TYPE,
        };
        let operands = [
            "OUTPUT",
            "INITIAL",
            "FILL",
            "OFFSET",
            "LINES",
            "LENGTH",
            "SEGMENT",
            "WIDTH",
            "ACROSS",
            "ALONG",
            "INPUT_ACROSS",
        ];
        let mut parts = vec![Part::Chain("item", S::Item::TYPE, self.input.describe())];
        parts.extend(operands.map(Part::Operand));
        parts.extend([
            Part::Kernel {
                name: "locate",
                kernel: locate(self.axis).function(),
                parameters: vec![isize::KIND],
                result: isize::TYPE,
            },
            step("put_in", self.total.add.function()),
            step("take_out", self.total.remove.function()),
        ]);
        Description {
            template: include_str!("../../emit/templates/slide.cl"),
            parts,
        }
    }

    /// Where the window of the output at `position` starts. It may be beyond an end of the line.
    #[inline(always)]
    pub(super) fn first_index(&self, position: usize) -> isize {
        (position + self.axis.margin()) as isize - (self.width / 2) as isize
    }

    /// The stretch of a line that starts at `index`. It is not empty.
    #[inline]
    pub(super) fn stretch(&self, line: usize, index: isize) -> Stretch<S::Item> {
        let (len, position) = (self.inputs.len, fold(self.axis, index));
        let until_inside = if index < 0 {
            index.unsigned_abs()
        } else {
            usize::MAX
        };
        let (direction, len) = match &self.edge {
            _ if position == index && index >= 0 => (1, len - position as usize),
            Edge::Constant(fill) => {
                return Stretch {
                    first: fill,
                    step: 0,
                    len: until_inside,
                };
            }
            Edge::Clamp => (0, until_inside),
            _ => match fold(self.axis, index + 1) - position {
                1 => (1, len - position as usize),
                -1 if !matches!(self.edge, Edge::Wrap) => (-1, position as usize + 1),
                _ => (0, 1),
            },
        };
        Stretch {
            first: (self.input.address()).wrapping_add(self.inputs.item(line, position as usize)),
            step: direction * self.inputs.strides().1 as isize,
            len,
        }
    }
}
