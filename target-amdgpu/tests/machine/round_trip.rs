//! Every row survives the way through bytes and through text.

use crate::samples::{samples, targets};
use comber_target_amdgpu::isa::{self, Op};

#[test]
fn decoding_inverts_encoding() {
    for target in targets() {
        for sample in samples(&target) {
            let mut bytes = Vec::new();
            isa::encode(&sample, &target, &mut bytes);
            let decoded = isa::decode(&bytes, &target).unwrap_or_else(|error| panic!("{sample:?}: {error}"));
            assert_eq!([decoded.inst].into_iter().chain(decoded.dual).collect::<Vec<_>>(), sample);
            assert_eq!(decoded.size, bytes.len());
            assert_eq!(isa::encoded_size(&sample, sample.len() - 1, &target) as usize, bytes.len());
            assert!(isa::decode(&bytes[..bytes.len() - 4], &target).is_err(), "{sample:?} decodes when cut short");
        }
    }
}

#[test]
fn parsing_inverts_printing() {
    for target in targets() {
        for sample in samples(&target) {
            let mut text = String::new();
            sample.iter().for_each(|inst| isa::print(inst, &target, &mut text));
            assert_eq!(isa::parse_lines(&text, &target), Ok(sample), "{text} on {}", target.chip.name);
        }
    }
}

#[test]
fn swapping_twice_changes_nothing() {
    for &op in Op::ALL {
        assert_eq!(op.swapped().map_or(Some(op), Op::swapped), Some(op));
    }
}

#[test]
fn damaged_text_and_bytes_give_an_error_or_a_legal_instruction() {
    for target in targets() {
        for (number, sample) in samples(&target).into_iter().enumerate().step_by(7) {
            let (mut text, mut bytes) = (String::new(), Vec::new());
            sample.iter().for_each(|inst| isa::print(inst, &target, &mut text));
            text.replace_range(
                number % text.len()..=number % text.len(),
                ["", "9", "[", "-", ",", "é", "99999999999"][number / 7 % 7],
            );
            isa::encode(&sample, &target, &mut bytes);
            let bit = number % (8 * bytes.len());
            bytes[bit / 8] ^= 1 << (bit % 8);

            if let Ok(insts) = isa::parse_lines(&text, &target) {
                let mut again = Vec::new();
                isa::encode(&insts, &target, &mut again);
                assert_eq!(isa::decode(&again, &target).map(|decoded| decoded.inst.op), Ok(insts[0].op), "{text}");
            }
            if let Ok(decoded) = isa::decode(&bytes, &target) {
                assert!(decoded.size <= bytes.len());
            }
        }
    }
}
