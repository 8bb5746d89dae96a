//! Disassembles a function, with each instruction's address and each branch's target.

use comber_target_amdgpu::isa::{self, Decoded};
use comber_target_amdgpu::target::Target;

use super::file::Function;

const DWORD: usize = 4;

/// What does not decode is shown as data, a dword at a time.
pub fn disassemble(function: &Function<'_>, target: &Target) -> String {
    let (mut out, mut offset) = (String::new(), 0);
    while let Some(first) = function.code[offset..].first_chunk::<DWORD>() {
        let address = function.address.wrapping_add(offset as u64);
        out += &format!("  {address:6x}:  ");
        let size = match isa::decode(&function.code[offset..], target) {
            Ok(Decoded { inst, dual, size }) => {
                [inst].iter().chain(&dual).for_each(|half| isa::print(half, target, &mut out));
                if inst.op.is_relative_branch() {
                    let distance = DWORD as i64 * (1 + i64::from(inst.imm as i16));
                    out += &format!("  ; to {:x}", address.wrapping_add_signed(distance));
                }
                size
            }
            Err(_) => {
                out += &format!(".long {:#010x}", u32::from_le_bytes(*first));
                DWORD
            }
        };
        out.push('\n');
        offset += size;
    }
    out
}
