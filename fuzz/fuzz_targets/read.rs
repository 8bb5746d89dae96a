//! Any bytes are refused or compiled, with no internal error.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    comber_properties::check_any_input(bytes).unwrap();
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let text = std::str::from_utf8(&buffer[..size]).ok().filter(|_| !seed.is_multiple_of(3));
    match text.map(|text| comber_properties::mutate_words(text, seed.into())).filter(|text| text.len() <= most) {
        Some(text) => {
            buffer[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(buffer, size, most),
    }
});
