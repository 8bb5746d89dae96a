//! Each file of `tests/cases` is printed as its `.out` says.

use std::path::PathBuf;

use crate::{print, try_read};

pub fn all() -> Vec<(PathBuf, String)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "ll"));
    let mut cases: Vec<_> = paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    cases.sort();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn each_case_prints_as_recorded_and_reads_back_the_same() {
    for (path, source) in all() {
        let (printed, recorded) = (print(&source), path.with_extension("out"));
        if std::env::var_os("COMBER_BLESS").is_some() {
            std::fs::write(&recorded, &printed).unwrap();
        }
        assert_eq!(printed, std::fs::read_to_string(recorded).unwrap(), "{path:?}");
        assert_eq!(print(&printed), printed, "{path:?}");
    }
}

/// Splits where words begin and end.
fn pieces(text: &str) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@!#._".contains(byte);
    text.as_bytes().chunk_by(|left, right| is_word(left) && is_word(right)).collect()
}

#[test]
fn damaged_text_is_refused_at_a_place_or_read_as_valid_ir() {
    let rounds = std::env::var("COMBER_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
    let mut below = crate::random_below();
    let (mut accepted, mut refused) = (0, 0);
    for (_, source) in all() {
        let original = pieces(&source);
        for _ in 0..rounds {
            let (mut damaged, at) = (original.clone(), below(original.len()));
            let mut donors = original[below(original.len())..].iter().chain(&original);
            match below(8) {
                0 => damaged.truncate(at),
                1 => _ = damaged.remove(at),
                2 => damaged.insert(at, donors.next().unwrap()),
                _ => damaged[at] = donors.find(|donor| donor[0] == original[at][0]).unwrap(),
            }
            let damaged = damaged.concat();
            match try_read(&damaged) {
                Ok(_) if damaged == source.as_bytes() => {}
                Ok(module) => {
                    crate::read(&comber_formats::llvm_text::write(&module));
                    accepted += 1;
                }
                Err(error) => {
                    assert!(error.position.index() <= damaged.len() && !error.is_internal, "{error:?}");
                    refused += 1;
                }
            }
        }
    }
    assert!(accepted > rounds / 10 && refused > rounds / 10, "{accepted} accepted, {refused} refused");
}
