"""Compiles any number of modules on a Ray cluster, every node of which has this package installed.

Sources and results travel through Ray, so the nodes need share no file system. Compiling has no side effects, so Ray
may simply run again whatever a lost worker had in hand.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Unpack

import ray

from comber._compiler import Compiler, Options, Output
from comber._errors import CompileError

__all__ = ["compile_all"]

_Source = tuple[str, str | bytes]
_Result = tuple[str, Output | CompileError]

_TASKS_PER_CPU = 4
_RETRIES = 5


def compile_all(
    sources: Iterable[_Source], chip: str | None = None, *, chunk_size: int = 64, **options: Unpack[Options]
) -> Iterator[_Result]:
    """Yield each name with its output or its error, in the order of `sources`, which holds names and modules.

    `sources` is read only a few chunks for each CPU ahead of the results, so it may be of any length. Call
    `ray.init` first. Wrong options are raised at once.
    """
    if chunk_size < 1:
        raise ValueError("chunk_size must be at least 1")
    Compiler(chip, **options)
    if not ray.is_initialized():
        raise RuntimeError("call ray.init() first, to join a cluster or start one")
    return _results(iter(sources), chunk_size, chip, options)


def _results(sources: Iterator[_Source], chunk_size: int, chip: str | None, options: Options) -> Iterator[_Result]:
    task = ray.remote(num_cpus=1, max_retries=_RETRIES)(_compile_chunk)
    window = _TASKS_PER_CPU * max(1, int(ray.cluster_resources().get("CPU", 1)))
    # Libraries then travel once to each node, not with every chunk.
    stored_options = ray.put(options)
    pending: deque[Any] = deque()
    while chunk := list(islice(sources, chunk_size)):
        pending.append(task.remote(chunk, chip, stored_options))
        if len(pending) == window:
            yield from ray.get(pending.popleft())
    while pending:
        yield from ray.get(pending.popleft())


def _compile_chunk(chunk: list[_Source], chip: str | None, options: Options) -> list[_Result]:
    compiler = Compiler(chip, **options)
    results: list[_Result] = []
    for name, source in chunk:
        try:
            results.append((name, compiler.compile(source, name)))
        except CompileError as error:
            results.append((name, error))
    return results
