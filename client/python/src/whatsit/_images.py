"""Puts each kind of image into a message. Decoding and checking are left to the server."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whatsit import _wire
from whatsit.errors import InvalidArgumentError
from whatsit.inputs import Channels, Image

# Gives an array's samples in a type that the server takes, and the name of that encoding.
Encode: TypeAlias = Callable[[NDArray[Any]], tuple[NDArray[Any], str]]

_EXIF_ORIENTATION = 0x0112
_PIL_ENCODINGS = {"RGB": "rgb8", "RGBA": "rgba8", "L": "mono8"}
# Other names that ROS has for the same samples. "8UC3" is not one, for it has no order.
_ROS_SYNONYMS = {"8UC1": "mono8", "mono16": "16UC1"}


def put_picture(target: _wire.Image, image: Image, channels: Channels | None) -> None:
    _put(target, image, lambda array: (array, _picture_encoding(array, channels)))


def put_depth(target: _wire.Image, image: Image) -> None:
    _put(target, image, _encode_depth)


def put_mask(target: _wire.Image, image: Image) -> None:
    _put(target, image, _encode_mask)


def _put(target: _wire.Image, image: Any, encode: Encode) -> None:
    if isinstance(image, np.ndarray):
        _put_array(target.raw, image, encode)
    elif isinstance(image, bytes | bytearray | memoryview):
        target.encoded = bytes(image)
    elif isinstance(image, str | os.PathLike):
        target.encoded = _read(Path(image))
    elif hasattr(image, "encoding") and hasattr(image, "step"):
        _put_ros(target.raw, image)
    elif hasattr(image, "format") and hasattr(image, "data"):
        target.encoded = bytes(image.data)
    elif (pil := sys.modules.get("PIL.Image")) and isinstance(image, pil.Image):
        _put_pil(target, image, encode)
    else:
        raise TypeError(
            "an image is a path, a file's bytes, a NumPy array, a PIL image or a ROS message, "
            f"not {type(image).__name__}"
        )


def _read(path: Path) -> bytes:
    if path.stat().st_size > _wire.MAX_MESSAGE_BYTES:
        raise InvalidArgumentError(
            f"{path} is larger than {_wire.MAX_MESSAGE_BYTES >> 20} MiB; send a smaller picture"
        )
    return path.read_bytes()


def _put_array(target: _wire.RawImage, array: NDArray[Any], encode: Encode) -> None:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[:, :, 0]
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)) or array.size == 0:
        raise InvalidArgumentError(
            "an array's shape must be (height, width) or (height, width, 3 or 4), with some "
            f"pixels, but it is {array.shape}"
        )
    samples, target.encoding = encode(array)
    target.height, target.width = samples.shape[:2]
    target.data = samples.tobytes()


def _picture_encoding(array: NDArray[Any], channels: Channels | None) -> str:
    if array.dtype != np.uint8:
        raise InvalidArgumentError(
            f"a picture's array must be uint8, from 0 to 255, but it is {array.dtype}"
        )
    if array.ndim == 2:
        return "mono8"
    if channels not in ("rgb", "bgr"):
        raise InvalidArgumentError(
            'an array does not tell the order of its colours; pass channels="bgr" if it comes '
            'from OpenCV, or else channels="rgb"'
        )
    return f"{channels}8" if array.shape[2] == 3 else f"{channels}a8"


def _encode_depth(array: NDArray[Any]) -> tuple[NDArray[Any], str]:
    if array.ndim != 2 or array.dtype.kind not in "fiu" or array.itemsize == 1:
        raise InvalidArgumentError(
            "depth must have one channel, of floats or of integers of 16 bits or more, but it is "
            f"{array.dtype} of shape {array.shape}"
        )
    if array.dtype.kind == "f":
        return array.astype("<f4", copy=False), "32FC1"
    if not np.can_cast(array.dtype, np.uint16) and (array.min() < 0 or array.max() > 0xFFFF):
        raise InvalidArgumentError("depth in integers must be from 0 to 65535; send it as floats")
    return array.astype("<u2", copy=False), "16UC1"


def _encode_mask(array: NDArray[Any]) -> tuple[NDArray[Any], str]:
    if array.ndim != 2:
        raise InvalidArgumentError(f"a mask must have one channel, but its shape is {array.shape}")
    # A network's probabilities are non-zero nearly everywhere.
    if array.dtype.kind == "f" and not np.isin(array, (0, 1, 255)).all():
        raise InvalidArgumentError("the mask holds fractions; threshold it, as in mask > 0.5")
    return array != 0, "mono8"


def _put_ros(target: _wire.RawImage, message: Any) -> None:
    target.width = message.width
    target.height = message.height
    target.encoding = _ROS_SYNONYMS.get(message.encoding, message.encoding)
    target.step = message.step
    target.is_bigendian = bool(message.is_bigendian)
    target.data = bytes(message.data)


def _put_pil(target: _wire.Image, image: Any, encode: Encode) -> None:
    from PIL import ImageOps

    # PIL leaves a photo as the sensor saw it, whereas the server turns a file upright.
    if image.getexif().get(_EXIF_ORIENTATION, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode in ("CMYK", "HSV", "RGBX", "YCbCr"):
        image = image.convert("RGB")
    if image.mode in ("F", "I"):
        _put_array(target.raw, np.asarray(image), encode)
    elif image.mode in _PIL_ENCODINGS and "transparency" not in image.info:
        target.raw.width, target.raw.height = image.size
        target.raw.encoding = _PIL_ENCODINGS[image.mode]
        target.raw.data = image.tobytes()
    else:
        # A palette, a transparent colour or 16 bits then mean what they do in a file.
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=1)
        target.encoded = file.getvalue()
