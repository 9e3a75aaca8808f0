-- A summary of each study, kept in step with its log. Ids are never reused.
CREATE TABLE studies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    head INTEGER NOT NULL, -- the position of the last event
    next_trial INTEGER NOT NULL,
    pending INTEGER NOT NULL DEFAULT 0,
    completed INTEGER NOT NULL DEFAULT 0,
    infeasible INTEGER NOT NULL DEFAULT 0,
    abandoned INTEGER NOT NULL DEFAULT 0
);

-- The append-only log. Position 0 is the study's creation.
CREATE TABLE events (
    study INTEGER NOT NULL,
    position INTEGER NOT NULL,
    body BLOB NOT NULL, -- MessagePack, then its CRC-32
    PRIMARY KEY (study, position)
) WITHOUT ROWID;

-- Where trial ids go on, if a deleted study's name is used again.
CREATE TABLE deleted_studies (
    name TEXT PRIMARY KEY,
    next_trial INTEGER NOT NULL
);
