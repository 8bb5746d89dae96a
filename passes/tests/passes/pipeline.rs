use comber_passes::{Level, Pipeline};

use crate::harness::{assert_counts, transform, transform_with};

/// What a front end makes of a kernel that sums a private array through a library function.
const RAW: &str = "
    @fast = internal addrspace(4) constant i8 1
    define internal i32 @slow(i32 %x) {
      %q = udiv i32 %x, 77
      ret i32 %q
    }
    define internal i32 @library(i32 %x) {
      %option = load i8, ptr addrspace(4) @fast
      %is_fast = icmp ne i8 %option, 0
      br i1 %is_fast, label %quick, label %careful
    quick:
      %r = mul i32 %x, %x
      ret i32 %r
    careful:
      %s = call i32 @slow(i32 %x)
      ret i32 %s
    }
    define i32 @f(i32 %x) {
    entry:
      %array = alloca [4 x i32], addrspace(5)
      %i = alloca i32, addrspace(5)
      store i32 0, ptr addrspace(5) %i
      br label %head
    head:
      %n = load i32, ptr addrspace(5) %i
      %more = icmp slt i32 %n, 4
      br i1 %more, label %body, label %end
    body:
      %argument = add i32 %x, %n
      %v = call i32 @library(i32 %argument)
      %slot = getelementptr i32, ptr addrspace(5) %array, i32 %n
      store i32 %v, ptr addrspace(5) %slot
      %next = add nsw i32 %n, 1
      store i32 %next, ptr addrspace(5) %i
      br label %head
    end:
      %last = getelementptr i32, ptr addrspace(5) %array, i32 3
      %r = load i32, ptr addrspace(5) %last
      ret i32 %r
    }";

fn optimise(source: &str, level: Level, threads: usize) -> String {
    transform_with(source, |pipeline, module| Pipeline { threads, ..pipeline }.optimise(module, level).map(drop))
}

#[test]
fn each_level_does_its_share() {
    assert_counts(&optimise(RAW, Level::O0, 1), &[("alloca", 2), ("define", 3)]);
    assert_counts(&optimise(RAW, Level::O1, 1), &[("alloca", 1), ("define", 1)]);
    for level in [Level::O2, Level::O3] {
        assert_counts(&optimise(RAW, level, 1), &[("alloca", 0), ("define", 1), ("br ", 0), ("mul", 1)]);
    }
}

#[test]
fn an_optnone_function_is_left_alone() {
    let source = RAW.replace("@f(i32 %x)", "@f(i32 %x) noinline optnone");
    assert_counts(&optimise(&source, Level::O2, 1), &[("alloca", 2), ("call i32 @library", 1)]);
}

#[test]
fn the_output_is_the_same_at_any_thread_count() {
    let steps: String = (0..700).map(|at| format!("%x{} = add i32 %x{at}, %x\n", at + 1)).collect();
    let big = |name: usize| {
        format!("define i32 @big{name}(i32 %x) {{\n %x0 = call i32 @f(i32 %x)\n{steps} ret i32 %x700\n}}\n")
    };
    let source = format!("{RAW}\n{}", (0..5).map(big).collect::<String>());
    assert_eq!(optimise(&source, Level::O2, 1), optimise(&source, Level::O2, 3));
}

#[test]
fn an_unknown_pass_is_refused_by_name() {
    transform_with(RAW, |pipeline, module| {
        let error = pipeline.run(module, &["sroa", "polly"]).expect_err("there is no such pass");
        assert_eq!(error.to_string(), "there is no pass named 'polly'");
        let timed = Pipeline { time_passes: true, ..pipeline }.run(module, &["sroa", "verify"])?;
        assert_eq!(timed.timings.iter().map(|&(name, _)| name).collect::<Vec<_>>(), ["sroa"]);
        Ok(())
    });
}

#[test]
fn a_later_instcombine_follows_changes_with_the_bits_of_what_it_skips() {
    let source = "
        define i32 @f(ptr addrspace(1) %p, i32 %x, i32 %y) {
          %low = and i32 %x, 15
          %other = and i32 %y, 15
          %small = mul i32 %low, %other
          store i32 %small, ptr addrspace(1) %p
          %again = load i32, ptr addrspace(1) %p
          %sum = add i32 %again, %low
          %high = lshr i32 %sum, 12
          %r = or i32 %high, %y
          ret i32 %r
        }";
    assert_counts(&transform("instcombine,gvn", source), &[("lshr", 1), ("load", 0)]);
    assert_counts(&transform("instcombine,gvn,instcombine", source), &[("lshr", 0), ("ret i32 %y", 1)]);
}

#[test]
fn a_later_instcombine_tries_again_where_a_value_is_no_longer_shared() {
    let source = "
        define i32 @f(i32 %x, i32 %y) {
          %left = zext i32 %x to i64
          %right = sext i32 %y to i64
          %wide = mul i64 %left, %right
          %first = trunc i64 %wide to i32
          %second = trunc i64 %wide to i32
          %r = mul i32 %first, %second
          ret i32 %r
        }";
    assert_counts(&transform("instcombine,gvn", source), &[("mul i32", 1), ("trunc", 1)]);
    assert_counts(&transform("instcombine,gvn,instcombine", source), &[("mul i32", 2), ("trunc", 0)]);
}
