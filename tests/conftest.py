"""What the tests that are written in Python share."""

from collections.abc import Iterator
from pathlib import Path

import pytest
import whatsit
from lessons import Lesson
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


@pytest.fixture(scope="session")
def lesson(pictures: Path) -> Lesson:
    return Lesson.of(pictures)


@pytest.fixture(scope="session")
def taught(lesson: Lesson, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """A server that has learned the lesson, and that no test may change."""
    with serve(tmp_path_factory.mktemp("taught")) as running:
        with whatsit.Client(running.address) as client:
            client.add(
                whatsit.View(
                    one.path, one.instance, category=one.category, angle_degrees=one.angle_degrees
                )
                for one in lesson.taught
            )
            client.train().wait()
        yield running


def pytest_sessionfinish(session: pytest.Session) -> None:
    """Keeps ctest from reporting a pass when nothing ran."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    outcomes = set(reporter.stats) & {"passed", "skipped"} if reporter else set()
    if session.exitstatus == pytest.ExitCode.OK and outcomes == {"skipped"}:
        session.exitstatus = SKIPPED_STATUS
