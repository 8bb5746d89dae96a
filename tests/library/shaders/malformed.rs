//! Modules that are wrong get an error with a word offset, and never a fault of comber's own.

use comber::{Emit, ErrorKind, Level};

use super::*;

const HEADER_WORDS: usize = 5;
const MUTANTS_OF_EACH: usize = 250;
const OP_TYPE_ARRAY: u32 = 28;
const OP_CONSTANT_NULL: u32 = 46;
const OP_FUNCTION: u32 = 54;
const OP_FUNCTION_CALL: u32 = 57;
const OP_F_ADD: u32 = 129;

/// The word offset of each instruction.
fn starts(words: &[u32]) -> Vec<usize> {
    let next = |&start: &usize| Some(start + (words[start] >> 16) as usize).filter(|&next| next < words.len());
    std::iter::successors(Some(HEADER_WORDS), next).collect()
}

fn find(words: &[u32], opcode: u32) -> impl DoubleEndedIterator<Item = usize> + use<> {
    let found: Vec<_> = starts(words).into_iter().filter(|&start| words[start] & 0xffff == opcode).collect();
    found.into_iter()
}

#[track_caller]
fn assert_refused(words: &[u32], word: usize, reason: &str) {
    let mut compiler =
        compiler(|options| options.entry_point = (words.len() == ENTRIES.len() / 4).then(|| "denormals".into()));
    let error = compiler.compile("a.spv", &word_bytes(words)).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Input, Some(4 * word)), "{error}");
    assert!(
        error.to_string().starts_with(&format!("a.spv: word {word}: ")) && error.message().contains(reason),
        "{error}"
    );
}

#[test]
fn each_fault_is_named_at_its_word() {
    let words = to_words(BLUR);
    let sum = find(&words, OP_F_ADD).next().unwrap();
    for (changed, value, word, reason) in [
        (1, 0x0001_0700, 1, "SPIR-V 1.7 is not supported"),
        (3, u32::MAX, 3, "the id bound"),
        (sum, OP_F_ADD, sum, "a length of zero"),
        (sum, 0xffff_0000 | OP_F_ADD, sum, "runs past the end"),
        (sum, 5 << 16 | 9, sum, "the opcode 9 is unknown"),
        (sum, 5 << 16 | 207, sum, "OpDPdx is not supported"),
        (sum, 5 << 16 | 128, sum, "OpIAdd needs an integer"),
        (sum + 3, 9999, sum, "OpFAdd uses %9999, which is not defined"),
    ] {
        let mut mutant = words.clone();
        mutant[changed] = value;
        assert_refused(&mutant, word, reason);
    }
    assert_refused(&words[..sum], sum, "the module ends inside a function");
}

#[test]
fn recursion_and_huge_values_are_refused() {
    let mut words = to_words(ENTRIES);
    let call = find(&words, OP_FUNCTION_CALL).next().unwrap();
    words[call + 3] = words[find(&words, OP_FUNCTION).rfind(|&start| start < call).unwrap() + 2];
    assert_refused(&words, call, "is recursive");

    let mut words = to_words(ENTRIES);
    let [array, null] = [OP_TYPE_ARRAY, OP_CONSTANT_NULL].map(|opcode| find(&words, opcode).next().unwrap());
    // The constant before the array's type is the bits of a float, which make a long length once it is an integer.
    (words[array - 3], words[array + 3]) = (words[array + 2], words[array - 2]);
    words[null + 1] = words[array + 1];
    assert_refused(&words, null, "expands the shader beyond");
}

#[test]
fn no_mutant_is_a_fault_of_the_compiler() {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let mut outcomes = [0; 2];
    for module in [BLUR, BOUNDS, ENTRIES, FLOW, IMAGES, LAYOUT, MATH, SUBGROUPS] {
        let mut compiler = compiler(|options| {
            options.entry_point = (module == ENTRIES).then(|| "integers".into());
            (options.level, options.emit, options.robust_buffer_access) = (Level::O0, Emit::Graph, module == BOUNDS);
        });
        let (original, starts) = (to_words(module), starts(&to_words(module)));
        for _ in 0..MUTANTS_OF_EACH {
            let mut words = original.clone();
            let (start, anywhere) = (starts[below(starts.len())], 1 + below(words.len() - 1));
            match below(4) {
                0 => words[start] = words[start] & !0xffff | below(404) as u32,
                1 => words[anywhere] ^= 1 << below(32),
                _ => words[start + below(original[start] as usize >> 16)] = below(original[3] as usize) as u32,
            }
            let outcome = compiler.compile("mutant.spv", &word_bytes(&words));
            if let Err(error) = &outcome {
                assert!(error.kind() == ErrorKind::Input && error.offset().is_some(), "{error}");
            }
            outcomes[usize::from(outcome.is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > MUTANTS_OF_EACH), "{outcomes:?}");
}
