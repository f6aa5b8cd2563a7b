"""What the tests that are written in Python share."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from programs import Server, run, serve

SKIPPED_STATUS = 77


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    """One with an empty database."""
    with serve(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def pictures(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The demo's rendered pictures, which no test may change.

    taught.csv lists ten objects at every 15 degrees, asked.csv a new view of each and then two
    strangers, and table.csv one frame of a depth camera.
    """
    folder = tmp_path_factory.mktemp("pictures")
    run("whatsit-demo-pictures", "render", folder)
    return folder


def pytest_sessionfinish(session: pytest.Session) -> None:
    """Keeps ctest from reporting a pass when nothing ran."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    outcomes = set(reporter.stats) & {"passed", "skipped"} if reporter else set()
    if session.exitstatus == pytest.ExitCode.OK and outcomes == {"skipped"}:
        session.exitstatus = SKIPPED_STATUS
