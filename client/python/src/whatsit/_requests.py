"""Turns a caller's values into requests."""

import itertools
from collections.abc import Iterable
from typing import get_args

import numpy as np

from whatsit import _images, _wire
from whatsit.errors import InvalidArgumentError
from whatsit.inputs import Channels, Frame, Image, Method, ModelName, Question, View


def recognize(frame: Frame | Image, question: Question) -> _wire.RecognizeRequest:
    if unknown := question.keys() - Question.__optional_keys__:
        raise TypeError(
            f"there is no keyword {min(unknown)!r}; depth, camera and up go in a whatsit.Frame"
        )
    request = _wire.RecognizeRequest(
        model=model_name(question.get("model")),
        min_confidence=question.get("min_confidence"),
        max_candidates=question.get("max_candidates"),
        scene=question.get("scene", False),
        include_best_view=question.get("include_best_view", False),
        include_path=question.get("include_path", False),
        include_mask=question.get("include_mask", False),
    )
    _put_frame(request.frame, frame, question.get("channels"))
    for box, mask in _regions(question.get("boxes"), question.get("masks")):
        _put_region(request.regions.add(), box, mask)
    return request


def is_in_memory(frame: Frame | Image, question: Question) -> bool:
    """Whether `recognize` is sure to read no file."""
    images = (frame.image, frame.depth) if isinstance(frame, Frame) else (frame,)
    return "masks" not in question and all(
        image is None or isinstance(image, bytes | np.ndarray) or hasattr(image, "encoding")
        for image in images
    )


def check_frames(frames: object) -> None:
    """One picture is iterable too, and its rows would pass for frames."""
    if isinstance(frames, str | bytes) or (isinstance(frames, np.ndarray) and frames.ndim < 4):
        raise TypeError("watch takes an iterable of pictures; for one picture, use recognize")


def add(view: View) -> _wire.AddObjectsRequest:
    request = _wire.AddObjectsRequest(
        instance=view.instance,
        category=view.category,
        angle_degrees=view.angle_degrees,
        elevation_degrees=view.elevation_degrees,
    )
    _put_frame(request.frame, view.frame, view.channels)
    _put_region(request.region, view.box, view.mask)
    return request


def train(full: bool, method: Method, activate: bool, seed: int) -> _wire.TrainRequest:
    if method not in get_args(Method):
        raise InvalidArgumentError(f"the method is one of {get_args(Method)}, not {method!r}")
    settings = _wire.TrainingSettings(method=method.upper(), seed=seed)
    return _wire.TrainRequest(settings=settings, full=full, no_activate=not activate)


def model_name(model: ModelName | None) -> str:
    return "" if model is None else str(model)


def _put_frame(target: _wire.Frame, frame: Frame | Image, channels: Channels | None) -> None:
    if not isinstance(frame, Frame):
        frame = Frame(frame)
    _images.put_picture(target.image, frame.image, frame.channels or channels)
    if frame.depth is not None:
        _images.put_depth(target.depth, frame.depth)
    if frame.depth_scale is not None:
        target.depth_scale = frame.depth_scale
    if frame.camera is not None:
        camera = target.camera
        camera.fx, camera.fy, camera.cx, camera.cy = _numbers(frame.camera, "fx, fy, cx, cy")
    if frame.up is not None:
        target.up.x, target.up.y, target.up.z = _numbers(frame.up, "x, y, z")
    _put_header(target, frame)


def _put_header(target: _wire.Frame, frame: Frame) -> None:
    if (header := getattr(frame.image, "header", None)) is not None:
        target.frame_id = header.frame_id
        time = header.stamp
        ros_2 = hasattr(time, "nanosec")
        stamp = (time.sec, time.nanosec) if ros_2 else (time.secs, time.nsecs)
        target.stamp.seconds, target.stamp.nanos = stamp
    if frame.frame_id is not None:
        target.frame_id = frame.frame_id
    if frame.stamp is not None:
        target.stamp.seconds, target.stamp.nanos = frame.stamp


def _regions(
    boxes: Iterable[Iterable[float]] | None, masks: Iterable[Image] | None
) -> list[tuple[Iterable[float] | None, Image | None]]:
    if boxes is None and masks is None:
        return []
    if isinstance(masks, str | bytes) or (isinstance(masks, np.ndarray) and masks.ndim == 2):
        raise TypeError("masks takes a list, with one mask per object")
    box_list = [] if boxes is None else list(boxes)
    mask_list = [] if masks is None else list(masks)
    if boxes is not None and masks is not None and len(box_list) != len(mask_list):
        raise InvalidArgumentError(f"there are {len(box_list)} boxes but {len(mask_list)} masks")
    # A detector that has found nothing must not get an answer about the whole picture.
    if not box_list and not mask_list:
        raise InvalidArgumentError("there are no boxes or masks to ask about; skip this frame")
    return list(itertools.zip_longest(box_list, mask_list))


def _put_region(target: _wire.Region, box: Iterable[float] | None, mask: Image | None) -> None:
    if box is not None:
        sides = map(round, _numbers(box, "x, y, width, height"))
        target.box.x, target.box.y, target.box.width, target.box.height = sides
    if mask is not None:
        _images.put_mask(target.mask, mask)


def _numbers(values: Iterable[float], names: str) -> list[float]:
    numbers = list(values) if isinstance(values, Iterable) else []
    if len(numbers) != len(names.split()) or not np.isfinite(numbers).all():
        raise InvalidArgumentError(f"expected the finite numbers ({names}), but got {values!r}")
    return [float(number) for number in numbers]
