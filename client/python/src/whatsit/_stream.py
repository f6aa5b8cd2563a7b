"""A streaming call of any kind, driven message by message."""

import queue
import threading
from collections.abc import Iterator
from typing import Any

from whatsit._waiting import Waiter


class _Outbox:
    """Hands requests to the thread of gRPC's that sends them, one at a time."""

    def __init__(self) -> None:
        self._requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._room = threading.Semaphore()
        self._open = True

    def __iter__(self) -> Iterator[Any]:
        while (request := self._requests.get()) is not None:
            yield request
            self._room.release()

    def put(self, request: Any) -> bool:
        if self._open:
            self._room.acquire()
            self._requests.put(request)
        return self._open

    def close(self) -> None:
        self._open = False
        self._requests.put(None)
        self._room.release()


class Stream:
    """One task may send while another receives. Failures are gRPC's own."""

    def __init__(self, method: Any, metadata: object, waiter: Waiter) -> None:
        self._waiter = waiter
        self._outbox = _Outbox()
        self._call = method(iter(self._outbox), metadata=metadata)
        if not self._call.add_callback(self._outbox.close):
            self._outbox.close()

    async def send(self, request: Any) -> bool:
        """False if the call has ended; `receive` says why."""
        return await self._waiter.run(self._outbox.put, request)

    def close(self) -> None:
        """Says that no more requests follow."""
        self._outbox.close()

    async def receive(self) -> Any:
        """None after the last response."""
        return await self._waiter.run(next, self._call, None)

    def cancel(self) -> None:
        # In this order, so that the server does not take half a file for a whole one.
        self._call.cancel()
        self._outbox.close()
