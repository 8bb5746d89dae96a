from typing import Any, Self, final

__all__ = ["VERSION", "Compiler", "Module", "run"]

VERSION: str

@final
class Module: ...

@final
class Compiler:
    def __new__(cls, settings: list[tuple[str, str]], libraries: list[tuple[str, bytes]]) -> Self: ...
    def compile(self, name: str, source: bytes) -> tuple[bytes, list[dict[str, Any]]]: ...
    def read(self, name: str, source: bytes) -> Module: ...
    def compile_module(
        self, module: Module, constants: list[tuple[str, int | float | bytes]]
    ) -> tuple[bytes, list[dict[str, Any]]]: ...
    def release_memory(self) -> None: ...

def run(
    code: bytes,
    kernel: str | None,
    shape: list[list[int]],
    arguments: list[tuple[str, bytes | int | None]],
    instruction_limit: int | None,
) -> tuple[list[bytes | None], int, int]: ...
