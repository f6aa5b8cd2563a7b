"""Installs conda-forge's CPU build of ONNX Runtime, with its C++ headers, into a folder."""

import argparse
import asyncio
import os
import sys
from pathlib import Path

import rattler

NAME = "onnxruntime-cpp"
# Later builds need a newer C++ library than Debian 12 has.
VERSION = "1.20.1"


async def install(folder: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [f"{NAME} =={VERSION} *cpu"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    # What it depends on is the C++ library, and a process must have only the system's.
    runtime = [record for record in records if record.name.normalized == NAME]
    await rattler.install(runtime, folder, show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if any(folder.glob(f"conda-meta/{NAME}-{VERSION}-*.json")):
        return
    print(f"Installing ONNX Runtime {VERSION} in {folder}", file=sys.stderr)
    try:
        asyncio.run(install(folder))
    except Exception as error:  # The client's exceptions share no other base.
        sys.exit(f"Cannot install ONNX Runtime from conda-forge: {error}")
    # The client's threads can crash an interpreter that shuts down in the usual way.
    os._exit(0)


if __name__ == "__main__":
    main()
