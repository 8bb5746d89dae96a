//! A generated program, compiled in a few configurations, runs as it is interpreted.
#![no_main]

libfuzzer_sys::fuzz_target!(|program: comber_programs::Program| {
    comber_properties::assert_families(&["run"], &program, 2);
});
