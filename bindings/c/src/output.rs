//! `comber_output`: a compiled module, with its kernels and reflection laid out as C structs.

use std::ffi::{CString, c_char};

use crate::arguments::c_string;

pub struct Output {
    bytes: Vec<u8>,
    kernels: Vec<(Kernel, Vec<Argument>)>,
    shader: Option<(Reflection, Vec<ShaderArgument>)>,
    /// What the structs point to.
    _strings: Vec<CString>,
}

#[repr(C)]
pub struct Kernel {
    name: *const c_char,
    kernarg_bytes: u32,
    kernarg_align: u32,
    max_work_group_size: u32,
    wave_size: u32,
    vgprs: u32,
    sgprs: u32,
    lds_bytes: u32,
    scratch_bytes: u32,
    occupancy: u32,
    has_dynamic_stack: bool,
}

#[repr(C)]
pub struct Argument {
    name: *const c_char,
    kind: *const c_char,
    offset: u32,
    size: u32,
}

#[repr(C)]
pub struct Reflection {
    workgroup_size: [u32; 3],
}

#[repr(C)]
pub struct ShaderArgument {
    name: *const c_char,
    kind: *const c_char,
    set: u32,
    binding: u32,
    element: u32,
    offset: u32,
    size: u32,
    has_binding: bool,
    is_writable: bool,
}

impl ShaderArgument {
    fn new(argument: &comber::reflection::Argument, keep: &mut impl FnMut(&str) -> *const c_char) -> Self {
        let (set, binding) = argument.binding.unwrap_or_default();
        Self {
            name: keep(&argument.name),
            kind: keep(argument.kind.name()),
            set,
            binding,
            element: argument.element,
            offset: argument.offset,
            size: argument.size,
            has_binding: argument.binding.is_some(),
            is_writable: argument.is_writable,
        }
    }
}

impl From<comber::Output> for Output {
    fn from(output: comber::Output) -> Self {
        let mut strings = Vec::new();
        let mut keep = |text: &str| {
            strings.push(c_string(text));
            strings[strings.len() - 1].as_ptr()
        };
        let shader = output.reflection.as_ref().map(|reflection| {
            let arguments: Vec<_> = reflection.arguments.iter().map(|it| ShaderArgument::new(it, &mut keep)).collect();
            (Reflection { workgroup_size: reflection.workgroup_size }, arguments)
        });
        let describe = |kernel: &comber::Kernel| {
            let argument = |it: &comber::KernelArgument| Argument {
                name: keep(&it.name),
                kind: keep(it.kind),
                offset: it.offset,
                size: it.size,
            };
            let arguments = kernel.arguments.iter().map(argument).collect();
            let kernel = Kernel {
                name: keep(&kernel.name),
                kernarg_bytes: kernel.kernarg_bytes,
                kernarg_align: kernel.kernarg_align,
                max_work_group_size: kernel.max_work_group_size,
                wave_size: kernel.wave_size,
                vgprs: kernel.vgprs,
                sgprs: kernel.sgprs,
                lds_bytes: kernel.lds_bytes,
                scratch_bytes: kernel.scratch_bytes,
                occupancy: kernel.occupancy,
                has_dynamic_stack: kernel.has_dynamic_stack,
            };
            (kernel, arguments)
        };
        Self { kernels: output.kernels.iter().map(describe).collect(), shader, bytes: output.bytes, _strings: strings }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_output_bytes(output: Option<&Output>) -> *const u8 {
    output.map_or(std::ptr::null(), |output| output.bytes.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_output_size(output: Option<&Output>) -> usize {
    output.map_or(0, |output| output.bytes.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_output_kernel(output: Option<&Output>, index: usize) -> Option<&Kernel> {
    Some(&output?.kernels.get(index)?.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_output_argument(output: Option<&Output>, kernel: usize, index: usize) -> Option<&Argument> {
    output?.kernels.get(kernel)?.1.get(index)
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_output_reflection(output: Option<&Output>) -> Option<&Reflection> {
    Some(&output?.shader.as_ref()?.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_output_shader_argument(output: Option<&Output>, index: usize) -> Option<&ShaderArgument> {
    output?.shader.as_ref()?.1.get(index)
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_output_free(_: Option<Box<Output>>) {}
