"""Serve the built site to a room."""

import contextlib
import socket
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil


class Handler(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, where these can be wrong enough to stop a browser.
    extensions_map = {
        ".js": "text/javascript",
        ".css": "text/css",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # keep files, but notice a rebuilt site
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # somebody closed a tab
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256  # a whole class opens the link at once, and the default is 5
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use

    def __init__(self, site: Path, host: str, port: int) -> None:
        super().__init__((host, port), partial(Handler, directory=str(site)))


def serve(site: Path, port: int) -> None:
    """Let anyone on this network read `site`, until Ctrl-C."""
    try:
        server = Server(site, "", port)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot serve on port {port}: {error}. Choose another, as in --serve 8001.")
    print(f"Anyone on this network can now read {site}. Press Ctrl-C to stop.")
    print(f"On this computer: http://localhost:{server.server_port}/")
    for host in _addresses():
        print(f"In the room:      http://{host}:{server.server_port}/", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


def _addresses() -> list[str]:
    """This computer's IPv4 address on each network that it has joined."""
    return [
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith("127.")
    ]
