"""Who may use the console's routes. These tests walk all that the server lists."""

import re
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from programs import SOURCE_FOLDER, Server, read_log, run, serve
from web import Web, plain_view

# Whoever adds a route for robots says so here too.
ROBOT_CALLS = ["Recognize", "RecognizeFile", "FollowTraining", "GetStatus", "GetObject", "GetView"]
ROBOT_CALLS += ["GetModel", "ListObjects", "ListViews", "ListModels"]
ROBOT_PATHS = {f"/v1/{call}" for call in ROBOT_CALLS} | {"/metrics", "/routes"}
ROBOT_PATHS |= {"/console/Session", "/console/Preview", "/console/Thumbnail"}
PAGE = SOURCE_FOLDER / "server/console/page"
PAGE_PATHS = {f"/{file.relative_to(PAGE)}" for file in PAGE.rglob("*.*")} ^ {"/index.html", "/"}


def list_routes(web: Web) -> dict[str, str]:
    """Each path with its method."""
    lines = web.send("GET", "/routes").body.decode().splitlines()
    return {path: method for method, path, _ in map(str.split, lines)}


def refused(web: Web, routes: dict[str, str], status: int) -> set[str]:
    return {path for path, method in routes.items() if web.send(method, path).status == status}


@dataclass(frozen=True)
class Fleet:
    server: Server
    keys: Path
    has_tokens: bool

    def web(self, name: str) -> Web:
        tls = ssl.create_default_context(cafile=self.keys / "ca.pem")
        headers = {}
        if name and self.has_tokens:
            headers["Authorization"] = f"Bearer {(self.keys / f'{name}.token').read_text().strip()}"
        elif name:
            tls.load_cert_chain(self.keys / f"{name}.pem", self.keys / f"{name}.key")
        return Web(self.server.http_address, headers, tls)


@pytest.fixture(params=["tokens", "certificates"])
def fleet(request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[Fleet]:
    keys = tmp_path / "keys"
    run("whatsit", "credentials", keys, "--operator", "ada", "--robot", "r1")
    has_tokens = request.param == "tokens"
    demand = f"--tokens={keys}/tokens" if has_tokens else f"--client-ca={keys}/ca.pem"
    tls = f"--cert={keys}/server.pem", f"--key={keys}/server.key"
    with serve(tmp_path, *tls, demand) as server:
        yield Fleet(server, keys, has_tokens)


def test_every_route_asks_for_its_role(fleet: Fleet) -> None:
    routes = list_routes(fleet.web("ada"))
    guarded = routes.keys() - PAGE_PATHS
    assert routes.keys() > PAGE_PATHS | ROBOT_PATHS
    if fleet.has_tokens:
        assert refused(fleet.web(""), routes, 401) == guarded
    else:
        with pytest.raises((ssl.SSLError, ConnectionError)):
            fleet.web("").send("GET", "/")
    assert refused(fleet.web("r1"), routes, 403) == guarded - ROBOT_PATHS
    assert not refused(fleet.web("ada"), routes, 401) | refused(fleet.web("ada"), routes, 403)


def test_a_change_is_logged_and_counted_under_its_sender(fleet: Fleet) -> None:
    fleet.web("ada").call("AddObjects", plain_view("mug"))
    (entry,) = [e for e in read_log(fleet.server.log_file) if e["message"] == "stored views"]
    assert "ada" in entry["caller"]
    assert entry["peer"].startswith("127.0.0.1:")
    assert b"AddObjects" in fleet.web("r1").send("GET", "/metrics").body


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_site_gets_only_the_empty_page(server: Server, headers: dict[str, str]) -> None:
    routes = list_routes(Web(server.http_address))
    assert refused(Web(server.http_address, headers), routes, 403) == routes.keys() - {"/"}


def test_another_host_name_gets_nothing(server: Server) -> None:
    routes = list_routes(Web(server.http_address))
    rebound = Web(server.http_address, {"Host": "other.example", "Origin": "http://other.example"})
    assert refused(rebound, routes, 403) == routes.keys()


def test_every_reply_restricts_the_browser_and_ends_its_connection(server: Server) -> None:
    web = Web(server.http_address)
    for path, method in list_routes(web).items():
        headers = web.send(method, path).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert "Access-Control-Allow-Origin" not in headers
        assert headers["Connection"] == "close"
        assert method == "GET" or web.send("GET", path).status == 400


def test_every_route_is_documented(server: Server) -> None:
    words = set(re.findall(r"\w+", (SOURCE_FOLDER / "docs/console.md").read_text()))
    routes = list_routes(Web(server.http_address)).keys() - PAGE_PATHS
    assert {Path(path).name for path in routes} <= words
