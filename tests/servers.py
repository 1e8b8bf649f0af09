"""Runs real servers and commands for tests."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager

import httpx

from sketchfind.serving.access import Access
from sketchfind.serving.running import listen, server_for

COMMAND = [sys.executable, "-m", "sketchfind"]


@contextmanager
def running(app):
    """Serve an application on a free loopback port, and yield its address."""
    with listen(Access(), 0, 0) as listener:
        server = server_for(app)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def sketchfind(*arguments, env=None, **options):
    """Run the command line as a whole process."""
    command = [*COMMAND, *map(str, arguments)]
    env = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})  # Windows gives a pipe its local code page
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, timeout=180, **options)


@contextmanager
def serving(*arguments, env=None, **options):
    """Run `sketchfind` as a server. Yields its process, with its `address` and a `client` that has the secret."""
    command = [*COMMAND, *map(str, arguments)]
    env = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8", env=env, **options
        ) as server,
    ):
        try:
            server.address = server.stdout.readline().strip()
            with httpx.Client(base_url=server.address.partition("?")[0], timeout=120) as server.client:
                server.client.get(server.address)
                yield server
        finally:
            server.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            server.wait(60)
            errors.seek(0)
            server.printed, server.said = server.stdout.read(), errors.read()
            assert "Traceback" not in server.said, server.said


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result
