//! A module as assembly, from which `llvm-mc` makes the same code, descriptors and metadata as the object writers.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use comber_core::{Global, GlobalId, Globals};
use object::elf;

use super::data::DeviceVariable;
use super::elf::{Section, WORD_BYTES};
use super::program::{self, EndPadding};
use super::{CompiledFunction, Description, Program, descriptor};
use crate::abi::Platform;

const BYTES_PER_LINE: usize = 16;

/// A symbol's name, in quotes if the assembler needs them.
pub struct SymbolName<'a>(pub &'a str);

impl Display for SymbolName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$');
        let starts_like_a_name =
            self.0.trim_start_matches('.').starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        if starts_like_a_name && self.0.chars().all(is_plain) {
            return out.write_str(self.0);
        }
        write!(out, "\"{}\"", self.0.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
    }
}

pub fn write(program: &Program<'_>, variables: &[DeviceVariable<'_>], description: &Description<'_>) -> String {
    let mut out = String::with_capacity(program.functions.iter().map(|function| function.assembly.len()).sum());
    print_module(program, variables, description, &mut out).expect("writing to a string cannot fail");
    out
}

fn print_module(
    program: &Program<'_>,
    variables: &[DeviceVariable<'_>],
    description: &Description<'_>,
    out: &mut String,
) -> fmt::Result {
    let globals = program.plan.globals;
    let is_hsa = program.plan.platform == Platform::Hsa;
    writeln!(out, "\t.{} \"{}\"", if is_hsa { "amdgcn_target" } else { "amd_amdgpu_isa" }, program.target_name())?;
    if is_hsa {
        writeln!(out, "\t.amdhsa_code_object_version {}", program.plan.code_object_version)?;
    }
    for (index, function) in program.functions.iter().enumerate() {
        print_function(function, index, out)?;
    }
    if let Some(EndPadding { word, line, bytes }) = program.end_padding() {
        writeln!(out, "\n\t.text\n\t.p2alignl {}, {word:#x}", line.ilog2())?;
        writeln!(out, "\t.fill {}, 4, {word:#x}", bytes / 4)?;
    }
    for variable in variables {
        print_variable(globals, variable, out)?;
    }
    for (alias, target, offset) in program.aliases() {
        print_linkage(&globals[alias], out)?;
        writeln!(out, "\t.set {}, {}{offset:+}", SymbolName(&globals[alias].name), SymbolName(&globals[target].name))?;
    }
    for id in undefined_names(program, variables) {
        print_linkage(&globals[id], out)?;
    }
    writeln!(out, "\n\t.section \"{}\",\"\",@progbits", Section::GnuStack.name())?;
    match description {
        Description::Metadata(metadata) => {
            let directive = if is_hsa { "amdgpu_metadata" } else { "amdgpu_pal_metadata" };
            writeln!(out, "\t.{directive}\n---")?;
            metadata.print(0, out)?;
            writeln!(out, "...\n\t.end_{directive}")
        }
        Description::Registers(words) => {
            writeln!(out, "\t.section {},\"\",@progbits", Section::Config.name())?;
            words.iter().try_for_each(|word| writeln!(out, "\t.long {word}"))
        }
    }
}

fn undefined_names(program: &Program<'_>, variables: &[DeviceVariable<'_>]) -> BTreeSet<GlobalId> {
    let fixups = program.functions.iter().flat_map(|function| &function.fixups);
    let in_data = variables.iter().flat_map(|variable| variable.relocations).map(|address| address.target);
    let named = fixups.map(|fixup| GlobalId(fixup.reference.symbol)).chain(in_data);
    named.filter(|&id| !program.plan.is_defined(id)).collect()
}

fn print_linkage(global: &Global, out: &mut String) -> fmt::Result {
    let name = SymbolName(&global.name);
    match program::visibility(global) {
        elf::STV_HIDDEN => writeln!(out, "\t.hidden {name}")?,
        elf::STV_PROTECTED => writeln!(out, "\t.protected {name}")?,
        _ => {}
    }
    match program::binding(global) {
        elf::STB_GLOBAL => writeln!(out, "\t.globl {name}"),
        elf::STB_WEAK => writeln!(out, "\t.weak {name}"),
        _ => Ok(()),
    }
}

fn print_function(function: &CompiledFunction<'_>, index: usize, out: &mut String) -> fmt::Result {
    let name = SymbolName(&function.global().name);
    writeln!(out, "\n\t.text")?;
    print_linkage(function.global(), out)?;
    writeln!(out, "\t.p2align {}\n\t.type {name},@function\n{name}:", function.align().ilog2())?;
    writeln!(out, "{}.Lfunc_end{index}:\n\t.size {name}, .Lfunc_end{index}-{name}", function.assembly)?;
    if function.context.is_kernel {
        print_section(Section::Rodata, descriptor::SIZE as u64, out)?;
        match function.context.platform {
            Platform::Hsa => descriptor::print(function, out)?,
            _ => descriptor::print_words(function, out)?,
        }
    }
    Ok(())
}

fn print_section(section: Section, align: u64, out: &mut String) -> fmt::Result {
    let flags = if section.is_writable() { "aw" } else { "a" };
    let kind = if section.is_in_file() { "progbits" } else { "nobits" };
    writeln!(out, "\n\t.section {},\"{flags}\",@{kind}\n\t.p2align {}, 0", section.name(), align.ilog2())
}

fn print_variable(globals: &Globals, variable: &DeviceVariable<'_>, out: &mut String) -> fmt::Result {
    let name = SymbolName(&globals[variable.id].name);
    print_section(variable.section, variable.align, out)?;
    print_linkage(&globals[variable.id], out)?;
    writeln!(out, "\t.type {name},@object\n{name}:")?;
    let mut addresses = variable.relocations.to_vec();
    addresses.sort_unstable_by_key(|address| address.offset);
    let mut printed = 0;
    for address in addresses {
        print_bytes(&variable.bytes[printed..address.offset as usize], out)?;
        writeln!(out, "\t.quad {}{:+}", SymbolName(&globals[address.target].name), address.addend)?;
        printed = (address.offset + WORD_BYTES) as usize;
    }
    print_bytes(&variable.bytes[printed..], out)?;
    if variable.bytes.is_empty() {
        writeln!(out, "\t.zero {}", variable.size)?;
    }
    writeln!(out, "\t.size {name}, {}", variable.size)
}

fn print_bytes(bytes: &[u8], out: &mut String) -> fmt::Result {
    for line in bytes.chunks(BYTES_PER_LINE) {
        write!(out, "\t.byte {}", line[0])?;
        line[1..].iter().try_for_each(|byte| write!(out, ", {byte}"))?;
        out.push('\n');
    }
    Ok(())
}
