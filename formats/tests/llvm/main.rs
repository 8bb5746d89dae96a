//! LLVM judges what the writer prints, and makes bitcode for the reader.

mod bitcode;

use std::io::Write;
use std::process::{Command, Stdio};

use comber_formats::{ReadOptions, llvm_text};

fn reprint(text: &[u8]) -> String {
    llvm_text::write(&llvm_text::read(text, &ReadOptions { keep_names: true }).unwrap())
}

/// What a tool, which must succeed, makes of its standard input.
fn pipe(tool: &str, flags: &[&str], input: &[u8]) -> Vec<u8> {
    let mut command = Command::new(tool);
    command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{tool} must be installed: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(input));
    output.stdout
}

#[test]
fn llvm_accepts_each_printed_case_and_its_own_print_reads_back() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "ll")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let printed = reprint(&std::fs::read(&path).unwrap());
        let again = reprint(&pipe("opt-22", &["-passes=verify", "-S"], printed.as_bytes()));
        // LLVM folds constants and adds attributes, but leaves the instructions' kinds and order alone.
        let opcodes = |text: &str| -> Vec<String> {
            let statements =
                text.lines().filter(|line| line.starts_with("  ")).map(|line| line.split(" = ").last().unwrap());
            statements.map(|statement| statement.split_whitespace().next().unwrap().to_owned()).collect()
        };
        assert_eq!(opcodes(&again), opcodes(&printed), "{path:?}");
    }
}
