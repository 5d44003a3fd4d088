"""API tokens and pairing codes. Only their hashes are kept."""

import secrets
from hashlib import sha256

from wayside.errors import WaysideError
from wayside.store.database import Database

CODE_LIFETIME = 5 * 60
MAX_ATTEMPTS = 5
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that looks like another


def new_token(db: Database, name: str, now: float) -> str:
    token = "wayside_" + secrets.token_urlsafe(32)
    db.execute("INSERT INTO secrets (hash, name, created) VALUES (?, ?, ?)", (_hash(token), name, now))
    return token


def is_token(db: Database, token: str) -> bool:
    return bool(db.execute("SELECT 1 FROM secrets WHERE hash = ? AND expires IS NULL", (_hash(token),)).get)


def new_code(db: Database, port: int, now: float) -> str:
    """A code that tells the extension where the daemon is, and replaces any earlier one."""
    letters = "".join(secrets.choice(CODE_LETTERS) for _ in range(8))
    code = f"{port}-{letters[:4]}-{letters[4:]}"
    with db:
        db.execute("DELETE FROM secrets WHERE expires IS NOT NULL")
        values = (_code_hash(code), now, now + CODE_LIFETIME)
        db.execute("INSERT INTO secrets (hash, name, created, expires) VALUES (?, 'code', ?, ?)", values)
    return code


def redeem(db: Database, code: str, name: str, now: float) -> str:
    """Trade a pairing code for a token, once."""
    with db:
        db.execute("DELETE FROM secrets WHERE expires < ? OR attempts >= ?", (now, MAX_ATTEMPTS))
        query = "DELETE FROM secrets WHERE hash = ? AND expires IS NOT NULL RETURNING 1"
        if db.execute(query, (_code_hash(code),)).get:
            return new_token(db, name, now)
        db.execute("UPDATE secrets SET attempts = attempts + 1 WHERE expires IS NOT NULL")
    raise WaysideError("That code is wrong, used or expired. Run `wayside pair` for a new one.")


def _code_hash(code: str) -> bytes:
    return _hash("".join(filter(str.isalnum, code.upper())))


def _hash(secret: str) -> bytes:
    return sha256(secret.encode(errors="replace")).digest()
