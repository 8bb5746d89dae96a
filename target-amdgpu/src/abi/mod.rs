//! What the runtime, the hardware and other functions expect of a function, worked out before it is compiled.

mod context;
mod declared;
mod graph;
mod inputs;
pub(crate) mod kernarg;
mod lds;
mod limits;
mod plan;
mod settings;
mod shader;
mod target_id;

pub use context::{FunctionContext, InputRegisters, Inputs, KernargLayout};
pub(crate) use inputs::user_sgpr_count;
pub use limits::waves_for_lds;
pub(crate) use limits::{ACCUMULATOR_ALIGN, max_private_bytes, special_sgprs};
pub use plan::ModulePlan;
pub use settings::{FeatureChoices, Settings};
pub use shader::{PixelInputs, Platform, ShaderAttributes};
pub use target_id::TargetId;
