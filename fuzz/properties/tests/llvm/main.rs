//! LLVM as the judge of the generator, the interpreter and the emulator together.

use comber_programs::Program;
use comber_properties::{Case, Kind, Property};

#[test]
fn llvms_code_runs_as_the_interpreter_says() {
    const PROGRAMS: u64 = 60;
    let mut agreed = 0;
    for seed in 0..PROGRAMS {
        let case = Case::new(Program::from_seed(seed).text()).unwrap();
        let property: Property =
            format!("llvm={},O2", ["gfx1010,wave64", "gfx1030,wave32", "gfx1100,wave32"][seed as usize % 3])
                .parse()
                .unwrap();
        match property.check(&case) {
            Ok(()) => agreed += 1,
            // LLVM crashes on a few valid programs, such as those with vectors of odd widths.
            Err(finding) => assert_eq!(finding.kind, Kind::Refused, "seed {seed}, {property}: {finding}"),
        }
    }
    assert!(agreed >= PROGRAMS * 9 / 10, "LLVM compiled only {agreed}");
}
