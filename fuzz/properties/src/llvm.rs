//! LLVM as an outside judge: where its code and the interpreter agree, neither misreads the IR or the machine.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::{Case, Configuration, Finding, Kind};

impl Case {
    /// A linked code object from `llc-22` and `ld.lld-22`.
    pub(crate) fn compile_with_llvm(&self, configuration: Configuration) -> Result<Vec<u8>, Finding> {
        let Configuration { chip, wave_size, level, .. } = configuration;
        let flags = format!(
            "-mtriple=amdgcn-amd-amdhsa -mcpu={chip} -mattr=+wavefrontsize{wave_size} -{level:?} -filetype=obj"
        );
        // LLVM takes the first guess of a compare-exchange loop from the scalar cache. A stale guess does no harm,
        // but the emulator faults on every scalar load of written bytes.
        let vector_loads = "-amdgpu-scalarize-global-loads=false";
        let object = pipe(Command::new("llc-22").args(flags.split(' ')).arg(vector_loads), self.text.as_bytes())?;
        pipe(Command::new("ld.lld-22").args(["-shared", "/dev/stdin", "-o", "-"]), &object)
    }
}

/// These tools read all their input before they write.
fn pipe(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Finding> {
    let run = |command: &mut Command| {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().expect("standard input is a pipe").write_all(input)?;
        child.wait_with_output()
    };
    let output = run(command).map_err(|error| Finding::new(Kind::Internal, format_args!("{command:?}: {error}")))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Finding::new(Kind::Refused, String::from_utf8_lossy(&output.stderr)))
    }
}
