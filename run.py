#!/usr/bin/env python3
"""Run Stonefield from a checkout: `python3 run.py ARGS`, or `python3 run.py test`.

The first use makes .venv and installs the checkout there. Only the standard library is needed.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
STAMP = VENV / "installed-from"
SOURCE = ("cli", "models", "results", "search", "verify")
SETUP_FAILED = 2  # not 1, which means "loses" or "impossible"
INTERRUPTED = 130
PYTEST = ["pytest", "-n", "2", "--dist", "worksteal"]  # neither worker idles at the end

# A strict editable install is a tree of links to the source files, which editors and mypy can
# follow. On Windows they would be hard links, which go stale when git replaces a file.
EDITABLE = ["-e"] if WINDOWS else ["--config-settings", "editable_mode=strict", "-e"]


def call(*command: object) -> None:
    """Run a command in the checkout. What it prints is shown only if it fails."""
    subprocess.run(
        list(map(str, command)),
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=True,
    )


def source_files() -> "list[str]":
    """The names of the files that an install links."""
    names = []
    for top in SOURCE:
        for folder, inner, files in os.walk(ROOT / top):
            inner[:] = [name for name in inner if name != "__pycache__"]
            names += [os.path.join(folder, name) for name in files if not name.startswith(".")]
    return sorted(names)


def can_import(package: str) -> bool:
    """False too after an upgrade of the system's Python, which leaves .venv without packages."""
    try:
        call(PYTHON, "-I", "-c", f"import {package}")
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def install(for_tests: bool) -> None:
    """Install the checkout, unless .venv was made for this pyproject.toml and these files."""
    target = ".[test]" if for_tests else "."
    project = (ROOT / "pyproject.toml").read_bytes()
    wanted = b"\n".join([*map(os.fsencode, source_files()), project, target.encode()])
    if STAMP.exists() and STAMP.read_bytes().startswith(wanted) and can_import("stonefield"):
        return
    print(f"Installing Stonefield into {VENV}. A first install takes a minute.", file=sys.stderr)
    if not can_import("pip"):
        call(sys.executable, "-m", "venv", "--clear", VENV)
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--no-user")
    call(*pip, "setuptools>=77")  # kept in .venv, so that linking a new file needs no network
    call(*pip, "--no-build-isolation", *EDITABLE, target)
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
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would compile the source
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
