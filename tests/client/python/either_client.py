"""Lets one test drive both clients."""

import asyncio
import inspect
from collections.abc import AsyncIterator
from contextlib import contextmanager

import pytest
import whatsit

both_clients = pytest.mark.parametrize("kind", ["blocking", "asyncio"])


class Awaiting:
    """An AsyncClient whose calls return their results, and whose streams are plain iterators."""

    def __init__(self, client, runner):
        self._client = client
        self._runner = runner

    def __getattr__(self, name):
        def call(*arguments, **keywords):
            result = getattr(self._client, name)(*arguments, **keywords)
            if isinstance(result, AsyncIterator):
                return self._iterate(result)
            return self._runner.run(result) if inspect.iscoroutine(result) else result

        return call

    def _iterate(self, items):
        async def take():
            return await anext(items, None)

        while (item := self._runner.run(take())) is not None:
            yield item


@contextmanager
def connect(kind, address, **options):
    if kind == "blocking":
        with whatsit.Client(address, **options) as client:
            yield client
        return
    with asyncio.Runner() as runner:
        client = whatsit.AsyncClient(address, **options)
        try:
            yield Awaiting(client, runner)
        finally:
            client.close()
