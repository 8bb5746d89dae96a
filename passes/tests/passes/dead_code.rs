use crate::harness::transform;

#[test]
fn unused_values_and_unreachable_blocks_go_and_stores_stay() {
    let text = transform(
        "dce",
        "define i32 @f(i32 %x, ptr addrspace(1) %p) {
        entry:
          %unused = mul i32 %x, 3
          store i32 %x, ptr addrspace(1) %p
          br label %end
        orphan:
          br label %end
        end:
          %r = phi i32 [ %x, %entry ], [ 1, %orphan ]
          ret i32 %r
        }",
    );
    assert!(!text.contains("mul") && !text.contains("orphan") && text.contains("store"), "{text}");
}
