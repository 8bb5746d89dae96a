//! One launch in the emulator, on copies of the caller's buffers.

use std::panic::{AssertUnwindSafe, catch_unwind};

use comber::emulator::{Argument, CodeObject, Launch, Statistics};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

pyo3::import_exception!(comber._errors, Fault);

/// What each buffer holds afterwards, the instructions executed and the cycles estimated.
type Launched<'py> = (Vec<Option<Bound<'py, PyBytes>>>, u64, u64);

/// Each argument is its form, and the bytes or the number that the form takes.
#[pyfunction]
pub fn run<'py>(
    python: Python<'py>,
    code: &[u8],
    kernel: Option<&str>,
    shape: [[u32; 3]; 2],
    arguments: Vec<(String, Bound<'py, PyAny>)>,
    instruction_limit: Option<u64>,
) -> PyResult<Launched<'py>> {
    let mut arguments =
        arguments.iter().map(|(form, payload)| argument(form, payload)).collect::<PyResult<Vec<_>>>()?;
    let mut launch = Launch::new(shape[0], shape[1]);
    launch.instruction_limit = instruction_limit.unwrap_or(launch.instruction_limit);
    let outcome = python.detach(|| catch_unwind(AssertUnwindSafe(|| emulate(code, kernel, &launch, &mut arguments))));
    let statistics = outcome.unwrap_or_else(|_| Err("internal error in comber".into())).map_err(Fault::new_err)?;
    let contents = |argument: &Argument| match argument {
        Argument::Buffer(bytes) => Some(PyBytes::new(python, bytes)),
        _ => None,
    };
    Ok((arguments.iter().map(contents).collect(), statistics.instructions, statistics.cycles))
}

fn argument(form: &str, payload: &Bound<'_, PyAny>) -> PyResult<Argument> {
    Ok(match form {
        "buffer" => Argument::Buffer(payload.extract::<&[u8]>()?.to_vec()),
        "value" => Argument::Value(payload.extract::<&[u8]>()?.to_vec()),
        "same" => Argument::SameBuffer(payload.extract()?),
        "lds" => Argument::Lds(payload.extract()?),
        "null" => Argument::Null,
        _ => return Err(PyValueError::new_err(format!("no argument has the form '{form}'"))),
    })
}

fn emulate(
    code: &[u8],
    kernel: Option<&str>,
    launch: &Launch,
    arguments: &mut [Argument],
) -> Result<Statistics, String> {
    let mut object = CodeObject::load(code).map_err(|fault| fault.to_string())?;
    let name = match (kernel, &object.kernel_names().collect::<Vec<_>>()[..]) {
        (Some(name), _) | (None, &[name]) => name.to_owned(),
        (None, names) => return Err(format!("choose one of the {} kernels: {}", names.len(), names.join(", "))),
    };
    object.run(&name, launch, arguments).map_err(|fault| fault.to_string())
}
