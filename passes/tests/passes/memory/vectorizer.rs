use super::{Output, run};

/// `%p0` to `%p7` are four bytes apart, and `%any` is one of them.
fn vectorize(pointer: &str, body: &str) -> Output {
    let addresses: String =
        (1..8).map(|index| format!("%p{index} = getelementptr i32, {pointer} %p0, i32 {index}\n")).collect();
    let source = format!(
        "declare void @outside()
        define void @f({pointer} %p0, global* noalias %out, i2 %pick, i32 %v) {{
          {addresses}
          %index = zext i2 %pick to i32
          %any = getelementptr i32, {pointer} %p0, i32 %index
          {body}
          ret void
        }}"
    );
    run("load-store-vectorizer", &source.replace("P*", pointer))
}

/// Loads of `ty` in this order of addresses, with `between` after the first.
fn loads(pointer: &str, ty: &str, order: &[u32], align: u32, between: &str) -> Output {
    let load = |(turn, index): (usize, &u32)| {
        format!("%x{turn} = load {ty}, P* %p{index}, align {align}\n{}\n", if turn == 0 { between } else { "" })
    };
    let keep = |turn| {
        format!(
            "%o{turn} = getelementptr i64, global* %out, i32 {turn}\nstore volatile {ty} %x{turn}, global* %o{turn}, align 4\n"
        )
    };
    vectorize(pointer, &order.iter().enumerate().map(load).chain((0..order.len()).map(keep)).collect::<String>())
}

#[test]
fn loads_merge_in_any_order_up_to_the_width_of_their_memory() {
    loads("global*", "float", &[2, 0, 3, 1], 4, "").has(1, "= load").has(1, "load <4 x float>");
    loads("global*", "i32", &[0, 1, 2, 3, 4, 5, 6], 4, "").has(1, "load <4 x i32>").has(1, "load <3 x i32>");
    loads("constant*", "i32", &[0, 1, 2, 3, 4, 5, 6, 7], 4, "").has(1, "load <8 x i32>");
    loads("lds*", "<2 x half>", &[1, 0], 4, "").has(1, "load <4 x half>");
    loads("global*", "i64", &[0, 1, 2], 4, "").has(1, "load <4 x i32>");
}

#[test]
fn gaps_and_misaligned_lds_do_not_merge() {
    loads("global*", "i32", &[0, 2], 4, "").has(2, "load i32");
    loads("global*", "i16", &[0, 1], 4, "").has(2, "load i16");
    loads("lds*", "i32", &[0, 1], 2, "").has(2, "load i32");
}

#[test]
fn a_load_moves_up_only_past_what_cannot_change_it() {
    for harmless in ["store i32 %v, P* %p0", "store i32 %v, P* %p2", "store i32 %v, global* %out"] {
        loads("global*", "i32", &[0, 1], 4, harmless).has(1, "load <2 x i32>");
    }
    for obstacle in ["store i32 %v, P* %p1", "store i32 %v, P* %any", "call void @outside()", "fence acquire"] {
        loads("global*", "i32", &[0, 1], 4, obstacle).has(2, "load i32");
    }
}

#[test]
fn stores_of_mixed_types_merge() {
    let body = "%wide = sext i32 %v to i64
        store float 1.5, P* %p3
        store i64 %wide, P* %p1, align 4
        store i32 %v, P* %p0";
    vectorize("global*", body).has(1, "store").has(1, "store <4 x i32>");
}

#[test]
fn a_store_moves_down_only_past_what_cannot_see_it() {
    let stores = |between: &str| vectorize("global*", &format!("store i32 %v, P* %p0\n{between}\nstore i32 7, P* %p1"));
    stores("%x = load i32, P* %p1\nstore i32 %x, global* %out").has(1, "store <2 x i32>");
    for obstacle in [
        "%x = load i32, P* %any\nstore i32 %x, global* %out",
        "store i32 9, P* %any",
        "call void @outside()",
        "fence release",
    ] {
        stores(obstacle).has(0, "x i32>");
    }
}

#[test]
fn volatile_and_atomic_accesses_stay_apart() {
    vectorize("global*", "store volatile i32 %v, P* %p0\nstore volatile i32 %v, P* %p1").has(2, "store volatile i32");
    vectorize("global*", "store atomic i32 %v, P* %p0 monotonic, align 4\nstore i32 %v, P* %p1").has(0, "x i32>");
}

#[test]
fn a_poison_element_does_not_spread_to_its_neighbour() {
    let body = "store <2 x i16> <i16 1, i16 poison>, P* %p0\nstore <2 x half> <half poison, half 1.0>, P* %p1";
    vectorize("global*", body).has(1, "store <4 x i16>");
}
