//! Bytes that decode to an instruction encode to themselves.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    comber_properties::check_encoding(bytes).unwrap();
});
