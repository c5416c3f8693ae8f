"""Keeps blocking work off the event loop.

Whatever touches the database or a file is plain synchronous code, and a coroutine calls it through `in_worker`. A write
that waits for a dream's lock then delays other such work, but never a poll, a heartbeat or the watchdog.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# One thread, so that no two pieces of work overlap. Not asyncio's own pool, which also resolves host names.
_worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="worker")


async def in_worker(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.wrap_future(_worker.submit(function, *args, **kwargs))
