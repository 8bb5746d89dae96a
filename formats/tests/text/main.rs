//! Tests of the LLVM IR readers and writer.
//!
//! Each `tests/cases/NAME.ll` has its printed form beside it, as `NAME.out`; `COMBER_BLESS=1` records them again.

mod bitcode;
mod cases;
mod limits;
mod meaning;
mod refusals;
mod untidy_input;

use comber_core::{Module, Result};
use comber_formats::ReadOptions;

/// Whatever reads must also satisfy the verifier.
fn try_read(bytes: &[u8]) -> Result<Module> {
    let module = comber_formats::read(bytes, &ReadOptions { keep_names: true })?;
    for function in &module.functions {
        if let Err(error) = comber_core::verify(function, &module.globals, &bumpalo::Bump::new()) {
            panic!("{error}, at byte {} of\n{}", error.position.0, String::from_utf8_lossy(bytes));
        }
    }
    Ok(module)
}

fn read(text: &str) -> Module {
    try_read(text.as_bytes())
        .unwrap_or_else(|error| panic!("{error}, at: {:.200}", text.get(error.position.index()..).unwrap_or(text)))
}

fn print(text: &str) -> String {
    comber_formats::llvm_text::write(&read(text))
}

/// A seeded source of numbers, each below the limit that it is asked for.
fn random_below() -> impl FnMut(usize) -> usize {
    let mut state = 0x2545_f491_4f6c_dd1du64;
    move |limit| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    }
}
