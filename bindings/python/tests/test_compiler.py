"""The compiler, from one thread, several threads and a forked child."""

import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import comber

REPOSITORY = Path(__file__).parents[3]


def chains(kernels: int, length: int) -> str:
    """Kernels that are each a chain of arithmetic which does not fold."""
    steps = "".join(f"%v{n + 1} = {('mul', 'add', 'xor')[n % 3]} i32 %v{n}, %v{n // 8 * 8}\n" for n in range(length))
    body = f"(ptr addrspace(1) %out, i32 %v0) {{\n{steps}store i32 %v{length}, ptr addrspace(1) %out\nret void\n}}\n"
    return "".join(f"define amdgpu_kernel void @k{kernel}{body}" for kernel in range(kernels))


def test_an_output_has_code_and_a_layout(saxpy: str) -> None:
    output = comber.Compiler("gfx1030", wave_size=64, verify=True).compile(saxpy)
    (kernel,) = output.kernels
    assert output.code.startswith(b"\x7fELF")
    assert (kernel.name, kernel.wave_size, kernel.kernarg_bytes, kernel.occupancy) == ("saxpy", 64, 288, 16)
    assert kernel.arguments[1] == comber.Argument("x", "global_buffer", 8, 8)
    assert output.reflection is None


def test_a_shader_reflects_its_sets_bindings_and_offsets() -> None:
    output = comber.Compiler("gfx1030").compile((REPOSITORY / "tests/library/shaders/sources/layout.spv").read_bytes())
    assert output.reflection is not None
    assert output.reflection.arguments[:4] == (
        comber.ShaderArgument("Results", "storage_buffer", 0, 2, element=0, offset=0, size=8, is_writable=True),
        comber.ShaderArgument("Mixed", "storage_buffer", 0, 5, element=0, offset=8, size=8, is_writable=False),
        comber.ShaderArgument("camera", "uniform_buffer", 1, 0, element=0, offset=16, size=8, is_writable=False),
        comber.ShaderArgument("Choice", "push_constants", None, None, element=0, offset=24, size=8, is_writable=False),
    )
    assert pickle.loads(pickle.dumps(output)) == output


def test_a_shader_reflects_the_size_that_its_constants_give_a_group() -> None:
    compiler = comber.Compiler("gfx1030")
    blur = compiler.read((REPOSITORY / "examples/blur.spv").read_bytes())
    reflection = compiler.compile_module(blur, {"0": 8}).reflection
    assert reflection is not None and reflection.workgroup_size == (8, 1, 1)


def test_an_error_has_a_kind_and_a_place_even_after_pickling() -> None:
    with pytest.raises(comber.CompileError) as caught:
        comber.Compiler("gfx1030").compile("define void @f() {\n  stow\n}", "bad.ll")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.line, error.column) == ("input", 2, 3)
    assert str(error).startswith("bad.ll:2:3: ")


def test_wrong_options_and_limits_have_kinds_of_their_own(saxpy: str) -> None:
    with pytest.raises(comber.CompileError, match="'gfx42' is not supported") as wrong:
        comber.Compiler("gfx42")
    with pytest.raises(comber.CompileError) as late:
        comber.Compiler("gfx1030", time_limit=1e-9).compile(saxpy)
    assert (wrong.value.kind, late.value.kind) == ("options", "time_limit")


def test_other_threads_run_during_a_compilation() -> None:
    compiler, source = comber.Compiler("gfx1100"), chains(20, 1000)
    outputs: list[comber.Output] = []
    thread = threading.Thread(target=lambda: outputs.append(compiler.compile(source)))
    interval = sys.getswitchinterval()
    # The new thread now keeps the GIL until it gives it up of its own accord.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        was_still_compiling = not outputs
    finally:
        sys.setswitchinterval(interval)
    thread.join()
    assert was_still_compiling and len(outputs[0].kernels) == 20


def test_threads_share_a_compiler_and_a_module(saxpy: str) -> None:
    compiler = comber.Compiler("gfx1100")
    module = compiler.read(saxpy)
    alone = [compiler.compile_module(module, {"n": n}) for n in range(24)]
    compiler.release_memory()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: compiler.compile_module(module, {"n": n}), range(24))) == alone


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_does_not_wait_for_its_parents_threads() -> None:
    compiler, source = comber.Compiler("gfx1100", threads=2), chains(6, 220)
    expected = compiler.compile(source)
    if (child := os.fork()) == 0:
        signal.alarm(20)
        try:
            os._exit(0 if compiler.compile(source) == expected else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
