"""Opens the port and runs an application on it."""

import socket

import uvicorn
from fastapi import FastAPI

from sketchfind.errors import InputError
from sketchfind.serving.access import Access


def listen(access: Access, port: int | None, usual_port: int) -> socket.socket:
    """Without a `port`, the usual one, or any free one if that is taken."""
    try:
        listener = socket.create_server((access.interface, usual_port if port is None else port), backlog=512)
    except OSError as error:
        if port is None:
            return listen(access, 0, usual_port)
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, an answer sent in two parts waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: FastAPI) -> uvicorn.Server:
    """Call its `run([listener])`, which returns at Ctrl-C or once `should_exit` is set."""
    settings = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(settings)
