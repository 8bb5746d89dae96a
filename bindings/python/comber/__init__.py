"""A fast compiler from LLVM IR to AMD GPU code objects.

`comber.emulator` runs the result on NumPy arrays, `comber.tinygrad` puts the compiler into tinygrad, and `comber.ray`
spreads it over a cluster.
"""

from comber._compiler import Argument, Compiler, Kernel, Options, Output, Reflection, ShaderArgument
from comber._errors import CompileError
from comber._native import VERSION, Module

__all__ = [
    "Argument",
    "CompileError",
    "Compiler",
    "Kernel",
    "Module",
    "Options",
    "Output",
    "Reflection",
    "ShaderArgument",
]
__version__ = VERSION
