//! Links the release build of the command statically on Linux with glibc.
//!
//! Loading shared libraries takes longer than compiling a typical kernel. `+crt-static` cannot be asked for one
//! binary alone, so this puts linker scripts that name the static archives ahead of the shared libraries. Where an
//! archive is not installed, the command is linked as usual. The library is not affected.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const ARCHIVES: [&str; 4] = ["libm.a", "libc.a", "libgcc_eh.a", "libgcc.a"];
/// The shared libraries that Rust's standard library asks for.
const SHARED: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("linux-gnu");
    // Sanitisers and the like need the dynamic loader.
    let is_harmless = |flag: &str| flag.is_empty() || flag.starts_with("-Cprofile-use");
    let is_plain_release =
        variable("PROFILE") == "release" && variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').all(is_harmless);
    if !is_native_glibc || !is_plain_release || variable("CARGO_FEATURE_COMMAND").is_empty() {
        return Ok(());
    }
    let Some(archives) = ARCHIVES.into_iter().map(locate).collect::<Option<Vec<_>>>() else { return Ok(()) };
    let scripts = PathBuf::from(variable("OUT_DIR"));
    for library in SHARED {
        fs::write(scripts.join(format!("lib{library}.so")), format!("GROUP(\"{}\")\n", archives.join("\" \"")))?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", scripts.display());
    // At a fixed address nothing is relocated, which spares a fault for each page that holds pointers.
    println!("cargo::rustc-link-arg-bins=-static");
    println!("cargo::rustc-link-arg-bins=-no-pie");
    Ok(())
}

/// The C compiler prints a bare name for a file that it cannot find.
fn locate(archive: &str) -> Option<String> {
    let output = Command::new("cc").arg(format!("-print-file-name={archive}")).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned()).filter(|path| path.starts_with('/'))
}
