//! LLVM judges what the writer prints.

use std::io::Write;
use std::process::{Command, Stdio};

use comber_formats::{ReadOptions, llvm_text};

fn reprint(text: &[u8]) -> String {
    llvm_text::write(&llvm_text::read(text, &ReadOptions { keep_names: true }).unwrap())
}

/// What `opt` prints of the text, which it must accept.
fn verified_by_llvm(text: &str) -> Vec<u8> {
    let mut command = Command::new("opt-22");
    command.args(["-passes=verify", "-S"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("opt-22 is installed");
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{text}");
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
        let again = reprint(&verified_by_llvm(&printed));
        // LLVM folds constants and adds attributes, but leaves the instructions' kinds and order alone.
        let opcodes = |text: &str| -> Vec<String> {
            let statements =
                text.lines().filter(|line| line.starts_with("  ")).map(|line| line.split(" = ").last().unwrap());
            statements.map(|statement| statement.split_whitespace().next().unwrap().to_owned()).collect()
        };
        assert_eq!(opcodes(&again), opcodes(&printed), "{path:?}");
    }
}
