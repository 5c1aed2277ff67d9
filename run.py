#!/usr/bin/env python3
"""Run Stonefield from a checkout: `python3 run.py ARGS`, or `python3 run.py test`.

The first use makes .venv and installs the checkout there: with uv, which is faster, or else with
pip. Only the standard library is needed.
"""

import ast
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
STAMP = VENV / "installed-from"
SETUP_FAILED = 2  # not 1, which means "loses" or "impossible"
INTERRUPTED = 130
PYTEST = ["pytest", "-n", "2", "--dist", "worksteal"]  # neither worker idles at the end

# uv does not read pip's settings. These are handed over, as the variables that it reads instead.
FOR_UV = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "constraint": "UV_CONSTRAINT",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
    "no-cache-dir": "UV_NO_CACHE",
}
# These change neither what is installed nor where it comes from. Any other setting calls for pip.
HARMLESS = (
    "break-system-packages cache-dir disable-pip-version-check no-color no-input progress-bar "
    "quiet retries root-user-action"
)


def call(*command: object, **variables: str) -> str:
    """Run a command in the checkout. What it prints is shown only if the whole install fails."""
    return subprocess.run(
        list(map(str, command)),
        cwd=ROOT,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=True,
    ).stdout


def uv_variables(pip_config: str) -> "dict[str, str] | None":
    """What `pip config list` printed, for uv. None if uv could not honour all of it."""
    lines = [line.partition("=") for line in pip_config.splitlines()]
    settings = {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")  # the later ones override
        for key, _, value in lines
        if key.startswith(section)
    }
    if settings.keys() - FOR_UV.keys() - set(HARMLESS.split()):
        return None
    if "find-links" in settings:
        settings["find-links"] = ",".join(settings["find-links"].split())
    variables = {FOR_UV[key]: " ".join(v.split()) for key, v in settings.items() if key in FOR_UV}
    return {"UV_INDEX_STRATEGY": "unsafe-best-match", **variables}  # as pip chooses among indexes


def install_with_uv(target: str) -> bool:
    """Whether it worked. uv itself is fetched by this Python's pip, and then thrown away."""
    pip = (sys.executable, "-m", "pip")
    try:
        variables = uv_variables(call(*pip, "config", "list"))
        if variables is None:
            return False
        with tempfile.TemporaryDirectory(dir=VENV) as folder:
            call(*pip, "install", "--only-binary=:all:", "--target", folder, "uv")
            uv = Path(folder, "bin", "uv")
            call(uv, "pip", "install", "--python", PYTHON, "pip", "-e", target, **variables)
    except (OSError, ValueError, SyntaxError, subprocess.CalledProcessError):
        return False
    return True


def install(for_tests: bool) -> None:
    """Make .venv, unless it was made for this folder and this pyproject.toml."""
    target = ".[test]" if for_tests else "."
    wanted = os.fsencode(ROOT) + b"\n" + (ROOT / "pyproject.toml").read_bytes() + target.encode()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_bytes().startswith(wanted):
        return
    print(f"First use: installing Stonefield into {VENV}.", file=sys.stderr)
    call(sys.executable, "-m", "venv", "--without-pip", VENV)
    if not install_with_uv(target):
        print("Installing with pip, which takes about a minute.", file=sys.stderr)
        call(sys.executable, "-m", "venv", VENV)
        call(PYTHON, "-m", "pip", "install", "-q", "-e", target)
    STAMP.write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets first
        print("Stonefield needs Python 3.11 or later.", file=sys.stderr)
        return SETUP_FAILED
    testing = arguments[:1] == ["test"]
    module = [*PYTEST, *arguments[1:]] if testing else ["stonefield.cli", *arguments]
    command = [str(PYTHON), "-P", "-m", *module]
    try:
        install(testing)
        # pip compiles bytecode whatever this says, and uv none: each start would be far slower.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        if testing:
            os.chdir(ROOT)
        if not WINDOWS:
            os.execv(command[0], command)  # signals then reach the command itself
        signal.signal(signal.SIGINT, lambda *_: None)  # the command gets Ctrl-C too, and saves
        return subprocess.call(command)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (OSError, subprocess.CalledProcessError) as error:
        said = getattr(error, "stdout", "") + getattr(error, "stderr", "")
        print(f"{said}Could not install Stonefield into {VENV}: {error}", file=sys.stderr)
        return SETUP_FAILED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
