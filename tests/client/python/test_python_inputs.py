"""Every way to give the same picture gets the same answer."""

import array
import io
from types import SimpleNamespace

import numpy as np
import pytest
import whatsit
from PIL import Image
from whatsit import Frame, View


@pytest.fixture
def client(taught):
    with whatsit.Client(taught.address) as connected:
        yield connected


@pytest.fixture
def photo(lesson):
    return lesson.asked[1].path


@pytest.fixture
def rgb(photo):
    return np.asarray(Image.open(photo).convert("RGB"))


def ros_image(pixels, encoding, padding=0):
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), [(0, 0), (0, padding)])
    return SimpleNamespace(
        header=SimpleNamespace(frame_id="wrist", stamp=SimpleNamespace(sec=5, nanosec=123456789)),
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=int(pixels.dtype.byteorder == ">"),
        step=rows.shape[1],
        data=array.array("B", rows.tobytes()),
    )


def saved(image, **options):
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()


def test_all_kinds_of_picture_agree(client, photo, rgb, lesson):
    expected = client.recognize(photo).objects
    assert expected[0].instance == lesson.asked[1].instance
    assert expected[0].angle_degrees == pytest.approx(lesson.asked[1].angle_degrees, abs=5)
    bgr = rgb[:, :, ::-1]
    opaque = np.dstack([bgr, np.full(rgb.shape[:2], 255, np.uint8)])
    for picture in [
        str(photo),
        photo.read_bytes(),
        memoryview(photo.read_bytes()),
        Frame(rgb, channels="rgb"),
        Frame(np.asfortranarray(rgb), channels="rgb"),
        Frame(bgr, channels="bgr"),
        Frame(opaque, channels="bgr"),
        Image.open(photo),
        Image.open(photo).convert("CMYK"),
        ros_image(bgr.copy(), "bgr8", padding=5),
        SimpleNamespace(format="png", data=array.array("B", photo.read_bytes())),
    ]:
        assert client.recognize(picture).objects == expected
    assert client.recognize(rgb, channels="bgr").objects != expected


@pytest.mark.parametrize("mode", ["L", "LA", "P", "1", "RGBA"])
def test_a_pil_image_means_what_its_file_does(client, photo, mode):
    image = Image.open(photo).convert(mode)
    assert client.recognize(image) == client.recognize(saved(image))


def test_a_pil_image_is_turned_upright(client, photo):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = saved(Image.open(photo).transpose(Image.Transpose.ROTATE_90), exif=exif)
    assert client.recognize(Image.open(io.BytesIO(sideways))) == client.recognize(photo)


def test_a_ros_header_is_echoed_unless_the_frame_has_its_own(client, rgb):
    message = ros_image(rgb, "rgb8")
    answer = client.recognize(message)
    assert (answer.frame_id, answer.stamp) == ("wrist", whatsit.Stamp(5, 123456789))
    assert client.recognize(Frame(message, frame_id="head")).frame_id == "head"
    assert client.recognize(rgb, channels="rgb").stamp is None


def test_all_kinds_of_depth_and_mask_agree(client, photo, rgb):
    mask = (rgb != rgb[0, 0]).any(axis=2)
    millimetres = np.where(mask, 500, 0).astype(np.uint16)

    def ask(depth, mask, **more):
        frame = Frame(photo, depth=depth, camera=(400, 400, 112, 112), up=(0, -1, 0), **more)
        return client.recognize(frame, masks=[mask], include_mask=True).objects[0]

    expected = ask(millimetres, mask)
    assert expected.position.z == pytest.approx(0.5, abs=0.1)
    x, y, width, height = expected.box
    assert (expected.mask == mask[y : y + height, x : x + width]).all()
    for seen in [
        ask(millimetres.astype(">u2"), mask.astype(np.int64) * 256),
        ask(millimetres.astype(np.int64), mask.astype(np.float32)),
        ask(millimetres / 1000, Image.fromarray(mask)),
        ask(millimetres[:, :, None] * 4, saved(Image.fromarray(mask)), depth_scale=0.00025),
        ask(Image.fromarray(millimetres), ros_image(mask.astype(np.uint8), "8UC1")),
        ask(ros_image(millimetres.astype(">u2"), "mono16"), mask),
    ]:
        assert list(seen.position) == pytest.approx(list(expected.position), abs=1e-4)


def test_each_box_gets_its_answer_or_its_failure(client, lesson):
    pair = np.hstack([np.asarray(Image.open(one.path)) for one in lesson.asked[:2]])
    boxes = [np.array([224.2, 0, 224, 224]), whatsit.Box(0, 0, 224, 224), (5, 5, 2, 2)]
    right, left, tiny = client.recognize(pair, channels="rgb", boxes=boxes).objects
    assert [left.instance, right.instance] == [one.instance for one in lesson.asked[:2]]
    assert "small" in tiny.failure


def test_a_stranger_has_guesses_but_no_name(client, lesson):
    (seen,) = client.recognize(lesson.stranger.path, max_candidates=2, include_path=True).objects
    assert (seen.instance, seen.angle_degrees, seen.position) == (None, None, None)
    assert len(seen.candidates) == 2
    assert seen.path[0].level == "category"


COLOUR = np.zeros((32, 32, 3), np.uint8)
GREY = COLOUR[:, :, 0]


@pytest.mark.parametrize(
    ("frame", "question", "error", "cause"),
    [
        (COLOUR, {}, ValueError, 'channels="bgr"'),
        (ros_image(COLOUR, "8UC3"), {}, ValueError, "8UC3"),
        (COLOUR / 255, {"channels": "rgb"}, ValueError, "float64"),
        (COLOUR.transpose(2, 0, 1), {"channels": "rgb"}, ValueError, r"\(3, 32, 32\)"),
        (None, {}, TypeError, "NoneType"),
        ("missing.png", {}, FileNotFoundError, "missing.png"),
        (b"text", {}, whatsit.InvalidArgumentError, "."),
        (GREY, {"boxes": []}, ValueError, "no boxes"),
        (GREY, {"boxes": (0, 0, 20, 20)}, ValueError, "width, height"),
        (GREY, {"boxes": [(0, 0, 20, 20)], "masks": []}, ValueError, "1 boxes but 0 masks"),
        (GREY, {"masks": [GREY + 0.1]}, ValueError, "threshold"),
        (GREY, {"masks": GREY}, TypeError, "list"),
        (GREY, {"depth": GREY}, TypeError, "Frame"),
        (GREY, {"model": "canary"}, whatsit.NotFoundError, "canary"),
        (Frame(GREY, depth=np.full((32, 32), 70000)), {}, ValueError, "65535"),
        (Frame(GREY, depth=np.ones((8, 9))), {}, ValueError, "9x8"),
        (Frame(GREY, camera=np.eye(3)), {}, ValueError, "fx, fy, cx, cy"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, frame, question, error, cause):
    with pytest.raises(error, match=cause):
        client.recognize(frame, **question)


def test_a_raw_full_hd_frame_goes_both_ways(server, rgb):
    big = np.asarray(Image.fromarray(rgb).resize((1920, 1080)))
    frame = Frame(big, channels="rgb", depth=np.ones((1080, 1920), np.float32))
    with whatsit.Client(server.address) as client:
        (result,) = client.add(View(frame, "big", box=(1, 2, 900, 800)))
        stored = client.get_view(result.view_id)
    assert stored.frame.image.data == big.tobytes()
    assert stored.region.box == whatsit.Box(1, 2, 900, 800)
