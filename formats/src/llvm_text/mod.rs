//! LLVM IR as text: read as LLVM 7 to 22 spell it, and written as LLVM 22 does.

mod read;
mod write;

pub use read::read;
pub(crate) use read::{Reader, UnescapedNames};
pub use write::{InstructionWriter, write, write_function, write_graph};

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
