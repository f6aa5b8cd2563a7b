"""Sends views in batches, each kept until the server has stored it."""

from collections.abc import AsyncIterator

from whatsit import _requests, _wire
from whatsit._connection import Connection, sending
from whatsit._responses import decode
from whatsit.errors import InvalidArgumentError, RejectedViewsError
from whatsit.inputs import View
from whatsit.records import ViewResult


async def upload(connection: Connection, views: AsyncIterator[View]) -> list[ViewResult]:
    results: list[ViewResult] = []
    # A view that cannot be sent has its result in place of a request.
    batch: list[_wire.AddObjectsRequest | ViewResult] = []
    batch_bytes = 0
    async for view in views:
        try:
            request, size = await connection.waiter.run(_prepare, view)
        except (InvalidArgumentError, OSError) as error:
            batch.append(ViewResult("rejected", None, str(error)))
            continue
        batch.append(request)
        batch_bytes += size
        if len(batch) >= _wire.BATCH_VIEWS or batch_bytes >= _wire.BATCH_BYTES:
            results += await _store(connection, batch)
            batch, batch_bytes = [], 0
    results += await _store(connection, batch)
    if any(result.outcome == "rejected" for result in results):
        raise RejectedViewsError(results)
    return results


def _prepare(view: View) -> tuple[_wire.AddObjectsRequest, int]:
    if not isinstance(view, View):
        raise TypeError(f"add takes whatsit.View(picture, instance), not {type(view).__name__}")
    if not isinstance(view.instance, str):
        raise TypeError(f"an instance is a name, such as 'blue mug', not {view.instance!r}")
    request = _requests.add(view)
    size = request.ByteSize()
    # Sending it would end the stream for the good views too.
    if size > _wire.MAX_MESSAGE_BYTES:
        raise InvalidArgumentError(
            f"the view is larger than {_wire.MAX_MESSAGE_BYTES >> 20} MiB; send a smaller picture"
        )
    return request, size


async def _store(
    connection: Connection, batch: list[_wire.AddObjectsRequest | ViewResult]
) -> list[ViewResult]:
    requests = [item for item in batch if not isinstance(item, ViewResult)]
    stored: list[ViewResult] = []
    if requests:
        async for response in connection.stream("AddObjects", sending(*requests), harmless=True):
            stored = [decode(ViewResult, result) for result in response.results]
    remaining = iter(stored)
    return [item if isinstance(item, ViewResult) else next(remaining) for item in batch]
