"""Waking a waiter from another thread, whether it blocks or awaits."""

import asyncio
import threading
from contextlib import suppress
from typing import Protocol


class Signal(Protocol):
    """A flag that any thread may set."""

    def set(self) -> None: ...

    async def wait(self, seconds: float) -> bool:
        """Whether it was set in time. The flag is then cleared."""


class ThreadSignal:
    def __init__(self) -> None:
        self._event = threading.Event()

    def set(self) -> None:
        self._event.set()

    async def wait(self, seconds: float) -> bool:
        if was_set := self._event.wait(seconds):
            self._event.clear()
        return was_set


class LoopSignal:
    def __init__(self) -> None:
        self._event = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def set(self) -> None:
        with suppress(RuntimeError):  # The loop has closed, so no one waits.
            self._loop.call_soon_threadsafe(self._event.set)

    async def wait(self, seconds: float) -> bool:
        try:
            await asyncio.wait_for(self._event.wait(), seconds)
        except asyncio.TimeoutError:
            return False
        self._event.clear()
        return True
