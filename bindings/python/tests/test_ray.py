"""The Ray entry point, on a cluster that the test starts on this machine."""

import os
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Ray reads this as it is imported. It would otherwise look for this machine's address as the internet sees it.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import pytest
import ray

import comber
from comber.ray import compile_all


@pytest.fixture
def cluster(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """A cluster that talks only to itself."""
    # Its sockets go in this folder, whose path must be short.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:
        # Without this file Ray asks the clouds' metadata services where it runs, even with its reports turned off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        monkeypatch.setenv("HOME", folder)
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        resources = {"num_cpus": 2, "num_gpus": 0, "resources": {"TPU": 0}, "object_store_memory": 80 << 20}
        ray.init("local", include_dashboard=False, _temp_dir=folder, **resources)
        yield
        ray.shutdown()


def fatal(source: str, marker: Path) -> str:
    """The same source, except that the first worker to compile it is killed."""

    class Fatal(str):
        def encode(self, *_: Any, **__: Any) -> bytes:
            if not marker.exists():
                marker.write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGKILL)
            return source.encode()

    return Fatal(source)


@pytest.mark.usefixtures("cluster")
def test_nothing_is_lost_when_a_worker_is_killed_midway(saxpy: str, tmp_path: Path) -> None:
    sources = [(f"{index}.ll", saxpy.replace("@saxpy", f"@k{index}")) for index in range(60)]
    expected = [(name, comber.Compiler("gfx1030", level=1).compile(source)) for name, source in sources]
    sources[31] = ("31.ll", fatal(sources[31][1], tmp_path / "killed"))
    unread = iter([*sources, ("bad.ll", "define nonsense")])

    results = compile_all(unread, "gfx1030", chunk_size=3, level=1)
    first = next(results)
    assert unread.__length_hint__() > 30  # type: ignore[attr-defined]
    *rest, (name, error) = results

    assert int((tmp_path / "killed").read_text()) != os.getpid()
    assert [first, *rest] == expected
    assert isinstance(error, comber.CompileError) and (name, error.line) == ("bad.ll", 1)


def test_a_wrong_call_is_raised_at_once() -> None:
    with pytest.raises(comber.CompileError, match="gfx42"):
        compile_all([], "gfx42")
    with pytest.raises(RuntimeError, match="ray.init"):
        compile_all([], "gfx1030")
