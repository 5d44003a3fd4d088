"""The low-priority process that runs refits, so that their libraries and memory leave with it."""

import asyncio
import multiprocessing
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from threading import Thread

from wayside import refit
from wayside.store.database import connect


class Child:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, job: refit.Job) -> refit.Result:
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _step_back)
        return await asyncio.get_running_loop().run_in_executor(self._pool, _run, job, self._database)

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None
            # It only reads, so it can be ended at any moment.
            for process in multiprocessing.active_children():
                process.terminate()


def _step_back() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _run(job: refit.Job, database: Path) -> refit.Result:
    db = connect(database)
    try:
        return refit.run(job, db)
    finally:
        db.close()
