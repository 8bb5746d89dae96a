//! Limits on time and memory, and giving memory back.

use std::time::Duration;

use comber::ErrorKind;

use crate::harness::{SAXPY, chains, compiler};
use crate::heap;

/// A few lines that inlining doubles 40 times.
fn bomb() -> Vec<u8> {
    let head = |level| format!("define internal i32 @f{level}(i32 %x) alwaysinline {{\n");
    let level = |level| {
        head(level) + &format!("%a = call i32 @f{0}(i32 %x)\n%b = call i32 @f{0}(i32 %a)\nret i32 %b\n}}\n", level - 1)
    };
    let leaf = head(0) + "%y = mul i32 %x, %x\n%z = add i32 %y, 1\nret i32 %z\n}\n";
    let kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
        %y = call i32 @f40(i32 %x)
        store i32 %y, ptr addrspace(1) %out
        ret void
    }";
    (leaf + &(1..=40).map(level).collect::<String>() + kernel).into_bytes()
}

#[test]
fn a_time_limit_ends_a_long_compilation() {
    let mut limited = compiler(|options| options.time_limit = Some(Duration::from_millis(5)));
    let error = limited.compile("bomb.ll", &bomb()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimeLimit, "{error}");
}

#[test]
fn the_time_limit_counts_from_the_start_of_each_compilation() {
    let mut limited = compiler(|options| options.time_limit = Some(Duration::from_secs(1)));
    std::thread::sleep(Duration::from_millis(1100));
    limited.compile("saxpy.ll", SAXPY).unwrap();
}

#[test]
fn a_memory_limit_bounds_the_heap_and_leaves_the_compiler_usable() {
    const LIMIT: usize = 256 << 10;
    let (mut limited, source) = (compiler(|options| options.memory_limit = Some(LIMIT)), bomb());
    let (outcome, peak) = heap::peak_of(|| limited.compile("bomb.ll", &source));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert!(peak < 4 * LIMIT, "{peak} bytes");
    assert_eq!(limited.compile("k", SAXPY).unwrap().bytes, compiler(|_| {}).compile("k", SAXPY).unwrap().bytes);
}

#[test]
fn what_a_memory_limit_lets_through_stays_near_it() {
    let source = chains(1, 2000);
    for limit in (16..).map(|power| 1 << power) {
        let mut limited = compiler(|options| options.memory_limit = Some(limit));
        let (outcome, peak) = heap::peak_of(|| limited.compile("chain.ll", &source));
        match outcome {
            Ok(_) => return assert!(peak < 4 * limit && limit < 4 * peak, "{peak} bytes under a limit of {limit}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::MemoryLimit),
        }
    }
}

#[test]
fn memory_stays_flat_and_can_be_given_back() {
    let (mut compiler, large) = (compiler(|_| {}), chains(1, 500));
    let fresh = heap::held();
    let mut round = || {
        compiler.compile("bad.ll", b"define nonsense").unwrap_err();
        compiler.compile("saxpy.ll", SAXPY).unwrap();
        compiler.compile("large.ll", &large).unwrap();
        heap::held()
    };
    let held: Vec<_> = (0..6).map(|_| round()).collect();
    assert!(held[5] == held[3] && held[5] > fresh + 10_000, "{held:?}");
    drop(held);
    compiler.release_memory();
    // The hash tables' seed stays.
    assert!(heap::held() < fresh + 100, "{} bytes are left", heap::held() - fresh);
}
