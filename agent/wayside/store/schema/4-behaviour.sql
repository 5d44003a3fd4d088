-- What was learned of the person's behaviour. Losing it loses nothing that they did or said.

CREATE TABLE learned (
    name TEXT PRIMARY KEY,
    body BLOB NOT NULL
);

-- The latest choices that the person made among candidates: what the ranker is fitted to.
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL,
    features INTEGER NOT NULL,  -- a checksum of the features' names
    feedback INTEGER REFERENCES feedback ON DELETE CASCADE,
    choice BLOB NOT NULL
);
CREATE INDEX lessons_by_model ON lessons (model, id);

-- Nudges that were shown, for the daily cap.
CREATE TABLE nudges (
    time REAL PRIMARY KEY
);
