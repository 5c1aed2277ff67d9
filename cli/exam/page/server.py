"""A server of one folder, for this computer alone."""

import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os import PathLike

from stonefield.models import InputError


class _Files(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, where .js is often text/plain.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}  # noqa: RUF012

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # there it would share a port that is in use

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser drops its downloads whenever the page is closed."""


def local_server(folder: str | PathLike[str], port: int = 0) -> ThreadingHTTPServer:
    """A server that is bound to the loopback address. Port 0 is any free one."""
    try:
        return _Server(("127.0.0.1", port), partial(_Files, directory=os.fspath(folder)))
    except OSError as error:
        raise InputError(
            "cannot serve on port {port}: {cause}", port=port, cause=error.strerror
        ) from None
