//! Any bytes are refused or compiled, with no internal error.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    comber_properties::check_any_input(bytes).unwrap();
});
