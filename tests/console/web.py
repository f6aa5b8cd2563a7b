"""A server's HTTP routes, as curl would use them."""

import base64
import http.client
import io
import json
import ssl
from dataclasses import dataclass, field
from typing import Any

from PIL import Image

ORIENTATION_TAG = 0x0112
TURN_CLOCKWISE = 6


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.body))


@dataclass(frozen=True)
class Web:
    address: str
    headers: dict[str, str] = field(default_factory=dict)
    tls: ssl.SSLContext | None = None

    def send(self, method: str, path: str, body: bytes | None = None) -> Reply:
        connection = (
            http.client.HTTPSConnection(self.address, context=self.tls)
            if self.tls
            else http.client.HTTPConnection(self.address)
        )
        try:
            connection.request(method, path, body, self.headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def post(self, path: str, *messages: Any) -> Reply:
        return self.send("POST", path, "\n".join(map(json.dumps, messages)).encode())

    def call(self, method: str, *messages: Any) -> Any:
        reply = self.post(f"/v1/{method}", *messages)
        assert reply.status == 200, reply.body
        return reply.json()

    def views(self, instance: str) -> Any:
        return self.call("ListViews", {"instance": instance})["views"]


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def encode(picture: Image.Image, form: str = "PNG", **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, form, **options)
    return file.getvalue()


def plain_view(instance: str, number: int = 0) -> dict[str, Any]:
    """An AddObjectsRequest. Each number gives another picture."""
    picture = Image.new("RGB", (64, 64), (number % 256, number // 256, 90))
    return {"instance": instance, "frame": {"image": {"encoded": to_base64(encode(picture))}}}


def sideways(form: str) -> bytes:
    """A file stored on its side. Upright it is 200 by 400, red above and blue below."""
    picture = Image.new("RGB", (400, 200), "blue")
    picture.paste("red", (0, 0, 200, 200))
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = TURN_CLOCKWISE
    return encode(picture, form, exif=exif)
