//! A generated program means the same once it is printed and read back.
#![no_main]

libfuzzer_sys::fuzz_target!(|program: comber_programs::Program| {
    comber_properties::assert_family("print", &program, 1);
});
