"""The cache of compiled kernels: where it is kept, what it is named after, and damage to it."""

import ast
import errno
import os
import shutil

import pytest

from stonefield.verify.runtime import cache, compiler

home = cache.home.__wrapped__


@pytest.mark.slow
def test_only_a_run_without_a_sound_cache_says_that_it_is_compiling(stonefield, tmp_path):
    def trace():
        done = stonefield("trace", "published", 2, 2, 4, env=cold)
        return done.returncode, done.stdout, "Compiling" in done.stderr

    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    code, game, compiled = trace()
    assert (code, compiled) == (0, True)
    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(b"")
    assert [trace(), trace()] == [(0, game, True), (0, game, False)]


def add_one(x):
    return x + 1


@pytest.fixture
def adder(tmp_path, monkeypatch):
    """Call a new copy of a kernel, as a new process would. Also says whether it was cached."""
    monkeypatch.setattr(cache, "home", lambda: tmp_path / "cache")

    def call(x=1):
        add = compiler.kernel(add_one)
        return add(x), bool(add.stats.cache_hits)

    return call


@pytest.mark.parametrize("name", ["*.nbc", "*.nbi", "checksum"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: bytes(len(data)),
        lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
    ],
    ids=["cut", "zeros", "one bit"],
)
def test_a_damaged_kernel_is_compiled_again(adder, tmp_path, damage, name):
    assert adder() == (2, False)
    [path] = tmp_path.rglob(name)
    path.write_bytes(damage(path.read_bytes()))
    assert [adder(), adder()] == [(2, False), (2, True)]


def test_one_signature_is_never_taken_for_another(adder, tmp_path):
    assert [adder(1), adder(0.5)] == [(2, False), (1.5, False)]
    shutil.copy(*tmp_path.rglob("*.nbc"))
    assert [adder(1)[0], adder(0.5)[0]] == [2, 1.5]


def test_a_full_disk_is_named_and_stops_nothing(adder, tmp_path, monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert adder() == (2, False)
    assert str(tmp_path) in caplog.text and "No space left" in caplog.text


def test_without_a_writable_folder_nothing_is_cached_elsewhere(adder, tmp_path, caplog):
    (tmp_path / "cache").touch()
    assert [adder(), adder()] == [(2, False), (2, False)]
    assert "each run compiles" in caplog.text


def test_a_change_to_any_kernel_source_gives_a_new_cache(tmp_path, monkeypatch):
    for part in ("models", "verify", "search"):
        only_sources = shutil.ignore_patterns("__pycache__")
        shutil.copytree(cache._PACKAGE / part, tmp_path / "copy" / part, ignore=only_sources)
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path / "copy")
    folders = [home()]
    for name in ("verify/field/kernels/screen.py", "search/new.py", "verify/runtime/compiler.py"):
        with (tmp_path / "copy" / name).open("a") as file:
            file.write("\nfrom stonefield.verify.runtime.compiler import kernel\n")
        folders.append(home())
    assert len(set(folders)) == 4


def test_kernels_use_no_constant_from_outside_their_sources():
    """Numba builds a constant into the code, so the cache must be named after its file too."""
    sources, checked = set(cache.sources()), 0
    for path in sources:
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        compiled = [
            node
            for node in nodes
            if {"kernel", "part", "inline"}
            & {*map(ast.unparse, vars(node).get("decorator_list", ()))}
        ]
        used = {n.id for f in compiled for n in ast.walk(f) if isinstance(n, ast.Name)}
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("stonefield."):
                origin = cache._PACKAGE.joinpath(*node.module.split(".")[1:]).with_suffix(".py")
                for name in used & {alias.name for alias in node.names if alias.name.isupper()}:
                    assert origin in sources, f"{path} builds in {name}"
                    checked += 1
    assert checked > 5
