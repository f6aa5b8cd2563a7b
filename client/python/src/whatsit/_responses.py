"""Turns a message into the dataclass whose fields have the same names, as their types direct."""

import dataclasses
import functools
import typing
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, TypeAlias, TypeVar

import numpy as np
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from numpy.typing import NDArray

from whatsit import _wire
from whatsit.errors import WhatsitError, error_for
from whatsit.records import RawImage

T = TypeVar("T")
Convert: TypeAlias = Callable[[Any], Any]


def decode(kind: type[T], message: Any) -> T:
    return typing.cast(T, _decoder(typing.cast(type, kind), message.DESCRIPTOR)(message))


# The types are looked at once, since this is on the path of every frame.
@functools.cache
def _decoder(kind: type, descriptor: Descriptor) -> Convert:
    hints = typing.get_type_hints(kind)
    readers = [
        _reader(hints[field.name], descriptor.fields_by_name[field.name.rstrip("_")])
        for field in dataclasses.fields(kind)
    ]
    return lambda message: kind(*[read(message) for read in readers])


def _reader(hint: Any, field: FieldDescriptor) -> Convert:
    """Returns what takes a message and gives one field's value."""
    name = field.name
    get = attrgetter(name)
    kinds = typing.get_args(hint)
    if typing.get_origin(hint) is tuple:
        convert_item = _converter(kinds[0], field)
        return lambda message: tuple(map(convert_item, get(message)))
    if typing.get_origin(hint) not in (UnionType, typing.Union) or NoneType not in kinds:
        convert = _converter(hint, field)
        return get if convert is _same else lambda message: convert(get(message))
    convert = _converter(kinds[0], field)
    if field.has_presence:
        return lambda message: convert(get(message)) if message.HasField(name) else None
    return lambda message: convert(value) if (value := get(message)) else None


def _converter(hint: Any, field: FieldDescriptor) -> Convert:
    if field.enum_type is not None:
        names = {value.number: value.name.lower() for value in field.enum_type.values}
        # A newer server may have more values.
        return lambda number: names.get(number, str(number))
    if field.message_type is None:
        return _same
    if typing.get_origin(hint) is not None:
        return _mask
    return _SPECIAL.get(hint) or _decoder(hint, field.message_type)


def _same(value: T) -> T:
    return value


def _mask(raw: _wire.RawImage) -> NDArray[np.bool_]:
    rows = np.frombuffer(raw.data, np.uint8).reshape(raw.height, -1)
    return rows[:, : raw.width].astype(np.bool_)


_SPECIAL: dict[type, Convert] = {
    bytes: lambda image: decode(RawImage, image.raw) if image.HasField("raw") else image.encoded,
    datetime: lambda time: time.ToDatetime(timezone.utc),
    timedelta: lambda duration: duration.ToTimedelta(),
    WhatsitError: lambda failure: error_for(failure.code, failure.message),
}
