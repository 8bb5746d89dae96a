//! The compiler and its modules, with results as the fields of the package's dataclasses.

use comber::reflection::{Argument, Reflection};
use comber::{Constant, ErrorKind, Kernel, Library, Options, Output};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::spares::Spares;

pyo3::import_exception!(comber._errors, CompileError);

/// The bytes, the fields of each kernel, and a shader's reflection.
type Compiled<'py> = (Bound<'py, PyBytes>, Vec<Bound<'py, PyDict>>, Option<Reflected<'py>>);
/// The size of a work-group, and the fields of each argument.
type Reflected<'py> = ((u32, u32, u32), Vec<Bound<'py, PyDict>>);

#[pyclass(frozen, module = "comber._native")]
pub struct Compiler {
    options: Options,
    spares: Spares,
}

/// IR that was read once, to be compiled many times.
#[pyclass(frozen, module = "comber._native")]
pub struct Module(comber::Module);

#[derive(FromPyObject)]
enum Value {
    Integer(i128),
    Float(f64),
    Bytes(Vec<u8>),
}

#[pymethods]
impl Compiler {
    #[new]
    fn new(
        python: Python<'_>,
        settings: Vec<(String, String)>,
        libraries: Vec<(String, Bound<'_, PyBytes>)>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        settings.iter().try_for_each(|(name, value)| options.set(name, value)).map_err(exception)?;
        options.libraries = libraries.iter().map(|(name, bytes)| Library::new(name, bytes.as_bytes())).collect();
        let compiler = Self { options, spares: Spares::default() };
        compiler.without_gil(python, |_| Ok(()))?;
        Ok(compiler)
    }

    fn compile<'py>(&self, python: Python<'py>, name: &str, source: &[u8]) -> PyResult<Compiled<'py>> {
        describe(python, &self.without_gil(python, |compiler| compiler.compile(name, source))?)
    }

    fn read(&self, python: Python<'_>, name: &str, source: &[u8]) -> PyResult<Module> {
        self.without_gil(python, |compiler| compiler.read(name, source)).map(Module)
    }

    fn compile_module<'py>(
        &self,
        python: Python<'py>,
        module: &Module,
        constants: Vec<(String, Value)>,
    ) -> PyResult<Compiled<'py>> {
        let constant = |value: &Value| match value {
            Value::Integer(number) => Constant::Integer(*number),
            Value::Float(number) => Constant::Float(*number),
            Value::Bytes(bytes) => Constant::Bytes(bytes.clone()),
        };
        let constants: Vec<_> = constants.iter().map(|(name, value)| (&**name, constant(value))).collect();
        describe(python, &self.without_gil(python, |compiler| compiler.compile_module(&module.0, &constants))?)
    }

    fn release_memory(&self) {
        self.spares.clear();
    }
}

impl Compiler {
    fn without_gil<T: Send>(
        &self,
        python: Python<'_>,
        work: impl FnOnce(&mut comber::Compiler) -> Result<T, comber::Error> + Send,
    ) -> PyResult<T> {
        let spare = self.spares.take();
        let make = || spare.map_or_else(|| comber::Compiler::new(self.options.clone()), Ok);
        let (outcome, compiler) =
            python.detach(|| make().map(|mut compiler| (work(&mut compiler), compiler))).map_err(exception)?;
        self.spares.put(compiler);
        outcome.map_err(exception)
    }
}

fn exception(error: comber::Error) -> PyErr {
    let kind = match error.kind() {
        ErrorKind::Input => "input",
        ErrorKind::Options => "options",
        ErrorKind::TimeLimit => "time_limit",
        ErrorKind::MemoryLimit => "memory_limit",
        _ => "internal",
    };
    let (line, column) = error.location().map(|location| (location.line, location.column)).unzip();
    CompileError::new_err((error.to_string(), kind, line, column))
}

fn describe<'py>(python: Python<'py>, output: &Output) -> PyResult<Compiled<'py>> {
    let kernels = output.kernels.iter().map(|kernel| kernel_fields(python, kernel)).collect::<PyResult<_>>()?;
    let reflection = output.reflection.as_ref().map(|reflection| reflect(python, reflection)).transpose()?;
    Ok((PyBytes::new(python, &output.bytes), kernels, reflection))
}

fn reflect<'py>(python: Python<'py>, reflection: &Reflection) -> PyResult<Reflected<'py>> {
    let [width, height, depth] = reflection.workgroup_size;
    let arguments = reflection.arguments.iter().map(|it| argument_fields(python, it)).collect::<PyResult<_>>()?;
    Ok(((width, height, depth), arguments))
}

fn argument_fields<'py>(python: Python<'py>, argument: &Argument) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(python);
    let (set, binding) = argument.binding.unzip();
    fields.set_item("name", &argument.name)?;
    fields.set_item("kind", argument.kind.name())?;
    fields.set_item("set", set)?;
    fields.set_item("binding", binding)?;
    fields.set_item("element", argument.element)?;
    fields.set_item("offset", argument.offset)?;
    fields.set_item("size", argument.size)?;
    fields.set_item("is_writable", argument.is_writable)?;
    Ok(fields)
}

fn kernel_fields<'py>(python: Python<'py>, kernel: &Kernel) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(python);
    let arguments = kernel.arguments.iter().map(|it| (&it.name, it.kind, it.offset, it.size));
    fields.set_item("arguments", arguments.collect::<Vec<_>>())?;
    fields.set_item("name", &kernel.name)?;
    fields.set_item("has_dynamic_stack", kernel.has_dynamic_stack)?;
    for (name, number) in [
        ("kernarg_bytes", kernel.kernarg_bytes),
        ("kernarg_align", kernel.kernarg_align),
        ("max_work_group_size", kernel.max_work_group_size),
        ("wave_size", kernel.wave_size),
        ("vgprs", kernel.vgprs),
        ("sgprs", kernel.sgprs),
        ("lds_bytes", kernel.lds_bytes),
        ("scratch_bytes", kernel.scratch_bytes),
        ("occupancy", kernel.occupancy),
    ] {
        fields.set_item(name, number)?;
    }
    Ok(fields)
}
