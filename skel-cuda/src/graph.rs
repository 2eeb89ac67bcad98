//! Launches that are queued once, and then replayed as a graph.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use crate::driver::KernelNode;
use crate::event::timed;
use crate::ffi::{Handle, Status, output};
use crate::queue::Queue;

/// A launch as the driver takes it. Its parameters point into its arguments.
pub(crate) struct Launch {
    pub(crate) function: Handle,
    pub(crate) blocks: [u32; 3],
    pub(crate) threads: u32,
    pub(crate) parameters: Vec<*mut c_void>,
}

/// Queues all of `launches`, `times` over.
///
/// # Safety
/// Each launch is safe to queue.
pub(crate) unsafe fn replay<'a>(
    queue: &Arc<Queue>,
    launches: impl Iterator<Item = &'a Launch>,
    times: usize,
) -> Result<(), Status> {
    // SAFETY: the context is current, and the graph lives until its end here. The driver copies
    // a node's parameters.
    let executable = queue.enter(|driver, _| unsafe {
        let graph = output(|graph| driver.cuGraphCreate(graph, 0))?;
        let append = |last: Option<Handle>, launch: &Launch| {
            let node = KernelNode {
                function: launch.function,
                grid: launch.blocks,
                block: [launch.threads, 1, 1],
                shared_bytes: 0,
                parameters: launch.parameters.as_ptr(),
                extra: ptr::null(),
                kernel: ptr::null_mut(),
                context: ptr::null_mut(),
            };
            let (after, count) = last
                .as_ref()
                .map_or((ptr::null(), 0), |last| (ptr::from_ref(last), 1));
            output(|added| {
                driver.cuGraphAddKernelNode_v2(added, graph, after, count, &raw const node)
            })
            .map(Some)
        };
        let executable = { launches }
            .try_fold(None, append)
            .and_then(|_| output(|it| driver.cuGraphInstantiateWithFlags(it, graph, 0)));
        _ = driver.cuGraphDestroy(graph);
        executable
    })?;
    // SAFETY: the caller promises that the launches are safe.
    let outcome = timed(queue, |driver, stream| unsafe {
        (0..times).try_for_each(|_| driver.cuGraphLaunch(executable, stream).result())
    });
    // SAFETY: this is its last use. The driver frees it once its launches are done.
    _ = queue.enter(|driver, _| unsafe { driver.cuGraphExecDestroy(executable) }.result());
    outcome
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use cudarc::driver::sys::CUDA_KERNEL_NODE_PARAMS as Theirs;

    use super::KernelNode;

    #[test]
    fn a_node_has_the_layout_of_the_header() {
        assert_eq!(size_of::<KernelNode>(), size_of::<Theirs>());
        assert_eq!(offset_of!(KernelNode, block), offset_of!(Theirs, blockDimX));
        assert_eq!(
            offset_of!(KernelNode, parameters),
            offset_of!(Theirs, kernelParams)
        );
        assert_eq!(offset_of!(KernelNode, context), offset_of!(Theirs, ctx));
    }
}
