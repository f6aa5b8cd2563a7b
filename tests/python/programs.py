"""The project's programs, as the tests start them."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SOURCE_FOLDER = Path(__file__).resolve().parents[2]
BIN_FOLDER = Path(os.environ.get("WHATSIT_BIN", SOURCE_FOLDER / "build" / "bin"))


def run(program: str, *arguments: str | Path) -> str:
    """Returns the standard output of a program that must succeed."""
    command = [BIN_FOLDER / program, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_log(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().splitlines() if line.startswith("{")]


@dataclass(frozen=True)
class Server:
    address: str
    http_address: str
    process: subprocess.Popen[str]
    log_file: Path

    def cli(self, *arguments: str | Path) -> list[dict[str, Any]]:
        """Runs `whatsit --json` against this server."""
        output = run("whatsit", "--server", self.address, "--json", *arguments)
        return [json.loads(line) for line in output.splitlines()]


@contextmanager
def serve(folder: Path, *flags: str | Path, address: str = "127.0.0.1:0") -> Iterator[Server]:
    """A server on free ports of loopback, with its data and its log in `folder`."""
    log_file = folder / "server.log"
    command = [BIN_FOLDER / "whatsit-server", "--data", folder / "data", *flags]
    command += ["--listen", address, "--http", "127.0.0.1:0"]
    with (
        log_file.open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            assert process.stdout is not None
            assert process.stdout.readline().startswith("listening on "), log_file.read_text()
            ready = next(entry for entry in read_log(log_file) if entry["message"] == "listening")
            yield Server(ready["address"], ready["http"], process, log_file)
        finally:
            process.terminate()
