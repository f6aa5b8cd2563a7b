"""What the console's routes do."""

import http.client
import json
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest
from programs import Server
from web import Web, plain_view, sideways, to_base64


@pytest.fixture
def web(server: Server) -> Web:
    return Web(server.http_address)


def plan(web: Web, files: list[str], manifest: bytes = b"", pattern: str = "") -> Any:
    """The first file is the manifest, if there is one."""
    request: dict[str, Any] = {"files": files, "pattern": pattern}
    if manifest:
        request |= {"manifest": files[0], "texts": {files[0]: to_base64(manifest)}}
    return web.post("/console/Plan", request).json()


def test_a_picture_file_is_recognised_as_the_command_line_does(
    server: Server, web: Web, pictures: Path
) -> None:
    taught = sorted(pictures.glob("taught/duck-1_at_*0.png"))
    server.cli("add", *taught, "--pattern", "{instance}_at_{angle}.png")
    events = [json.loads(line) for line in web.post("/v1/Train").body.splitlines()]
    assert (events[-1]["phase"], events[-1]["model_version"]) == ("DONE", 1)

    asked = pictures / "asked/duck-1_at_067.png"
    reply = web.send("POST", "/v1/RecognizeFile?include_path=true", asked.read_bytes())
    (answer,) = reply.json()["objects"]
    (expected,) = server.cli("recognize", asked)[0]["objects"]
    assert answer["instance"] == "duck-1"
    assert answer["angle_degrees"] == pytest.approx(expected["angle_degrees"], abs=0.1)
    assert answer["path"]
    assert "category" not in answer


def test_a_training_outlives_its_follower_but_not_the_server(server: Server, web: Web) -> None:
    def follow(method: str) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection(server.http_address)
        connection.request("POST", f"/v1/{method}")
        events = connection.getresponse()
        assert json.loads(events.readline())["phase"] != "DONE"
        return events

    web.call("AddObjects", *(plain_view(f"part {number}", number) for number in range(100)))
    follow("Train").close()
    with closing(follow("FollowTraining")) as events:
        assert web.call("CancelTraining")["cancelled"]
        assert json.loads(events.readlines()[-1])["error"]["code"] == "CANCELLED"
    with closing(follow("Train")):
        server.process.terminate()
        assert server.process.wait() == 0


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/v1/GetObject", b'{"instance": "mug"}', 404, "mug"),
        ("/v1/GetObject", b'{"instanse": "mug"}', 400, "instanse"),
        ("/v1/GetObject", b"\xff{", 400, "JSON"),
        ("/v1/GetObject?instance=mug", b"", 400, "no query"),
        ("/v1/AddObjects", b"{}\n{", 400, "line 2"),
        ("/v1/AddObjects", b"{}\n" * 1001, 413, "at most 1000"),
        ("/v1/Train", b"", 400, "nothing to train on"),
        ("/v1/RecognizeFile?scenery=true", b"", 400, "scenery"),
        ("/v1/RecognizeFile?model=%ff", b"", 400, "UTF-8"),
        ("/v1/RecognizeFile?model=1&model=2", b"", 400, "model twice"),
        ("/console/Preview?side=100", b"text", 400, "JPEG"),
        ("/console/Preview?side=0", b"", 400, "side"),
        ("/v1/Nothing", b"", 404, "/routes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named(web: Web, path: str, body: bytes, status: int, cause: str) -> None:
    reply = web.send("POST", path, body)
    assert reply.status == status
    assert cause in reply.json()["error"]["message"]


def test_a_huge_request_is_refused_before_it_is_sent(server: Server) -> None:
    huge = Web(server.http_address, {"Content-Length": str(1 << 30)})
    assert huge.send("POST", "/v1/RecognizeFile", b"").status == 413


@pytest.mark.parametrize("form", ["JPEG", "TIFF"])
def test_previews_and_boxes_refer_to_the_upright_picture(web: Web, form: str) -> None:
    preview = web.send("POST", "/console/Preview?side=100", sideways(form))
    assert preview.headers["Picture-Size"] == "200x400"
    assert preview.picture().size == (50, 100)
    assert preview.picture().getpixel((25, 10)) == pytest.approx((255, 0, 0), abs=8)

    frame = {"image": {"encoded": to_base64(sideways(form))}}
    lower_half = {"box": {"y": 220, "width": 200, "height": 100}}
    web.call("AddObjects", {"instance": "a b&c", "frame": frame, "region": lower_half})
    thumbnail = web.post("/console/Thumbnail?instance=a%20b%26c").picture()
    assert thumbnail.size == (200, 100)
    assert thumbnail.getpixel((100, 50)) == pytest.approx((0, 0, 255), abs=8)


def test_a_deleted_view_has_no_thumbnail(web: Web) -> None:
    (result,) = web.call("AddObjects", plain_view("mug"))["results"]
    path = f"/console/Thumbnail?view={result['view_id']}"
    assert web.post(path).status == 200
    web.call("DeleteObject", {"instance": "mug"})
    assert web.post(path).status == 404


def test_folders_and_patterns_give_labels(web: Web) -> None:
    files = ["all/cups/mug/1.jpg", "all/pen/9.png", "all/pen/._9.png", "all/a.pdf", "key/1.mp4"]
    planned = plan(web, [*files, "x.jpg"])
    labels = {
        e["image"]: (e["view"]["category"], e["view"]["instance"]) for e in planned["entries"]
    }
    assert labels == {
        "all/cups/mug/1.jpg": ("cups", "mug"),
        "all/pen/9.png": ("", "pen"),
        "key/1.mp4": ("", "key"),
        "x.jpg": ("", ""),
    }
    assert [e["image"] for e in planned["entries"] if e["problem"]] == ["key/1.mp4"]
    assert "a.pdf" in planned["notes"][0]

    fitting, other = plan(web, ["mug_370.png", "x.png"], pattern="{instance}_{angle}.png")[
        "entries"
    ]
    assert (fitting["view"]["instance"], fitting["view"]["angle_degrees"]) == ("mug", 10)
    assert other["problem"]


def test_a_manifest_finds_its_files_and_never_guesses(web: Web) -> None:
    rows = ["\ufeffImage;Instance;Angle", "C:\\shots\\a.png;a;7,5", "../b/b.png;b;", "b/b.png;c;x"]
    rows += ["mug/1.png;mug;", "cup/1.png;cup;"]
    files = ["d/all.csv", "shots/a.png", "b/b.png", "1.png"]
    a, b, bad, mug, cup = plan(web, files, "\r\n".join(rows).encode())["entries"]
    assert (a["image"], a["problem"], a["view"]["angle_degrees"]) == ("shots/a.png", "", 7.5)
    assert (b["image"], b["problem"]) == ("b/b.png", "")
    assert "line 4" in bad["problem"]
    assert "is missing" in mug["problem"]
    assert "is missing" in cup["problem"]
    assert "(2), such as 1.png" in plan(web, files, b"image\nb/b.png")["notes"][0]
    assert "UTF-8" in plan(web, files, b"image\ncaf\xe9.png")["error"]["message"]
