"""Installs programs that Debian lacks from conda-forge: FOLDER NAME==VERSION..."""

import asyncio
import os
import sys

import rattler


async def install(folder: str, *packages: str) -> None:
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=system)
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    os._exit(0)  # The client's threads can crash the usual shutdown.
