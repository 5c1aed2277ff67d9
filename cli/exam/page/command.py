"""The `page` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from stonefield.cli.output import Exit, JsonFlag, argument, finish, option, say, switch


def page(
    folder: Annotated[Path, argument("DIR", "Where to write the site.")],
    pyodide: Annotated[
        Path | None, option("PATH", "Carry this copy of Pyodide, and need no network.")
    ] = None,
    serve: Annotated[bool, switch("--serve", "Open it from this computer, until Ctrl-C.")] = False,
    port: Annotated[int, option("N", "For --serve; 0 is any free port.", min=0, max=65535)] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Write a static site in Russian on which pupils solve, check and play tasks 19 to 21.

    \b
    stonefield page site --serve
    """
    import webbrowser
    from threading import Thread

    from stonefield.cli.exam.page.server import local_server
    from stonefield.cli.exam.page.site import write_page

    index = write_page(folder, pyodide)
    if serve:
        with local_server(folder, port) as server, suppress(KeyboardInterrupt):
            address = f"http://127.0.0.1:{server.server_port}/"
            say(f"The page is at {address} until you press Ctrl-C.")
            # Opening waits for some browsers to end, and they wait for the server.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.serve_forever()
    finish(Exit.YES, str(index), {"page": str(index)}, as_json)
