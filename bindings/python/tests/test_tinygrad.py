"""The hook, on tinygrad's NULL device, which compiles for an AMD GPU but runs nothing.

LLVM's library is replaced by an empty file, in the workers too, so any use of it fails.
"""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = """
import numpy as np
from tinygrad import Tensor
from tinygrad.engine import realize, worker
from tinygrad.runtime.support.elf import elf_loader
import comber, comber.emulator, comber.tinygrad

{first}
first, second = Tensor.empty(8), Tensor.empty(16)
{second}
Tensor.realize(first * 2 + 1, second.sum())
assert worker.worker_pool is not None and len(realize.to_program_cache) == 2

programs = [(program.src[-2].arg, program.src[-1].arg) for program in realize.to_program_cache.values()]
for source, binary in programs:
    assert binary == comber.tinygrad.AMDCompiler("gfx1100").compile(source)
    assert [kind for _, _, kind, _ in elf_loader(binary)[2]] == [5]  # R_AMDGPU_REL64 is all that its loader applies.
source = next(source for source, _ in programs if "@r_16" in source)
total = np.zeros(1, np.float32)
output = comber.Compiler("gfx1100", features="+cumode").compile(source)
comber.emulator.run(output, total, np.arange(16, dtype=np.float32), grid=output.kernels[0].max_work_group_size)
print(total[0])
"""


def run_without_llvm(folder: Path, first: str, second: str = "") -> subprocess.CompletedProcess[str]:
    (folder / "libLLVM.so").touch()
    settings = {"DEV": "NULL:AMDLLVM:gfx1100", "PARALLEL": "1", "CCACHE": "0", "LLVM_PATH": str(folder / "libLLVM.so")}
    command = [sys.executable, "-c", PROGRAM.format(first=first, second=second)]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=120)


def test_workers_compile_with_comber(tmp_path: Path) -> None:
    done = run_without_llvm(tmp_path, "comber.tinygrad.install(); comber.tinygrad.install()")
    assert done.stdout == "120.0\n", done.stderr


def test_without_the_hook_the_same_program_needs_llvm(tmp_path: Path) -> None:
    assert "failed to load library llvm" in run_without_llvm(tmp_path, "").stderr


def test_a_hook_that_comes_too_late_is_refused(tmp_path: Path) -> None:
    fake_llvm = "from tinygrad.runtime.support import compiler_llvm; compiler_llvm.AMDLLVMCompiler = lambda arch: None"
    late = "from tinygrad import Device; Device.default.renderer; comber.tinygrad.install()"
    assert "already compiles with LLVM" in run_without_llvm(tmp_path, fake_llvm, late).stderr
