-- What the person did. Times are seconds since 1970, UTC.

-- Entries that are acknowledged but not yet learned. The privacy rules have been applied.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry BLOB NOT NULL
);

CREATE TABLE sites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,  -- the canonical URL
    url TEXT NOT NULL,         -- the address to open, from the latest visit
    site INTEGER NOT NULL REFERENCES sites,
    title TEXT NOT NULL DEFAULT ''
);

CREATE TABLE texts (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    text TEXT NOT NULL,
    links BLOB NOT NULL  -- JSON, in page order
);

CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT UNIQUE,  -- the sender's id
    time REAL NOT NULL,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    url TEXT,  -- where it is not the page's key
    dwell REAL,
    source TEXT,
    window TEXT,
    tab TEXT,
    referrer TEXT,
    transition TEXT,
    signals TEXT
);
CREATE INDEX visits_by_time ON visits (time);
CREATE INDEX visits_by_page ON visits (page, time);

CREATE TABLE browser_events (
    time REAL NOT NULL,
    source TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (time, source, event)
) WITHOUT ROWID;
