"""Exit codes. This file needs only the standard library, so a broken install can use them too."""

from enum import IntEnum


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70  # a fault in Stonefield itself must not read as "no"
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class Finished(SystemExit):
    """A command has printed its result. Nothing else can end the program with `Exit.NO`."""
