"""A server of the site's own files, for this computer alone."""

import os
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote

from stonefield.cli.exam.page.site import site_manifest
from stonefield.models import InputError

# Any web page can point a name of its own at 127.0.0.1, and then read what is served under it.
_OWN_NAMES = ("127.0.0.1", "localhost")


class _Files(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, where .js is often text/plain.
    extensions_map = {".js": "text/javascript", ".css": "text/css"}  # noqa: RUF012

    def send_head(self) -> BytesIO | BinaryIO | None:
        host = self.headers.get("Host", "").partition(":")[0].lower()
        name = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        manifest = site_manifest(Path(self.directory))
        if host not in _OWN_NAMES:
            self.send_error(HTTPStatus.MISDIRECTED_REQUEST)
        elif name not in manifest.names or not manifest.holds(name):
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self.path = "/" + quote(name)
            return super().send_head()
        return None

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # there it would share a port that is in use

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser drops its downloads whenever the page is closed."""


def local_server(folder: str | PathLike[str], port: int = 0) -> ThreadingHTTPServer:
    """A server of the site in `folder`, on the loopback address. Port 0 is any free one."""
    try:
        return _Server(("127.0.0.1", port), partial(_Files, directory=os.fspath(folder)))
    except OSError as error:
        raise InputError(
            "cannot serve on port {port}: {cause}", port=port, cause=error.strerror
        ) from None
