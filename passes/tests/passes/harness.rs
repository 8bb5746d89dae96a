//! Runs passes on IR text, and checks in the interpreter that the result still does what the input did.

use comber_core::Module;
use comber_emulator::{FaultKind, Interpreter, Launch};
use comber_formats::{ReadOptions, llvm_text};
use comber_passes::Pipeline;
use comber_target_amdgpu::cost::AmdgpuCosts;
use comber_target_amdgpu::target::{Chip, Target, WaveSize};

const SEEDS: u64 = 96;
const BUFFER_BYTES: usize = 1024;
const KERNEL_ITEMS: u32 = 4;
const STEP_LIMIT: u64 = 50_000;

pub fn read(text: &str) -> Module {
    comber_formats::read(text.as_bytes(), &ReadOptions { keep_names: true }).unwrap_or_else(|error| {
        panic!("{error}, at: {}", text.get(error.position.index()..).unwrap_or(text));
    })
}

/// The printed module after the comma-separated passes, once it is verified and compared with the input.
pub fn transform(passes: &str, source: &str) -> String {
    let names: Vec<&str> = passes.split(',').collect();
    transform_with(source, |pipeline, module| pipeline.run(module, &names).map(drop))
}

/// As [`transform`], for any use of a pipeline for gfx1030.
pub fn transform_with(source: &str, run: impl FnOnce(Pipeline<'_>, &mut Module) -> comber_core::Result<()>) -> String {
    let chip = Chip::by_name("gfx1030").expect("the chip is in the table");
    let costs = AmdgpuCosts::new(Target { chip, wave: WaveSize::Wave32, cu_mode: false });
    let before = read(source);
    let mut after = before.clone();
    run(Pipeline { verify_each: true, ..Pipeline::new(&costs) }, &mut after).expect("the passes succeed");
    let text = llvm_text::write(&after);
    for function in before.functions.iter().filter(|function| !before.globals[function.id].linkage.is_discardable()) {
        let items = if before.globals.is_kernel(function.id) { KERNEL_ITEMS } else { 1 };
        if let Err(difference) = compare(&before, &after, &before.globals[function.id].name, items) {
            panic!("{difference}\n{text}");
        }
    }
    read(&text);
    text
}

/// Runs one function of both modules on many arguments, some of them poison. Runs that the input leaves undefined
/// or does not finish are skipped, but not all may be.
fn compare(before: &Module, after: &Module, name: &str, items: u32) -> Result<(), String> {
    let launch = Launch { instruction_limit: STEP_LIMIT, ..Launch::new([items, 1, 1], [items, 1, 1]) };
    let generous = Launch { instruction_limit: 10 * STEP_LIMIT, ..launch };
    let (mut compared, mut skipped_for) = (0, String::new());
    for seed in 0..SEEDS {
        let mut interpreters = [before, after].map(Interpreter::new);
        let arguments = interpreters[0].sample_arguments(name, seed, BUFFER_BYTES).expect("the function exists");
        let poisoned =
            if seed % 3 == 2 { 1u64.unbounded_shl((seed / 3 % arguments.len().max(1) as u64) as u32) } else { 0 };
        interpreters.iter_mut().for_each(|interpreter| interpreter.poisoned_arguments = poisoned);
        let expected = match interpreters[0].launch(name, &launch, &arguments) {
            Ok(outcome) if outcome.is_determinate() => outcome,
            Err(fault) if matches!(fault.kind(), FaultKind::BadLaunch) => return Err(fault.to_string()),
            other => {
                skipped_for = other.map_or_else(|fault| fault.to_string(), |_| "an unspecified value decides".into());
                continue;
            }
        };
        let actual = interpreters[1].launch(name, &generous, &arguments).map_err(|fault| fault.to_string());
        actual.and_then(|actual| expected.check_refined_by(&actual)).map_err(|difference| {
            let shown: Vec<String> =
                arguments.iter().map(|it| format!("{it:02x?}").chars().take(80).collect()).collect();
            format!("@{name} with {shown:#?} and poison mask {poisoned:#b}: {difference}")
        })?;
        compared += 1;
    }
    if compared == 0 { Err(format!("no run of @{name} has a defined result: {skipped_for}")) } else { Ok(()) }
}

#[test]
fn the_harness_catches_wrong_values_and_new_poison() {
    let module = |body: &str| read(&format!("define i1 @f(i1 %a, i1 %b) {{\n %r = {body}\n ret i1 %r\n}}"));
    let (logical, bitwise) = (module("select i1 %a, i1 %b, i1 false"), module("and i1 %a, %b"));
    assert_eq!(compare(&bitwise, &logical, "f", 1), Ok(()));
    assert!(compare(&logical, &bitwise, "f", 1).unwrap_err().contains("but is [poison]"));
    assert!(compare(&bitwise, &module("or i1 %a, %b"), "f", 1).is_err());
}

/// The printed module and the remarks, one a line.
pub fn transform_and_remark(passes: &str, source: &str) -> (String, String) {
    let (names, mut remarks): (Vec<&str>, _) = (passes.split(',').collect(), String::new());
    let text = transform_with(source, |pipeline, module| {
        let report = Pipeline { collect_remarks: true, ..pipeline }.run(module, &names)?;
        report.remarks.iter().for_each(|remark| remarks += &format!("{}\n", remark.message));
        Ok(())
    });
    (text, remarks)
}

/// Checks how often each piece of text occurs.
#[track_caller]
pub fn assert_counts(text: &str, expected: &[(&str, usize)]) {
    for &(piece, count) in expected {
        assert_eq!(text.matches(piece).count(), count, "`{piece}` in:\n{text}");
    }
}
