//! A generated program verifies and means the same after each of some passes.
#![no_main]

libfuzzer_sys::fuzz_target!(|program: comber_programs::Program| {
    comber_properties::assert_family("passes", &program, 10);
});
