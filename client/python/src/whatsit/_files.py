"""Moves files to and from the server, piece by piece."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import aclosing
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from whatsit._connection import Connection, sending
from whatsit._stream import Stream
from whatsit.errors import InvalidArgumentError
from whatsit.inputs import FilePath

_PIECE_BYTES = 1 << 20


async def receive_file(connection: Connection, name: str, request: Message, path: FilePath) -> Any:
    """Returns the last message. A file at `path` stays until the new one is whole and durable."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InvalidArgumentError(f"{path} is not a regular file; name one to write")
    target.parent.mkdir(parents=True, exist_ok=True)
    run = connection.waiter.run
    with tempfile.TemporaryDirectory(prefix=".whatsit-", dir=target.parent) as scratch:
        partial = Path(scratch, "partial")
        partial.touch(0o600)
        with partial.open("wb") as file:
            pieces = connection.stream(name, sending(request), harmless=True)
            async with aclosing(pieces):
                async for piece in pieces:
                    await run(file.write, piece.data)
            await run(file.flush)
            await run(os.fsync, file)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    await run(_sync_folder, target.parent)
    return piece


async def send_file(
    connection: Connection, name: str, wrap: Callable[[bytes], Message], path: FilePath
) -> Any:
    """Returns the response."""

    async def begin(stream: Stream) -> None:
        with Path(path).open("rb") as file:
            while data := await connection.waiter.run(file.read, _PIECE_BYTES):
                if not await stream.send(wrap(data)):
                    break
        stream.close()

    (response,) = [one async for one in connection.stream(name, begin, harmless=False)]
    return response


def _sync_folder(folder: Path) -> None:
    if os.name != "posix":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
