use crate::harness::{transform, transform_and_remark};
use crate::loops::{Loop, PLAIN};

/// The printed body of the rotated loop, after hoisting.
fn loop_body(body: &str) -> String {
    let source =
        Loop { body, test: "ult i8 %i, %few", ..PLAIN }.source().replace("%bound =", "%few = and i8 %n, 15\n %bound =");
    let text = transform("loop-rotate,licm,dce", &source);
    let start = text.find("\nbody:").expect("the loop is still there");
    text[start..start + text[start..].find("br i1 %more").expect("the loop has its test")].into()
}

#[test]
fn invariants_leave_unless_they_could_trap_or_are_convergent() {
    let guarded = "%zero = icmp eq i32 %x, 0
        br i1 %zero, label %on, label %divide
      divide:
        %k = udiv i32 100, %x
        br label %on
      on:
        %new = phi i32 [ %k, %divide ], [ %acc, %body ]";
    assert!(loop_body(guarded).contains("udiv") && !loop_body(guarded).contains("icmp eq"));
    assert!(!loop_body("%k = udiv i32 100, %x\n %new = add i32 %acc, %k").contains("udiv"));
    assert!(
        loop_body("%k = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)\n %new = add i32 %acc, %k").contains("call")
    );
}

#[test]
fn a_load_leaves_unless_the_loop_may_change_its_bytes() {
    let store = "%at = getelementptr i8, ptr addrspace(1) %r, i8 %i\n store i8 %i, ptr addrspace(1) %at";
    for (load, effect, stays) in [
        ("i32, ptr addrspace(1) %p", store, false),
        ("i32, ptr addrspace(1) %q", store, true),
        ("i32, ptr addrspace(1) %p", "call void @llvm.amdgcn.s.barrier()", true),
        ("volatile i32, ptr addrspace(1) %p", "", true),
    ] {
        let body = loop_body(&format!("%k = load {load}\n {effect}\n %new = add i32 %acc, %k"));
        assert_eq!(body.contains("load"), stays, "{body}");
    }
}

#[test]
fn an_accumulator_in_memory_moves_to_a_register_if_nothing_else_sees_it() {
    for (pointer, other, stays) in [
        ("%p", "%seen = load i32, ptr addrspace(1) %at", false),
        ("%q", "%seen = load i32, ptr addrspace(1) %at", true),
        ("%p", "%seen = add i32 %x, 1\n call void @llvm.amdgcn.s.barrier()", true),
    ] {
        let body = loop_body(&format!(
            "%at = getelementptr i32, ptr addrspace(1) %r, i8 %i
            {other}
            %cell = getelementptr i32, ptr addrspace(1) {pointer}, i64 2
            %old = load i32, ptr addrspace(1) %cell
            %new = add i32 %old, %seen
            store i32 %new, ptr addrspace(1) %cell"
        ));
        assert_eq!(body.contains("store"), stays, "{body}");
    }
}

#[test]
fn cheap_invariants_stay_once_the_registers_are_spent() {
    let step = |at: usize| format!("%k{at} = add i32 %x, {}\n %a{} = mul i32 %a{at}, %k{at}\n", at + 1, at + 1);
    let body = format!("%a0 = or i32 %acc, 1\n {} %new = or i32 %a60, 1", (0..60).map(step).collect::<String>());
    let (_, remarks) = transform_and_remark("licm", &Loop { body: &body, test: "ult i8 %i, 3", ..PLAIN }.source());
    assert!(remarks.contains("not hoisted: 12 instructions, over 48 registers"), "{remarks}");
}

#[test]
fn sinking_moves_work_under_a_branch_but_never_into_a_loop() {
    let source = Loop { body: "%new = add i32 %acc, %square", ..PLAIN }.source().replace(
        "entry:",
        "first:
          %square = mul i32 %x, %x
          %word = load i32, ptr addrspace(1) %p
          %skip = icmp eq i32 %x, 0
          store i32 0, ptr addrspace(1) %p
          br i1 %skip, label %early, label %entry
        early:
          ret i32 %word
        entry:",
    );
    let text = transform("sink", &source);
    let place = |piece: &str| text.find(piece).expect("it is printed");
    assert!(place("\nentry:") < place("mul") && place("mul") < place("\nhead:"), "{text}");
    assert!(place("load") < place("store"), "{text}");
}
