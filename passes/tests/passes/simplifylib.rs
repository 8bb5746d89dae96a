//! `amdgpu-simplifylib`, on modules that define a small library of their own so that the interpreter can run them.

use comber_passes::Pipeline;

use crate::harness::{transform, transform_with};
use crate::outline::outline;

const PASS: &str = "amdgpu-simplifylib";
const FLOAT: [&str; 3] = ["_Z3sinf", "_Z3cosf", "_Z6sincosfPU3AS5f"];

/// Stand-ins that agree with one another and tell a sine from a cosine.
fn library(ty: &str, [sin, cos, sincos]: [&str; 3]) -> String {
    format!(
        "define internal {ty} @{sin}({ty} %x) {{
          %r = fadd {ty} %x, %x
          ret {ty} %r
        }}
        define internal {ty} @{cos}({ty} %x) {{
          %r = fneg {ty} %x
          ret {ty} %r
        }}
        define internal {ty} @{sincos}({ty} %x, ptr addrspace(5) %out) {{
          %s = call {ty} @{sin}({ty} %x)
          %c = call {ty} @{cos}({ty} %x)
          store {ty} %c, ptr addrspace(5) %out
          ret {ty} %s
        }}"
    )
}

fn tangent(ty: &str, [sin, cos, _]: [&str; 3], second: &str) -> String {
    format!(
        "define {ty} @f({ty} %x, {ty} %y) {{
          %own = alloca i32, addrspace(5)
          %t = fmul {ty} %y, %y
          %s = call nnan ninf {ty} @{sin}({ty} %x)
          %c = call nnan nsz {ty} @{cos}({ty} {second})
          %r = fdiv {ty} %s, %c
          ret {ty} %r
        }}\n"
    )
}

#[test]
fn the_call_goes_after_the_whole_group_of_phis() {
    let case = include_str!("../../../tests/cases/sincos-after-phis.ll");
    let source = format!("{}{}", &case[..case.find("declare").unwrap()], library("float", FLOAT));
    let text = transform(PASS, &source);
    assert_eq!(
        outline(&text, "orbit"),
        "start: alloca br loop: phi phi phi _Z6sincosfPU3AS5f load fmul fadd fadd add icmp br done: ret"
    );
    assert!(text.contains("call contract float @_Z6sincos") && text.contains(", addrspace(5)"), "{text}");
    assert_eq!(outline(&text, FLOAT[2]), "_Z3sinf _Z3cosf store ret");
}

#[test]
fn every_spelling_and_type_merges_after_the_allocas_with_the_common_flags() {
    for (ty, names) in [
        ("float", FLOAT),
        ("half", ["_Z3sinDh", "_Z3cosDh", "_Z6sincosDhPU3AS5Dh"]),
        ("<3 x float>", ["_Z3sinDv3_f", "_Z3cosDv3_f", "_Z6sincosDv3_fPU3AS5S_"]),
        ("<16 x double>", ["_Z3sinDv16_d", "_Z3cosDv16_d", "_Z6sincosDv16_dPU3AS5S_"]),
        ("double", ["__ocml_sin_f64", "__ocml_cos_f64", "__ocml_sincos_f64"]),
        ("<2 x half>", ["__ocml_sin_2f16", "__ocml_cos_2f16", "__ocml_sincos_2f16"]),
    ] {
        let text = transform(PASS, &(tangent(ty, names, "%x") + &library(ty, names)));
        assert_eq!(outline(&text, "f"), format!("alloca alloca {} load fmul fdiv ret", names[2]));
        assert!(text.contains(&format!("call nnan {ty} @{}", names[2])), "{text}");
    }
}

#[test]
fn different_arguments_or_no_sincos_change_nothing() {
    let without = library("float", [FLOAT[0], FLOAT[1], "unrelated"]);
    for source in [tangent("float", FLOAT, "%y") + &library("float", FLOAT), tangent("float", FLOAT, "%x") + &without] {
        assert_eq!(outline(&transform(PASS, &source), "f"), "alloca fmul _Z3sinf _Z3cosf fdiv ret");
    }
}

#[test]
fn before_linking_the_pass_declares_sincos_itself() {
    let source = tangent("float", FLOAT, "%x").replace("define", "define internal")
        + "declare float @_Z3sinf(float)\ndeclare float @_Z3cosf(float)";
    let text = transform_with(&source, |pipeline, module| {
        Pipeline { is_prelink: true, ..pipeline }.run(module, &[PASS]).map(drop)
    });
    assert!(
        outline(&text, "f").contains(FLOAT[2])
            && text.contains("declare float @_Z6sincosfPU3AS5f(float, ptr addrspace(5))")
    );
}

#[test]
fn the_pipeline_merges_before_it_inlines_and_drops_the_library() {
    let opaque = library("float", FLOAT).replace(") {", ") noinline {");
    let source = tangent("float", FLOAT, "%x") + &opaque;
    let text = transform_with(&source, |pipeline, module| pipeline.optimise(module, Default::default()).map(drop));
    assert!(outline(&text, "f").contains(FLOAT[2]), "{text}");
}

/// `@f` after the pass, where it returns one call. `body` is the callee's, on `%x` and `%y`.
fn simplified(name: &str, flags: &str, arguments: [&str; 2], body: &str) -> String {
    let second = arguments[1].split(' ').next().unwrap();
    let source = format!(
        "define float @f(float %x) {{
          %r = call {flags} float @{name}({})
          ret float %r
        }}
        define internal float @{name}(float %x, {second} %y) {{
          {}
          ret float %r
        }}",
        arguments.join(", "),
        body.replace(';', "\n"),
    );
    outline(&transform(PASS, &source), "f")
}

#[test]
fn simple_exponents_expand_and_others_stay() {
    const POW: &str = "%r = call float @llvm.pow.f32(float %x, float %y)";
    const POWN: &str = "%e = sitofp i32 %y to float; %r = call float @llvm.pow.f32(float %x, float %e)";
    const ROOTN: &str =
        "%e = sitofp i32 %y to float; %i = fdiv float 1.0, %e; %r = call ninf float @llvm.pow.f32(float %x, float %i)";
    for (name, flags, exponent, body, expected) in [
        ("_Z3powff", "", "float 1.0", POW, "ret"),
        ("_Z3powff", "", "float 2.0", POW, "fmul ret"),
        ("__ocml_pow_f32", "", "float -1.0", POW, "fdiv ret"),
        ("_Z3powff", "", "float 0.5", POW, "sqrt fabs fcmp select ret"),
        ("_Z3powff", "", "float 5.0", POW, "_Z3powff ret"),
        ("_Z3powff", "", "float 2.5", POW, "_Z3powff ret"),
        ("_Z4powrff", "", "float 2.0", POW, "_Z4powrff ret"),
        ("_Z4pownfi", "", "i32 2", POWN, "fmul ret"),
        ("_Z5rootnfi", "", "i32 2", ROOTN, "sqrt fabs ret"),
        ("_Z5rootnfi", "", "i32 5", ROOTN, "_Z5rootnfi ret"),
        (
            "_Z4pownfi",
            "afn",
            "i32 5",
            "%a = fmul float %x, %x; %b = fmul float %a, %a; %r = fmul float %b, %x",
            "fmul fmul fmul ret",
        ),
    ] {
        assert_eq!(simplified(name, flags, ["float %x", exponent], body), expected, "{name} {exponent}");
    }
}

#[test]
fn constants_fold_and_single_instructions_replace_their_calls() {
    let pow = "%r = call float @llvm.pow.f32(float %x, float %y)";
    assert_eq!(simplified("_Z3powff", "", ["float 4.0", "float 2.5"], pow), "ret");
    let fmax = "%r = call float @llvm.maxnum.f32(float %x, float %y)";
    assert_eq!(simplified("_Z4fmaxff", "", ["float %x", "float 2.5"], fmax), "maxnum ret");
    let unrelated = "%r = sitofp i32 %y to float";
    assert_eq!(simplified("_Z4fmaxfi", "", ["float %x", "i32 2"], unrelated), "_Z4fmaxfi ret");
}
