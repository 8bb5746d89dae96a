//! Under-aligned accesses, transfers, atomics, addresses and address-space casts.

use comber_emulator::{Argument, CodeObject, Launch};

use crate::bench::{Bench, compile, random_rows};

const LDS: &str = "@lds = addrspace(3) global [32 x [256 x i8]] poison, align 16";

/// Each makes `%p`, the address of 256 bytes of the work-item's own, and gives its type.
const PLACES: [(&str, &str); 5] = [
    ("ptr addrspace(1)", "%p = getelementptr i8, ptr addrspace(1) %in, i32 512"),
    ("ptr addrspace(3)", "%p = getelementptr [256 x i8], ptr addrspace(3) @lds, i32 %lane"),
    ("ptr addrspace(5)", "%p = alloca [256 x i8], align 16, addrspace(5)"),
    (
        "ptr",
        "%q = getelementptr [256 x i8], ptr addrspace(3) @lds, i32 %lane\n%p = addrspacecast ptr addrspace(3) %q to ptr",
    ),
    ("ptr", "%q = alloca [256 x i8], align 16, addrspace(5)\n%p = addrspacecast ptr addrspace(5) %q to ptr"),
];

/// Runs `body` on memory of each kind that starts out as `%b`, and has all 256 bytes of it as the result.
fn in_each_space(bench: &mut Bench, body: &str) {
    bench.module = format!("{LDS}\n!0 = !{{}}");
    for (pointer, place) in PLACES {
        let body = format!("{place}\nstore $T %b, $P %p, align 16\n{body}\n%r = load $T, $P %p, align 16");
        let space = pointer.chars().find(char::is_ascii_digit).unwrap_or('0');
        bench.check("<64 x i32>", &body.replace("$P", pointer).replace("$S", &format!("p{space}")));
    }
}

#[test]
fn under_aligned_accesses() {
    let mut bench = Bench::new(random_rows(8));
    for ty in ["i16", "half", "i24", "float", "i64", "<7 x i8>", "<3 x i16>", "<5 x i32>", "<{ i8, double, i16 }>"] {
        for align in [1, 2, 4] {
            let body = format!(
                "%from = getelementptr i8, $P %p, i32 {align}\n%to = getelementptr i8, $P %from, i32 64
                %v = load {ty}, $P %from, align {align}\nstore {ty} %v, $P %to, align {align}"
            );
            in_each_space(&mut bench, &body);
        }
    }
}

#[test]
fn transfers() {
    let mut bench = Bench::new(random_rows(32));
    for length in ["0", "7", "35", "199", "%n"] {
        for align in [1, 4] {
            let start = format!("%n = mul i32 %id, 7\n%near = getelementptr i8, $P %p, i32 {}\n", 3 * align);
            let (low, high) = (format!("$P align {align} %p"), format!("$P align {align} %near"));
            for call in [
                format!("memmove.$S.$S.i32({low}, {high}"),
                format!("memmove.$S.$S.i32({high}, {low}"),
                format!("memcpy.$S.p1.i32({high}, ptr addrspace(1) align {align} %in"),
                format!("memset.$S.i32({high}, i8 %byte"),
            ] {
                in_each_space(
                    &mut bench,
                    &format!("{start}%byte = trunc i32 %n to i8\ncall void @llvm.{call}, i32 {length}, i1 false)"),
                );
            }
        }
    }
}

#[test]
fn atomics() {
    let mut bench = Bench::new(random_rows(8));
    let integer = ["xchg", "add", "sub", "nand", "max", "umin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"];
    let float = ["xchg", "fadd", "fsub", "fmin", "fmaximum"];
    let types = [("i8", 1), ("i16", 2), ("i32", 4), ("i64", 8), ("half", 2), ("float", 4), ("double", 8)];
    for (ty, bytes) in types {
        let start = format!("%at = getelementptr {ty}, $P %p, i32 %id\n%v = load {ty}, ptr addrspace(1) %in\n");
        let keep = format!("store {ty} %old, ptr addrspace(1) %in");
        for (index, op) in if ty.starts_with('i') { &integer[..] } else { &float }.iter().enumerate() {
            let promise = ["", ", !amdgpu.no.fine.grained.memory !0"][(index + bytes / 8) % 2];
            in_each_space(
                &mut bench,
                &format!("{start}%old = atomicrmw {op} $P %at, {ty} %v monotonic, align {bytes}{promise}\n{keep}"),
            );
        }
        if ty.starts_with('i') {
            let body = format!(
                "{start}%now = load {ty}, $P %at\n%odd = trunc i32 %id to i1\n%guess = select i1 %odd, {ty} %now, {ty} 0
                %both = cmpxchg $P %at, {ty} %guess, {ty} %v monotonic monotonic\n%old = extractvalue {{ {ty}, i1 }} %both, 0\n{keep}"
            );
            in_each_space(&mut bench, &body);
        }
    }
}

#[test]
fn contended_bytes_of_one_dword_are_all_counted() {
    let mut bench = Bench::new(random_rows(64));
    let body = "%k = and i32 %id, 3\n%at = getelementptr i8, ptr addrspace(1) %results, i32 %k
        %far = getelementptr i8, ptr addrspace(1) %at, i32 128
        %old = atomicrmw add ptr addrspace(1) %far, i8 29 monotonic\n%r = add i8 %a, 0";
    bench.check("i8", body);
}

#[test]
fn constants_leave_an_index_only_where_they_cannot_wrap() {
    let mut bench = Bench::new(random_rows(32));
    for (index, extend) in [
        ("%x = or i32 %small, -8\n%i = add i32 %x, 9", "zext"),
        ("%x = add i32 %small, -4\n%i = add nsw i32 %x, 5", "zext nneg"),
        ("%x = sub i32 0, %small\n%i = add nsw i32 %x, 11", "sext"),
        ("%x = add nuw i32 %small, 3\n%i = shl nuw i32 %x, 2", "zext"),
        ("%x = shl i32 %small, 2\n%i = or disjoint i32 %x, 3", "sext"),
    ] {
        let body = format!(
            "%small = and i32 %a, 7\n{index}\n%w = {extend} i32 %i to i64
            %p = getelementptr inbounds [3 x i32], ptr addrspace(1) %in, i64 %w, i64 1\n%r = load i32, ptr addrspace(1) %p"
        );
        bench.check("i32", &body);
    }
}

#[test]
fn null_stays_null_across_address_spaces() {
    let mut bench = Bench::new(random_rows(4));
    bench.module = LDS.into();
    let body = "%odd = trunc i32 %id to i1\n%flat = addrspacecast ptr addrspace(3) @lds to ptr
        %p = select i1 %odd, ptr %flat, ptr null\n%l = addrspacecast ptr %p to ptr addrspace(3)
        %back = addrspacecast ptr addrspace(3) %l to ptr\n%r = icmp eq ptr %back, null";
    bench.convert("i32", "i1", body);
}

#[test]
fn a_uniform_load_sees_a_store_from_the_round_before() {
    let mut bench = Bench::new(random_rows(1));
    let body = "br label %loop\nloop: %i = phi i32 [0, %entry], [%j, %loop]
        %r = load i32, ptr addrspace(1) %operands\n%next = add i32 %r, %a\nstore i32 %next, ptr addrspace(1) %in
        %j = add i32 %i, 1\n%more = icmp ult i32 %j, 3\nbr i1 %more, label %loop, label %end\nend:";
    bench.check("i32", body);
}

#[test]
fn a_uniform_load_sees_a_store_through_a_spilled_copy_of_its_pointer() {
    let text = "define amdgpu_kernel void @test(ptr addrspace(1) noalias captures(none) %p) {
        %slot = alloca ptr addrspace(1), addrspace(5)\nstore ptr addrspace(1) %p, ptr addrspace(5) %slot
        %copy = load ptr addrspace(1), ptr addrspace(5) %slot\nstore i32 7, ptr addrspace(1) %copy
        %v = load i32, ptr addrspace(1) %p\n%next = getelementptr i32, ptr addrspace(1) %p, i32 1
        store i32 %v, ptr addrspace(1) %next\nret void\n}";
    let mut arguments = [Argument::Buffer(vec![0; 8])];
    let mut object = CodeObject::load(&compile(text, "gfx1030").unwrap()).unwrap();
    object.run("test", &Launch::new([1; 3], [1; 3]), &mut arguments).unwrap();
    assert_eq!(arguments[0], Argument::Buffer(vec![7, 0, 0, 0, 7, 0, 0, 0]));
}
