//! The values of `-O` and `-mcpu` on which several subcommands agree.

use comber::Level;

/// For an input that names no chip. `compile` has no default, as what it writes is meant for a real one.
pub const DEFAULT_CHIP: &str = "gfx1030";

pub fn level(text: &str) -> Result<Level, String> {
    match text {
        "0" => Ok(Level::O0),
        "1" => Ok(Level::O1),
        "2" => Ok(Level::O2),
        "3" => Ok(Level::O3),
        _ => Err(format!("-O{text} is not supported; the levels are 0 to 3")),
    }
}
