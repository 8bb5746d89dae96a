//! Recognises the inputs that people give by mistake, and says what to do with each.

use comber_core::{Error, Position, Result};

const SPIRV: &str = "this is SPIR-V, where LLVM IR is needed";
const UTF16: &str = "this file is UTF-16 or UTF-32; save it as UTF-8";

/// The bytes that open a format, and the message for it.
const MAGIC_NUMBERS: &[(&[u8], &str)] = &[
    (b"\x03\x02\x23\x07", SPIRV),
    (b"\x07\x23\x02\x03", SPIRV),
    (b"\x7fELF", "this is an ELF file, which is already compiled; comber reads LLVM IR"),
    (b"__CLANG_OFFLOAD_BUNDLE__", "this is a clang offload bundle; unpack it with `clang-offload-bundler`"),
    (b"\x1f\x8b", "this file is compressed with gzip; decompress it first"),
    (b"PK\x03\x04", "this is a zip archive; unpack it first"),
    (b"\xff\xfe", UTF16),
    (b"\xfe\xff", UTF16),
];

/// How lines start in other languages, and the message for each. The first language that fits wins.
const LINE_STARTS: &[(&[&str], &str)] = &[
    (&[".version ", ".target sm_", ".visible .entry"], "this is PTX, which is for NVIDIA GPUs; comber reads LLVM IR"),
    (&["OpCapability "], "this is SPIR-V assembly; assemble it with `spirv-as`"),
    (&[".amdgcn_target", ".amdhsa_", "s_endpgm", ".text"], "this is assembly, not LLVM IR; assemble it with `llvm-mc`"),
    (&["#version "], "this is GLSL source; compile it to SPIR-V with `glslc` first"),
    (
        &[
            "#include",
            "#define",
            "#pragma",
            "#if",
            "__kernel",
            "kernel ",
            "__global__",
            "__device__",
            "__attribute__",
            "extern \"C\"",
            "typedef ",
            "template",
            "static ",
            "void ",
            "int ",
            "float ",
        ],
        "this is C, C++, HIP or OpenCL source, not LLVM IR; compile it with `clang -S -emit-llvm` for amdgcn first",
    ),
];

/// Runs a reader of LLVM IR text on the bytes, unless they are plainly something else.
pub fn as_text<T>(bytes: &[u8], read: impl FnOnce() -> Result<T>) -> Result<T> {
    match refuse_binary(bytes) {
        Some(refusal) => Err(refusal),
        None => read().map_err(|error| refuse_source(bytes, error.position).unwrap_or(error)),
    }
}

fn refuse_binary(bytes: &[u8]) -> Option<Error> {
    let is_wide_text = matches!(bytes, [1..=127, 0, _, 0, ..] | [0, _, 0, _, ..]);
    let known = MAGIC_NUMBERS.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|&(_, message)| message);
    known.or(is_wide_text.then_some(UTF16)).map(|message| Error::new(Position::NONE, message))
}

/// A better error for text that failed to read at `position`, if it is in another language.
fn refuse_source(bytes: &[u8], position: Position) -> Option<Error> {
    let bytes = bytes.strip_prefix(crate::llvm_text::BYTE_ORDER_MARK).unwrap_or(bytes);
    let has_line = |starts: &[&str]| {
        let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
        lines.any(|line| starts.iter().any(|start| line.starts_with(start.as_bytes())))
    };
    if has_line(&["define ", "define\t", "declare ", "target triple", "@"]) && !has_line(&[".version "]) {
        return None;
    }
    LINE_STARTS.iter().find(|(starts, _)| has_line(starts)).map(|&(_, message)| Error::new(position, message))
}
