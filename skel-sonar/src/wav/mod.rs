//! WAV files, read and written a block at a time.

mod header;
mod reader;
mod writer;

pub use self::header::Header;
pub use self::reader::Reader;
pub use self::writer::{Writer, most_channels, most_samples};
