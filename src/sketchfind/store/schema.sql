-- Format 1. Paths are bytes, as the file system gives them.

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- values are JSON
INSERT INTO setting VALUES ('commits', '0'), ('rows', '0');

CREATE TABLE root (path BLOB PRIMARY KEY, excludes TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE folder (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,  -- absolute, ending in a separator, so that a subtree is a range
    label TEXT NOT NULL,        -- the searchable part of the path: from the root's own name down
    identity TEXT NOT NULL,     -- device and inode when last seen
    mounted INTEGER NOT NULL,   -- a mount point, which may go away and come back
    offline INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE content (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    metadata TEXT NOT NULL,     -- embedded tags, title and date, as JSON
    files INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX content_unused ON content (id) WHERE files = 0;

CREATE TABLE file (
    id INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL REFERENCES folder ON DELETE CASCADE,
    name BLOB NOT NULL,
    stamp TEXT NOT NULL,        -- size and times when read; empty means "read again"
    sidecar_stamp TEXT NOT NULL,
    content INTEGER REFERENCES content,
    problem TEXT,               -- why it was skipped
    extra TEXT,                 -- the extra whose absence is that problem
    sidecar_metadata TEXT NOT NULL,
    tags TEXT NOT NULL DEFAULT '[]',  -- with title and date: embedded, sidecar and imported, merged
    title TEXT NOT NULL DEFAULT '',
    date TEXT,
    UNIQUE (folder, name)
);
CREATE INDEX file_content ON file (content);
CREATE INDEX file_skipped ON file (id) WHERE problem IS NOT NULL;

CREATE TABLE picture (
    row INTEGER PRIMARY KEY,    -- its place in every column; compaction renumbers it
    id TEXT NOT NULL UNIQUE,    -- public, made from the content's hash, and so never changing
    content INTEGER NOT NULL REFERENCES content ON DELETE CASCADE,
    page INTEGER,
    time REAL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL
);
CREATE INDEX picture_content ON picture (content);
CREATE INDEX picture_frame ON picture (time) WHERE time IS NOT NULL;

CREATE TABLE thumbnail (picture TEXT PRIMARY KEY REFERENCES picture (id) ON DELETE CASCADE, jpeg BLOB NOT NULL);
CREATE TABLE hole (row INTEGER PRIMARY KEY);  -- rows of deleted pictures, until compaction

-- Rows 0 to filled - 1 of the file are valid. Whatever follows is left from an interrupted run.
CREATE TABLE feature_column (
    name TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    width INTEGER NOT NULL,
    filled INTEGER NOT NULL,
    file TEXT NOT NULL
) WITHOUT ROWID;

-- By hash, so that imported tags follow a moved file and return with a restored one.
CREATE TABLE imported (hash BLOB, source BLOB, tags TEXT NOT NULL, PRIMARY KEY (hash, source)) WITHOUT ROWID;

CREATE TABLE tag (
    folded TEXT,
    file INTEGER REFERENCES file ON DELETE CASCADE,
    shown TEXT NOT NULL,
    PRIMARY KEY (folded, file)
) WITHOUT ROWID;
CREATE INDEX tag_file ON tag (file);

-- The text arrives already split into words, so the tokenizer need only cut at spaces.
CREATE VIRTUAL TABLE words USING fts5 (tag, title, folder, name, tokenize = "ascii tokenchars '+#'");

CREATE TRIGGER file_added AFTER INSERT ON file BEGIN
    UPDATE content SET files = files + 1 WHERE id = new.content;
END;
CREATE TRIGGER file_changed AFTER UPDATE OF content ON file BEGIN
    UPDATE content SET files = files - 1 WHERE id = old.content;
    UPDATE content SET files = files + 1 WHERE id = new.content;
END;
CREATE TRIGGER file_removed AFTER DELETE ON file BEGIN
    UPDATE content SET files = files - 1 WHERE id = old.content;
    DELETE FROM words WHERE rowid = old.id;
END;
CREATE TRIGGER picture_removed AFTER DELETE ON picture BEGIN
    INSERT INTO hole VALUES (old.row);
END;
