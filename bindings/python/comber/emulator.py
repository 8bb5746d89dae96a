"""Runs a code object from any compiler on NumPy arrays, with no GPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from comber import _native
from comber._compiler import Output
from comber._errors import Fault

__all__ = ["Fault", "Lds", "Statistics", "run"]


@dataclass(frozen=True)
class Lds:
    """This many bytes of dynamic LDS. After the last argument, the LDS that HIP and Triton size at launch."""

    size: int


@dataclass(frozen=True)
class Statistics:
    """What a launch cost, summed over its waves."""

    instructions: int
    cycles: int
    """An estimate, for comparing code."""


_Argument: TypeAlias = NDArray[Any] | np.generic | bytes | Lds | None


def run(
    code: Output | bytes,
    *arguments: _Argument,
    grid: int | Sequence[int],
    block: int | Sequence[int] | None = None,
    kernel: str | None = None,
    instruction_limit: int | None = None,
) -> Statistics:
    """Launch a kernel and wait for it, with the GIL released.

    An array is a buffer, in row-major order, and afterwards holds what the kernel wrote. A NumPy scalar or `bytes` is
    a value, and None is a null pointer. `grid` counts work-items, and `block` defaults to all of them. `kernel` is
    needed if there are several. After a `Fault` the arrays are as they were.
    """
    shape = [_axes(grid), _axes(grid if block is None else block)]
    encoded = [_encode(argument, arguments[:index]) for index, argument in enumerate(arguments)]
    file = code.code if isinstance(code, Output) else code
    buffers, instructions, cycles = _native.run(file, kernel, shape, encoded, instruction_limit)
    for array, (_, before), after in zip(arguments, encoded, buffers, strict=True):
        if isinstance(array, np.ndarray) and after is not None and after != before:
            array[...] = np.frombuffer(after, array.dtype).reshape(array.shape)
    return Statistics(instructions, cycles)


def _axes(sizes: int | Sequence[int]) -> list[int]:
    axes = [int(size) for size in np.ravel(sizes)]
    if not 1 <= len(axes) <= 3:
        raise ValueError(f"a launch has one to three axes, not {len(axes)}")
    return axes + [1] * (3 - len(axes))


def _encode(argument: _Argument, earlier: Sequence[_Argument]) -> tuple[str, bytes | int | None]:
    match argument:
        case None:
            return "null", None
        case Lds(size):
            return "lds", size
        case np.generic():
            return "value", argument.tobytes()
        case bytes():
            return "value", argument
        case np.ndarray() if not argument.dtype.hasobject and argument.dtype.isnative:
            return _encode_array(argument, earlier)
    raise TypeError(f"argument {len(earlier)} must be an array of native numbers or a sized value such as np.int32(1)")


def _encode_array(array: NDArray[Any], earlier: Sequence[_Argument]) -> tuple[str, bytes | int]:
    for index, other in enumerate(earlier):
        if isinstance(other, np.ndarray) and np.shares_memory(array, other):
            if array.__array_interface__ != other.__array_interface__:
                raise ValueError(f"arguments {index} and {len(earlier)} overlap without being the same array")
            return "same", index
    return "buffer", array.tobytes()
