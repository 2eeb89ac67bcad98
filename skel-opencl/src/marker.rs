//! A point in a queue.

use std::cell::Cell;
use std::ptr;
use std::sync::Arc;

use opencl3::command_queue::enqueue_marker_with_wait_list;
use opencl3::types::cl_int;
use skel_gpu::Mark;

use crate::event::Event;
use crate::queue::Queue;

/// A command that does nothing but follow all earlier ones.
pub(crate) struct Marker {
    event: Event,
    /// The downloads since the marker before. The first wait reports their failures.
    downloads: Cell<Vec<Event>>,
    queue: Arc<Queue>,
}

impl Marker {
    pub(crate) fn new(queue: &Arc<Queue>) -> Result<Self, cl_int> {
        let downloads = Cell::new(std::mem::take(&mut *queue.unmarked_downloads()));
        // SAFETY: the list of events is empty, and the call returns a new event.
        let event =
            unsafe { queue.submit(|queue| enqueue_marker_with_wait_list(queue, 0, ptr::null())) }?;
        let queue = Arc::clone(queue);
        Ok(Self {
            event,
            downloads,
            queue,
        })
    }
}

impl Mark for Marker {
    fn wait(&self) -> skel_runtime::Result<()> {
        // A marker may fail along with an earlier command, and then says nothing of the others.
        self.event.synchronize().or_else(|_| self.queue.wait())?;
        let outcome = self
            .downloads
            .take()
            .iter()
            .try_for_each(Event::synchronize);
        outcome.map_err(|code| self.queue.failure("copy to the host", code))
    }
}
