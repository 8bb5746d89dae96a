"""Take a Triton kernel as far as LLVM IR, compile that with comber, and check it against NumPy in the emulator.

Needs `pip install triton==3.6.0`, and no GPU.
"""

import argparse
import os
from typing import Any

os.environ["TRITON_DISABLE_LINE_INFO"] = "1"

import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import comber
from comber.emulator import Lds, run


@triton.jit  # type: ignore[untyped-decorator]
def softmax(result, rows, length, BLOCK: tl.constexpr):  # type: ignore[no-untyped-def]
    columns = tl.arange(0, BLOCK)
    places = tl.program_id(0) * length + columns
    row = tl.load(rows + places, mask=columns < length, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(result + places, powers / tl.sum(powers, axis=0), mask=columns < length)


def through_triton(chip: str) -> Any:
    signature = {"result": "*fp32", "rows": "*fp32", "length": "i32", "BLOCK": "constexpr"}
    wave_size = 64 if chip.startswith("gfx9") else 32
    return triton.compile(ASTSource(softmax, signature, {"BLOCK": 256}), target=GPUTarget("hip", chip, wave_size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mcpu", default="gfx1100")
    parser.add_argument("--print-ir", action="store_true", help="print Triton's IR and stop")
    args = parser.parse_args()
    kernel = through_triton(args.mcpu)
    if args.print_ir:
        return print(kernel.asm["llir"], end="")

    output = comber.Compiler(args.mcpu).compile(kernel.asm["llir"], "softmax")
    rows = np.random.default_rng(0).normal(size=(8, 200)).astype(np.float32)
    result = np.zeros_like(rows)
    block = kernel.metadata.num_warps * output.kernels[0].wave_size
    # Triton adds two pointers to scratch memory, which this kernel does not use.
    arguments = (result, rows, np.int32(rows.shape[1]), None, None, Lds(kernel.metadata.shared))
    run(output, *arguments, grid=len(rows) * block, block=block)
    expected = np.exp(rows) / np.exp(rows).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(result, expected, rtol=1e-5)
    print(f"the largest difference from NumPy is {np.abs(result - expected).max():.1e}")


if __name__ == "__main__":
    main()
