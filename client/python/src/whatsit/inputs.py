"""What a call takes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from numpy.typing import NDArray


class RosImage(Protocol):
    """Anything with the fields of sensor_msgs/Image, or of sensor_msgs/CompressedImage."""

    @property
    def data(self) -> Any: ...


class PilImage(Protocol):
    """A PIL.Image.Image."""

    def getexif(self) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]
# A picture, a depth map or a mask. Bytes are those of a file, such as a JPEG.
Image: TypeAlias = FilePath | bytes | bytearray | memoryview | NDArray[Any] | PilImage | RosImage
# The order of an array's colours, before any alpha. OpenCV gives "bgr".
Channels: TypeAlias = Literal["rgb", "bgr"]
Method: TypeAlias = Literal["tree", "lai", "eigenspace"]
# A version, a label or "latest".
ModelName: TypeAlias = int | str


@dataclass(frozen=True, eq=False)
class Frame:
    """What a camera saw at one moment."""

    image: Image
    _: KW_ONLY
    channels: Channels | None = None
    """Required for an array in colour. Every other kind of image states its own order."""
    depth: Image | None = None
    """Registered to `image`, and of its size. Zero, NaN and infinity are holes."""
    depth_scale: float | None = None
    """Metres per unit of `depth`: by default 0.001 for integers and 1 for floats."""
    camera: Iterable[float] | None = None
    """A Camera, or (fx, fy, cx, cy)."""
    up: Iterable[float] | None = None
    """The unit vector against gravity: (0, -1, 0) for a level camera."""
    frame_id: str | None = None
    """Echoed in the answer, as `stamp` is. By default both come from a ROS message's header."""
    stamp: Iterable[int] | None = None
    """A Stamp, or (seconds, nanoseconds)."""


@dataclass(frozen=True, eq=False)
class View:
    """One picture of one object, to learn from. With no box or mask, it shows that object alone."""

    frame: Frame | Image
    instance: str
    _: KW_ONLY
    category: str | None = None
    angle_degrees: float | None = None
    """The camera's azimuth around the object, anticlockwise seen from above."""
    elevation_degrees: float | None = None
    box: Iterable[float] | None = None
    """A Box, or (x, y, width, height)."""
    mask: Image | None = None
    """Of the picture's size. Non-zero marks the object."""
    channels: Channels | None = None


class Question(TypedDict, total=False):
    """The keywords of `recognize` and `watch`."""

    channels: Channels
    """The order of an array's colours, unless its Frame says."""
    boxes: Iterable[Iterable[float]]
    """One Box, or (x, y, width, height), per object."""
    masks: Iterable[Image]
    """One per object. With `boxes`, there are as many of each."""
    scene: bool
    """The server is to find the objects itself."""
    model: ModelName
    """By default the active one."""
    min_confidence: float
    """What a name takes: by default 0.9."""
    max_candidates: int
    """By default 3."""
    include_best_view: bool
    include_path: bool
    include_mask: bool
