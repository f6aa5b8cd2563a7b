"""The messages of proto/whatsit/v1, and the limits that both ends of a connection have.

The classes are made from descriptors, because protoc's Python code would tie the package to the
newest Protobuf, which a robot's other packages often forbid.
"""

from importlib import resources
from typing import TYPE_CHECKING

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# As in proto/transport.h.
MAX_MESSAGE_BYTES = 256 << 20
BATCH_VIEWS = 256
BATCH_BYTES = 32 << 20
PING_INTERVAL_MILLISECONDS = 20_000
PING_TIMEOUT_MILLISECONDS = 40_000
BUSY_KEY = "whatsit-busy"

_pool = descriptor_pool.DescriptorPool()
_files = descriptor_pb2.FileDescriptorSet.FromString(
    (resources.files("whatsit") / "v1" / "api.binpb").read_bytes()
).file
for _file in _files:
    _pool.Add(_file)

SERVICE = _pool.FindServiceByName("whatsit.v1.ObjectDatabase")

if TYPE_CHECKING:
    from whatsit.v1.backup_pb2 import *  # noqa: F403
    from whatsit.v1.image_pb2 import *  # noqa: F403
    from whatsit.v1.models_pb2 import *  # noqa: F403
    from whatsit.v1.objects_pb2 import *  # noqa: F403
    from whatsit.v1.recognition_pb2 import *  # noqa: F403
    from whatsit.v1.status_pb2 import *  # noqa: F403
    from whatsit.v1.training_pb2 import *  # noqa: F403
    from whatsit.v1.watch_pb2 import *  # noqa: F403
else:
    _classes = message_factory.GetMessageClassesForFiles([file.name for file in _files], _pool)
    globals().update({made.__name__: made for made in _classes.values()})
