"""A training's events. The training itself is the server's, and goes on if nobody reads them."""

import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Generator, Iterator
from contextlib import aclosing
from typing import Any

from whatsit import _wire
from whatsit._connection import Connection, sending
from whatsit._responses import decode
from whatsit._waiting import finish
from whatsit.errors import UnavailableError, WhatsitError
from whatsit.records import TrainEvent


class AsyncTraining(AsyncIterator[TrainEvent]):
    """A training that starts when it is iterated, or awaited for its last event."""

    def __init__(self, events: AsyncGenerator[TrainEvent, None]) -> None:
        self._events = events
        # Raised again, so that a second wait does not take a failed training for a finished one.
        self._failure: WhatsitError | None = None

    async def __anext__(self) -> TrainEvent:
        if self._failure is not None:
            raise self._failure
        try:
            self._last = await anext(self._events)
        except WhatsitError as failure:
            self._failure = failure
            raise
        return self._last

    def __await__(self) -> Generator[Any, None, TrainEvent]:
        return self._wait().__await__()

    async def _wait(self) -> TrainEvent:
        async for _ in self:
            pass
        return self._last


class Training(Iterator[TrainEvent]):
    """A training that the server has taken on."""

    def __init__(self, events: AsyncGenerator[TrainEvent, None]) -> None:
        self._training = AsyncTraining(events)
        self._unread = [finish(anext(self._training))]

    def __next__(self) -> TrainEvent:
        try:
            return self._unread.pop() if self._unread else finish(anext(self._training))
        except StopAsyncIteration:
            raise StopIteration from None

    def wait(self) -> TrainEvent:
        """Waits for the model, and returns the last event."""
        self._unread.clear()
        return finish(self._training)


async def train(
    connection: Connection, request: _wire.TrainRequest
) -> AsyncGenerator[TrainEvent, None]:
    give_up = math.inf
    while True:
        begun = False
        try:
            # Not harmless, because one that was cancelled is to stay so.
            events = connection.stream("Train", sending(request), harmless=False)
            async with aclosing(events):
                async for event in events:
                    begun = True
                    yield decode(TrainEvent, event)
            return
        except UnavailableError:
            give_up = min(give_up, time.monotonic() + connection.patience.restart_seconds)
            # A full training makes a version each time.
            if request.full or not begun or time.monotonic() >= give_up:
                raise


async def follow(connection: Connection) -> AsyncGenerator[TrainEvent, None]:
    # A restart ends the training, which a second call would pass off as there being none.
    begin = sending(_wire.FollowTrainingRequest())
    async with aclosing(connection.stream("FollowTraining", begin, harmless=False)) as events:
        async for event in events:
            yield decode(TrainEvent, event)
