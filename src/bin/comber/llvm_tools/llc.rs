//! `comber llc`: the late IR passes and the back end.

use std::ffi::OsString;
use std::path::PathBuf;

use comber::{Emit, Pipeline};

use super::Invocation;
use crate::failure::{Failure, diagnose};
use crate::files;

const HELP: &str = "Compile optimised LLVM IR, as llc does.

Usage: comber llc [FLAGS] [IN]

Reads standard input if IN is absent. Writes beside IN, or else to standard output, if -o is absent.

  -filetype=asm|obj|null         The form of the output [default: asm]
";

/// The form, and the extension of its file; none for `null`, which is compiled but not written.
const FILE_TYPES: &[(&str, (Emit, Option<&str>))] = &[
    ("asm", (Emit::Assembly, Some(".s"))),
    ("obj", (Emit::Relocatable, Some(".o"))),
    ("null", (Emit::Relocatable, None)),
];

pub fn run(words: Vec<OsString>) -> Result<(), Failure> {
    let (mut emit, mut extension) = FILE_TYPES[0].1;
    let invocation = Invocation::parse(words, HELP, |flag, words| {
        match &*flag.name {
            "filetype" => (emit, extension) = words.choice(flag, FILE_TYPES)?,
            _ => return Err(flag.unsupported()),
        }
        Ok(())
    })?;
    let Some(mut invocation) = invocation else { return Ok(()) };
    invocation.options.pipeline = Pipeline::Late;
    invocation.options.level = invocation.level.unwrap_or_default();
    invocation.options.emit = emit;
    let path = extension.map(|extension| output_path(&invocation, extension));
    let (output, printed) = invocation.compile()?;
    diagnose(&printed);
    path.map_or(Ok(()), |path| files::write(&path, &output))
}

/// As in LLVM, only `.ll` and `.bc` are replaced; any other ending stays.
fn output_path(invocation: &Invocation, extension: &str) -> PathBuf {
    match (&invocation.output, &invocation.input) {
        (Some(output), _) => output.clone(),
        (None, Some(input)) if !files::is_standard_stream(input) => {
            let is_ir = input.extension().is_some_and(|ending| ending == "ll" || ending == "bc");
            let mut path = if is_ir { input.with_extension("") } else { input.clone() }.into_os_string();
            path.push(extension);
            path.into()
        }
        _ => "-".into(),
    }
}
