"""What differs between the shells of Unix and Windows, for text that tells users what to type."""

import os
import re
import shlex
from pathlib import PurePath

WINDOWS = os.name == "nt"


def command_line(*words: object) -> str:
    """`stonefield` and `words`, ready to paste into this platform's shell.

    A `Path` that starts with a dash is written so that it is no flag.
    """
    texts = (
        os.path.join(".", w) if isinstance(w, PurePath) and str(w).startswith("-") else str(w)
        for w in words
    )
    return " ".join(["stonefield", *map(_windows_quote if WINDOWS else shlex.quote, texts)])


def end_of_input(conjunction: str = "and") -> str:
    """The keys that end what is typed into standard input."""
    return f"Ctrl-Z {conjunction} Enter" if WINDOWS else "Ctrl-D"


def _windows_quote(word: str) -> str:
    """Double quotes serve both cmd and PowerShell. `list2cmdline` would leave `z>=7` bare."""
    if re.fullmatch(r"[\w./\\:=-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
