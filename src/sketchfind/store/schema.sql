-- Format 2. Paths are bytes, as the file system gives them. A change here needs a step in migrations.py.

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- values are JSON
INSERT INTO setting VALUES ('commits', '0'), ('rows', '0'), ('state', random()), ('listing', random());

CREATE TABLE root (path BLOB PRIMARY KEY, excludes TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE folder (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,  -- absolute, ending in a separator, so that a subtree is a range
    label TEXT NOT NULL,        -- the searchable part of the path: from the root's own name down
    identity TEXT NOT NULL,     -- device and inode when last seen
    mounted INTEGER NOT NULL,   -- a mount point, which may go away and come back
    offline INTEGER NOT NULL DEFAULT 0,
    left_out TEXT NOT NULL DEFAULT '{}'  -- counts of what the scan passed over here, as JSON
);

CREATE TABLE content (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    metadata TEXT NOT NULL,     -- what is embedded in the file, as JSON
    files INTEGER NOT NULL DEFAULT 0,
    damage TEXT NOT NULL DEFAULT '',     -- what was wrong with a file that could be read all the same
    outdated INTEGER NOT NULL DEFAULT 0  -- to be read again: 1 for its metadata, 2 for its pixels too
);
CREATE INDEX content_damaged ON content (id) WHERE damage != '';
CREATE INDEX content_outdated ON content (id) WHERE outdated > 0;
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
    tags TEXT NOT NULL DEFAULT '[]',  -- from here to identifier: embedded, sidecar and imported, merged
    title TEXT NOT NULL DEFAULT '',
    date TEXT,
    date_guess TEXT,            -- 'name' or 'file' (its time), if nothing stated the date
    date_text TEXT NOT NULL DEFAULT '',  -- an imported date, as it was written
    caption TEXT NOT NULL DEFAULT '',
    place TEXT NOT NULL DEFAULT '',
    people TEXT NOT NULL DEFAULT '[]',
    camera TEXT NOT NULL DEFAULT '',
    rating INTEGER,
    url TEXT NOT NULL DEFAULT '',
    identifier TEXT NOT NULL DEFAULT '',
    UNIQUE (folder, name)
);
CREATE INDEX file_content ON file (content);
CREATE INDEX file_date ON file (date, content);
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
    file TEXT NOT NULL,
    layout TEXT,                -- type, shape and constants; format 1 did not record them
    final INTEGER NOT NULL DEFAULT 0,     -- rows from here to filled - 1 are rough, and will be overwritten
    rewrites INTEGER NOT NULL DEFAULT 0,  -- how often rows were overwritten
    checksums BLOB,             -- of the final rows, block by block
    stamp TEXT NOT NULL DEFAULT ''        -- the file's size and times when it was last known to be sound
) WITHOUT ROWID;

-- Pictures on which a feature raised an error. They hold the record of a blank picture.
CREATE TABLE failure (
    picture TEXT REFERENCES picture (id) ON DELETE CASCADE,
    feature TEXT,
    reason TEXT NOT NULL,
    PRIMARY KEY (picture, feature)
) WITHOUT ROWID;

-- What the user's tables say. By hash, so that it follows a moved file and returns with a restored one.
CREATE TABLE imported (
    hash BLOB NOT NULL,
    source BLOB NOT NULL,       -- the table's path
    name TEXT,                  -- what the table called the file; format 1 did not record it
    fields TEXT NOT NULL        -- tags, title, date, url and identifier, as JSON
);
CREATE INDEX imported_hash ON imported (hash);
CREATE INDEX imported_source ON imported (source);

-- Paths that a content in `imported` has left. An edit of it may turn up there.
CREATE TABLE vacated (path BLOB NOT NULL, hash BLOB NOT NULL, UNIQUE (path, hash));
CREATE INDEX vacated_hash ON vacated (hash);

-- Contents in `imported` that are edits of others, or that no file holds any more.
CREATE TABLE version (
    hash BLOB PRIMARY KEY,
    original BLOB NOT NULL,     -- the hash that all edits of one picture share
    likeness BLOB,              -- a tiny grey copy, by which an edit is recognised
    taken TEXT                  -- its embedded date
);
CREATE INDEX version_original ON version (original);

CREATE TABLE tag (
    folded TEXT,
    file INTEGER REFERENCES file ON DELETE CASCADE,
    shown TEXT NOT NULL,
    PRIMARY KEY (folded, file)
) WITHOUT ROWID;
CREATE INDEX tag_file ON tag (file);

-- Like tags, for the fields 'place', 'person' and 'camera'.
CREATE TABLE term (
    field TEXT,
    folded TEXT,
    file INTEGER REFERENCES file ON DELETE CASCADE,
    shown TEXT NOT NULL,
    PRIMARY KEY (field, folded, file)
) WITHOUT ROWID;
CREATE INDEX term_file ON term (file);

-- The text arrives already split into words, so the tokenizer need only cut at spaces.
CREATE VIRTUAL TABLE words USING fts5 (
    tag, title, folder, name, caption, place, person, camera, identifier, tokenize = "ascii tokenchars '+#'"
);

-- A page's text layer is the row of `page_words` with this id.
CREATE TABLE page_text (
    id INTEGER PRIMARY KEY,
    picture TEXT NOT NULL UNIQUE REFERENCES picture (id) ON DELETE CASCADE
);
CREATE VIRTUAL TABLE page_words USING fts5 (text, tokenize = "ascii tokenchars '+#'");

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
CREATE TRIGGER page_text_removed AFTER DELETE ON page_text BEGIN
    DELETE FROM page_words WHERE rowid = old.id;
END;

CREATE VIEW imported_file AS
    SELECT file.id, file.folder, CAST(folder.path || file.name AS BLOB) AS path, hash
    FROM file JOIN folder ON folder.id = file.folder JOIN content ON content.id = file.content
    WHERE EXISTS (SELECT 1 FROM imported WHERE imported.hash = content.hash);
CREATE TRIGGER vacated_by_change BEFORE UPDATE OF content ON file WHEN old.content IS NOT new.content BEGIN
    DELETE FROM vacated WHERE (path, hash) IN (SELECT path, hash FROM imported_file WHERE id = old.id);
    INSERT INTO vacated SELECT path, hash FROM imported_file WHERE id = old.id;
END;
CREATE TRIGGER vacated_by_file BEFORE DELETE ON file BEGIN
    DELETE FROM vacated WHERE (path, hash) IN (SELECT path, hash FROM imported_file WHERE id = old.id);
    INSERT INTO vacated SELECT path, hash FROM imported_file WHERE id = old.id;
END;
CREATE TRIGGER vacated_by_folder BEFORE DELETE ON folder BEGIN
    DELETE FROM vacated WHERE (path, hash) IN (SELECT path, hash FROM imported_file WHERE folder = old.id);
    INSERT INTO vacated SELECT path, hash FROM imported_file WHERE folder = old.id;
END;

-- Folders whose pictures are also indexed in parts.
CREATE TABLE detail (path BLOB PRIMARY KEY) WITHOUT ROWID;
-- Contents that were cut into parts, even if into none, and by which version of that step.
CREATE TABLE parted (content INTEGER PRIMARY KEY REFERENCES content ON DELETE CASCADE, version INTEGER NOT NULL);

-- A part has a row in every column, as a picture has. Its box is in the picture's frame, from 0 to 1.
CREATE TABLE part (
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL UNIQUE,
    picture TEXT NOT NULL REFERENCES picture (id) ON DELETE CASCADE,
    x0 REAL NOT NULL,
    y0 REAL NOT NULL,
    x1 REAL NOT NULL,
    y1 REAL NOT NULL
);
CREATE INDEX part_picture ON part (picture, row);
CREATE TABLE part_thumbnail (part INTEGER PRIMARY KEY REFERENCES part ON DELETE CASCADE, jpeg BLOB NOT NULL);
CREATE TRIGGER part_removed AFTER DELETE ON part BEGIN
    INSERT INTO hole VALUES (old.row);
END;
