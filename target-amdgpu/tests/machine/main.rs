//! The instruction set and the passes that finish a listing.

mod assembling;
mod checkers;
mod checkers_gcn;
mod diffs;
mod exports;
mod hazards;
mod issue;
mod listings;
mod parsing;
mod random_hazards;
mod random_waits;
mod round_trip;
mod samples;
mod shortening;
mod wait_states;
mod waits;

use comber_target_amdgpu::target::{Chip, Target, WaveSize};

/// `gfx1100` in its default wave size, or `gfx1100/64` for wave64.
fn target(name: &str) -> Target {
    let chip = Chip::by_name(name.trim_end_matches("/64")).unwrap();
    Target { chip, wave: if name.ends_with("/64") { WaveSize::Wave64 } else { chip.wave_sizes()[0] }, cu_mode: false }
}

/// A repeatable source of numbers below a limit.
fn random_below() -> impl FnMut(u64) -> u64 {
    let mut seed = 1_u64;
    move |limit| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) % limit
    }
}
