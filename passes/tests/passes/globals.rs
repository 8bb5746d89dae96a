use crate::harness::{assert_counts, transform};

#[test]
fn only_what_a_visible_symbol_leads_to_stays() {
    let text = transform(
        "globaldce",
        "@target = internal addrspace(1) global i32 4
        @table = internal addrspace(1) global ptr addrspace(1) @target
        @orphan = internal addrspace(1) global i32 5
        @visible = addrspace(1) global i32 6
        define internal void @ping() {
          store i32 1, ptr addrspace(1) @orphan
          call void @ping()
          ret void
        }
        define i32 @f() {
          %p = load ptr addrspace(1), ptr addrspace(1) @table
          %v = load i32, ptr addrspace(1) %p
          ret i32 %v
        }",
    );
    assert_counts(&text, &[("@orphan", 0), ("@ping", 0), ("@target", 2), ("@visible", 1)]);
}

#[test]
fn a_variable_folds_only_if_nothing_can_write_it() {
    let source = |declaration: &str, more: &str| {
        format!(
            "@option = {declaration} global [2 x i32] [i32 3, i32 8]
            define i32 @f(i32 %x, ptr addrspace(1) %out) {{
              %second = getelementptr i32, ptr addrspace(1) @option, i64 1
              {more}
              %v = load i32, ptr addrspace(1) %second
              %is_on = icmp eq i32 %v, 8
              br i1 %is_on, label %on, label %off
            on:
              ret i32 %x
            off:
              ret i32 0
            }}"
        )
    };
    let through_select = "%odd = trunc i32 %x to i1
        %either = select i1 %odd, ptr addrspace(1) %second, ptr addrspace(1) %out
        store i32 %x, ptr addrspace(1) %either";
    for (declaration, more, branches) in [
        ("internal addrspace(1)", "", 0),
        ("internal addrspace(1)", "store i32 %x, ptr addrspace(1) %second", 1),
        ("internal addrspace(1)", through_select, 1),
        ("internal addrspace(1) externally_initialized", "", 1),
        ("addrspace(1)", "", 1),
    ] {
        assert_counts(&transform("globalopt,sccp", &source(declaration, more)), &[("br i1", branches)]);
    }
}
