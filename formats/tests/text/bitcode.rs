//! Bitcode gives the module that its text gives, and damaged bitcode is refused or read as valid IR.

use comber_formats::{Library, link, llvm_text};

use crate::{print, try_read};

const FILES: [(&[u8], &str); 2] = [
    (include_bytes!("../bitcode/llvm14.bc"), include_str!("../bitcode/llvm14.ll")),
    (include_bytes!("../bitcode/llvm22.bc"), include_str!("../bitcode/llvm22.ll")),
];

fn print_bitcode(bytes: &[u8]) -> String {
    llvm_text::write(&try_read(bytes).unwrap())
}

fn wrapped(bitcode: &[u8], size: usize) -> Vec<u8> {
    let header = [0x0b17_c0de, 0, 20, size as u32, 0].map(u32::to_le_bytes);
    [header.as_flattened(), bitcode, b"what follows is not read"].concat()
}

#[test]
fn bitcode_reads_as_its_text_does_also_when_wrapped_or_padded() {
    for (bitcode, text) in FILES {
        assert_eq!(print_bitcode(bitcode), print(text));
        assert_eq!(print_bitcode(&wrapped(bitcode, bitcode.len())), print(text));
        assert_eq!(print_bitcode(&[bitcode, &[0; 30]].concat()), print(text));
    }
}

#[test]
fn a_file_that_is_cut_short_or_joined_to_another_is_refused() {
    for (bitcode, _) in FILES {
        for length in (4..bitcode.len()).step_by(7) {
            let error = try_read(&bitcode[..length]).unwrap_err();
            assert!(error.message.starts_with("malformed bitcode") && error.position.index() <= length, "{error:?}");
        }
        assert!(try_read(&wrapped(bitcode, 1 << 30)).unwrap_err().message.contains("wrapper"));
        assert!(try_read(&[bitcode, &bitcode[4..]].concat()).unwrap_err().message.contains("several modules"));
    }
}

/// A module that uses a function of each of the files.
const USERS: [&str; 2] = [
    "declare i32 @look_up(i32)\ndefine i32 @f() {\n%x = call i32 @look_up(i32 1)\nret i32 %x\n}",
    "@link = external addrspace(1) global i8\ndefine ptr addrspace(1) @f() { ret ptr addrspace(1) @link }",
];

fn linked(user: &str, library: &mut Library) -> comber_core::Result<String> {
    let mut module = crate::read(user);
    link(&mut module, std::slice::from_mut(library), &[]).map(|()| llvm_text::write(&module))
}

#[test]
fn a_library_links_alike_in_both_forms_and_every_time() {
    for ((bitcode, text), user) in FILES.into_iter().zip(USERS) {
        let [mut from_bitcode, mut from_text] =
            [bitcode, text.as_bytes()].map(|bytes| Library::open("library", bytes.into()).unwrap());
        let first = linked(user, &mut from_bitcode).unwrap();
        assert_eq!(first.matches("define internal").count(), 1, "{first}");
        assert_eq!(linked(user, &mut from_bitcode).unwrap(), first);
        assert_eq!(linked(user, &mut from_text).unwrap(), first);
    }
}

#[test]
fn damaged_bitcode_is_refused_at_a_place_or_read_as_valid_ir() {
    let rounds = std::env::var("COMBER_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
    let mut below = crate::random_below();
    let (mut accepted, mut refused) = (0, 0);
    for ((original, _), user) in FILES.into_iter().zip(USERS) {
        for _ in 0..rounds {
            let mut damaged = original.to_vec();
            for _ in 0..=below(2) {
                let at = 4 + below(original.len() - 4);
                damaged[at] ^= if below(4) == 0 { 1 + below(255) as u8 } else { 1 << below(8) };
            }
            match try_read(&damaged) {
                Ok(module) => {
                    crate::read(&llvm_text::write(&module));
                    accepted += 1;
                }
                Err(error) => {
                    assert!(error.position.index() <= damaged.len() && !error.is_internal, "{error:?}");
                    refused += 1;
                }
            }
            // A library outlives an error.
            if let Ok(mut library) = Library::open("library", damaged.into()) {
                let first = linked(user, &mut library);
                assert_eq!(linked(user, &mut library), first);
                first.iter().for_each(|text| drop(crate::read(text)));
            }
        }
    }
    assert!(accepted > rounds / 10 && refused > rounds / 10, "{accepted} accepted, {refused} refused");
}
