"""The compiler, its options and its results."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack

from comber import _native


class Options(TypedDict, total=False):
    """The keywords of `Compiler`. Each overrides what the input says."""

    fallback_chip: str
    """The chip for an input that names none."""
    features: str
    """Target features as LLVM spells them, such as `+cumode`."""
    level: Literal[0, 1, 2, 3]
    emit: Literal["hsaco", "obj", "asm", "ir", "dot"]
    wave_size: Literal[32, 64]
    code_object_version: Literal[5, 6]
    denormals_f32: Literal["keep", "flush"]
    denormals_f16_f64: Literal["keep", "flush"]
    max_vgprs: int
    max_sgprs: int
    min_waves: int
    threads: int
    """The most threads for one module; by default only the caller's."""
    time_limit: float
    """In seconds, for each compilation."""
    memory_limit: int
    """In bytes, for each compilation."""
    verify: bool
    entry_point: str
    """For SPIR-V with several compute shaders."""
    robust_buffer_access: bool
    libraries: Mapping[str, str | bytes]
    """Libraries of LLVM IR, such as ROCm's `ocml.bc`, under names for messages. What an input uses is linked."""
    finite_only: bool
    unsafe_math: bool
    approximate_sqrt: bool


@dataclass(frozen=True)
class Argument:
    """One entry in the buffer that holds a kernel's arguments."""

    name: str
    kind: str
    """As in the metadata: `by_value`, `global_buffer`, `hidden_group_size_x` and so on."""
    offset: int
    size: int


@dataclass(frozen=True)
class Kernel:
    """How to launch a kernel, and what it needs."""

    name: str
    arguments: tuple[Argument, ...]
    """Its own in order, then those that the runtime fills in."""
    kernarg_bytes: int
    kernarg_align: int
    max_work_group_size: int
    wave_size: int
    vgprs: int
    sgprs: int
    lds_bytes: int
    """Per work-group, without what is sized at launch."""
    scratch_bytes: int
    """Per lane."""
    has_dynamic_stack: bool
    occupancy: int
    """The waves that fit on one SIMD."""


@dataclass(frozen=True)
class ShaderArgument:
    """What one argument of a shader's kernel stands for."""

    name: str
    """The variable's, else its block's, else empty."""
    kind: str
    """`uniform_buffer`, `storage_buffer`, `image`, `texel_buffer`, `sampler`, `table`, `push_constants` or
    `buffer_size`."""
    set: int | None
    """None for push constants, as is `binding`."""
    binding: int | None
    element: int
    """Its place in an array of resources."""
    offset: int
    """Among the kernel's arguments."""
    size: int
    is_writable: bool


@dataclass(frozen=True)
class Reflection:
    """How to launch a SPIR-V shader."""

    workgroup_size: tuple[int, int, int]
    arguments: tuple[ShaderArgument, ...]
    """In the kernel's order."""


@dataclass(frozen=True)
class Output:
    """A compiled module."""

    code: bytes
    """The code object, or what else `emit` asked for."""
    kernels: tuple[Kernel, ...]
    reflection: Reflection | None = None
    """None unless the input was SPIR-V."""


class Compiler:
    """Compiles any number of modules with one set of options, and raises `CompileError` for those that it cannot.

    It releases the GIL. Any number of threads may use one compiler at once, and so may a child after `fork`.
    """

    def __init__(self, chip: str | None = None, **options: Unpack[Options]) -> None:
        """`chip` is a name such as `gfx1100`, or a target ID. Without it, each input must name its own."""
        libraries = [(name, _bytes(library)) for name, library in options.pop("libraries", {}).items()]
        settings = [(name, _text(value)) for name, value in {"chip": chip, **options}.items() if value is not None]
        self._native = _native.Compiler(settings, libraries)

    def compile(self, source: str | bytes, name: str = "<input>") -> Output:
        """Compile a module, whose format is told from its content. `name` stands for it in messages."""
        return _output(*self._native.compile(name, _bytes(source)))

    def read(self, source: str | bytes, name: str = "<input>") -> _native.Module:
        """Read a module once, to be compiled with other constants or by other compilers."""
        return self._native.read(name, _bytes(source))

    def compile_module(
        self, module: _native.Module, constants: Mapping[str, int | float | bytes] | None = None
    ) -> Output:
        """Compile a module with values for its constant globals and kernel arguments, by name."""
        return _output(*self._native.compile_module(module, list((constants or {}).items())))

    def release_memory(self) -> None:
        """Free the memory that is kept for the next module."""
        self._native.release_memory()


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def _bytes(source: str | bytes) -> bytes:
    return source.encode() if isinstance(source, str) else source


def _reflection(workgroup_size: tuple[int, int, int], arguments: list[dict[str, Any]]) -> Reflection:
    return Reflection(workgroup_size, tuple(ShaderArgument(**fields) for fields in arguments))


def _output(code: bytes, kernels: list[dict[str, Any]], shader: "_native._Reflected | None") -> Output:
    for fields in kernels:
        fields["arguments"] = tuple(Argument(*argument) for argument in fields["arguments"])
    return Output(code, tuple(Kernel(**fields) for fields in kernels), _reflection(*shader) if shader else None)
