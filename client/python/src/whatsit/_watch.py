"""Streams a camera's frames."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from whatsit import _wire
from whatsit._connection import Connection
from whatsit._stream import Stream


class _Feed:
    """Sends the requests. What their source raises ends the stream, and is kept in `error`."""

    def __init__(self, first: _wire.WatchRequest, rest: AsyncIterator[_wire.WatchRequest]) -> None:
        self.error: Exception | None = None
        self._first = first
        self._rest = rest

    async def begin(self, stream: Stream) -> None:
        self._stream = stream
        await stream.send(self._first)

    async def send_next(self) -> bool:
        try:
            return await self._stream.send(await anext(self._rest))
        except StopAsyncIteration:
            pass
        except Exception as error:
            self.error = error
        self._stream.close()
        return False

    async def send_all(self) -> None:
        while await self.send_next():
            pass


async def watch(
    connection: Connection, requests: AsyncIterator[_wire.WatchRequest], live: bool
) -> AsyncGenerator[Any, None]:
    if (first := await anext(requests, None)) is None:
        return
    feed = _Feed(first, requests)
    stop_feeding = None
    try:
        # The first frame goes alone, so that it can be sent again until a server answers.
        async with aclosing(connection.stream("Watch", feed.begin, harmless=True)) as responses:
            async for response in responses:
                if live and stop_feeding is None:
                    stop_feeding = connection.waiter.spawn(feed.send_all())
                yield response
                if not live:
                    await feed.send_next()
    finally:
        if stop_feeding is not None:
            stop_feeding()
    if feed.error is not None:
        raise feed.error
