"""The two ways to wait: by blocking the thread, or on an asyncio loop.

The rest of the package is written once, as coroutines over a `Runtime`. Those of `Blocking` never
suspend, so `finish` runs them to the end with no event loop, even inside a notebook's own.
"""

from __future__ import annotations

import asyncio
import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Coroutine
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from asktell._endpoint import Endpoint
from asktell._signals import LoopSignal, Signal, ThreadSignal
from asktell.v1 import optimizer_pb2

T = TypeVar("T")
SERVICE = optimizer_pb2.DESCRIPTOR.services_by_name["Optimizer"]


def finish(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as stop:
        result: T = stop.value
        return result
    raise RuntimeError("a blocking call tried to suspend")


class Runtime(ABC):
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._owner: object = None
        self._channel: Any = None

    def __reduce__(self) -> tuple[type[Runtime], tuple[Endpoint]]:
        return type(self), (self.endpoint,)

    def _stub(self, request: Message, api: Any, owner: object) -> Any:
        """Opens a channel on first use, and again for another `owner`: a process, or a loop."""
        if self._owner != owner:
            self._metadata = self.endpoint.metadata()
            target, options = self.endpoint.target, self.endpoint.channel_options()
            if credentials := self.endpoint.credentials():
                channel = api.secure_channel(target, credentials, options)
            else:
                channel = api.insecure_channel(target, options)
            self._stubs = {m.input_type.name: _bind(channel, m) for m in SERVICE.methods}
            self._channel, self._owner = channel, owner
        return self._stubs[request.DESCRIPTOR.name]

    @abstractmethod
    async def send(self, request: Message, seconds: float | None) -> Any: ...

    @abstractmethod
    def stream(self, request: Message) -> AsyncGenerator[Any, None]: ...

    @abstractmethod
    async def sleep(self, seconds: float) -> None: ...

    @abstractmethod
    def signal(self) -> Signal: ...

    @abstractmethod
    def spawn(self, coroutine: Coroutine[Any, Any, None]) -> object:
        """Runs it in the background, for at least as long as the returned handle is kept."""

    @abstractmethod
    async def close(self) -> None: ...


def _bind(channel: Any, method: Any) -> Any:
    kind = channel.unary_stream if method.server_streaming else channel.unary_unary
    request, reply = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
    return kind(f"/{SERVICE.full_name}/{method.name}", request.SerializeToString, reply.FromString)


class Blocking(Runtime):
    async def send(self, request: Message, seconds: float | None) -> Any:
        return self._stub(request, grpc, os.getpid())(request, seconds, self._metadata)

    async def stream(self, request: Message) -> AsyncGenerator[Any, None]:
        call = self._stub(request, grpc, os.getpid())(request, metadata=self._metadata)
        try:
            for reply in call:
                yield reply
        finally:
            call.cancel()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    def signal(self) -> Signal:
        return ThreadSignal()

    def spawn(self, coroutine: Coroutine[Any, Any, None]) -> object:
        thread = threading.Thread(target=finish, args=(coroutine,), name="asktell", daemon=True)
        thread.start()
        return thread

    async def close(self) -> None:
        if self._owner == os.getpid():
            self._owner = None
            self._channel.close()


class Asyncio(Runtime):
    async def send(self, request: Message, seconds: float | None) -> Any:
        stub = self._stub(request, grpc.aio, asyncio.get_running_loop())
        return await stub(request, timeout=seconds, metadata=self._metadata)

    async def stream(self, request: Message) -> AsyncGenerator[Any, None]:
        stub = self._stub(request, grpc.aio, asyncio.get_running_loop())
        call = stub(request, metadata=self._metadata)
        try:
            async for reply in call:
                yield reply
        finally:
            call.cancel()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def signal(self) -> Signal:
        return LoopSignal()

    def spawn(self, coroutine: Coroutine[Any, Any, None]) -> object:
        return asyncio.create_task(coroutine)

    async def close(self) -> None:
        if self._owner is asyncio.get_running_loop():
            self._owner = None
            await self._channel.close()
