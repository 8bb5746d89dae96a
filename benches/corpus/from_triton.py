"""Print the unoptimised LLVM IR, device library linked, that Triton generates for a kernel.

usage: from_triton.py MCPU < ENTRY.json

The entry's keys:
  files       source files on the Python path; only their `@triton.jit` functions and `constexpr`
              globals are loaded, so the projects' other dependencies are not needed
  kernel      the function to compile
  args        one word per parameter: a type (`*fp16`, `i32`, or `i32:16` for a multiple of 16) or
              the Python expression for a constant
  warps       waves per work-group (default 4)
  buffer_ops  promise tensors under 2 GiB, which lets Triton use buffer instructions
"""

import ast
import json
import os
import re
import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

os.environ["TRITON_DISABLE_LINE_INFO"] = "1"

import toolchain
import triton.language as tl
from triton._C.libtriton import ir, llvm
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend

PRELUDE = """import triton
import triton.language as tl
import triton.language.extra.libdevice as tldevice
from triton.language.extra.libdevice import rsqrt, tanh
"""


def device_code(file: str) -> str:
    """Return the file's JIT functions, without their autotuners, and its `constexpr` globals."""
    path = next(Path(folder, file) for folder in sys.path if Path(folder, file).exists())
    tree = ast.parse(path.read_text())
    kept: list[ast.AST] = [
        node
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AnnAssign) and "= tl.constexpr(" in ast.unparse(node)
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = [d for d in node.decorator_list if "triton.jit" in ast.unparse(d)]
            if node.decorator_list:
                kept.append(node)
    return "".join(f"{ast.unparse(node)}\n" for node in kept)


def specialise(entry: dict[str, Any]) -> ASTSource:
    with tempfile.NamedTemporaryFile("w", suffix=".py") as module:
        module.write(PRELUDE + "".join(map(device_code, entry["files"])))
        module.flush()
        namespace = runpy.run_path(module.name, run_name="kernels")
    kernel = namespace[entry["kernel"]]
    signature, constants, attributes = {}, {}, {}
    for index, (name, word) in enumerate(zip(kernel.arg_names, entry["args"].split(), strict=True)):
        if not re.fullmatch(r"\*?(i|u|fp|bf)\d+(:16)?", word):
            signature[name], constants[name] = "constexpr", eval(word, {"tl": tl})
            continue
        signature[name] = word.removesuffix(":16")
        if word.startswith("*") or word.endswith(":16"):
            attributes[index,] = [["tt.divisibility", 16]]
        if word.startswith("*") and entry.get("buffer_ops"):
            attributes[index,].append(["tt.pointer_range", 32])
    return ASTSource(kernel, signature, constants, attributes)


def main() -> None:
    entry = json.load(sys.stdin)
    source = specialise(entry)
    target = GPUTarget("hip", sys.argv[1], toolchain.wave_size(sys.argv[1]))
    backend = make_backend(target)
    options = backend.parse_options({"num_warps": entry.get("warps", 4)})
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    codegen = backend.get_codegen_implementation(options)
    module = source.make_ir(target, options, codegen, backend.get_module_map(), context)
    metadata: dict[str, Any] = {}
    with mock.patch.object(llvm, "optimize_module"):
        for stage in (backend.make_ttir, backend.make_ttgir, backend.make_llir):
            module = stage(module, metadata, options)
    print(module)


if __name__ == "__main__":
    main()
