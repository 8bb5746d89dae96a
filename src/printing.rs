//! The outputs that show IR as text. Without the feature `formats`, options that ask for one are refused.

#[cfg(feature = "formats")]
pub use with_formats::{costs, module, printer};
#[cfg(not(feature = "formats"))]
pub use without_formats::{costs, module, printer};

#[cfg(feature = "formats")]
mod with_formats {
    use comber_core::Module;
    use comber_formats::llvm_text;
    use comber_passes::Printer;
    use comber_target_amdgpu::cost::{self, AmdgpuCosts};

    use crate::{Emit, Options};

    pub fn printer(options: &Options) -> Option<Printer<'_>> {
        let after = &options.print_after;
        (!after.is_empty()).then_some(Printer { after, print: llvm_text::write_function })
    }

    pub fn module(module: &Module, options: &Options) -> String {
        if options.emit == Emit::Graph { llvm_text::write_graph(module) } else { llvm_text::write(module) }
    }

    pub fn costs(module: &Module, costs: &AmdgpuCosts, options: &Options) -> String {
        let mut out = String::new();
        for function in &module.functions {
            let name = &module.globals[function.id].name;
            let mut writer = llvm_text::InstructionWriter::new(&module.globals, function);
            let mut write_instruction = |out: &mut String, inst| out.push_str(&writer.write(inst));
            cost::write_report(&mut out, name, function, costs, options.cost_kind.to_ir(), &mut write_instruction)
                .expect("writing to a string cannot fail");
        }
        out
    }
}

#[cfg(not(feature = "formats"))]
mod without_formats {
    use comber_core::Module;
    use comber_passes::Printer;
    use comber_target_amdgpu::cost::AmdgpuCosts;

    use crate::Options;

    pub fn printer(_: &Options) -> Option<Printer<'_>> {
        None
    }

    pub fn module(_: &Module, _: &Options) -> String {
        unreachable!("`Options::check` refuses it")
    }

    pub fn costs(_: &Module, _: &AmdgpuCosts, _: &Options) -> String {
        unreachable!("`Options::check` refuses it")
    }
}
