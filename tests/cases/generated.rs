//! The fuzzers' properties on fixed seeds, and the tools that they rest on.

use std::ops::Range;

use comber_programs::{Program, reduce};
use comber_properties::{Case, Kind, assert_families, check_any_input, check_encoding, mutate_words};

fn check_family(family: &str, seeds: Range<u64>, each: usize) {
    seeds.for_each(|seed| assert_families(&[family], &Program::from_seed(seed), each));
}

#[test]
fn programs_survive_printing() {
    check_family("print", 0..60, 1);
}

#[test]
fn programs_survive_passes_in_any_order() {
    check_family("passes", 100..200, 10);
}

/// The generator checks that itself, so many more programs can be tried than can be run.
#[test]
fn no_poison_reaches_a_branch() {
    assert!((0..3000).all(|seed| Program::from_seed_within(seed, 1500).text().contains("@test")));
}

#[test]
fn programs_run_as_interpreted() {
    check_family("run", 200..400, 4);
}

#[test]
fn any_bytes_give_a_program_with_one_result_and_no_race() {
    let patterns = [vec![], vec![0xff; 7], vec![0xff; 4000], (0..=255).cycle().take(3000).collect()];
    let programs = patterns.iter().map(|bytes| Program::from_bytes(bytes)).chain((400..430).map(Program::from_seed));
    for program in programs {
        let check = || {
            let case = Case::new(program.text())?;
            case.expected(64)?;
            case.check_race_free()
        };
        check().unwrap_or_else(|finding| panic!("{finding}\n{program:?}"));
    }
}

#[test]
fn a_kernel_whose_result_is_open_is_no_fair_case() {
    let kernel = |body: &str| {
        Case::new(&format!("define amdgpu_kernel void @k(ptr addrspace(1) %out) {{\n{body}\nret void\n}}")).unwrap()
    };
    let racing = kernel("%id = call i32 @llvm.amdgcn.workitem.id.x()\nstore i32 %id, ptr addrspace(1) %out");
    assert!(racing.check_race_free().is_err_and(|finding| finding.message.contains("data race")));
    let wavering = kernel("%c = freeze i1 poison\nbr i1 %c, label %a, label %a\na:");
    assert!(wavering.expected(32).is_err_and(|finding| finding.kind == Kind::BadCase));
}

#[test]
fn reduction_keeps_the_cause_and_little_else() {
    let has_cause = |text: &str| text.contains(" = phi i1 ");
    let program =
        (0..).map(Program::from_seed).find(|it| has_cause(it.text()) && it.text().lines().count() > 200).unwrap();
    let reduced = reduce(program.text().as_bytes(), &mut |text| has_cause(text)).unwrap().unwrap();
    assert!(has_cause(&reduced) && reduced.starts_with("; launch:"), "{reduced}");
    assert!(reduced.lines().filter(|line| line.starts_with("  ")).count() <= 20, "{reduced}");
    assert_eq!(reduce(program.text().as_bytes(), &mut |_| false), Ok(None));
}

#[test]
fn damaged_programs_are_refused_or_compiled() {
    for seed in 500..540 {
        let program = Program::from_seed(seed);
        for step in 1..=10 {
            check_any_input(mutate_words(program.text(), 10 * seed + step).as_bytes())
                .unwrap_or_else(|finding| panic!("seed {seed}, step {step}: {finding}"));
        }
    }
}

#[test]
fn bytes_that_decode_encode_to_themselves() {
    const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
    let words = std::iter::successors(Some(1u128), |word| Some(word.wrapping_mul(MULTIPLIER).rotate_left(64) ^ 1));
    let decodable: usize = words.take(20_000).map(|word| check_encoding(&word.to_le_bytes()).unwrap()).sum();
    assert!(decodable > 10_000, "only {decodable} decode");
}

#[test]
fn an_export_decodes_whatever_its_unused_sources_hold() {
    assert_ne!(check_encoding(&[0x01, 0x03, 0x00, 0xc4, 0xff, 0x7e, 0xff, 0xff]).unwrap(), 0);
}
