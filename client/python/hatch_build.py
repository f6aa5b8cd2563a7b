"""Compiles proto/ into the package when a wheel or a source archive is built."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StubsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A source archive has no proto/ beside it, and brings the result instead.
        if not Path(self.root, "PKG-INFO").exists():
            runpy.run_path(str(Path(self.root, "stubs.py")), run_name="__main__")
