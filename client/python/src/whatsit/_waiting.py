"""The two ways to wait, which are all that the blocking and the asyncio client differ in.

Every call is written once, as a coroutine that awaits nothing but a Waiter. The blocking Waiter
never suspends, so `finish` can run such a coroutine to its end with no event loop.
"""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

T = TypeVar("T")

# Threads are made on demand, and a stream holds up to two. asyncio's own pool has so few that idle
# streams would starve the calls.
_MOST_THREADS = 1024


class Waiter(Protocol):
    async def call(self, method: Any, request: Any, **options: Any) -> Any:
        """Makes a unary gRPC call."""

    async def run(self, blocks: Callable[..., T], *arguments: Any) -> T: ...

    async def sleep(self, seconds: float) -> None: ...

    def spawn(self, work: Coroutine[Any, Any, None]) -> Callable[[], object]:
        """Starts work on the side, and returns what stops it if anything can."""


class BlockingWaiter:
    async def call(self, method: Any, request: Any, **options: Any) -> Any:
        return method(request, **options)

    async def run(self, blocks: Callable[..., T], *arguments: Any) -> T:
        return blocks(*arguments)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def spawn(self, work: Coroutine[Any, Any, None]) -> Callable[[], object]:
        threading.Thread(target=finish, args=[work], name="whatsit", daemon=True).start()
        return lambda: None


class AsyncioWaiter:
    """Uses the blocking channel, which unlike grpc.aio's is tied to no one event loop."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_MOST_THREADS, "whatsit")

    async def call(self, method: Any, request: Any, **options: Any) -> Any:
        ended: Future[object] = Future()
        ended.set_running_or_notify_cancel()
        call = method.future(request, **options)
        call.add_done_callback(ended.set_result)
        try:
            await asyncio.wrap_future(ended)
        finally:
            call.cancel()
        return call.result()

    async def run(self, blocks: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self._threads.submit(blocks, *arguments))

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def spawn(self, work: Coroutine[Any, Any, None]) -> Callable[[], object]:
        return asyncio.create_task(work).cancel


def finish(work: Awaitable[T]) -> T:
    try:
        work.__await__().send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise TypeError("Client cannot wait for asynchronous input; use AsyncClient")


def iterate(items: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    try:
        while True:
            yield finish(anext(items))
    except StopAsyncIteration:
        return
    finally:
        finish(items.aclose())
