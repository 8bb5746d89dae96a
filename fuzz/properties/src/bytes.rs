//! The properties of raw bytes: for the readers, and for the instruction decoder.

use comber::{Compiler, Emit, ErrorKind};
use comber_target_amdgpu::isa::{self, Op, Operand};
use comber_target_amdgpu::target::{CHIPS, Target};

use crate::{Configuration, Finding, Kind};

/// Any input is refused or compiled, with no internal error; what is printed of it can be read again.
pub fn check_any_input(bytes: &[u8]) -> Result<(), Finding> {
    let configurations = Configuration::all();
    let compile = |emit, source: &[u8]| {
        let mut options = configurations[bytes.len() % configurations.len()].options();
        options.emit = emit;
        Compiler::new(options)?.compile("input", source).map(|output| output.bytes)
    };
    let internal = |error| Finding::new(Kind::Internal, error);
    for emit in [Emit::Ir, Emit::CodeObject] {
        match compile(emit, bytes) {
            Ok(text) if emit == Emit::Ir => drop(compile(emit, &text).map_err(internal)?),
            Err(error) if error.kind() != ErrorKind::Input => return Err(internal(error)),
            _ => {}
        }
    }
    Ok(())
}

/// On every chip, what decodes encodes to the same bytes. Gives the number of targets on which the bytes decode.
pub fn check_encoding(bytes: &[u8]) -> Result<usize, Finding> {
    let targets =
        CHIPS.iter().flat_map(|chip| chip.wave_sizes().iter().map(move |&wave| Target { chip, wave, cu_mode: false }));
    let mut decodable = 0;
    for (target, decoded) in targets.filter_map(|target| Some((target, isa::decode(bytes, &target).ok()?))) {
        let (insts, mut encoded): (Vec<_>, _) = ([decoded.inst].into_iter().chain(decoded.dual).collect(), Vec::new());
        isa::encode(&insts, &target, &mut encoded);
        if decoded.inst.op == Op::exp {
            // The hardware ignores the byte of a source that is off.
            let ignored = (4..).zip(decoded.inst.src).filter(|&(_, source)| source == Operand::NONE);
            ignored.for_each(|(byte, _)| encoded[byte] = bytes[byte]);
        }
        if Some(&encoded[..]) != bytes.get(..decoded.size) {
            return Err(Finding::new(
                Kind::WrongResult,
                format_args!("{}: {bytes:02x?} becomes {encoded:02x?}", target.chip.name),
            ));
        }
        decodable += 1;
    }
    Ok(decodable)
}
