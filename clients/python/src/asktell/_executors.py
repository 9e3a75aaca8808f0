"""Where `optimize` runs the user's function."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeAlias

from asktell._runtime import Blocking, Runtime

Submit: TypeAlias = Callable[[Callable[[], Any]], "Future[Any]"]


class DaskClient(Protocol):
    def get_executor(self, **options: Any) -> Any: ...


@contextmanager
def submitter(
    runtime: Runtime, function: object, executor: Executor | DaskClient | None, parallel: int
) -> Iterator[Submit]:
    is_blocking = isinstance(runtime, Blocking)
    if any(map(inspect.iscoroutinefunction, (function, type(function).__call__))):
        if is_blocking or executor is not None:
            raise TypeError("an async function needs asktell.aio.connect, and no executor")
        yield partial(_as_task, asyncio.get_running_loop())
    elif executor is not None and hasattr(executor, "get_executor"):
        # Dask would otherwise answer a repeated point from its cache.
        yield executor.get_executor(pure=False).submit
    elif executor is not None:
        yield executor.submit
    elif is_blocking and parallel == 1:
        yield _at_once
    else:
        threads = ThreadPoolExecutor(parallel, thread_name_prefix="asktell")
        try:
            yield threads.submit
        finally:
            threads.shutdown(wait=False)


def _as_task(loop: asyncio.AbstractEventLoop, call: Callable[[], Any]) -> Future[Any]:
    async def run() -> Any:
        return await call()

    return asyncio.run_coroutine_threadsafe(run(), loop)


def _at_once(call: Callable[[], Any]) -> Future[Any]:
    """On the caller's thread, where instrument drivers expect to be and Ctrl-C arrives."""
    future: Future[Any] = Future()
    try:
        future.set_result(call())
    except BaseException as error:
        future.set_exception(error)
    return future
