"""Brings a SQLite database from an earlier format to the newest. The format is its `user_version`."""

import sqlite3
from collections.abc import Callable, Sequence

Steps = Sequence[Callable[[sqlite3.Connection], None]]
"""The first turns format 1 into format 2, and so on. A released step never changes."""


def format_of(connection: sqlite3.Connection) -> int:
    """0 for a database that was never completed."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def newest_format(steps: Steps) -> int:
    return len(steps) + 1


def migrate(connection: sqlite3.Connection, steps: Steps) -> None:
    """Run the missing steps. Each commits together with its format number, so a crash leaves a whole format."""
    while 0 < (found := format_of(connection)) < newest_format(steps):
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if format_of(connection) == found:  # else another process was quicker
                steps[found - 1](connection)
                connection.execute(f"PRAGMA user_version = {found + 1}")


def run_script(connection: sqlite3.Connection, script: str) -> None:
    """Run statements within the open transaction, which `executescript` would commit."""
    statement = ""
    for part in script.split(";"):
        statement += part + ";"
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""
