//! `comber_output`: a compiled module, with its kernels laid out as C structs.

use std::ffi::{CString, c_char};

use crate::arguments::c_string;

pub struct Output {
    bytes: Vec<u8>,
    kernels: Vec<(Kernel, Vec<Argument>)>,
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

impl From<comber::Output> for Output {
    fn from(output: comber::Output) -> Self {
        let mut strings = Vec::new();
        let mut keep = |text: &str| {
            strings.push(c_string(text));
            strings[strings.len() - 1].as_ptr()
        };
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
        Self { kernels: output.kernels.iter().map(describe).collect(), bytes: output.bytes, _strings: strings }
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
pub extern "C" fn comber_output_free(_: Option<Box<Output>>) {}
