-- Format 1. A new study starts from it too, and migrations.py takes it from there.

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- JSON

CREATE TABLE picture (
    number INTEGER PRIMARY KEY,  -- from 0, without gaps
    name TEXT NOT NULL UNIQUE,   -- of the copy; random, and the only one of these that a browser sees
    id TEXT NOT NULL,            -- in the index
    path BLOB NOT NULL           -- of the original
);

CREATE TABLE top_ten (
    query INTEGER NOT NULL REFERENCES picture,
    measure TEXT NOT NULL,
    pictures TEXT NOT NULL,  -- JSON
    own INTEGER NOT NULL,    -- how many the measure found itself; the others are drawn by lot
    PRIMARY KEY (query, measure)
) WITHOUT ROWID;

CREATE TABLE plate (number INTEGER PRIMARY KEY, digits TEXT NOT NULL, png BLOB NOT NULL);

CREATE TABLE participant (
    number INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,  -- whoever has it answers as this participant
    joined TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    profile TEXT NOT NULL,      -- JSON
    plates_read INTEGER         -- correctly; NULL until the screening is done
);

CREATE TABLE answer (
    participant INTEGER NOT NULL REFERENCES participant,
    trial INTEGER NOT NULL,  -- from 1, without gaps
    received TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    content TEXT NOT NULL,   -- JSON: all that was shown and done, so that reports repeat no draw
    PRIMARY KEY (participant, trial)
);
