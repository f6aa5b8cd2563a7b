"""Credentials, deadlines and retries."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import numpy as np
import pytest
import whatsit
from either_client import both_clients, connect
from programs import run, serve
from whatsit import _wire

TOKEN = "0123456789abcdef"
PICTURE = np.zeros((1000, 1000), np.uint8)


@contextmanager
def scripted(*steps):
    """A server that treats its first calls as the steps say, and gives the rest an empty reply."""
    calls = []

    def handle(requests, context):
        calls.append(list(requests))
        step = steps[len(calls) - 1] if len(calls) <= len(steps) else None
        yield from step(context) if step else [b""]

    class Handler(grpc.GenericRpcHandler):
        def service(self, details):
            return grpc.stream_stream_rpc_method_handler(handle)

    server = grpc.server(ThreadPoolExecutor(2), [Handler()])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}", calls
    finally:
        server.stop(None)


def busy(context):
    context.set_trailing_metadata([("whatsit-busy", "1")])
    context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "the queue is full")


def broken(context):
    context.abort(grpc.StatusCode.UNAVAILABLE, "shutting down")


def broken_midway(context):
    yield b""
    broken(context)


def silent(context):
    ended = threading.Event()
    if context.add_callback(ended.set):
        ended.wait()
    return []


@pytest.fixture
def closed_address():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@both_clients
def test_every_kind_of_call_names_a_missing_server(kind, closed_address, tmp_path):
    for call in [
        lambda client: client.status(),
        lambda client: client.add(whatsit.View(PICTURE, "a")),
        lambda client: list(client.train()),
        lambda client: list(client.watch([PICTURE])),
        lambda client: client.restore(__file__),
    ]:
        expected = f"{closed_address}.*refused.*start whatsit-server"
        with (
            connect(kind, closed_address) as client,
            pytest.raises(ConnectionError, match=expected),
        ):
            call(client)


@both_clients
def test_a_large_call_is_repeated_whole(kind):
    with scripted(busy, broken) as (address, calls), connect(kind, address) as client:
        client.recognize(PICTURE)
    assert calls == [calls[0]] * 3


def test_a_deletion_is_repeated_only_if_the_server_was_busy():
    with scripted(busy, broken) as (address, calls), pytest.raises(whatsit.UnavailableError):
        whatsit.Client(address).delete_object("mug")
    assert len(calls) == 2


def test_without_patience_a_busy_server_is_an_error():
    with scripted(busy) as (address, _), pytest.raises(whatsit.BusyError, match="queue is full"):
        whatsit.Client(address, busy_patience_seconds=0).recognize(PICTURE)


def test_a_broken_training_is_asked_for_again_unless_it_is_full():
    def done(_):
        return [_wire.TrainResponse(model_version=4).SerializeToString()]

    with scripted(broken_midway, done, broken_midway) as (address, _):
        client = whatsit.Client(address)
        assert client.train().wait().model_version == 4
        training = client.train(full=True)
        for _ in range(2):
            with pytest.raises(whatsit.UnavailableError):
                training.wait()


def test_a_broken_backup_leaves_no_file(tmp_path):
    with scripted(broken_midway) as (address, _), pytest.raises(whatsit.UnavailableError):
        whatsit.Client(address).backup(tmp_path / "backup")
    assert list(tmp_path.iterdir()) == []


@both_clients
def test_a_call_has_a_deadline(kind):
    with (
        scripted(silent) as (address, _),
        connect(kind, address, call_timeout_seconds=0.1) as client,
        pytest.raises(whatsit.DeadlineExceededError, match=r"within 0\.1 s"),
    ):
        client.status()


def test_cancelling_a_task_cancels_its_call():
    begun, ended = threading.Event(), threading.Event()

    def held(context):
        begun.set()
        silent(context)
        ended.set()
        return []

    async def main(client):
        task = asyncio.create_task(client.status())
        await asyncio.to_thread(begun.wait)
        task.cancel()
        assert await asyncio.to_thread(ended.wait, 30)

    with scripted(held) as (address, _):
        asyncio.run(main(whatsit.AsyncClient(address)))


@both_clients
def test_even_a_rename_waits_for_a_server_that_is_restarting(kind, server, lesson, tmp_path):
    with connect(kind, server.address, restart_patience_seconds=60) as client:
        client.add(whatsit.View(lesson.frames[0], "old"))
        server.process.terminate()
        server.process.wait()
        with ThreadPoolExecutor(1) as thread:
            renamed = thread.submit(client.rename_object, "old", "new")
            with serve(tmp_path, address=server.address):
                assert renamed.result().instance == "new"


def test_a_proxy_in_the_environment_is_ignored(taught, closed_address, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://{closed_address}")
    monkeypatch.setenv("no_grpc_proxy", "")
    assert whatsit.Client(taught.address).status().object_count == 3


def test_a_closed_client_says_so(taught):
    with whatsit.Client(taught.address) as client:
        pass
    with pytest.raises(whatsit.CancelledError, match="closed"):
        client.status()


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet") / "keys"
    run("whatsit", "credentials", folder)
    return folder


@both_clients
def test_mutual_tls_and_roles(kind, keys, tmp_path):
    flags = ["--cert", keys / "server.pem", "--key", keys / "server.key"]
    flags += ["--client-ca", keys / "ca.pem", "--tokens", keys / "tokens"]
    tls = {"ca": keys / "ca.pem", "cert": keys / "robot.pem", "key": keys / "robot.key"}
    token_file = tmp_path / "token"
    token_file.write_text((keys / "robot.token").read_text(), "utf-8-sig", newline="\r\n")
    with serve(tmp_path, *flags) as server:
        with connect(kind, server.address, token_file=token_file, **tls) as robot:
            assert robot.objects() == []
            with pytest.raises(whatsit.PermissionDeniedError):
                robot.add([whatsit.View(PICTURE, "a")] * 20)
        for options, error, cause in [
            (tls | {"token": TOKEN}, whatsit.UnauthenticatedError, "token"),
            ({}, whatsit.UnavailableError, "authority with ca="),
            ({"ca": tls["ca"]}, whatsit.UnavailableError, "cert= and key="),
            ({"ca": tls["cert"]}, whatsit.UnavailableError, "signed by"),
        ]:
            with (
                connect(kind, server.address, **options) as client,
                pytest.raises(error, match=cause),
            ):
                client.status()


def test_unfit_credentials_are_refused_before_any_connection(keys):
    for address, options, cause in [
        ("whatsit.invalid:1", {"token": TOKEN}, "unencrypted"),
        ("127.0.0.1.invalid:1", {"token": TOKEN}, "unencrypted"),
        ("localhost:1", {"token": ""}, "one token"),
        ("localhost:1", {"token_file": keys / "tokens"}, "tokens must hold one token"),
        ("localhost:1", {"ca": keys / "ca.key"}, "no certificate"),
        ("localhost:1", {"cert": keys / "robot.pem"}, "goes with its key"),
        ("localhost:1", {"cert": keys / "robot.pem", "key": keys / "ca.key"}, "not the key"),
    ]:
        with pytest.raises(whatsit.InvalidArgumentError, match=cause):
            whatsit.Client(address, **options)
