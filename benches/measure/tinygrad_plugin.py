"""The pytest plugin of `tinygrad-suites`: puts comber in, takes a sample of the tests, and logs how each one ends."""

import json
from pathlib import Path

import pytest


class Log:
    """Lines of a test and its outcome, of which the last counts. A test that is already there is not run again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.outcomes = dict(json.loads(line) for line in path.read_text().splitlines())

    def record(self, test: str, outcome: str) -> None:
        self.outcomes[test] = outcome
        with self.path.open("a") as file:
            print(json.dumps([test, outcome]), file=file)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items[:: config.option.every] if item.nodeid not in self.outcomes]
        for test in (getattr(item, "function", None) for item in items):
            if config.option.examples and (old := getattr(test, "_hypothesis_internal_use_settings", None)):
                vars(test)["_hypothesis_internal_use_settings"] = type(old)(old, max_examples=config.option.examples)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.record(nodeid, "crashed")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            reason = next((line for line in report.longreprtext.splitlines() if line.startswith("E ")), "E")
            self.record(report.nodeid, f"failed: {reason[1:].strip()[:200]}")
        # A subtest reports before its test does, and neither may hide a failure.
        elif (report.skipped or report.when == "call") and not self.outcomes[report.nodeid].startswith("failed"):
            self.record(report.nodeid, report.outcome)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--compiler", choices=["comber", "llvm"])
    parser.addoption("--outcomes", type=Path)
    parser.addoption("--every", type=int)
    parser.addoption("--examples", type=int)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Log(config.option.outcomes))
    if config.option.compiler == "comber":
        import comber.tinygrad

        comber.tinygrad.install()
