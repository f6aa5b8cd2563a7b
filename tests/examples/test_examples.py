"""The examples, run as their readers would."""

import csv
import json
import math
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import whatsit
from detections import detections_2d, detections_3d
from programs import BIN_FOLDER, SOURCE_FOLDER

EXAMPLES = SOURCE_FOLDER / "examples"

# vision_msgs 4, with the messages of std_msgs and geometry_msgs that it uses.
XYZ = {"x": float, "y": float, "z": float}
POSE = {"position": XYZ, "orientation": XYZ | {"w": float}}
HEADER = {"stamp": {"sec": int, "nanosec": int}, "frame_id": str}
RESULT = {
    "hypothesis": {"class_id": str, "score": float},
    "pose": {"pose": POSE, "covariance": [float]},
}
BOX_2D = {
    "center": {"position": {"x": float, "y": float}, "theta": float},
    "size_x": float,
    "size_y": float,
}
BOX_3D = {"center": POSE, "size": XYZ}


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize(
    "robot",
    [[BIN_FOLDER / "whatsit-example-robot"], [sys.executable, EXAMPLES / "robot_python/robot.py"]],
    ids=["cpp", "python"],
)
def test_a_robot_learns_and_outlasts_a_bad_frame(robot, server, lesson, tmp_path):
    (tmp_path / "bad.png").write_text("not a picture")
    photos = lesson.lay_out(tmp_path / "photos")
    output = output_of(*robot, server.address, photos, tmp_path / "bad.png", *lesson.frames)
    first, *rest = output.splitlines()
    assert first.startswith("wait: ")
    assert rest == lesson.decisions


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not on the PATH")
def test_grpcurl_teaches_and_asks(server, lesson, tmp_path):
    photos = lesson.lay_out(tmp_path / "my photos")
    output = output_of(EXAMPLES / "grpcurl/ask.sh", server.address, photos, lesson.asked[1].path)
    assert json.loads(output)["objects"][0]["instance"] == lesson.asked[1].instance


def assert_fits(value, shape):
    """ROS refuses an unknown field, and an int for a float."""
    if isinstance(shape, dict):
        for name, field in value.items():
            assert_fits(field, shape[name])
    elif isinstance(shape, list):
        for item in value:
            assert_fits(item, shape[0])
    else:
        assert type(value) is shape


def array_of(box):
    detection = {"header": HEADER, "results": [RESULT], "bbox": box, "id": str}
    return {"header": HEADER, "detections": [detection]}


@pytest.fixture(scope="module")
def table(taught, pictures):
    with (pictures / "table.csv").open() as manifest:
        (_, (image, depth, *camera)) = csv.reader(manifest)
    frame = whatsit.Frame(
        pictures / image,
        depth=pictures / depth,
        camera=[float(number) for number in camera],
        frame_id="wrist",
        stamp=(7, 999_999_999),
    )
    with whatsit.Client(taught.address) as client:
        return client.recognize(frame, scene=True)


def test_a_scene_becomes_2d_detections_in_which_strangers_have_no_class(table, lesson):
    fields = detections_2d(table)
    assert_fits(fields, array_of(BOX_2D))
    assert fields["header"] == {"stamp": {"sec": 7, "nanosec": 999_999_999}, "frame_id": "wrist"}
    classes = [[r["hypothesis"]["class_id"] for r in d["results"]] for d in fields["detections"]]
    assert [] in classes
    assert [lesson.asked[1].instance] in classes

    boxed = replace(table.objects[0], box=whatsit.Box(10, 20, 30, 41))
    (detection,) = detections_2d(replace(table, objects=(boxed,)))["detections"]
    assert detection["bbox"]["center"]["position"] == {"x": 25, "y": 40.5}
    assert (detection["bbox"]["size_x"], detection["bbox"]["size_y"]) == (30, 41)


def test_3d_detections_stand_on_the_table(table):
    fields = detections_3d(table)
    assert_fits(fields, array_of(BOX_3D))
    boxes = [d["bbox"] for d in fields["detections"] if d["bbox"]["center"]["orientation"]["w"] < 1]
    assert boxes
    for box in boxes:
        x, y, z, w = box["center"]["orientation"].values()
        up = (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y))
        # The demo's camera looks down by 30 degrees.
        assert up == pytest.approx((0, -math.sqrt(0.75), -0.5), abs=0.05)
        assert 0.3 < box["center"]["position"]["z"] < 1.2


def test_an_unknown_orientation_or_position_is_not_made_up(table):
    named = next(seen for seen in table.objects if seen.instance)
    turned = replace(named, orientation=None, extent=whatsit.Vector3(1.0, 2.0, 2.0))
    objects = (turned, replace(named, position=None, extent=None))
    (detection,) = detections_3d(replace(table, objects=objects))["detections"]
    assert detection["bbox"]["size"] == {"x": 3, "y": 3, "z": 3}
    covariance = detection["results"][0]["pose"]["covariance"]
    assert [index for index, value in enumerate(covariance) if value] == [21, 28, 35]
