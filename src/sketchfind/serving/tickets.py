"""One-time stand-ins for the secret, for opening a browser: a command line is visible to every user."""

import os
import secrets
import time
from pathlib import Path

_VALID_SECONDS = 120  # a browser's cold start on a slow disk
_SOCKET_TABLES = Path("/proc/net")


class Tickets:
    def __init__(self) -> None:
        self._expiry: dict[str, float] = {}

    def issue(self) -> str:
        ticket = secrets.token_urlsafe(16)
        self._expiry[ticket] = time.monotonic() + _VALID_SECONDS
        return ticket

    def redeem(self, ticket: str, client_port: int, server_port: int) -> bool:
        """True once, for a connection on loopback that no other user of this machine made."""
        if ticket not in self._expiry or _is_other_users(client_port, server_port):
            return False
        return time.monotonic() < self._expiry.pop(ticket)


def _is_other_users(client_port: int, server_port: int) -> bool:
    """Another user could read the ticket and be quicker than the browser. Linux lists each socket's user.

    Elsewhere there are no such tables, and no such race: macOS hands the address over through a pipe, and
    Windows hides other users' command lines. Root's sockets pass, since WSL relays connections through them.
    """
    ports = f":{client_port:04X}", f":{server_port:04X}"
    rows = (line.split() for table in _SOCKET_TABLES.glob("tcp*") for line in table.read_text().splitlines())
    return any((row[1][-5:], row[2][-5:]) == ports and int(row[7]) not in (0, os.getuid()) for row in rows)
