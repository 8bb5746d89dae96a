//! A generated program verifies and means the same after each of some passes, and once it is printed and read back.
#![no_main]

libfuzzer_sys::fuzz_target!(|program: comber_programs::Program| {
    comber_properties::assert_families(&["passes", "print"], &program, 10);
});
