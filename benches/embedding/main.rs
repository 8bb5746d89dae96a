//! Measures the library as a JIT uses it. Each benchmark fails if it misses its floor. They need Linux.
//!
//! ```text
//! embedding builder [ROUNDS]      a kernel of 100 instructions, from the builder to a code object, against llc-22
//! embedding threads [COMPILES]    eight threads, with bad inputs among the good: the same bytes, in flat memory
//! ```

mod builder;
mod threads;

use std::error::Error;
use std::process::ExitCode;

use comber::{Compiler, Options};

const CHIP: &str = "gfx1100";

/// Whether the floor was met.
type Verdict = Result<bool, Box<dyn Error>>;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let size = |default| words.get(1).map_or(Some(default), |word| word.parse().ok()).filter(|&size| size > 0);
    let verdict = match words.first().map(String::as_str) {
        Some("builder") => size(2000).map(builder::run),
        Some("threads") => size(100_000).map(threads::run),
        _ => None,
    };
    match verdict.unwrap_or(Err("usage: embedding builder [ROUNDS] | threads [COMPILES]".into())) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => eprintln!("the floor is missed"),
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}

fn compiler(choose: impl FnOnce(&mut Options)) -> Compiler {
    let mut options = Options::default();
    options.chip = Some(CHIP.into());
    choose(&mut options);
    Compiler::new(options).expect("the options are valid")
}
