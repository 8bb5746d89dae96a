//! Vectors, packed and loose, through arithmetic, shuffles, variable indices, bitcasts and phis.

use crate::bench::{Bench, random_rows};

const VECTORS: [(usize, &str); 13] = [
    (8, "i1"),
    (6, "i4"),
    (3, "i8"),
    (7, "i8"),
    (16, "i8"),
    (3, "i16"),
    (8, "i16"),
    (3, "half"),
    (8, "half"),
    (4, "bfloat"),
    (3, "i24"),
    (5, "float"),
    (2, "i64"),
];

fn for_each_vector(check: impl Fn(&mut Bench, &str, usize, &str)) {
    let mut bench = Bench::new(random_rows(48));
    for (lanes, element) in VECTORS {
        check(&mut bench, &format!("<{lanes} x {element}>"), lanes, element);
    }
}

fn two_operations(element: &str) -> [&'static str; 2] {
    if element.starts_with('i') { ["add", "xor"] } else { ["fadd", "fmul"] }
}

#[test]
fn arithmetic_and_selects() {
    for_each_vector(|bench, ty, lanes, element| {
        let [first, second] = two_operations(element);
        let compare = if element.starts_with('i') { "icmp slt" } else { "fcmp olt" };
        bench.check(ty, &format!("%x = {second} $T %a, %b\n%r = {first} $T %x, %c"));
        bench.check(ty, &format!("%p = {compare} $T %a, %b\n%r = select <{lanes} x i1> %p, $T %a, $T %c"));
        bench.check(ty, "%p = trunc i32 %id to i1\n%r = select i1 %p, $T %a, $T %c");
    });
}

#[test]
fn shuffles() {
    for_each_vector(|bench, ty, lanes, _| {
        for (scale, shift) in [(1, 1), (2, 0), (0, 2), (5, 3)] {
            let index = |lane| {
                if lane == 2 && scale == 5 {
                    "i32 poison".into()
                } else {
                    format!("i32 {}", (lane * scale + shift) % (2 * lanes))
                }
            };
            let mask = (0..lanes).map(index).collect::<Vec<_>>().join(", ");
            for second in ["%b", "zeroinitializer"] {
                bench.check(ty, &format!("%r = shufflevector $T %a, $T {second}, <{lanes} x i32> <{mask}>"));
            }
        }
    });
}

#[test]
fn element_indices() {
    for_each_vector(|bench, ty, lanes, element| {
        for index in ["%i", "1"] {
            let pick = format!("%i = urem i32 %id, {lanes}\n%j = lshr i32 %i, 1\n");
            bench.convert(ty, element, &format!("{pick}%r = extractelement $T %a, i32 {index}"));
            bench.check(
                ty,
                &format!(
                    "{pick}%e = extractelement $T %b, i32 %j\n%r = insertelement $T %a, {element} %e, i32 {index}"
                ),
            );
        }
    });
}

#[test]
fn bitcasts() {
    let mut bench = Bench::new(random_rows(32));
    let types = ["i96", "<96 x i1>", "<12 x i8>", "<6 x i16>", "<6 x half>", "<4 x i24>", "<3 x float>", "<2 x i48>"];
    for from in types {
        for to in types {
            let change = if from.contains("half") || from.contains("float") { "fneg $T %a" } else { "sub $T %a, %b" };
            bench.convert(from, to, &format!("%x = {change}\n%r = bitcast $T %x to $R"));
        }
    }
}

#[test]
fn loops_and_joins() {
    for_each_vector(|bench, ty, _, element| {
        for op in two_operations(element) {
            let body = format!(
                "%n = and i32 %id, 3\n%none = icmp eq i32 %n, 0\nbr i1 %none, label %end, label %loop
                loop: %x = phi $T [%a, %entry], [%y, %loop]\n%i = phi i32 [0, %entry], [%j, %loop]
                %y = {op} $T %x, %b\n%j = add i32 %i, 1\n%more = icmp ult i32 %j, %n\nbr i1 %more, label %loop, label %end
                end: %r = phi $T [%c, %entry], [%y, %loop]"
            );
            bench.check(ty, &body);
        }
    });
}

#[test]
fn reductions_and_lane_moves() {
    let mut bench = Bench::new(random_rows(32));
    for name in ["add", "mul", "xor", "smin", "umax"] {
        bench.convert("<7 x i8>", "i8", &format!("%r = call i8 @llvm.vector.reduce.{name}.v7i8($T %a)"));
    }
    bench.convert("<4 x float>", "float", "%r = call float @llvm.vector.reduce.fadd.v4f32(float 1.0, $T %a)");
    for (ty, suffix) in [("i16", "i16"), ("double", "f64"), ("<3 x half>", "v3f16"), ("<3 x i32>", "v3i32")] {
        bench.check(ty, &format!("%r = call $T @llvm.amdgcn.readlane.{suffix}($T %a, i32 5)"));
    }
}
