//! What must be known of the whole source function before any of it is lowered.

mod clobbers;
mod demand;
mod frozen;

pub use clobbers::Clobbers;
pub use demand::Demand;
pub use frozen::frozen_values;
