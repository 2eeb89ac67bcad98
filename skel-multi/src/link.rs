//! What ranks need from a library that passes messages.

/// Bytes on their way to or from another rank.
pub struct Message {
    pub peer: usize,
    pub start: *mut u8,
    pub bytes: usize,
}

/// Messages that are under way.
pub trait Transfer {
    /// Lets the messages make progress.
    fn poll(&mut self);

    fn wait(self: Box<Self>);
}

/// How ranks talk. One thread at a time uses it. A failure ends the job.
pub trait Link: Send + Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Replaces each number with the greatest that any rank has in its place.
    fn greatest(&self, numbers: &mut [u64]);

    /// Messages between two ranks are matched in order.
    ///
    /// # Safety
    /// The bytes stay valid until the transfer has been waited for. Meanwhile nothing writes
    /// those that are sent, or uses those that are received.
    unsafe fn start(&self, sends: &[Message], receives: &[Message]) -> Box<dyn Transfer>;

    /// Ends all ranks, with a status that is not zero.
    fn abort(&self) -> !;
}
