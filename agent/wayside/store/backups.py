"""Backups: where they were written, and what one holds beside the database."""

from pathlib import Path

from wayside.store.database import Database


def paths(db: Database) -> list[Path]:
    return [Path(path) for (path,) in db.execute("SELECT path FROM backups")]


def remember(db: Database, path: Path) -> None:
    db.execute("INSERT OR IGNORE INTO backups VALUES (?)", (str(path),))


def copy_to(db: Database, path: Path) -> None:
    db.execute("VACUUM INTO ?", (str(path),))


def attach_settings(backup: Database, text: str) -> None:
    backup.execute(
        "CREATE TABLE settings_file (text TEXT NOT NULL); INSERT INTO settings_file VALUES (?)", (text,)
    )


def is_backup(db: Database) -> bool:
    return db.table_exists("main", "settings_file")


def detach_settings(backup: Database) -> str:
    text = str(backup.execute("SELECT text FROM settings_file").get or "")
    backup.execute("DROP TABLE settings_file")
    return text


def carry_over(source: Database, target: Database) -> None:
    """Who may ask is as it is now, unless the profile is new: a token that was revoked must stay so."""
    if source.execute(
        "SELECT 1 FROM secrets WHERE holder = 'browser' OR EXISTS (SELECT 1 FROM backups) LIMIT 1"
    ).get:
        target.execute("DELETE FROM secrets")
    for table, keep in (
        ("secrets", "REPLACE"),
        ("backups", "IGNORE"),
        ("browsers", "REPLACE"),
        ("privacy_rules", "REPLACE"),
    ):
        for row in source.execute(f"SELECT * FROM {table}"):
            target.execute(f"INSERT OR {keep} INTO {table} VALUES (?{', ?' * (len(row) - 1)})", row)
