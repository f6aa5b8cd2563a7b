"""What a call raises. The message names the cause."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whatsit.records import ViewResult


class WhatsitError(Exception):
    """A call failed. Every other error here is one of these."""


class InvalidArgumentError(WhatsitError, ValueError):
    """A picture, region, number, name, credential or file is unusable."""


class NotFoundError(WhatsitError, LookupError):
    """There is no such object, view, version or label."""


class AlreadyExistsError(WhatsitError):
    """The name is taken."""


class FailedPreconditionError(WhatsitError):
    """The server is in no state for it, such as when nothing has been trained."""


class UnauthenticatedError(WhatsitError):
    """The server wants a valid token."""


class PermissionDeniedError(WhatsitError):
    """The call needs an operator."""


class ResourceExhaustedError(WhatsitError):
    """The request is over a limit, or the server has no room for it."""


class BusyError(ResourceExhaustedError):
    """The server is too busy for now, and has done nothing."""


class UnavailableError(WhatsitError, ConnectionError):
    """The server cannot be reached. A call that broke off may have taken effect."""


class DeadlineExceededError(WhatsitError, TimeoutError):
    """The server did not answer in time. The call may have taken effect."""


class CancelledError(WhatsitError):
    """The training was cancelled, or the client closed."""


class AbortedError(WhatsitError):
    """A file's transfer stalled, or another restore is running."""


class DataLossError(WhatsitError):
    """A stored model or view, or the database, is damaged."""


class RejectedViewsError(InvalidArgumentError):
    """Some views were rejected; the others are stored. `results` has one entry for each view."""

    def __init__(self, results: list[ViewResult]) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        rejected = [
            f"view {index}: {result.reason}"
            for index, result in enumerate(self.results)
            if result.outcome == "rejected"
        ]
        return f"{len(rejected)} of {len(self.results)} views were rejected, first {rejected[0]}"


_BY_GRPC_CODE = {
    1: CancelledError,
    3: InvalidArgumentError,
    4: DeadlineExceededError,
    5: NotFoundError,
    6: AlreadyExistsError,
    7: PermissionDeniedError,
    8: ResourceExhaustedError,
    9: FailedPreconditionError,
    10: AbortedError,
    14: UnavailableError,
    15: DataLossError,
    16: UnauthenticatedError,
}


def error_for(grpc_code: int, message: str) -> WhatsitError:
    return _BY_GRPC_CODE.get(grpc_code, WhatsitError)(message)
