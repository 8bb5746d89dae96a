//! Writes the smallest code object that loads, without the compiler's own writer.
//!
//! Its addresses are its file offsets. It has the kernel `k`, the eight-byte global `counter`, and a relocation
//! that points the global `pointer` at `counter`.

const DYNSYM: usize = 0x400;
const DYNSTR: usize = 0x480;
const HASH: usize = 0x4c0;
const RELA: usize = 0x500;
const DESCRIPTOR: usize = 0x540;
const NOTE: usize = 0x580;
pub const DATA: usize = 0xf00;
pub const TEXT: usize = 0x1000;
/// From the descriptor to the first instruction.
pub const ENTRY_OFFSET: u32 = (TEXT - DESCRIPTOR) as u32;

const NAMES: &[u8] = b"\0k.kd\0counter\0pointer\0";

/// Little-endian fields, each as its width in bytes and its value.
fn fields(fields: &[(usize, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(width, value)| (value as u64).to_le_bytes().into_iter().take(width)).collect()
}

fn segment(kind: usize, permissions: usize, start: usize, size: usize) -> Vec<u8> {
    fields(&[(4, kind), (4, permissions), (8, start), (8, start), (8, start), (8, size), (8, size), (8, 4)])
}

fn section(kind: usize, start: usize, size: usize, link: usize) -> Vec<u8> {
    const ALLOCATED: usize = 2;
    fields(&[(4, 0), (4, kind), (8, ALLOCATED), (8, start), (8, start), (8, size), (4, link), (4, 0), (8, 4), (8, 0)])
}

fn symbol(name: usize, value: usize, size: usize) -> Vec<u8> {
    const GLOBAL_OBJECT: usize = 0x11;
    fields(&[(4, name), (1, GLOBAL_OBJECT), (1, 0), (2, 1), (8, value), (8, size)])
}

pub fn code_object(flags: usize, descriptor: &[u8], metadata: &[u8], code: &[u8]) -> Vec<u8> {
    let note = [&fields(&[(4, 7), (4, metadata.len()), (4, 32)])[..], b"AMDGPU\0\0", metadata].concat();
    let segments = [
        segment(1, 4, 0, DATA),
        segment(1, 6, DATA, 16),
        segment(1, 5, TEXT, code.len()),
        segment(4, 4, NOTE, note.len().next_multiple_of(4)),
    ];
    let sections = [
        vec![0; 64],
        section(11, DYNSYM, 96, 2),
        section(3, DYNSTR, NAMES.len(), 0),
        section(5, HASH, 28, 1),
        section(4, RELA, 24, 1),
    ];
    let header = [
        b"\x7fELF\x02\x01\x01\x40\x04\0\0\0\0\0\0\0".to_vec(),
        fields(&[(2, 3), (2, 224), (4, 1), (8, 0), (8, 64), (8, 64 + 56 * segments.len()), (4, flags)]),
        fields(&[(2, 64), (2, 56), (2, segments.len()), (2, 64), (2, sections.len()), (2, 2)]),
        segments.concat(),
        sections.concat(),
    ];
    let symbols = [vec![0; 24], symbol(1, DESCRIPTOR, 64), symbol(6, DATA, 8), symbol(14, DATA + 8, 8)];
    // One bucket, whose chain runs from the last symbol to the first.
    let hash = fields(&[1, 4, 3, 0, 0, 1, 2].map(|word| (4, word)));
    let relocation = fields(&[(8, DATA + 8), (4, 3), (4, 2), (8, 0)]);

    let mut file = vec![0; TEXT + code.len()];
    let parts: [(usize, &[u8]); 8] = [
        (0, &header.concat()),
        (DYNSYM, &symbols.concat()),
        (DYNSTR, NAMES),
        (HASH, &hash),
        (RELA, &relocation),
        (DESCRIPTOR, descriptor),
        (NOTE, &note),
        (TEXT, code),
    ];
    for (start, bytes) in parts {
        file[start..][..bytes.len()].copy_from_slice(bytes);
    }
    file
}
