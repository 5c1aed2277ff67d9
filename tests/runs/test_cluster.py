"""A real Dask scheduler and real workers, all on the loopback address."""

import json
import os
import pickle
import re
import select
import shutil
import socket
import sys
import threading
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from signal import SIGINT, SIGKILL

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance
from stonefield.search import field, runs
from stonefield.search.runs import cluster

pytestmark = pytest.mark.slow

needs_dask = pytest.mark.skipif(
    not find_spec("distributed"), reason="Dask, the extra `cluster`, is not installed"
)

CUT = 'open("cut", "w")'


@contextmanager
def relay(address, cut):
    """A port of ours that leads to the scheduler, until there is a file `cut`."""
    ended, peers = threading.Event(), {}

    def carry():
        while not ended.is_set():
            readable = select.select([server, *peers], [], [], 0.05)[0]
            while cut.exists() and peers:
                peers.popitem()[0].close()
            for ready in readable:
                if ready is server:
                    near = server.accept()[0]
                    far = socket.create_connection(("127.0.0.1", int(address.split(":")[-1])))
                    peers.update({near: far, far: near})
                if ready not in peers:
                    continue
                with suppress(OSError):
                    if data := ready.recv(1 << 16):
                        peers[ready].sendall(data)
                        continue
                del peers[ready]

    with socket.create_server(("127.0.0.1", 0)) as server:
        thread = threading.Thread(target=carry)
        thread.start()
        try:
            yield f"tcp://127.0.0.1:{server.getsockname()[1]}"
        finally:
            ended.set()
            thread.join()


@needs_dask
def test_a_count_survives_ctrl_c_a_lost_scheduler_and_a_killed_worker(
    launch, scheduler, dask_workers, folder
):
    run = launch(f"count --max-s 11 --run run --scheduler {scheduler}")
    run.until(lambda: "Waiting for a worker" in run.stderr)
    run.send(SIGINT, group=True)
    assert (run.end(), run.noise) == (130, [f"Waiting for a worker to join {scheduler}."])
    assert f"stonefield resume run --scheduler {scheduler}" in run.stderr

    workers = dask_workers(2)

    with relay(scheduler, folder.with_name("cut")) as address:
        run = launch(f"resume run --scheduler {address} --json", mishap=(4, CUT))
        assert run.end() == 2
    assert run.noise[-1].startswith(f"Error: cannot reach the scheduler at {address}")
    assert runs.status(folder).steps == run.json["steps"] > 0

    kill_one = f"os.kill({workers[0].pid}, signal.SIGKILL)"
    run = launch(f"resume run --scheduler {scheduler} --json", mishap=(2, kill_one))
    assert (run.end(), run.noise) == (0, [])
    assert workers[0].end() == -SIGKILL
    assert (run.json["count"], run.json["complete"]) == (646_266, True)


QUEENS = """
from stonefield.search import Batch
N = {n}
class Queens:
    def is_solution(self, prefix):
        return len(prefix) == N
    def expand(self, prefix, cursor):
        gaps = list(enumerate(reversed(prefix), 1))
        return Batch([x for x in range(N) if all(abs(x - y) not in (0, d) for d, y in gaps)])
"""


@needs_dask
def test_workers_never_keep_an_older_copy_of_a_users_module(
    launch, scheduler, dask_workers, tmp_path
):
    importable = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    dask_workers(1, env=importable)
    (tmp_path / "count.py").write_text(
        "import queens\nfrom stonefield.search import count_solutions\n"
        f"print(count_solutions(queens.Queens(), scheduler={scheduler!r}).count)"
    )
    for n, count in ((6, "4\n"), (8, "92\n")):
        (tmp_path / "queens.py").write_text(QUEENS.format(n=n))
        run = launch("count.py", program=[sys.executable], env=importable)
        assert (run.end(), run.out.read_text()) == (0, count)


def test_a_worker_with_other_sources_refuses_its_task(monkeypatch, tmp_path):
    ours = cluster._versions()
    for top in ("models", "verify", "search"):
        shutil.copytree(Path(cluster.__file__).parents[2] / top, tmp_path / top)
    monkeypatch.setattr(cluster, "__file__", str(tmp_path / "search/runs/cluster.py"))
    assert cluster._versions.__wrapped__() == ours
    (tmp_path / "verify/field/verifier.py").write_text("")
    assert cluster._versions.__wrapped__() != ours


@needs_dask
def test_an_unreachable_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(InputError, match=f"cannot reach the scheduler at {address}"):
            field.count(Instance(max_s=6), scheduler=address)


def test_a_blank_address_is_refused():
    with pytest.raises(InputError, match="--scheduler needs an address"):
        cluster.DaskWorkers(" ", None)


def test_without_dask_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install "dask\[distributed\]"'):
        field.count(Instance(max_s=6), scheduler="unused")


@pytest.mark.parametrize("other", ["Stonefield 0.0.0 on", "on Python 3.2"])
def test_a_worker_with_other_versions_refuses_its_task_unopened(other):
    with pytest.raises(ImportError, match=f"it has Stonefield .* on Python 3.*, not {other}"):
        pickle.loads(pickle.dumps(cluster._Call(b"no pickle", other)))


@needs_dask
@pytest.mark.parametrize(("card", "message"), [(None, "cannot read"), ("{}", "no usable address")])
def test_a_bad_scheduler_file_is_bad_input(tmp_path, card, message):
    if card:
        (tmp_path / "card.json").write_text(card)
    with pytest.raises(InputError, match=message):
        field.count(Instance(max_s=6), scheduler=str(tmp_path / "card.json"))


@needs_dask
@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_the_slurm_recipe_works_over_tls_on_one_machine(launch, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/clusters.md").read_text("utf-8")
    recipe = re.search(r"(?s)#!/bin/bash.*?(?=```)", page)[0]
    recipe = recipe.replace("--max-n 50 --max-m 50", "--max-n 2 --max-m 2")
    stand_ins = 'hostname() { echo 127.0.0.1; }\nexport -f hostname\nsrun() { exec "$@"; }\n'
    linger = "touch ended\nuntil [ -e seen ]; do sleep 0.1; done\n"
    (tmp_path / "job.sh").write_text(stand_ins + recipe + linger)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    job = launch("job.sh", program=["bash"], env=os.environ | {"PATH": path})
    job.until((tmp_path / "ended").exists)
    assert runs.status(tmp_path / "map").state == "finished"
    assert job.listening() == {"127.0.0.1"}

    [card] = tmp_path.glob("*/scheduler.json")
    assert card.parent.stat().st_mode & 0o077 == 0
    address = json.loads(card.read_text())["address"]
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    assert address.startswith("tls://127.0.0.1:")
    for keyless in (address, address.replace("tls", "tcp")):
        with pytest.raises(InputError, match="scheduler"):
            field.count(Instance(max_s=6), scheduler=keyless)
    (tmp_path / "seen").touch()
    assert job.end() == 0 and not card.parent.exists()
