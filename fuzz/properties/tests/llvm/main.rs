//! LLVM as the judge of the generator, the interpreter and the emulator together.

use comber_programs::Program;
use comber_properties::{Case, Kind, Property};

const FIRST_OPINIONS: [&str; 3] = ["llvm=gfx1010,wave64,O2", "llvm=gfx1030,wave32,O2", "llvm=gfx1100,wave32,O2"];
/// LLVM 22 miscompiles a few programs: on RDNA 1 and 2 an `inreg` argument overwrites the scratch resource, and when
/// optimising it may drop the code beside an endless loop. One of these builds must then side with the interpreter.
const SECOND_OPINIONS: [&str; 2] = ["llvm=gfx1100,wave32,O2", "llvm=gfx1100,wave32,O0"];

/// LLVM 22 lets the exponent wrap when an integer is too large for a `float`, in every build.
fn converts_a_huge_integer(text: &str) -> bool {
    let width = |operand: &str| operand.split(' ').next()?.parse::<u32>().ok();
    text.split("itofp i").skip(1).filter_map(width).any(|width| width > 128)
}

#[test]
fn llvms_code_runs_as_the_interpreter_says() {
    const PROGRAMS: usize = 60;
    let mut agreed = 0;
    for (seed, opinion) in (0..).zip(FIRST_OPINIONS.iter().cycle()).take(PROGRAMS) {
        let program = Program::from_seed(seed);
        let case = Case::new(program.text()).unwrap();
        let check = |opinion: &str| opinion.parse::<Property>().unwrap().check(&case);
        match check(opinion) {
            Ok(()) => agreed += 1,
            // LLVM crashes on a few valid programs, such as those with vectors of odd widths.
            Err(finding) if finding.kind == Kind::Refused => {}
            Err(_) if converts_a_huge_integer(program.text()) => {}
            Err(finding) => {
                assert!(SECOND_OPINIONS.iter().any(|it| check(it).is_ok()), "seed {seed}, {opinion}: {finding}");
            }
        }
    }
    assert!(agreed >= PROGRAMS * 4 / 5, "LLVM's first build agreed on only {agreed}");
}
