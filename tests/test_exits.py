"""Exit code 1 means "loses" or "impossible", so no failure may produce it."""

import pytest

PLANT = """
import ctypes, errno, typer
from stonefield.search.exam import course
def fail(*_):
    {}
course.minimax = fail
"""


@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [
        ("raise EOFError('ran out')", 70, "nothing is decided: EOFError('ran out')"),
        ("raise typer.Abort", 70, "nothing is decided"),
        ("raise typer.Exit(1)", 70, "nothing is decided"),
        ("sys.exit(1)", 70, "nothing is decided"),
        ("sys.exit('a library gives up')", 70, "a library gives up"),
        ("raise GeneratorExit", 70, "nothing is decided"),
        ("ctypes.CDLL(None).exit(1)", 70, ""),
        ("raise MemoryError", 3, "out of memory"),
        ("raise BrokenPipeError(errno.EPIPE, '')", 141, ""),
        ("os.close(1); os.close(2); raise ValueError", 70, ""),
    ],
)
@pytest.mark.slow
def test_a_failure_is_never_a_no(stonefield, failure, code, message):
    done = stonefield("minimax", "(1 2)", "--json", prelude=PLANT.format(failure))
    assert done.returncode == code and message in done.stderr
    assert not message or message in done.json["error"]


def test_a_broken_install_is_a_fault(stonefield):
    done = stonefield("verify", "published", prelude="sys.modules['typer'] = None")
    assert done.returncode == 70 and "typer" in done.stderr
