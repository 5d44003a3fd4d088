-- What the person said, and who may ask.

CREATE TABLE privacy_rules (
    pattern TEXT PRIMARY KEY,
    keep TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE feedback (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    url TEXT NOT NULL,
    interest INTEGER
);

-- Hashes of tokens, and of the one-time codes that are traded for them.
CREATE TABLE secrets (
    hash BLOB PRIMARY KEY,
    holder TEXT NOT NULL,  -- script, browser or page
    is_code INTEGER NOT NULL,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    expires REAL,
    attempts INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
