"""What the server holds. The files of proto/whatsit/v1 describe each field, under the same name."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from whatsit.geometry import Box, Camera, Vector3
from whatsit.inputs import Method


@dataclass(frozen=True, slots=True)
class Object:
    instance: str
    category: str | None
    view_count: int
    id: str
    create_time: datetime | None


@dataclass(frozen=True, slots=True)
class ViewResult:
    outcome: Literal["added", "updated", "rejected"]
    view_id: str | None
    reason: str | None


@dataclass(frozen=True, slots=True)
class RawImage:
    """Pixels, shaped like sensor_msgs/Image. Like a file's bytes, it may be sent again."""

    width: int
    height: int
    encoding: str
    step: int
    is_bigendian: bool
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class StoredFrame:
    image: bytes | RawImage | None = field(repr=False)
    depth: bytes | RawImage | None = field(repr=False)
    depth_scale: float | None
    camera: Camera | None
    up: Vector3 | None


@dataclass(frozen=True, slots=True)
class StoredRegion:
    box: Box | None
    mask: bytes | RawImage | None = field(repr=False)


@dataclass(frozen=True, slots=True)
class StoredView:
    """Its images are as they were sent, or None in a list."""

    id: str
    instance: str
    category: str | None
    angle_degrees: float | None
    elevation_degrees: float | None
    frame: StoredFrame
    region: StoredRegion


@dataclass(frozen=True, slots=True)
class TrainingSettings:
    method: Method | None
    seed: int
    lambda_: float | None
    iterations: int | None
    greedy: bool


@dataclass(frozen=True, slots=True)
class Model:
    version: int
    active: bool
    pinned: bool
    labels: tuple[str, ...]
    origin: Literal["full", "warm", "refit", "imported"]
    parent_version: int | None
    object_count: int
    view_count: int
    validation_accuracy: float | None
    settings: TrainingSettings
    iteration_count: int
    objective: float | None
    outgrown: bool
    backbone_checksum: str | None
    size_bytes: int
    training_duration: timedelta
    create_time: datetime


@dataclass(frozen=True, slots=True)
class ModelDetails:
    model: Model
    objects: tuple[Object, ...]


@dataclass(frozen=True, slots=True)
class Confusion:
    other_instance: str
    share_of_views: float


@dataclass(frozen=True, slots=True)
class FewViews:
    view_count: int
    recommended_count: int


@dataclass(frozen=True, slots=True)
class AngleGap:
    from_degrees: float
    to_degrees: float


@dataclass(frozen=True, slots=True)
class Advice:
    """What more or better pictures of an object would fix: one of the three."""

    instance: str
    confusion: Confusion | None
    few_views: FewViews | None
    angle_gap: AngleGap | None


Phase = Literal[
    "queued",
    "codebooks",
    "projection",
    "features",
    "tree",
    "manifolds",
    "calibration",
    "saving",
    "done",
]


@dataclass(frozen=True, slots=True)
class TrainEvent:
    """The fields from `model_version` on are those of the last event."""

    phase: Phase
    fraction_done: float
    time_left: timedelta | None
    iteration: int
    objective: float | None
    validation_accuracy: float | None
    refit: bool
    model_version: int | None
    model: Model | None
    unchanged: bool
    advice: tuple[Advice, ...]
    pinned_version: int | None


@dataclass(frozen=True, slots=True)
class BackupSummary:
    object_count: int
    view_count: int
    model_count: int
    model_version: int | None
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Status:
    server_version: str
    object_count: int
    view_count: int
    model_count: int
    model_version: int | None
    pinned: bool
    needs_training: bool
    training: TrainEvent | None
    warnings: tuple[str, ...]
    refused_model_version: int | None
    backbone_checksum: str | None
