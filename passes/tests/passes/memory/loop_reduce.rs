use super::{Output, run};

/// Sums six bytes at the `%index` that the text computes from the counter `%i`, when `condition` holds.
fn sum(index: &str, increment: &str, condition: Option<&str>) -> Output {
    let enter = condition.map_or("br label %read".into(), |it| format!("br i1 {it}, label %read, label %latch"));
    let skipped = if condition.is_some() { ", [ 0, %loop ]" } else { "" };
    let source = format!(
        "define i8 @f(global* %p, i8 %start, i8 %n, i1 %c) {{
        entry:
          %middle = getelementptr i8, global* %p, i64 512
          %stride = srem i8 %n, 5
          br label %loop
        loop:
          %i = phi i8 [ %start, %entry ], [ %j, %latch ]
          %trip = phi i32 [ 0, %entry ], [ %next_trip, %latch ]
          %total = phi i8 [ 0, %entry ], [ %new_total, %latch ]
          {enter}
        read:
          {index}
          %a = getelementptr i16, global* %middle, i64 %index
          %x = load i8, global* %a
          br label %latch
        latch:
          %got = phi i8 [ %x, %read ]{skipped}
          %new_total = add i8 %total, %got
          %j = {increment}
          %next_trip = add i32 %trip, 1
          %more = icmp ult i32 %next_trip, 6
          br i1 %more, label %loop, label %exit
        exit:
          ret i8 %new_total
        }}"
    );
    run("loop-reduce", &source)
}

const PRODUCT: &str = "%k = mul nsw i8 %i, %stride\n%index = sext i8 %k to i64";

#[test]
fn a_costly_address_becomes_a_running_pointer() {
    sum(PRODUCT, "add nsw i8 %i, 2", None).has(1, "phi global*");
    sum("%k = sub nsw i8 %n, %i\n%index = sext i8 %k to i64", "add nsw i8 %i, %stride", None).has(1, "phi global*");
    sum("%k = mul nuw i8 %i, 3\n%index = zext i8 %k to i64", "add nuw i8 %i, 1", None).has(1, "phi global*");
}

#[test]
fn an_index_that_may_wrap_or_is_not_linear_stays() {
    sum(PRODUCT, "add i8 %i, 50", None).has(0, "phi global*");
    sum(&PRODUCT.replace("nsw", "nuw"), "add nsw i8 %i, 2", None).has(0, "phi global*");
    sum(&PRODUCT.replace("%stride", "%i"), "add nsw i8 %i, 1", None).has(0, "phi global*");
}

#[test]
fn an_access_that_some_trips_skip_or_that_is_cheap_stays() {
    sum(PRODUCT, "add nsw i8 %i, 2", Some("%c")).has(0, "phi global*");
    let shared = "%index = sext i8 %i to i64\n%b = getelementptr i16, global* %p, i64 %index\n%far = getelementptr i8, global* %b, i64 256
        store i8 0, global* %far";
    sum(shared, "add nsw i8 %i, 1", None).has(0, "phi global*");
}
