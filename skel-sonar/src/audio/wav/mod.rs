//! WAV files, read and written a block at a time.

mod header;
mod length;
mod reader;
mod writer;

pub(crate) use self::reader::Wav;
pub use self::writer::{Writer, most_channels, most_samples};
