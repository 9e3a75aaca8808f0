"""Calls that ride out an outage: request ids, retries, typed errors and warnings."""

from __future__ import annotations

import inspect
import logging
import random
import time
import uuid
import warnings
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import grpc
from google.protobuf.message import Message

from asktell import errors
from asktell._endpoint import Endpoint
from asktell._runtime import Runtime
from asktell.v1.optimizer_pb2 import (
    DeleteStudyRequest,
    DeleteStudyResponse,
    WatchRequest,
    WatchResponse,
)

log = logging.getLogger("asktell")

PATIENCE_SECONDS = 600.0
# A server that has never answered is more likely a mistyped address than a restart.
FIRST_PATIENCE_SECONDS = 10.0
QUIET_SECONDS = 2.0
FIRST_DELAY_SECONDS = 0.05
LONGEST_DELAY_SECONDS = 5.0
TRANSIENT = (errors.Unavailable, errors.ResourceExhausted)

# Apart from the global generator, which the user may have seeded.
_jitter = random.SystemRandom()


class Outage:
    """The growing pauses between attempts, until patience runs out."""

    def __init__(self, runtime: Runtime, patience: float) -> None:
        self._runtime = runtime
        self._patience = patience
        self._began = time.monotonic()
        self._delay = FIRST_DELAY_SECONDS
        self._reported = False

    async def pause_or_raise(self, error: errors.Error) -> None:
        elapsed = time.monotonic() - self._began
        if not isinstance(error, TRANSIENT) or elapsed >= self._patience:
            raise error from None
        if elapsed >= QUIET_SECONDS and not self._reported:
            log.warning("asktell: retrying for up to %g s: %s", self._patience, error)
            self._reported = True
        delay = self._delay * _jitter.uniform(0.5, 1)
        self._delay = min(2 * self._delay, LONGEST_DELAY_SECONDS)
        await self._runtime.sleep(min(delay, self._patience - elapsed))


class Connection:
    def __init__(
        self,
        runtime: type[Runtime],
        address: str | None,
        *,
        token: str | None = None,
        ca_file: Any = None,
        retry_for: float | None = None,
        timeout: float | None = None,
    ) -> None:
        self.runtime = runtime(Endpoint(address, token, ca_file))
        self._retry_for = retry_for
        self._timeout = timeout
        self._has_answered = False

    async def call(self, request: Any, *, at_most: float | None = None) -> Any:
        """`at_most` bounds, in seconds, a call that is not worth a long wait."""
        if getattr(request, "request_id", None) == "":
            request.request_id = uuid.uuid4().hex
        outage = None
        while True:
            try:
                reply = await self.runtime.send(request, at_most or self._timeout)
                break
            except grpc.RpcError as failure:
                error = self._typed(failure, request)
            if (
                outage
                and isinstance(request, DeleteStudyRequest)
                and type(error) is errors.NotFound
            ):
                return DeleteStudyResponse()  # The attempt whose reply was lost deleted it.
            outage = outage or self._outage(at_most)
            await outage.pause_or_raise(error)
        self._has_answered = True
        for warning in getattr(reply, "warnings", ()):
            trial = warning.trial if warning.HasField("trial") else None
            warn(errors.StudyWarning(warning.message, warning.code, trial))
        return reply

    async def watch(self, request: WatchRequest) -> AsyncGenerator[WatchResponse, None]:
        """Resumes from the last cursor, so a broken stream misses and repeats nothing."""
        outage = None
        while True:
            error: errors.Error = errors.Unavailable("the server ended the stream", request)
            opened = time.monotonic()
            try:
                async with aclosing(self.runtime.stream(request)) as replies:
                    async for reply in replies:
                        request.cursor, outage, self._has_answered = reply.cursor, None, True
                        yield reply
            except grpc.RpcError as failure:
                error = self._typed(failure, request)
            # A quiet stream gives no other sign that the last outage ended. A connection that
            # cannot be made fails within gRPC's 20 seconds.
            if outage is None or time.monotonic() - opened > 30:
                outage = self._outage(None)
            await outage.pause_or_raise(error)

    def _outage(self, at_most: float | None) -> Outage:
        usual = PATIENCE_SECONDS if self._has_answered else FIRST_PATIENCE_SECONDS
        patience = usual if self._retry_for is None else self._retry_for
        return Outage(self.runtime, min(patience, at_most or patience))

    def _typed(self, failure: grpc.RpcError, request: Message) -> errors.Error:
        status, message = failure.code(), failure.details() or ""
        if status is grpc.StatusCode.UNAVAILABLE:
            message = f"{self.runtime.endpoint.target} is unavailable: {message}"
        elif status not in errors.BY_STATUS:
            message = f"{status.name}: {message}"
        return errors.BY_STATUS.get(status, errors.Error)(message, request)


def warn(warning: errors.StudyWarning) -> None:
    """Blames the first line outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
