//! Facts about a function, computed into an arena. None is kept up to date when the function changes.

mod cfg;
mod dominators;
mod groups;
mod known_bits;
mod loops;
mod uses;

pub(crate) use cfg::SavedCfg;
pub use cfg::{Cfg, reverse_post_order};
pub use dominators::Dominators;
pub use groups::Groups;
pub use known_bits::{Bits, KnownBits};
pub use loops::{Loop, LoopId, Loops};
pub use uses::{use_counts, users};
