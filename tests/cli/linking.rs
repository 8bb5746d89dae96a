//! `--link`, judged by what the linked kernels compute.

use crate::sandbox::Sandbox;

/// Stores what `@f` gives.
const KERNEL: &str = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %x = call i32 @f()
  store i32 %x, ptr addrspace(1) %out
  ret void
}
";
const DECLARATION: &str = "declare i32 @f()";

fn returning(linkage: &str, name: &str, number: i32) -> String {
    format!("define {linkage} i32 @{name}() {{ ret i32 {number} }}\n")
}

fn calling(name: &str, callee: &str, addend: i32) -> String {
    format!("define i32 @{name}() {{\n%x = call i32 @{callee}()\n%y = add i32 %x, {addend}\nret i32 %y\n}}\n")
}

/// Writes the kernel with `own` after it, and the libraries. Gives the flags that link them.
fn prepare(sandbox: &Sandbox, own: &str, libraries: &[&str]) -> String {
    sandbox.write("k.ll", &format!("{KERNEL}{own}"));
    let flag = |(index, text): (usize, &&str)| {
        sandbox.write(&format!("{index}.ll"), text);
        format!(" --link {index}.ll")
    };
    libraries.iter().enumerate().map(flag).collect()
}

/// What the kernel stores, with and without optimisation.
#[track_caller]
fn result(flags: &str, own: &str, libraries: &[&str]) -> i32 {
    let sandbox = Sandbox::new();
    let links = prepare(&sandbox, own, libraries);
    let [plain, optimised] = ["-O0", "-O2"].map(|level| {
        sandbox.ok(&format!("compile k.ll --mcpu gfx1030 --verify {level} {flags} {links} -o k.hsaco"));
        sandbox.ok("run k.hsaco --grid 1 --arg i32[1]")
    });
    assert_eq!(plain, optimised);
    plain.trim().strip_prefix("arg 0: ").unwrap().parse().unwrap()
}

#[track_caller]
fn refuses(own: &str, libraries: &[&str], message: &str) {
    let sandbox = Sandbox::new();
    let links = prepare(&sandbox, own, libraries);
    sandbox.fails(&format!("compile k.ll --mcpu gfx1030 {links} -o k.hsaco"), 1, message);
}

#[test]
fn libraries_refer_to_each_other_and_to_the_module_in_any_order() {
    let first = calling("f", "g", 1) + &calling("h", "own", 100) + "declare i32 @g()\ndeclare i32 @own()";
    let second = calling("g", "h", 10) + "declare i32 @h()";
    let own = returning("", "own", 1000) + DECLARATION;
    assert_eq!(result("", &own, &[&first, &second]), 1111);
    assert_eq!(result("", &own, &[&second, &first]), 1111);
}

#[test]
fn the_strongest_definition_wins_and_then_the_first() {
    let f = |linkage, number| returning(linkage, "f", number);
    assert_eq!(result("", &f("", 1), &[&f("", 2)]), 1);
    assert_eq!(result("", &f("weak", 1), &[&f("", 2)]), 2);
    assert_eq!(result("", &f("weak", 1), &[&f("weak", 2)]), 1);
    assert_eq!(result("", &f("available_externally", 1), &[&f("linkonce_odr", 2)]), 2);
    assert_eq!(result("", DECLARATION, &[&f("internal", 1), &f("weak", 2), &f("", 3), &f("", 4)]), 3);
    let with_default = calling("f", "hook", 10) + &returning("weak", "hook", 1);
    assert_eq!(result("", &(returning("", "hook", 2) + DECLARATION), &[&with_default]), 12);
}

#[test]
fn local_names_stay_apart() {
    let first =
        calling("f", "step", 1) + &calling("step", "g", 10).replace("define", "define internal") + "declare i32 @g()";
    let second = calling("g", "step", 100) + &returning("internal", "step", 1000);
    let own = returning("internal", "g", 5) + &returning("", "step", 7) + DECLARATION;
    assert_eq!(result("", &own, &[&first, &second]), 1111);
}

#[test]
fn a_variable_and_its_alias_are_one_place_and_tables_of_addresses_follow() {
    let library = "@count = linkonce_odr addrspace(1) global { i32, i32 } { i32 5, i32 30 }
        @other_name = linkonce_odr alias i32, ptr addrspace(1) @count
        @table = internal addrspace(4) constant [1 x ptr addrspace(1)]
          [ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @other_name, i64 1)]
        define i32 @second() {
          %place = load ptr addrspace(1), ptr addrspace(4) @table
          %x = load i32, ptr addrspace(1) %place
          ret i32 %x
        }";
    let own = "@count = external addrspace(1) global i32
        @other_name = external addrspace(1) global i32
        declare i32 @second()
        define i32 @f() {
          store i32 4, ptr addrspace(1) @count
          %first = load i32, ptr addrspace(1) @other_name
          %second = call i32 @second()
          %sum = add i32 %first, %second
          ret i32 %sum
        }";
    assert_eq!(result("", own, &[library]), 34);
}

#[test]
fn the_control_constants_follow_the_options_unless_something_defines_them() {
    let reading = |name: &str, ty: &str| {
        let load = format!("%x = load {ty}, ptr addrspace(4) @__oclc_{name}");
        let widen = if ty == "i8" { "%y = zext i8 %x to i32" } else { "%y = add i32 %x, 0" };
        format!(
            "@__oclc_{name} = external addrspace(4) constant {ty}\ndefine i32 @f() {{\n{load}\n{widen}\nret i32 %y\n}}"
        )
    };
    for (name, ty, flag, values) in [
        ("ISA_version", "i32", "", [10300, 10300]),
        ("ABI_version", "i32", "--code-object-version 5", [600, 500]),
        ("wavefrontsize64", "i8", "--wave 64", [0, 1]),
        ("wavefrontsize_log2", "i32", "--wave 64", [5, 6]),
        ("daz_opt", "i8", "--denormals-f32 flush", [0, 1]),
        ("finite_only_opt", "i8", "--finite-only", [0, 1]),
        ("unsafe_math_opt", "i8", "--unsafe-math", [0, 1]),
        ("correctly_rounded_sqrt32", "i8", "--approximate-sqrt", [1, 0]),
    ] {
        assert_eq!(["", flag].map(|flags| result(flags, DECLARATION, &[&reading(name, ty)])), values, "{name}");
    }
    let definition = "@__oclc_daz_opt = linkonce_odr addrspace(4) constant i8 1";
    assert_eq!(result("", DECLARATION, &[&reading("daz_opt", "i8"), definition]), 1);
}

#[test]
fn a_body_that_is_not_used_on_this_chip_is_never_read() {
    let library = "@__oclc_ISA_version = external addrspace(4) constant i32
        define i32 @f() {
          %version = load i32, ptr addrspace(4) @__oclc_ISA_version
          %is_newer = icmp sge i32 %version, 11000
          br i1 %is_newer, label %newer, label %done
        newer:
          %x = call i32 @broken()
          br label %done
        done:
          %y = phi i32 [ %x, %newer ], [ 3, %0 ]
          ret i32 %y
        }
        define i32 @broken() { nonsense }";
    assert_eq!(result("", DECLARATION, &[library]), 3);
    let sandbox = Sandbox::new();
    let links = prepare(&sandbox, DECLARATION, &[library]);
    let message = "k.ll:2:3: this needs a definition that cannot be read (0.ll, line 13)";
    sandbox.fails(&format!("compile k.ll --mcpu gfx1100 {links} -o k.hsaco"), 1, message);
}

#[test]
fn what_cannot_be_linked_is_explained() {
    let wider = "define i64 @f() { ret i64 0 }";
    refuses(DECLARATION, &[wider], "k.ll:2:3: `@f` is a function `i32 ()`, but in 0.ll it is a function `i64 ()`");
    refuses(DECLARATION, &["@f = addrspace(1) global i8 0"], "in 0.ll it is a variable in address space 1");
    refuses(DECLARATION, &[&(calling("f", "missing", 0) + "declare i32 @missing()")], "missing");
    refuses(DECLARATION, &["\ndefine i32 @f( {"], "0.ll:2:");
    refuses(DECLARATION, &["@llvm.global_ctors = appending global [0 x i8] undef"], "`@llvm.global_ctors`");
    Sandbox::new().fails("compile k.ll --mcpu gfx1030 --link absent.bc -o k.hsaco", 1, "cannot read absent.bc");
}

#[test]
fn bitcode_links_and_a_fault_in_it_has_an_offset() {
    let sandbox = Sandbox::new();
    let bitcode = include_bytes!("../../formats/tests/bitcode/llvm14.bc");
    std::fs::write(sandbox.path("whole.bc"), bitcode).unwrap();
    std::fs::write(sandbox.path("cut.bc"), &bitcode[..1000]).unwrap();
    sandbox.write("k.ll", &(KERNEL.replace("@f()", "@look_up(i32 3)") + "declare i32 @look_up(i32)"));
    assert_eq!(sandbox.ok("run k.ll --link whole.bc --grid 1 --arg i32[1]"), "arg 0: 9\n");
    sandbox.fails("compile k.ll --mcpu gfx1030 --link cut.bc -o out", 1, "cut.bc: byte 32: malformed bitcode");
    sandbox.fails("compile cut.bc --mcpu gfx1030 -o out", 1, "cut.bc: byte 32: malformed bitcode");
}

#[test]
fn a_cached_result_is_not_reused_once_a_library_has_changed() {
    let sandbox = Sandbox::new();
    for number in [1, 2] {
        let links = prepare(&sandbox, DECLARATION, &[&returning("", "f", number)]);
        sandbox.ok(&format!("compile k.ll --mcpu gfx1030 --cache cache {links} -o k.hsaco"));
        assert_eq!(sandbox.ok("run k.hsaco --grid 1 --arg i32[1]"), format!("arg 0: {number}\n"));
    }
}
