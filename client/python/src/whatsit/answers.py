"""What `recognize` and `watch` return. What is not known is None, so no guess passes for it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from whatsit.errors import WhatsitError
from whatsit.geometry import Box, Quaternion, Stamp, Vector3


@dataclass(frozen=True, slots=True)
class Candidate:
    """A guess, which a stranger has too."""

    instance: str
    category: str | None
    angle_degrees: float | None
    confidence: float
    best_view_id: str | None


@dataclass(frozen=True, slots=True)
class PathStep:
    """A node of the Object-Pose Tree. Its score is no probability."""

    level: Literal["category", "instance", "view", "pose"]
    score: float
    angle_degrees: float | None


@dataclass(frozen=True, slots=True)
class RecognizedObject:
    instance: str | None
    category: str | None
    """It may be known when the instance is not."""
    angle_degrees: float | None
    """The camera's azimuth around the object, anticlockwise seen from above, in [0, 360)."""
    confidence: float
    """The probability that the first candidate's instance is right."""
    category_confidence: float
    box: Box | None
    """None only with a `failure`."""
    angle_stddev_degrees: float | None
    alternative_angles_degrees: tuple[float, ...]
    """Other angles from which the object looks the same."""
    elevation_degrees: float | None
    position: Vector3 | None
    """The centre of the object's upright box, in metres in the optical frame."""
    extent: Vector3 | None
    """The sides of that box in metres; z is its height."""
    orientation: Quaternion | None
    """Camera from object, whose z is up and whose x points at the camera at angle 0."""
    candidates: tuple[Candidate, ...]
    path: tuple[PathStep, ...]
    mask: NDArray[np.bool_] | None = field(compare=False, repr=False)
    """The outline within `box`, with `include_mask`."""
    used_backbone: bool
    failure: str | None
    """Why the region could not be judged, such as that it is too small."""


@dataclass(frozen=True, slots=True)
class Recognition:
    objects: tuple[RecognizedObject, ...]
    """One per box or mask, in their order; in a scene, one per object found; otherwise one."""
    model_version: int
    frame_id: str | None
    stamp: Stamp | None
    scene_method: Literal["depth", "backdrop", "search"] | None
    truncated: bool
    """Whether the scene has more than 256 objects, of which these are the largest."""


@dataclass(frozen=True, slots=True)
class WatchEvent:
    """What became of a frame: exactly one of `answer`, `waiting` and `failure` is set."""

    frame_index: int
    answer: Recognition | None
    waiting: Literal["unchanged", "moving"] | None
    failure: WhatsitError | None
    """What `recognize` would have raised. The stream goes on."""
    dropped_frame_count: int
