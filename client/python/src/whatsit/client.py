"""The blocking client: AsyncClient's functions, run to their end on the caller's thread."""

from __future__ import annotations

import functools
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

from whatsit import _requests, training
from whatsit._endpoint import Endpoint
from whatsit._waiting import BlockingWaiter, finish, iterate
from whatsit.async_client import AsyncClient
from whatsit.inputs import Method

if TYPE_CHECKING:
    from typing_extensions import Self

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Awaitable[T]],
) -> Callable[Concatenate[Endpoint, P], T]:
    @functools.wraps(method)
    def call(self: Endpoint, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return finish(method(cast(AsyncClient, self), *args, **kwargs))

    return call


def _iterating(
    method: Callable[Concatenate[AsyncClient, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[Endpoint, P], Generator[T, None, None]]:
    @functools.wraps(method)
    def call(self: Endpoint, /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        return iterate(method(cast(AsyncClient, self), *args, **kwargs))

    return call


class Client(Endpoint):
    """A whatsit server. Threads may share it."""

    _make_waiter = BlockingWaiter

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def train(
        self, *, full: bool = False, method: Method = "tree", activate: bool = True, seed: int = 0
    ) -> training.Training:
        """Starts on a model of all views so far: from nothing if `full`, else from the newest.

        Iterate the result, or call its `wait`, before asking about what is new.
        """
        request = _requests.train(full, method, activate, seed)
        return training.Training(training.train(self._connection, request))

    recognize = _blocking(AsyncClient.recognize)
    watch = _iterating(AsyncClient.watch)
    add = _blocking(AsyncClient.add)
    follow_training = _iterating(AsyncClient.follow_training)
    cancel_training = _blocking(AsyncClient.cancel_training)
    status = _blocking(AsyncClient.status)
    objects = _blocking(AsyncClient.objects)
    get_object = _blocking(AsyncClient.get_object)
    rename_object = _blocking(AsyncClient.rename_object)
    move_object = _blocking(AsyncClient.move_object)
    delete_object = _blocking(AsyncClient.delete_object)
    views = _blocking(AsyncClient.views)
    get_view = _blocking(AsyncClient.get_view)
    delete_view = _blocking(AsyncClient.delete_view)
    models = _blocking(AsyncClient.models)
    get_model = _blocking(AsyncClient.get_model)
    activate_model = _blocking(AsyncClient.activate_model)
    label_model = _blocking(AsyncClient.label_model)
    delete_label = _blocking(AsyncClient.delete_label)
    delete_model = _blocking(AsyncClient.delete_model)
    export_model = _blocking(AsyncClient.export_model)
    import_model = _blocking(AsyncClient.import_model)
    backup = _blocking(AsyncClient.backup)
    restore = _blocking(AsyncClient.restore)
