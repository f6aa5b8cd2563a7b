"""The client of whatsit, a shared object memory for robots.

client = whatsit.Client("127.0.0.1:50051")
client.add(whatsit.View("mug.jpg", "blue mug"))
client.train().wait()
print(client.recognize("photo.jpg").objects[0].instance)
"""

from whatsit.answers import Candidate, PathStep, Recognition, RecognizedObject, WatchEvent
from whatsit.async_client import AsyncClient
from whatsit.client import Client
from whatsit.errors import (
    AbortedError,
    AlreadyExistsError,
    BusyError,
    CancelledError,
    DataLossError,
    DeadlineExceededError,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    RejectedViewsError,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
    WhatsitError,
)
from whatsit.geometry import Box, Camera, Quaternion, Stamp, Vector3
from whatsit.inputs import Channels, Frame, Image, Question, View
from whatsit.records import (
    Advice,
    AngleGap,
    BackupSummary,
    Confusion,
    FewViews,
    Model,
    ModelDetails,
    Object,
    RawImage,
    Status,
    StoredFrame,
    StoredRegion,
    StoredView,
    TrainEvent,
    TrainingSettings,
    ViewResult,
)
from whatsit.training import AsyncTraining, Training

__all__ = [
    "AbortedError",
    "Advice",
    "AlreadyExistsError",
    "AngleGap",
    "AsyncClient",
    "AsyncTraining",
    "BackupSummary",
    "Box",
    "BusyError",
    "Camera",
    "CancelledError",
    "Candidate",
    "Channels",
    "Client",
    "Confusion",
    "DataLossError",
    "DeadlineExceededError",
    "FailedPreconditionError",
    "FewViews",
    "Frame",
    "Image",
    "InvalidArgumentError",
    "Model",
    "ModelDetails",
    "NotFoundError",
    "Object",
    "PathStep",
    "PermissionDeniedError",
    "Quaternion",
    "Question",
    "RawImage",
    "Recognition",
    "RecognizedObject",
    "RejectedViewsError",
    "ResourceExhaustedError",
    "Stamp",
    "Status",
    "StoredFrame",
    "StoredRegion",
    "StoredView",
    "TrainEvent",
    "Training",
    "TrainingSettings",
    "UnauthenticatedError",
    "UnavailableError",
    "Vector3",
    "View",
    "ViewResult",
    "WatchEvent",
    "WhatsitError",
]
