"""Makes tinygrad 0.14 compile for AMD GPUs with comber in place of LLVM.

Call `install()` before the first tensor, and choose tinygrad's LLVM IR renderer with `DEV=AMD:LLVM`.
"""

from typing import Any

from tinygrad import device
from tinygrad.helpers import amdgpu_disassemble
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.support import compiler_llvm

import comber

__all__ = ["AMDCompiler", "install"]


class AMDCompiler(device.Compiler):  # type: ignore[misc]
    """Stands in for tinygrad's `AMDLLVMCompiler`."""

    def __init__(self, arch: str) -> None:
        # With no key, tinygrad keeps no results on disk, and never takes LLVM's for comber's.
        super().__init__(None)
        self.arch = arch
        # Its loader reads a relocatable object, and it launches each work-group on one compute unit.
        self._compiler = comber.Compiler(arch, features="+cumode", emit="obj")

    def __reduce__(self) -> tuple[Any, ...]:
        return AMDCompiler, (self.arch,)

    def compile(self, src: str) -> bytes:
        try:
            return self._compiler.compile(src, "<tinygrad>").code
        except comber.CompileError as error:
            raise device.CompileError(str(error)) from error

    def disassemble(self, lib: bytes) -> None:
        amdgpu_disassemble(lib)


def install() -> None:
    """Use comber from now on, in this process and in tinygrad's worker processes."""
    if compiler_llvm.AMDLLVMCompiler is AMDCompiler:
        return
    for name in device.Device._opened_devices:
        if any(isinstance(renderer, AMDLLVMRenderer) for renderer in device.Device[name].cached_renderer.values()):
            raise RuntimeError(f"{name} already compiles with LLVM; call install() before the first tensor")
    compiler_llvm.AMDLLVMCompiler = AMDCompiler
    # A worker is a fresh interpreter. It gets each job's renderer by pickle, so that carries the hook along.
    AMDLLVMRenderer.__reduce__ = lambda renderer: (_make_renderer, (type(renderer), renderer.target))


def _make_renderer(renderer_class: type, target: object) -> Any:
    install()
    return renderer_class(target)
