"""Kernels run on NumPy arrays."""

from pathlib import Path

import numpy as np
import pytest

import comber
from comber.emulator import Fault, Lds, run

COMPILER = comber.Compiler("gfx1100")


def test_a_strided_array_is_updated_in_place(saxpy: str) -> None:
    x, y = np.arange(4, dtype=np.float32), np.ones(8, np.float32)
    x.flags.writeable = False
    statistics = run(COMPILER.compile(saxpy), np.float32(2), x, y[::2], np.int32(3), grid=4, block=2)
    assert y.tolist() == [1, 1, 3, 1, 5, 1, 1, 1]
    assert statistics.cycles > statistics.instructions > 0


def test_one_array_may_be_two_arguments_and_constants_override_values(saxpy: str) -> None:
    y = np.arange(4, dtype=np.float32)
    output = COMPILER.compile_module(COMPILER.read(saxpy), {"a": 0.5, "n": np.int32(4).tobytes()})
    run(output.code, np.float32(0), y, y, bytes(4), grid=[4], kernel="saxpy")
    assert y.tolist() == [0, 1.5, 3, 4.5]


def test_a_library_is_linked(saxpy: str) -> None:
    source = saxpy.replace("fmul contract float %a, %x.value", "call float @square(float %x.value)")
    library = "define float @square(float %x) { %y = fmul float %x, %x\nret float %y }"
    output = comber.Compiler("gfx1030", libraries={"square.ll": library}).compile(
        source + "declare float @square(float)"
    )
    x, y = np.arange(4, dtype=np.float32), np.zeros(4, np.float32)
    run(output, np.float32(0), x, y, np.int32(4), grid=4)
    assert y.tolist() == [0, 1, 4, 9]


def test_a_fault_leaves_the_arrays_as_they_were(saxpy: str) -> None:
    x, y = np.ones(32, np.float32), np.ones(32, np.float32)
    with pytest.raises(Fault, match="saxpy"):
        run(COMPILER.compile(saxpy), np.float32(2), x, y, np.int32(9999), grid=9999, block=32)
    assert (y == 1).all()


def test_ambiguous_arguments_are_refused(saxpy: str) -> None:
    output, y = COMPILER.compile(saxpy), np.ones(4, np.float32)
    with pytest.raises(TypeError, match="argument 0 must be"):
        run(output, 2.0, y, y, np.int32(1), grid=1)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="arguments 1 and 2 overlap"):
        run(output, np.float32(2), y, y[1:], np.int32(1), grid=1)


def test_tritons_softmax_gives_numpys() -> None:
    """The IR is what `examples/triton_softmax.py --print-ir` prints with Triton 3.6."""
    output = COMPILER.compile((Path(__file__).parent / "triton_softmax.ll").read_text())
    rows = np.random.default_rng(0).normal(size=(3, 200)).astype(np.float32)
    result = np.zeros_like(rows)
    run(output, result, rows, np.int32(200), None, None, Lds(16), grid=3 * 128, block=128)
    np.testing.assert_allclose(result, np.exp(rows) / np.exp(rows).sum(axis=1, keepdims=True), rtol=1e-5)
