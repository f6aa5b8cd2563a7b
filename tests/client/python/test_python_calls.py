"""The calls of both clients, against a real server."""

import asyncio
import dataclasses
import itertools
import pickle
import threading
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
import whatsit
from either_client import both_clients, connect
from whatsit import View, _wire


def test_both_clients_have_every_call():
    def calls(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    assert calls(whatsit.Client) == calls(whatsit.AsyncClient)


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (whatsit.Recognition, _wire.RecognizeResponse),
        (whatsit.WatchEvent, _wire.WatchResponse),
        (whatsit.TrainEvent, _wire.TrainResponse),
        (whatsit.Status, _wire.ServerStatus),
        (whatsit.StoredView, _wire.View),
        *[(getattr(whatsit, n), getattr(_wire, n)) for n in ("RecognizedObject", "Candidate")],
        *[(getattr(whatsit, n), getattr(_wire, n)) for n in ("Model", "Object", "Advice")],
    ],
)
def test_results_have_every_field_of_the_api(kind, message):
    assert {f.name for f in dataclasses.fields(kind)} == set(message.DESCRIPTOR.fields_by_name)


def test_the_package_has_the_version_of_the_server(taught, monkeypatch):
    monkeypatch.setenv("WHATSIT_SERVER", taught.address)
    project = tomllib.loads((Path(whatsit.__file__).parents[2] / "pyproject.toml").read_text())
    assert whatsit.Client().status().server_version == project["project"]["version"]


@both_clients
def test_a_database_from_empty_to_restored(kind, server, lesson, tmp_path):
    name = lesson.asked[0].instance
    with connect(kind, server.address) as client:
        with pytest.raises(whatsit.FailedPreconditionError):
            list(client.train())
        client.add(View(one.path, one.instance, category="thing") for one in lesson.taught[::3])
        events = list(client.train(method="eigenspace"))
        assert [event.model_version for event in events][-1:] == [1]
        assert events[-1].model.settings.method == "eigenspace"
        assert abs(events[-1].model.create_time - datetime.now(UTC)) < timedelta(minutes=10)
        assert list(client.follow_training()) == []
        assert not client.cancel_training()

        assert client.rename_object(name, "théière").category == "thing"
        assert client.move_object("théière", None).category is None
        client.delete_view(client.views("théière")[0].id)
        assert client.get_object("théière").view_count == 7

        client.export_model(1, tmp_path / "model")
        assert not client.import_model(tmp_path / "model").model.active
        assert client.label_model(2, "canary").labels == ("canary",)
        assert client.activate_model("canary").pinned
        client.delete_label("canary")
        client.delete_model(1)
        assert [model.version for model in client.models()] == [2]
        assert len(client.get_model().objects) == 3

        assert client.backup(tmp_path / "backup").view_count == 23
        client.delete_object("théière")
        with pytest.raises(whatsit.FailedPreconditionError):
            client.restore(tmp_path / "backup")
        assert client.restore(tmp_path / "backup", replace=True).object_count == 3
        assert client.objects()[0].instance == "théière"


def test_a_failed_export_leaves_the_old_file_and_nothing_else(taught, tmp_path):
    (tmp_path / "model").write_text("old")
    with pytest.raises(whatsit.NotFoundError):
        whatsit.Client(taught.address).export_model(99, tmp_path / "model")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_good_views_are_stored_and_bad_ones_raised_in_their_places(server, lesson):
    good = lesson.taught[0].path
    client = whatsit.Client(server.address)
    with pytest.raises(whatsit.RejectedViewsError, match=r"2 of 4.*view 0.*gone\.png") as raised:
        client.add([View("gone.png", "a"), View(good, "a"), View(b"?", "a"), View(good, "a")])
    outcomes = [result.outcome for result in pickle.loads(pickle.dumps(raised.value)).results]
    assert outcomes == ["rejected", "added", "rejected", "updated"]
    assert client.status().view_count == 1


def test_uploads_span_batches_and_lists_span_pages(server):
    noise = np.random.default_rng(1).integers(0, 256, (1001, 16, 16), np.uint8)
    client = whatsit.Client(server.address)
    results = client.add(View(picture, "noise") for picture in noise)
    assert [view.id for view in client.views()] == [result.view_id for result in results]
    assert len(results) == 1001


@both_clients
def test_watch_answers_every_frame_and_outlasts_a_bad_one(kind, taught, lesson):
    with connect(kind, taught.address) as client:
        bad, *good = client.watch([b"?", *lesson.frames])
        assert list(client.watch([])) == []
    assert isinstance(bad.failure, whatsit.InvalidArgumentError)
    names = [event.answer.objects[0].instance for event in good]
    assert names == [photo.instance for photo in lesson.asked] + [None]


def test_the_rows_of_one_picture_are_not_taken_for_frames(taught):
    with pytest.raises(TypeError, match="use recognize"):
        next(whatsit.Client(taught.address).watch(np.zeros((32, 32, 3), np.uint8)))


def test_watch_waits_for_the_scene_to_be_still(taught, lesson):
    events = whatsit.Client(taught.address).watch([lesson.frames[0]] * 4, when_still=True)
    assert [event.waiting for event in events] == ["moving", "moving", None, "unchanged"]


@both_clients
@pytest.mark.parametrize("live", [False, True])
def test_what_a_camera_raises_reaches_the_caller(kind, live, taught, lesson):
    def camera():
        yield from lesson.frames
        raise OSError("unplugged")

    events = []
    with connect(kind, taught.address) as client, pytest.raises(OSError, match="unplugged"):
        for event in client.watch(camera(), live=live):
            events.append(event)
    assert events[-1].frame_index == 3
    assert len(events) + events[-1].dropped_frame_count == 4


def test_leaving_a_live_watch_lets_go_of_the_camera(taught, lesson):
    released = threading.Event()

    def camera():
        try:
            yield from itertools.repeat(lesson.frames[0])
        finally:
            released.set()

    client = whatsit.Client(taught.address)
    for event in client.watch(camera(), live=True):
        if event.frame_index > 2:
            break
    assert released.wait(30)


def test_tasks_share_a_client_while_a_stream_is_idle(taught, lesson):
    async def camera():
        yield lesson.frames[0]
        await asyncio.Event().wait()

    async def main():
        async with whatsit.AsyncClient(taught.address) as client:
            events = client.watch(camera(), live=True)
            await anext(events)
            idle = asyncio.ensure_future(anext(events))
            answers = await asyncio.gather(*map(client.recognize, lesson.frames))
            idle.cancel()
            await asyncio.wait([idle])
            assert (await client.train()).unchanged
            assert asyncio.all_tasks() == {asyncio.current_task()}
            return [answer.objects[0].instance for answer in answers]

    assert asyncio.run(main()) == [photo.instance for photo in lesson.asked] + [None]


def test_the_blocking_client_works_inside_an_event_loop_as_in_a_notebook(taught, lesson):
    async def cell():
        return list(whatsit.Client(taught.address).watch(lesson.frames))

    assert len(asyncio.run(cell())) == 4
