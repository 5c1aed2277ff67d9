"""Where compiled kernels are kept when the usual place cannot be written."""

import os
import tempfile

import pytest

from stonefield.verify import compiler


@pytest.fixture
def private(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(compiler, "user_cache_path", lambda name: tmp_path / "file" / name)
    monkeypatch.setattr(compiler.numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"stonefield-{os.getuid()}"


def test_a_private_temporary_folder_stands_in(private):
    assert compiler._cache_folder.__wrapped__(compiler.__name__).startswith(str(private))


def test_a_folder_that_others_may_write_is_not_trusted(private):
    private.mkdir()
    private.chmod(0o777)
    assert compiler._cache_folder.__wrapped__(compiler.__name__) == ""


def test_the_first_run_says_that_it_is_compiling_and_the_second_does_not(stonefield, tmp_path):
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    first, second = (stonefield("trace", "published", 2, 2, 4, env=cold) for _ in range(2))
    assert "Compiling" in first.stderr and second.stderr == ""
    assert first.stdout == second.stdout
