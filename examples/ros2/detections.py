"""Turns an answer into the fields of vision_msgs' messages, as in ROS 2 Humble and later.

The results are plain dictionaries, so that this runs without ROS. In a node:

    message = Detection3DArray()
    rosidl_runtime_py.set_message_fields(message, detections_3d(answer))
"""

import dataclasses
import math
from typing import Any

import whatsit

Fields = dict[str, Any]

NO_ROTATION = whatsit.Quaternion(0.0, 0.0, 0.0, 1.0)
# Of an angle that may be anything.
UNKNOWN_ANGLE_VARIANCE = math.pi**2 / 3


def detections_2d(answer: whatsit.Recognition) -> Fields:
    """A Detection2DArray."""
    return _array(answer, [(seen, _box_2d(seen.box)) for seen in answer.objects if seen.box])


def detections_3d(answer: whatsit.Recognition) -> Fields:
    """A Detection3DArray of the objects that have a position, which takes depth and a camera."""
    placed = [
        (seen, _box_3d(seen.position, seen.orientation, seen.extent))
        for seen in answer.objects
        if seen.position and seen.extent
    ]
    return _array(answer, placed)


def _array(
    answer: whatsit.Recognition, boxed: list[tuple[whatsit.RecognizedObject, Fields]]
) -> Fields:
    sec, nanosec = answer.stamp or (0, 0)
    header = {"stamp": {"sec": sec, "nanosec": nanosec}, "frame_id": answer.frame_id or ""}
    # The id is for tracking, and identical objects share their instance, so it stays empty.
    detections = [
        {"header": header, "results": _results(seen), "bbox": box, "id": ""} for seen, box in boxed
    ]
    return {"header": header, "detections": detections}


def _results(seen: whatsit.RecognizedObject) -> list[Fields]:
    """None for a stranger: subscribers act on the first result, so candidates are left out."""
    if seen.instance is None:
        return []
    result: Fields = {"hypothesis": {"class_id": seen.instance, "score": seen.confidence}}
    if seen.position:
        covariance = [0.0] * 36
        if seen.orientation is None:
            covariance[21::7] = [UNKNOWN_ANGLE_VARIANCE] * 3
        result["pose"] = {"pose": _pose(seen.position, seen.orientation), "covariance": covariance}
    return [result]


def _box_2d(box: whatsit.Box) -> Fields:
    middle = {"x": box.x + box.width / 2, "y": box.y + box.height / 2}
    return {
        "center": {"position": middle, "theta": 0.0},
        "size_x": float(box.width),
        "size_y": float(box.height),
    }


def _box_3d(
    position: whatsit.Vector3, orientation: whatsit.Quaternion | None, extent: whatsit.Vector3
) -> Fields:
    if orientation is None:
        # A cube that holds the object whichever way it is turned.
        diagonal = math.hypot(*extent)
        extent = whatsit.Vector3(diagonal, diagonal, diagonal)
    return {"center": _pose(position, orientation), "size": dataclasses.asdict(extent)}


def _pose(position: whatsit.Vector3, orientation: whatsit.Quaternion | None) -> Fields:
    return {
        "position": dataclasses.asdict(position),
        "orientation": dataclasses.asdict(orientation or NO_ROTATION),
    }
