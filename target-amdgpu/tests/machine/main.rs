//! The instruction set and the passes that finish a listing.

mod assembling;
mod checkers;
mod diffs;
mod hazards;
mod issue;
mod listings;
mod parsing;
mod random_waits;
mod round_trip;
mod samples;
mod shortening;
mod waits;

use comber_target_amdgpu::target::{Chip, Target, WaveSize};

/// `gfx1100`, or `gfx1100/64` for wave64.
fn target(name: &str) -> Target {
    let (chip, wave) = name.strip_suffix("/64").map_or((name, WaveSize::Wave32), |chip| (chip, WaveSize::Wave64));
    Target { chip: Chip::by_name(chip).unwrap(), wave, cu_mode: false }
}

/// A repeatable source of numbers below a limit.
fn random_below() -> impl FnMut(u64) -> u64 {
    let mut seed = 1_u64;
    move |limit| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) % limit
    }
}
