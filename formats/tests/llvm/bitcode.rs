//! Several releases of LLVM make bitcode, which must read as the text that they print of it does.

use comber_formats::{ReadOptions, llvm_text, read};

use crate::pipe;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bitcode");

fn assemble(release: u32, text: &[u8]) -> Vec<u8> {
    pipe(&format!("llvm-as-{release}"), &[], text)
}

fn print(bytes: &[u8]) -> String {
    llvm_text::write(&read(bytes, &ReadOptions { keep_names: true }).unwrap())
}

/// `COMBER_BLESS=1` makes the files again.
#[test]
fn the_kept_files_are_what_llvm_makes_of_their_text() {
    for release in [14, 22] {
        let [text, kept] = ["ll", "bc"].map(|extension| format!("{FOLDER}/llvm{release}.{extension}"));
        let made = assemble(release, &std::fs::read(text).unwrap());
        if std::env::var_os("COMBER_BLESS").is_some() {
            std::fs::write(&kept, &made).unwrap();
        }
        assert_eq!(print(&std::fs::read(kept).unwrap()), print(&made));
    }
}

/// Each release upgrades the oldest file, so its constants and attributes come in each encoding.
#[test]
fn each_release_writes_what_it_prints() {
    let oldest = std::fs::read(format!("{FOLDER}/llvm14.bc")).unwrap();
    let upgraded = |release| pipe(&format!("llvm-dis-{release}"), &[], &oldest);
    for release in [14, 19, 22] {
        let bitcode = assemble(release, &upgraded(release));
        assert_eq!(print(&bitcode), print(&pipe(&format!("llvm-dis-{release}"), &[], &bitcode)), "LLVM {release}");
    }
}

#[test]
fn what_is_not_supported_is_named() {
    for (text, message) in [
        (
            "define void @f(ptr %p) {\n%x = load fp128, ptr %p\nret void\n}",
            "in `@f`: the type `fp128` is not supported",
        ),
        ("define void @f(ptr %p) {\nindirectbr ptr %p, []\n}", "`indirectbr` is not supported"),
        ("define void @f(<vscale x 2 x i8> %v) {\nret void\n}", "scalable vectors"),
        ("define void @f() {\ncall void @f() [ \"deopt\"() ]\nret void\n}", "operand bundles"),
        ("define void @f() personality ptr @f {\nret void\n}", "`personality` is not supported"),
        ("@g = thread_local global i8 0", "`thread_local` is not supported"),
        ("module asm \"s_nop 0\"", "`module asm` is not supported"),
        ("target triple = \"x86_64-linux-gnu\"", "not for an AMD GPU"),
    ] {
        let bitcode = assemble(22, text.as_bytes());
        let error = read(&bitcode, &ReadOptions::default()).unwrap_err();
        assert!(error.message.contains(message) && error.position.index() < bitcode.len(), "{text}: {error:?}");
    }
}

/// The optimiser folds the chain of doublings into one constant expression, which bitcode stores as a graph.
#[test]
fn a_small_file_cannot_ask_for_an_enormous_module() {
    let step = |n: usize| format!("%x{} = add i64 %x{n}, %x{n}\n", n + 1);
    let steps: String = (0..21).map(step).collect();
    let text = format!("@g = global i8 0\ndefine i64 @f() {{\n%x0 = ptrtoint i8* @g to i64\n{steps}ret i64 %x21\n}}");
    let bitcode = pipe("opt-14", &["-passes=sccp", "-disable-verify"], text.as_bytes());
    let error = read(&bitcode, &ReadOptions::default()).unwrap_err();
    assert!(error.message.contains("too large for the size of its file"), "{error}");
}
