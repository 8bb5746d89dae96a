//! Files as people really have them give the same module as the clean file.

use crate::{cases, print};

#[test]
fn line_ends_blanks_and_comments_change_nothing() {
    let variants: [fn(&str) -> String; 7] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", text.trim_end()),
        |text| text.replace(", ", ",\t").replace("\n  ", "\n\t").replace(" = ", "\t=\t"),
        |text| text.replace(", ", ",").replace(" = ", "="),
        |text| text.replace('\n', " ; a \" and a } in a comment: é\n"),
        |text| text.replace("\n  ", "\n /* } \" */ ").replace("\n}", " }"),
    ];
    for (path, source) in cases::all() {
        for (index, variant) in variants.iter().enumerate() {
            assert_eq!(print(&variant(&source)), print(&source), "variant {index} of {path:?}");
        }
    }
}

#[test]
fn attributes_metadata_and_debug_records_from_a_newer_llvm_are_skipped() {
    let clean = "define i32 @f(ptr %p) {\n %x = call i32 @f(ptr %p)\n ret i32 %x\n}";
    let newer = "define novel(1, 2) i32 @f(ptr shiny \"key\"=\"value\" extent((0, 4)) %p) fresh #0 !unheard.of !0 {
          #dbg_value(ptr %p, !0, !DIExpression(DW_OP_deref), !0)
          %x = call shiny i32 @f(ptr novel(a: b) %p) fresh(3), !unheard.of !0
          ret i32 %x, !annotation !{!\"}\"}
        }
        attributes #0 = { fresh size=3 novel(a: b) }
        !0 = distinct !DINovelty(name: \")\", parts: !{!0})";
    assert_eq!(print(newer), print(clean));
}

#[test]
fn a_quoted_name_is_the_same_as_a_bare_or_escaped_one() {
    let clean = "define i8 @\"größe\"(i8 %a) { ret i8 %a }";
    assert_eq!(print("define i8 @\"gr\\C3\\B6ße\"(i8 %\"a\") { ret i8 %\"\\61\" }"), print(clean));
}

/// The quick paths take only single spaces, so tabs send the same text through the general parser.
#[test]
fn usual_spellings_mean_what_they_do_between_other_blanks() {
    let usual = "define <16 x half> @f(<16 x half> %0, <2 x ptr addrspace(3)> %1, i16 %2, i1 %3, i128 %4) {
  %999999 = fadd reassoc nnan ninf nsz arcp contract afn <16 x half> %0, %0
  %1000000 = select fast i1 %3, <16 x half> %999999, <16 x half> %0
  %10000000 = extractelement <2 x ptr addrspace(3)> %1, i16 %2
  %7up = getelementptr nusw nuw bfloat, ptr addrspace(3) %10000000, i16 -1
  %wide = trunc nuw nsw i128 %4 to i65
  %sum = add nsw i65 %wide, -1
  %number = uitofp nneg i65 %sum to double
  store double %number, ptr addrspace(3) %7up
  ret <16 x half> %1000000
}
";
    let printed = print(usual);
    assert_eq!(print(&usual.replace(' ', "\t")), printed);
    for kept in ["fadd fast <16 x half>", "<2 x ptr addrspace(3)>", "trunc nuw nsw i128", "uitofp nneg i65"] {
        assert!(printed.contains(kept), "{kept} is not in\n{printed}");
    }
}
