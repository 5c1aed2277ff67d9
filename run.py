#!/usr/bin/env python3
"""Run Stonefield from a checkout: `python3 run.py ARGS`, or `python3 run.py test`.

The first use makes .venv and installs the checkout there. Only the standard library is needed.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed-from"
SETUP_FAILED = 2  # not 1, which means "loses" or "impossible"


def install() -> None:
    """Make .venv, unless it was made for this folder and this pyproject.toml."""
    wanted = os.fsencode(ROOT) + b"\n" + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == wanted:
        return
    print(f"First use: installing Stonefield into {VENV} (about a minute).", file=sys.stderr)
    for command in (
        [sys.executable, "-m", "venv", str(VENV)],
        [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", ".[test]"],
    ):
        subprocess.run(command, cwd=ROOT, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    STAMP.write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python meets first
        print("Stonefield needs Python 3.11 or later.", file=sys.stderr)
        return SETUP_FAILED
    try:
        install()
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Could not install Stonefield into {VENV}: {error}", file=sys.stderr)
        return SETUP_FAILED
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        command = [str(PYTHON), "-P", "-m", "pytest", "-n", "2", *arguments[1:]]
    else:
        command = [str(PYTHON), "-P", "-m", "stonefield.cli", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)  # signals then reach the command itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
