//! `instcombine` moves freezes out of patterns, and keeps what they promise.

use crate::harness::transform;
use crate::outline::outline;

fn combined(params: &str, body: &str) -> String {
    transform("instcombine", &format!("define i32 @f({params}) {{\n{}\nret i32 %r\n}}", body.replace(';', "\n")))
}

#[test]
fn no_freeze_stays_between_a_product_and_its_sum() {
    let text = transform("instcombine", include_str!("../../../tests/cases/fma-through-freeze.ll"));
    for name in ["frozen_condition", "frozen_product"] {
        assert_eq!(outline(&text, name), "freeze freeze fmul fadd fcmp ret");
    }
    assert!(!text.contains("nnan") && text.matches("contract").count() == 4, "{text}");
}

#[test]
fn a_freeze_of_what_is_never_poison_goes() {
    assert_eq!(outline(&combined("i32 noundef %x", "%a = xor i32 %x, 5; %r = freeze i32 %a"), "f"), "xor ret");
    assert_eq!(outline(&combined("i32 %x", "%a = freeze i32 %x; %r = freeze i32 %a"), "f"), "freeze ret");
}

#[test]
fn poison_flags_do_not_pass_through() {
    let text = combined("i32 noundef %x", "%a = add nsw i32 %x, 1; %r = freeze i32 %a");
    assert!(outline(&text, "f") == "add ret" && !text.contains("nsw"), "{text}");
}

#[test]
fn a_freeze_stays_on_what_makes_poison_or_has_other_users() {
    assert_eq!(outline(&combined("i32 noundef %x", "%a = shl i32 1, %x; %r = freeze i32 %a"), "f"), "shl freeze ret");
    let shared = combined("i32 noundef %x", "%a = add nsw i32 %x, 1; %f = freeze i32 %a; %r = mul i32 %f, %a");
    assert!(outline(&shared, "f") == "add freeze mul ret" && shared.contains("nsw"), "{shared}");
}

#[test]
fn a_freeze_stays_on_a_shift_whose_amount_is_small_only_unless_poison() {
    let text =
        combined("i32 %x", "%by = and i32 %x, 31; %a = shl i32 1, %by; %f = freeze i32 %a; %r = mul i32 %f, %by");
    assert_eq!(outline(&text, "f"), "and shl freeze mul ret");
}

#[test]
fn known_bits_do_not_pass_through() {
    let text =
        combined("i32 %x, i32 %y", "%a = and i32 %x, 3; %b = lshr i32 %a, %y; %f = freeze i32 %b; %r = and i32 %f, 3");
    assert_eq!(outline(&text, "f"), "and lshr freeze and ret");
}

#[test]
fn all_users_see_one_value() {
    let text = combined("i32 %x", "%f = freeze i32 undef; %a = add i32 %f, %x; %r = sub i32 %a, %f");
    assert!(text.contains("ret i32 %x"), "{text}");
}
