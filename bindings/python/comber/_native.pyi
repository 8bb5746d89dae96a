from typing import Any, Self, TypeAlias, final

__all__ = ["VERSION", "Compiler", "Module", "run"]

VERSION: str

_Reflected: TypeAlias = tuple[tuple[int, int, int], list[dict[str, Any]]]
_Compiled: TypeAlias = tuple[bytes, list[dict[str, Any]], _Reflected | None]

@final
class Module: ...

@final
class Compiler:
    def __new__(cls, settings: list[tuple[str, str]], libraries: list[tuple[str, bytes]]) -> Self: ...
    def compile(self, name: str, source: bytes) -> _Compiled: ...
    def read(self, name: str, source: bytes) -> Module: ...
    def compile_module(self, module: Module, constants: list[tuple[str, int | float | bytes]]) -> _Compiled: ...
    def release_memory(self) -> None: ...

def run(
    code: bytes,
    kernel: str | None,
    shape: list[list[int]],
    arguments: list[tuple[str, bytes | int | None]],
    instruction_limit: int | None,
) -> tuple[list[bytes | None], int, int]: ...
