"""The exceptions that the native module raises."""

from typing import Literal

Kind = Literal["input", "options", "time_limit", "memory_limit", "internal"]


class CompileError(Exception):
    """Why a module was not compiled. `line` and `column` count from one, and are None if no one place is at fault."""

    def __init__(self, message: str, kind: Kind, line: int | None, column: int | None) -> None:
        super().__init__(message, kind, line, column)
        self.kind, self.line, self.column = kind, line, column

    def __str__(self) -> str:
        return str(self.args[0])


class Fault(Exception):
    """A launch that the emulator refused, or a kernel that broke one of the hardware's rules."""
