"""Makes calls, and repeats those that can safely be repeated.

gRPC's own retries stop at a request of 256 KiB.
"""

import math
import random
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from whatsit import _explain, _wire
from whatsit._channel import RECONNECT_PAUSE_SECONDS
from whatsit._stream import Stream
from whatsit._waiting import Waiter
from whatsit.errors import CancelledError, WhatsitError

T = TypeVar("T")

# The pause before a call is repeated doubles from the one to the other.
_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 1.0


@dataclass(frozen=True)
class Patience:
    call_seconds: float
    restart_seconds: float
    busy_seconds: float


@dataclass(frozen=True)
class Route:
    address: str
    channel: grpc.Channel
    uses_tls: bool
    metadata: tuple[tuple[str, str], ...]


class Connection:
    """A `harmless` call may be made twice, so it is repeated even if it reached the server."""

    def __init__(self, route: Route, patience: Patience, waiter: Waiter) -> None:
        self.patience = patience
        self.waiter = waiter
        self._route = route
        self._methods = {one.name: _bind(route.channel, one) for one in _wire.SERVICE.methods}
        self._closed = False
        # When calls stop waiting for the server. They share it, or a batch would wait once per
        # call. There is no waiting for one that was never reached: the address is likelier wrong.
        self._outage_end = -math.inf
        self._failed_to_connect = False

    def close(self) -> None:
        self._closed = True
        self._route.channel.close()

    async def call(self, name: str, request: Message, *, harmless: bool) -> Any:
        deadline = time.monotonic() + self.patience.call_seconds

        def attempt() -> Awaitable[Any]:
            timeout = deadline - time.monotonic()
            return self.waiter.call(
                self._methods[name], request, timeout=timeout, metadata=self._route.metadata
            )

        return await self._persist(attempt, harmless, deadline)

    async def stream(
        self, name: str, begin: Callable[[Stream], Awaitable[None]], *, harmless: bool
    ) -> AsyncGenerator[Any, None]:
        """Yields the responses to what `begin` sends. It is repeated only until the first."""

        async def attempt() -> tuple[Stream, Any]:
            stream = Stream(self._methods[name], self._route.metadata, self.waiter)
            try:
                await begin(stream)
                return stream, await stream.receive()
            except BaseException:
                stream.cancel()
                raise

        stream, response = await self._persist(attempt, harmless, math.inf)
        try:
            while response is not None:
                yield response
                response = await stream.receive()
        except grpc.RpcError as error:
            raise self._explained(error) from None
        finally:
            stream.cancel()

    async def _persist(
        self, attempt: Callable[[], Awaitable[T]], harmless: bool, deadline: float
    ) -> T:
        # A channel that has failed fails calls until its next try, even if the server is back.
        grace_end = time.monotonic() + 2 * RECONNECT_PAUSE_SECONDS * self._failed_to_connect
        first_failure = math.inf
        pause = _FIRST_PAUSE_SECONDS
        while not self._closed:
            try:
                result = await attempt()
            except grpc.RpcError as error:
                now = time.monotonic()
                first_failure = min(first_failure, now)
                give_up = self._give_up_time(error, harmless, first_failure, grace_end)
                if now >= give_up or now + pause >= deadline:
                    raise self._explained(error) from None
            else:
                self._note_contact()
                return result
            # So that robots which were refused together do not come back together.
            await self.waiter.sleep(min(random.uniform(pause / 2, pause), give_up - now))
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        raise CancelledError("the client is closed")

    def _give_up_time(
        self, error: grpc.RpcError, harmless: bool, first_failure: float, grace_end: float
    ) -> float:
        if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
            return -math.inf
        # A server that stops cancels the calls that it has not begun.
        if error.code() not in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
            self._note_contact()
            return first_failure + self.patience.busy_seconds * _explain.is_busy(error)
        self._outage_end = min(self._outage_end, time.monotonic() + self.patience.restart_seconds)
        if _explain.never_left(error):
            self._failed_to_connect = True
            return max(self._outage_end, grace_end)
        return min(self._outage_end, first_failure + self.patience.restart_seconds * harmless)

    def _note_contact(self) -> None:
        self._outage_end = math.inf
        self._failed_to_connect = False

    def _explained(self, error: grpc.RpcError) -> WhatsitError:
        route = self._route
        return _explain.explain(error, route.address, route.uses_tls, self.patience.call_seconds)


def sending(*requests: Message) -> Callable[[Stream], Awaitable[None]]:
    """A `begin` for a stream that has these requests and no more."""

    async def begin(stream: Stream) -> None:
        for request in requests:
            if not await stream.send(request):
                break
        stream.close()

    return begin


def _bind(channel: grpc.Channel, method: MethodDescriptor) -> Any:
    # On the wire, a call that streams one way is one that streams both ways.
    streams = method.client_streaming or method.server_streaming
    return (channel.stream_stream if streams else channel.unary_unary)(
        f"/{_wire.SERVICE.full_name}/{method.name}",
        message_factory.GetMessageClass(method.input_type).SerializeToString,
        message_factory.GetMessageClass(method.output_type).FromString,
    )
