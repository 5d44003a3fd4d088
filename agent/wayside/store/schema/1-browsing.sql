-- What the person did. Times are seconds since 1970, UTC.

-- Entries that are acknowledged but not yet learned. The privacy rules have been applied.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    imported INTEGER NOT NULL,  -- imports wait behind live browsing
    time REAL NOT NULL,
    uid TEXT,
    entry BLOB NOT NULL
);
CREATE INDEX inbox_in_order ON inbox (imported, time);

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

-- How many pages link to an address, by a hash of its canonical URL.
CREATE TABLE link_counts (
    target INTEGER PRIMARY KEY,
    pages INTEGER NOT NULL
);

CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT,  -- the sender's id
    time REAL NOT NULL,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    url TEXT,  -- where it is not the page's key
    dwell REAL,
    source TEXT,
    window TEXT,
    tab TEXT,
    referrer TEXT,
    referrer_page INTEGER,
    transition TEXT,
    signals TEXT
);
CREATE INDEX visits_by_uid ON visits (uid) WHERE uid IS NOT NULL;
CREATE INDEX visits_by_time ON visits (time);
CREATE INDEX visits_by_page ON visits (page, time);

CREATE TABLE browser_events (
    time REAL NOT NULL,
    source TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (time, source, event)
) WITHOUT ROWID;
