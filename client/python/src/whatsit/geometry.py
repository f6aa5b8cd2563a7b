"""Places and times. Each unpacks like a tuple, and a tuple may stand in for it in a request."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Box:
    """In pixels from the top left of the upright picture."""

    x: int
    y: int
    width: int
    height: int

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y, self.width, self.height))


@dataclass(frozen=True, slots=True)
class Camera:
    """The pinhole camera of a rectified picture, in pixels."""

    fx: float
    fy: float
    cx: float
    cy: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.fx, self.fy, self.cx, self.cy))


@dataclass(frozen=True, slots=True)
class Vector3:
    """In a camera's optical frame, x points right, y down and z forward."""

    x: float
    y: float
    z: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))


@dataclass(frozen=True, slots=True)
class Quaternion:
    """A rotation. The real part is last, as in ROS and SciPy."""

    x: float
    y: float
    z: float
    w: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z, self.w))


@dataclass(frozen=True, slots=True)
class Stamp:
    """When a picture was taken, by the caller's clock."""

    seconds: int
    nanos: int

    def __iter__(self) -> Iterator[int]:
        return iter((self.seconds, self.nanos))
