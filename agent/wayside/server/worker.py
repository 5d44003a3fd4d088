"""The engine's thread, and the learning that goes on between requests. Idle, it waits on an event."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

from wayside import refit
from wayside.engine import Engine
from wayside.errors import WaysideError
from wayside.model import load_embedder
from wayside.server.child import Child
from wayside.store import inbox

SLICE = 0.02  # seconds of learning before a waiting request gets its turn
PATIENCE = 10  # seconds that a question waits for visits sent before it
RETRY_FAILURE, RETRY_DOWNLOAD = 30, 15 * 60

Value = TypeVar("Value")
log = logging.getLogger(__name__)


class Worker:
    def __init__(self, engine: Engine, child: Child) -> None:
        self.engine, self._child = engine, child
        self._thread = ThreadPoolExecutor(1, "engine")
        self._wake = asyncio.Event()
        self._refit: asyncio.Task[None] | None = None
        self._loading: asyncio.Task[None] | None = None
        self._load_after = self._refit_after = 0.0

    async def run(self, function: Callable[..., Value], *arguments: Any) -> Value:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def wake(self) -> None:
        self._wake.set()

    async def learn_live(self) -> None:
        """Learn what browsers have sent so far, so that an answer takes it into account."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and await self.run(self._learn_slice, False):
            self.wake()

    async def unlearned(self) -> int:
        """The work that is not in the inbox: pages to read again, and a refit."""
        engine = self.engine
        behind, due = await self.run(lambda: (engine.library.behind(), engine.settling or engine.refit_due()))
        return behind + bool(self._refit or (due and time.monotonic() >= self._refit_after))

    async def work(self) -> None:
        try:
            while True:
                self._wake.clear()
                try:
                    busy = await self._step()
                except Exception as error:  # noqa: BLE001 - a full disk must not end learning for good
                    log.error("Learning is held up, and will go on by itself: %s", type(error).__name__)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._wake.wait(), RETRY_FAILURE)
                    continue
                if not busy:
                    await self._wake.wait()
        finally:
            for task in filter(None, (self._refit, self._loading)):
                task.cancel()
            await self._child.stop()
            self._thread.shutdown(cancel_futures=True)

    async def _step(self) -> bool:
        now = time.monotonic()
        if not (self.engine.embedder or self._loading) and now >= self._load_after:
            self._loading = asyncio.create_task(self._load_model())
        if not self._refit and now >= self._refit_after:
            self._refit = (
                asyncio.create_task(self._run_refits()) if await self.run(self.engine.refit_due) else None
            )
        # An import waits for a refit, as it would without the daemon. Browsing does not.
        if await self.run(self._learn_slice, not self._refit):
            return True
        if not self._refit and await self.run(self.engine.library.behind) > 0:
            await self.run(self.engine.reread_some)
            return True
        if self._refit:
            return False
        await self._child.stop()
        return await self.run(self.engine.relabel_some)

    def _learn_slice(self, imports: bool) -> bool:
        db, deadline = self.engine.db, time.monotonic() + SLICE

        def waiting() -> bool:
            return bool(inbox.size(db, 1)) if imports else inbox.holds_live(db)

        if not waiting():
            return False
        self.engine.learn(lambda _: time.monotonic() > deadline or not waiting())
        return True

    async def _run_refits(self) -> None:
        try:
            job: refit.Job | None
            while job := await self.run(self.engine.next_refit):
                await self.run(self.engine.adopt, await self._child.run(job))
        except Exception as error:  # noqa: BLE001 - the last fit serves until the next one succeeds
            log.error("A refit failed, and will be tried again: %s", type(error).__name__)
            self._refit_after = time.monotonic() + RETRY_FAILURE
            await self._child.stop()
        finally:
            self._refit = None
            self.wake()

    async def _load_model(self) -> None:
        engine = self.engine
        try:
            await self.run(engine.use, await _in_background(load_embedder, engine.settings.model))
        except WaysideError as error:
            log.warning("Working on terms alone. %s", error)
            self._load_after = time.monotonic() + (RETRY_DOWNLOAD if engine.settings.model else float("inf"))
            await self.run(engine.work_on_terms, str(error))
        finally:
            self._loading = None
            self.wake()


async def _in_background(function: Callable[[str], Value], argument: str) -> Value:
    """Like asyncio.to_thread, but a slow download does not keep the daemon from stopping."""
    future = Future[Value]()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function(argument))
            except WaysideError as error:
                future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
