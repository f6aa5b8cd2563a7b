"""Every call, for asyncio. The blocking client runs these same functions."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, TypeVar

from whatsit import _files, _requests, _upload, _watch, _wire, training
from whatsit._connection import Connection
from whatsit._endpoint import Endpoint
from whatsit._requests import model_name
from whatsit._responses import decode
from whatsit._waiting import AsyncioWaiter
from whatsit.answers import Recognition, WatchEvent
from whatsit.inputs import FilePath, Frame, Image, Method, ModelName, Question, View
from whatsit.records import (
    BackupSummary,
    Model,
    ModelDetails,
    Object,
    Status,
    StoredView,
    TrainEvent,
    ViewResult,
)

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

T = TypeVar("T")


class AsyncClient(Endpoint):
    """A whatsit server, for asyncio. Tasks may share it. Cancelling one cancels its call."""

    _make_waiter = AsyncioWaiter

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    async def recognize(self, frame: Frame | Image, **question: Unpack[Question]) -> Recognition:
        """Says what a picture shows. An unknown object is an answer, whose `instance` is None."""
        request = await _ask(self._connection, frame, question)
        return decode(Recognition, await self._connection.call("Recognize", request, harmless=True))

    async def watch(
        self,
        frames: Iterable[Frame | Image] | AsyncIterable[Frame | Image],
        *,
        when_still: bool = False,
        live: bool = False,
        **question: Unpack[Question],
    ) -> AsyncGenerator[WatchEvent, None]:
        """Says what becomes of each frame. The next is taken when the next event is asked for.

        when_still: Recognise only when the scene has changed and has come to rest.
        live: Take frames on the side, as fast as they come. A server that is slower drops all but
            the newest.
        """
        _requests.check_frames(frames)

        async def requests() -> AsyncIterator[_wire.WatchRequest]:
            async for frame in _each(frames):
                request = await _ask(self._connection, frame, question)
                yield _wire.WatchRequest(request=request, when_still=when_still)

        async with aclosing(_watch.watch(self._connection, requests(), live)) as responses:
            async for response in responses:
                yield decode(WatchEvent, response)

    async def add(self, views: View | Iterable[View] | AsyncIterable[View]) -> list[ViewResult]:
        """Stores views durably, for the next `train`. Sending one again is safe.

        If any are bad, it stores the others and then raises RejectedViewsError.
        """
        listed = [views] if isinstance(views, View) else views
        return await _upload.upload(self._connection, _each(listed))

    def train(
        self, *, full: bool = False, method: Method = "tree", activate: bool = True, seed: int = 0
    ) -> training.AsyncTraining:
        """Makes a model of all views so far: from nothing if `full`, else from the newest."""
        request = _requests.train(full, method, activate, seed)
        return training.AsyncTraining(training.train(self._connection, request))

    def follow_training(self) -> AsyncGenerator[TrainEvent, None]:
        """The events of the training or refit that is running; none, if none is."""
        return training.follow(self._connection)

    async def cancel_training(self) -> bool:
        """Returns whether there was one to cancel."""
        request = _wire.CancelTrainingRequest()
        response = await self._connection.call("CancelTraining", request, harmless=False)
        return bool(response.cancelled)

    async def status(self) -> Status:
        request = _wire.GetStatusRequest()
        return decode(Status, await self._connection.call("GetStatus", request, harmless=True))

    async def objects(self) -> list[Object]:
        """Oldest first."""
        return await _list_all(self._connection, "Objects", _wire.ListObjectsRequest(), Object)

    async def get_object(self, instance: str) -> Object:
        request = _wire.GetObjectRequest(instance=instance)
        return decode(Object, await self._connection.call("GetObject", request, harmless=True))

    async def rename_object(self, instance: str, new_instance: str) -> Object:
        request = _wire.UpdateObjectRequest(instance=instance, new_instance=new_instance)
        return decode(Object, await self._connection.call("UpdateObject", request, harmless=False))

    async def move_object(self, instance: str, category: str | None) -> Object:
        """With no category, it stands alone."""
        request = _wire.UpdateObjectRequest(instance=instance, category=category or "")
        return decode(Object, await self._connection.call("UpdateObject", request, harmless=False))

    async def delete_object(self, instance: str) -> None:
        """With its views, for good and in every version."""
        request = _wire.DeleteObjectRequest(instance=instance)
        await self._connection.call("DeleteObject", request, harmless=False)

    async def views(self, instance: str | None = None) -> list[StoredView]:
        """Of one object or of all, oldest first and without their pixels."""
        request = _wire.ListViewsRequest(instance=instance)
        return await _list_all(self._connection, "Views", request, StoredView)

    async def get_view(self, view_id: str) -> StoredView:
        request = _wire.GetViewRequest(id=view_id)
        return decode(StoredView, await self._connection.call("GetView", request, harmless=True))

    async def delete_view(self, view_id: str) -> None:
        request = _wire.DeleteViewRequest(id=view_id)
        await self._connection.call("DeleteView", request, harmless=False)

    async def models(self) -> list[Model]:
        """Oldest first."""
        return await _list_all(self._connection, "Models", _wire.ListModelsRequest(), Model)

    async def get_model(self, model: ModelName | None = None) -> ModelDetails:
        """By default the active one."""
        request = _wire.GetModelRequest(model=model_name(model))
        return decode(ModelDetails, await self._connection.call("GetModel", request, harmless=True))

    async def activate_model(self, model: ModelName) -> Model:
        """Pins it, unless it is "latest"."""
        request = _wire.ActivateModelRequest(model=model_name(model))
        return decode(Model, await self._connection.call("ActivateModel", request, harmless=True))

    async def label_model(self, model: ModelName, label: str) -> Model:
        request = _wire.LabelModelRequest(model=model_name(model), label=label)
        return decode(Model, await self._connection.call("LabelModel", request, harmless=True))

    async def delete_label(self, label: str) -> None:
        request = _wire.DeleteLabelRequest(label=label)
        await self._connection.call("DeleteLabel", request, harmless=False)

    async def delete_model(self, model: ModelName) -> None:
        request = _wire.DeleteModelRequest(model=model_name(model))
        await self._connection.call("DeleteModel", request, harmless=False)

    async def export_model(self, model: ModelName, path: FilePath) -> None:
        """A file at `path` is replaced once the new one is whole."""
        request = _wire.ExportModelRequest(model=model_name(model))
        await _files.receive_file(self._connection, "ExportModel", request, path)

    async def import_model(self, path: FilePath) -> ModelDetails:
        """Stores an exported model as a new version, and does not activate it."""
        details = await _files.send_file(
            self._connection, "ImportModel", lambda data: _wire.ArchivePiece(data=data), path
        )
        return decode(ModelDetails, details)

    async def backup(self, path: FilePath) -> BackupSummary:
        """Saves the whole database. A file at `path` is replaced once the new one is whole."""
        last = await _files.receive_file(self._connection, "Backup", _wire.BackupRequest(), path)
        return decode(BackupSummary, last.summary)

    async def restore(self, path: FilePath, *, replace: bool = False) -> BackupSummary:
        """Makes a backup the server's data. If it has any, that takes `replace`."""

        def wrap(data: bytes) -> _wire.RestoreRequest:
            return _wire.RestoreRequest(data=data, replace=replace)

        summary = await _files.send_file(self._connection, "Restore", wrap, path)
        return decode(BackupSummary, summary)


async def _ask(
    connection: Connection, frame: Frame | Image, question: Question
) -> _wire.RecognizeRequest:
    # Going to another thread takes longer than copying a camera's pixels.
    if _requests.is_in_memory(frame, question):
        return _requests.recognize(frame, question)
    return await connection.waiter.run(_requests.recognize, frame, question)


async def _each(items: Iterable[T] | AsyncIterable[T]) -> AsyncIterator[T]:
    if isinstance(items, AsyncIterable):
        async for item in items:
            yield item
    else:
        for item in items:
            yield item


async def _list_all(connection: Connection, plural: str, request: Any, kind: type[T]) -> list[T]:
    items: list[T] = []
    request.page_size = 1000
    while True:
        page = await connection.call(f"List{plural}", request, harmless=True)
        items += (decode(kind, item) for item in getattr(page, plural.lower()))
        if not page.next_page_token:
            return items
        request.page_token = page.next_page_token
