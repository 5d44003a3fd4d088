"""Opening a profile's database."""

import json
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import apsw

from wayside.errors import WaysideError

SCHEMA_VERSION = 1
BUSY_MILLISECONDS = 30_000

Database = apsw.Connection


def connect(path: Path | None = None) -> Database:
    """Open the database at `path`, making it if need be. Without a path it lives in memory."""
    if path:
        # SQLite gives its log files the permissions of the database.
        path.touch(mode=0o600)
    db = apsw.Connection(str(path or ":memory:"))
    db.set_busy_timeout(BUSY_MILLISECONDS)
    if db.pragma("user_version") > SCHEMA_VERSION:
        raise WaysideError(f"{path} was written by a newer Wayside. Upgrade to open it.")
    db.pragma("journal_mode", "wal")
    db.pragma("synchronous", "full")
    db.pragma("foreign_keys", True)
    db.pragma("secure_delete", True)
    # `with db:` takes the write lock at once, so a second writer waits instead of failing midway.
    db.transaction_mode = "IMMEDIATE"
    if db.pragma("user_version") == 0:
        _create(db)
    return db


def _create(db: Database) -> None:
    with db:
        if db.pragma("user_version") == 0:
            for script in sorted(files("wayside.store").joinpath("schema").iterdir(), key=lambda f: f.name):
                db.execute(script.read_text(encoding="utf-8"))
            db.pragma("user_version", SCHEMA_VERSION)


def as_list(values: Iterable[int | str]) -> str:
    """Many values as one parameter, for `json_each`."""
    return json.dumps(list(values))
