"""The steps from a study's first format to its newest."""

import sqlite3

from sketchfind.files.migrations import Steps, run_script


def _keep_work_in_progress(connection: sqlite3.Connection) -> None:
    """Format 2: what the browser used to hold alone, and keywords."""
    run_script(
        connection,
        """
        ALTER TABLE participant ADD COLUMN key TEXT;  -- made by the browser, so that joining can be repeated
        CREATE UNIQUE INDEX participant_by_key ON participant (key);

        ALTER TABLE answer ADD COLUMN keywords TEXT;  -- JSON
        INSERT INTO setting VALUES ('tags', '{}');

        CREATE TABLE sitting (  -- one opening of a known-item trial, on one device
            participant INTEGER NOT NULL REFERENCES participant,
            trial INTEGER NOT NULL,
            key TEXT NOT NULL,       -- made by the browser
            shown INTEGER NOT NULL,  -- whether it showed the target
            received TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            milliseconds INTEGER,    -- NULL until the canvas appears
            drawing TEXT,            -- stroke JSON
            PRIMARY KEY (participant, trial, key)
        );
        """,
    )


STEPS: Steps = (_keep_work_in_progress,)
