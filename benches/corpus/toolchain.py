"""Package unpacking and the LLVM 22 steps that `make-corpus` and `cl-to-ll` share."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

TRIPLE = "amdgcn-amd-amdhsa"
TOOL_PACKAGES = {"clang-22": "clang-22", "llc-22": "llvm-22", "ld.lld-22": "lld-22"}
DEVICE_LIBRARY = "deb:rocm-device-libs"
KERNEL_DEFINITION = re.compile(r"^define [^@\n]*\bamdgpu_kernel [^@\n]*@([\w.$]+)\(", re.MULTILINE)

_cache_lock = threading.RLock()


class ToolError(Exception):
    """A step failed on its input; the message holds the diagnostics."""


class SetupError(Exception):
    """A tool or package could not be obtained."""


def run(*command: str | Path, stdin: str = "", cwd: Path | None = None) -> str:
    """Run a command and return its standard output."""
    done = subprocess.run(command, check=False, input=stdin, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise ToolError(f"{command[0]} exited with {done.returncode}\n{done.stderr}")
    return done.stdout


def _apt(*arguments: str, cwd: Path | None = None) -> None:
    command = ("apt-get", "-o", "DPkg::Lock::Timeout=300", "-qy")
    try:
        run(*command, *arguments, cwd=cwd)
    except ToolError:
        run(*command, "update")
        run(*command, *arguments, cwd=cwd)


def install_tools() -> None:
    """Install whichever of clang, LLVM and lld 22 is missing."""
    missing = [package for tool, package in TOOL_PACKAGES.items() if not shutil.which(tool)]
    if missing:
        try:
            _apt("install", "--no-install-recommends", *missing)
        except ToolError as error:
            raise SetupError(f"cannot install {' '.join(missing)}: {error}") from error


def unpack(package: str, cache: Path) -> Path:
    """Return the folder that holds the files of `deb:NAME` or `pypi:NAME==VERSION`."""
    registry, name = package.split(":")
    target = cache / registry / name
    with _cache_lock:
        if target.exists():
            return target
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            files = Path(scratch, "files")
            try:
                if registry == "deb":
                    _apt("download", name, cwd=Path(scratch))
                    run("dpkg", "-x", next(Path(scratch).glob("*.deb")), files)
                else:
                    flags = ("--no-deps", "--no-compile", "--only-binary=:all:")
                    run(sys.executable, "-m", "pip", "install", *flags, "--target", files, name)
            except ToolError as error:
                raise SetupError(f"cannot get {package}: {error}") from error
            try:
                files.rename(target)
            except OSError:
                if not target.exists():  # Losing the race to another process is fine.
                    raise
    return target


def processor(name: str) -> str:
    """Return `name` if it has the shape of a GFX9 or later processor, for `argparse`."""
    if not re.fullmatch(r"gfx(9|1\d)[0-9a-f]{2}", name):
        raise ValueError(name)
    return name


def wave_size(mcpu: str) -> int:
    """Return the processor's default wavefront size."""
    return 64 if mcpu.startswith("gfx9") else 32


def _control_constants(mcpu: str) -> str:
    """Return the IR that defines the constants which configure the device library."""
    isa = int(mcpu[3:-2]) * 1000 + int(mcpu[-2], 16) * 100 + int(mcpu[-1], 16)
    constants = {
        "ABI_version": "i32 600",
        "ISA_version": f"i32 {isa}",
        "wavefrontsize64": f"i8 {int(wave_size(mcpu) == 64)}",
        "correctly_rounded_sqrt32": "i8 0",
        "daz_opt": "i8 0",
        "finite_only_opt": "i8 0",
        "unsafe_math_opt": "i8 0",
    }
    return "".join(
        f"@__oclc_{name} = linkonce_odr hidden addrspace(4) constant {value}\n" for name, value in constants.items()
    )


def device_library(mcpu: str, cache: Path) -> list[Path]:
    """Return the bitcode files of the OpenCL device library, in link order."""
    with _cache_lock:
        folder = next(unpack(DEVICE_LIBRARY, cache).glob("usr/lib/*/amdgcn/bitcode"))
        control = cache / f"oclc-{mcpu}.bc"
        if not control.exists():
            partial = control.with_suffix(f".{os.getpid()}")
            run("opt-22", f"-mtriple={TRIPLE}", "-o", partial, stdin=_control_constants(mcpu))
            partial.replace(control)
    return [folder / "opencl.bc", folder / "ocml.bc", folder / "ockl.bc", control]


def _clang(mcpu: str, *arguments: str | Path, stdin: str = "") -> str:
    target = (f"--target={TRIPLE}", f"-mcpu={mcpu}", "-nogpulib")
    return run("clang-22", *target, "-O2", "-w", "-S", "-emit-llvm", "-o-", *arguments, stdin=stdin)


def prune(ir: str, mcpu: str, kernels: Sequence[str] = ()) -> str:
    """Internalise all but `kernels` (default: every kernel) and drop what they do not reach."""
    defined = KERNEL_DEFINITION.findall(ir)
    if missing := set(kernels) - set(defined):
        raise ToolError(f"error: no such kernel: {', '.join(sorted(missing))}")
    return run(
        "opt-22",
        "-S",
        f"-mtriple={TRIPLE}",
        f"-mcpu={mcpu}",
        "-passes=internalize,globaldce,strip-dead-prototypes",
        "-strip-debug",
        f"-internalize-public-api-list={','.join(kernels or defined)}",
        stdin=ir,
    )


def compile_opencl(
    source: Path | str,
    mcpu: str,
    cache: Path,
    options: Sequence[str] = (),
    kernels: Sequence[str] = (),
) -> str:
    """Return the raw form of an OpenCL C file (a `Path`) or text (a `str`)."""
    arguments: list[str | Path] = ["-Xclang", "-disable-llvm-passes", "-cl-std=CL1.2"]
    # C99 `inline` leaves calls with no definition behind when nothing is inlined.
    arguments += ["-fgnu89-inline", "-Wno-incompatible-pointer-types"]
    for bitcode in device_library(mcpu, cache):
        arguments += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", bitcode]
    arguments += [*options, "-x", "cl"]
    if isinstance(source, Path):
        return prune(_clang(mcpu, *arguments, source), mcpu, kernels)
    return prune(_clang(mcpu, *arguments, "-", stdin=source), mcpu, kernels)


def optimise(raw: str, mcpu: str) -> str:
    """Return the opt form: clang's `-O2` pipeline run on the raw form."""
    return _clang(mcpu, "-x", "ir", "-", stdin=raw)


def require_self_contained(ir: str) -> None:
    """Raise `ToolError` if the module declares a function that is not an intrinsic."""
    if undefined := re.findall(r"^declare [^@\n]*@(?!llvm\.)([^(]+)\(", ir, re.MULTILINE):
        raise ToolError(f"error: undefined functions: {', '.join(undefined)}")


def require_links(ir: str, mcpu: str) -> None:
    """Raise `ToolError` unless llc and lld turn the module into a code object."""
    with tempfile.TemporaryDirectory() as scratch:
        target = (f"-mtriple={TRIPLE}", f"-mcpu={mcpu}")
        run("llc-22", "-O2", *target, "-filetype=obj", "-o", f"{scratch}/a.o", stdin=ir)
        run("ld.lld-22", "-shared", "--no-undefined", f"{scratch}/a.o", "-o", f"{scratch}/a.so")
