//! LLVM's shader conventions, compiled for every family of chips and run in the emulator.

mod conventions;
mod descriptors;
mod generated;
mod harness;
mod helper_lanes;
mod interpolation;
mod own_choices;
mod strict_modes;

/// The objects that each test runs.
fn objects(source: &str, setup: harness::Setup) -> Vec<Vec<u8>> {
    [comber::Level::O0, comber::Level::O2]
        .map(|level| setup.compile(source, level, comber::Emit::CodeObject).unwrap())
        .into()
}
