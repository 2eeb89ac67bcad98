//! What a schedule is made from, and what all schedules ask of it.

use std::ops::Range;

use skel_codegen::WIDEST_ACCESS;
use skel_runtime::analysis::{Access, Analysis};
use skel_runtime::driver::{DeviceInfo, Dialect};
use skel_runtime::op::{Graph, Named, Node, NodeId, Op, Store, StoreId};

use crate::driver::thread_limit;

/// The threads that a template gives work to. Most blocks have so many.
pub(super) const THREADS: usize = 256;

/// The bytes of shared memory for a block's items. OpenCL 1.2 promises 32 KiB, and a template may
/// need a few words more.
pub(super) const SHARED: usize = (32 << 10) - 64;

/// The instructions that a thread's unrolled items may have together. They should stay in the cache.
const MOST_UNROLLED: usize = 1536;

/// What schedules know of a device.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(crate) multiprocessors: usize,
    /// The most threads in a block, by the device's limit and the user's.
    pub(super) block: usize,
    /// Whether a block may wait for one that started before it. OpenCL does not promise that.
    pub(super) makes_progress: bool,
    pub(super) has_watchdog: bool,
    /// The bytes of shared memory for a block's items. CUDA promises more than [`SHARED`].
    pub(super) shared: usize,
    pub(super) dialect: Dialect,
}

impl Target {
    pub(crate) fn of(device: &DeviceInfo) -> Self {
        Self {
            multiprocessors: device.multiprocessors.max(1),
            block: device.largest_block.clamp(1, thread_limit()),
            makes_progress: device.dialect == Dialect::Cuda,
            has_watchdog: device.has_watchdog,
            dialect: device.dialect,
            shared: if device.dialect == Dialect::Cuda {
                SHARED + (16 << 10)
            } else {
                SHARED
            },
        }
    }

    /// The size of the blocks of a template that gives work to so many threads.
    pub(super) fn block_for(self, threads: usize) -> usize {
        1 << threads.min(self.block).ilog2()
    }

    /// The threads that the device runs at once.
    pub(super) fn threads(self) -> usize {
        self.multiprocessors * 2048
    }
}

pub(crate) struct Task<'a> {
    pub(crate) op: &'a Op<'a>,
    pub(crate) analysis: &'a Analysis<'a>,
    /// Those of the operation's items that are to run.
    pub(crate) items: Range<usize>,
    pub(crate) target: Target,
    /// Whether radii and small shapes may be constants of the program.
    pub(crate) may_specialise: bool,
}

impl Task<'_> {
    pub(super) fn graph(&self) -> &Graph {
        self.analysis.graph
    }

    /// The bytes of an item of this operand.
    pub(super) fn item_size(&self, name: &str) -> usize {
        self.graph().ty(name).size()
    }

    /// The node of the chain `input`.
    pub(super) fn input(&self) -> NodeId {
        match self.graph().named("input") {
            Named::Chain(_, node) => *node,
            other => unreachable!("{other:?} is not a chain"),
        }
    }

    pub(super) fn output(&self) -> Option<StoreId> {
        self.graph().names.iter().find_map(|named| match named.1 {
            Named::Output(_, store) => Some(store),
            _ => None,
        })
    }

    /// Whether so many items fill the device with a thread each. Fewer repay neither a program of
    /// their own nor giving a thread several.
    pub(super) fn is_large(&self, items: usize) -> bool {
        items >= self.target.threads()
    }

    /// How many items a thread may compute in straight code: a power of two, up to `most`. A long
    /// chain, or one with a loop, is not bound by memory.
    pub(super) fn unrolled(&self, most: usize) -> usize {
        let code = self.analysis.code;
        let has_windows = (self.analysis.loads.iter()).any(|it| it.access == Access::Window);
        match code.has_loops || has_windows {
            true => 1,
            false => {
                1 << (MOST_UNROLLED / code.inlined().max(1))
                    .clamp(1, most)
                    .ilog2()
            }
        }
    }

    /// The sizes of the items that the chain loads from its own place.
    pub(super) fn loaded_sizes(&self) -> impl Iterator<Item = usize> {
        let own = (self.analysis.loads.iter()).filter(|load| load.access == Access::Contiguous);
        own.map(|load| self.graph().operands[load.operand].ty.size())
    }

    /// The longest pack, up to `most`, that the chain can use: neighbouring threads must have
    /// neighbouring items if it gathers them, and a view must start at a pack.
    pub(super) fn longest_pack(&self, most: usize) -> usize {
        let graph = self.graph();
        let of_nodes = graph.nodes.iter().filter_map(|node| match node {
            Node::View { placement, .. } => Some(placement),
            _ => None,
        });
        let of_stores = graph.stores.iter().filter_map(|store| match store {
            Store::View { placement, .. } => Some(placement),
            _ => None,
        });
        let limits = of_nodes
            .chain(of_stores)
            .map(|view| match view.is_contiguous {
                true => 1 << view.start.trailing_zeros().min(4),
                false => 1,
            });
        limits.fold(self.unrolled(most), usize::min)
    }

    /// The longest such pack that is one access for all loads, and for items of these sizes.
    pub(super) fn pack(&self, most: usize, sizes: &[usize]) -> usize {
        let limit = |size: usize| match size.is_power_of_two() {
            true => (WIDEST_ACCESS / size).max(1),
            false => 1,
        };
        let sizes = self.loaded_sizes().chain(sizes.iter().copied());
        sizes.map(limit).fold(self.longest_pack(most), usize::min)
    }
}
