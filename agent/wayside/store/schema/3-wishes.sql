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

-- Hashes of API tokens, and of pairing codes, which expire.
CREATE TABLE secrets (
    hash BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    expires REAL,
    attempts INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
