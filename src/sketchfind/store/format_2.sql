-- From format 1 to format 2. schema.sql says what each part is for.

INSERT INTO setting VALUES ('state', random()), ('listing', random());
INSERT INTO setting VALUES ('readers', '{}'), ('settled', (SELECT coalesce(max(id), 0) FROM content));

ALTER TABLE folder ADD left_out TEXT NOT NULL DEFAULT '{}';

ALTER TABLE content ADD damage TEXT NOT NULL DEFAULT '';
ALTER TABLE content ADD outdated INTEGER NOT NULL DEFAULT 0;
CREATE INDEX content_damaged ON content (id) WHERE damage != '';
CREATE INDEX content_outdated ON content (id) WHERE outdated > 0;
UPDATE content SET metadata = named_metadata(metadata);

ALTER TABLE file ADD date_guess TEXT;
ALTER TABLE file ADD date_text TEXT NOT NULL DEFAULT '';
ALTER TABLE file ADD caption TEXT NOT NULL DEFAULT '';
ALTER TABLE file ADD place TEXT NOT NULL DEFAULT '';
ALTER TABLE file ADD people TEXT NOT NULL DEFAULT '[]';
ALTER TABLE file ADD camera TEXT NOT NULL DEFAULT '';
ALTER TABLE file ADD rating INTEGER;
ALTER TABLE file ADD url TEXT NOT NULL DEFAULT '';
ALTER TABLE file ADD identifier TEXT NOT NULL DEFAULT '';
UPDATE file SET sidecar_metadata = named_metadata(sidecar_metadata);
UPDATE file SET (date, date_guess) = (guessed_date(name, stamp), date_guess(name, stamp))
    WHERE date IS NULL AND +content IS NOT NULL;
CREATE INDEX file_date ON file (date, content);

ALTER TABLE feature_column ADD layout TEXT;
ALTER TABLE feature_column ADD final INTEGER NOT NULL DEFAULT 0;
ALTER TABLE feature_column ADD rewrites INTEGER NOT NULL DEFAULT 0;
ALTER TABLE feature_column ADD checksums BLOB;
ALTER TABLE feature_column ADD stamp TEXT NOT NULL DEFAULT '';
UPDATE feature_column SET final = filled;

CREATE TABLE failure (
    picture TEXT REFERENCES picture (id) ON DELETE CASCADE,
    feature TEXT,
    reason TEXT NOT NULL,
    PRIMARY KEY (picture, feature)
) WITHOUT ROWID;

CREATE TEMP TABLE old_imported AS SELECT * FROM imported;
DROP TABLE imported;
CREATE TABLE imported (
    hash BLOB NOT NULL,
    source BLOB NOT NULL,
    name TEXT,
    fields TEXT NOT NULL
);
CREATE INDEX imported_hash ON imported (hash);
CREATE INDEX imported_source ON imported (source);

CREATE TABLE vacated (path BLOB NOT NULL, hash BLOB NOT NULL, UNIQUE (path, hash));
CREATE INDEX vacated_hash ON vacated (hash);

CREATE TABLE version (
    hash BLOB PRIMARY KEY,
    original BLOB NOT NULL,
    likeness BLOB,
    taken TEXT
);
CREATE INDEX version_original ON version (original);
INSERT INTO imported SELECT hash, source, NULL, '{"tags": ' || tags || '}' FROM old_imported;
DROP TABLE old_imported;

CREATE TEMP TABLE old_words AS SELECT rowid AS id, * FROM words;
DROP TABLE words;
CREATE TABLE term (
    field TEXT,
    folded TEXT,
    file INTEGER REFERENCES file ON DELETE CASCADE,
    shown TEXT NOT NULL,
    PRIMARY KEY (field, folded, file)
) WITHOUT ROWID;
CREATE INDEX term_file ON term (file);

CREATE VIRTUAL TABLE words USING fts5 (
    tag, title, folder, name, caption, place, person, camera, identifier, tokenize = "ascii tokenchars '+#'"
);

CREATE TABLE page_text (
    id INTEGER PRIMARY KEY,
    picture TEXT NOT NULL UNIQUE REFERENCES picture (id) ON DELETE CASCADE
);
CREATE VIRTUAL TABLE page_words USING fts5 (text, tokenize = "ascii tokenchars '+#'");
INSERT INTO words (rowid, tag, title, folder, name) SELECT * FROM old_words;
DROP TABLE old_words;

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

CREATE TABLE detail (path BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE parted (content INTEGER PRIMARY KEY REFERENCES content ON DELETE CASCADE, version INTEGER NOT NULL);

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
