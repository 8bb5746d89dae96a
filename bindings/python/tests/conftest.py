from pathlib import Path

import pytest


@pytest.fixture
def saxpy() -> str:
    return (Path(__file__).parents[3] / "examples" / "saxpy.ll").read_text()
