"""What can go wrong: one class for each status that the server answers with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grpc import StatusCode

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from asktell.trial import Shortfall


class Error(Exception):
    """A call failed. `request` holds what was sent, so `client.call(error.request)` repeats it."""

    def __init__(self, message: str, request: Message | None = None) -> None:
        super().__init__(message)
        self.request = request


class InvalidArgument(Error, ValueError):
    """Bad input, or input past a limit. Nothing changed."""


class NotFound(Error, LookupError):
    """No such study or trial."""


class AlreadyExists(Error):
    """The name has another spec, or the request id was used for another request."""


class FailedPrecondition(Error):
    """A result contradicts the record, which `amend` can change, or the model has no data yet."""


class Aborted(Error):
    """Someone else changed the spec first."""


class Unauthenticated(Error):
    """The token is missing or wrong."""


class PermissionDenied(Error):
    """The token is read-only."""


class Unavailable(Error, ConnectionError):
    """The server stayed out of reach. The change may have happened, and is safe to repeat."""


class ResourceExhausted(Error):
    """The server stayed overloaded."""


class DeadlineExceeded(Error, TimeoutError):
    """The call outlasted `timeout`. The change may have happened, and is safe to repeat."""


class DataLoss(Error):
    """The study's stored log is damaged."""


class Exhausted(Error):
    """`ask` has no trial to give, and `shortfall` says why."""

    def __init__(self, shortfall: Shortfall | None) -> None:
        super().__init__(f"no trial to hand out: {shortfall}")
        self.shortfall = shortfall

    def __reduce__(self) -> tuple[type[Exhausted], tuple[Shortfall | None]]:
        return type(self), (self.shortfall,)


class Infeasible(Exception):
    """Raised in a trial's `with` block or under `optimize`, it says that the point cannot work."""


class StudyWarning(UserWarning):
    """Something was accepted or worked around. `code` is stable, such as "outside_bounds"."""

    def __init__(self, message: str, code: str = "", trial: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.trial = trial


BY_STATUS: dict[StatusCode, type[Error]] = {
    StatusCode.INVALID_ARGUMENT: InvalidArgument,
    StatusCode.NOT_FOUND: NotFound,
    StatusCode.ALREADY_EXISTS: AlreadyExists,
    StatusCode.FAILED_PRECONDITION: FailedPrecondition,
    StatusCode.ABORTED: Aborted,
    StatusCode.UNAUTHENTICATED: Unauthenticated,
    StatusCode.PERMISSION_DENIED: PermissionDenied,
    StatusCode.UNAVAILABLE: Unavailable,
    StatusCode.RESOURCE_EXHAUSTED: ResourceExhausted,
    StatusCode.DEADLINE_EXCEEDED: DeadlineExceeded,
    StatusCode.DATA_LOSS: DataLoss,
}
