"""The `stonefield` command in a process that `warm_start` of conftest.py has forked."""

import os
import sys

from stonefield.cli import main

arguments, folder, environment, streams = globals()["request"]
os.chdir(folder)
os.environ.clear()
os.environ.update(environment)
for number, path in enumerate(streams):
    os.dup2(os.open(path, os.O_RDWR), number)
with open(0, encoding="utf-8") as sys.stdin:
    sys.argv = ["stonefield", *arguments]
    main()
