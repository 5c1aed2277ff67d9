"""SIGKILL, of the command and of its workers."""

import os
import random
import time
from functools import partial
from multiprocessing.connection import Connection
from signal import SIGKILL

import pytest

from stonefield.models.field import Instance, read_table
from stonefield.search import field, runs
from stonefield.search.runs.local import LocalWorkers, WorkerDied
from stonefield.verify.field import verify

pytestmark = pytest.mark.slow

TABLES_OF_11_ROWS = 646_266  # as counted by a run that is left alone
KILL = "os.kill(os.getpid(), signal.SIGKILL)"
KILL_AFTER_A_ROUND = """
save = recorder.RunFolder.save
def dying(self, checkpoint):
    save(self, checkpoint)
    if checkpoint.rounds:
        os.kill(os.getpid(), signal.SIGKILL)
recorder.RunFolder.save = dying
"""


def test_a_kill_leaves_no_worker_and_takes_back_no_step(launch, folder):
    rng, seen = random.Random(4), [0]
    for busy in (True, False):
        run = launch("count --max-s 14 --jobs 2 --run run")
        run.gets_busy() if busy else run.until(run.workers)
        for _ in range(rng.randrange(1, 20)):
            status = runs.status(folder)
            assert status.state == "running"
            seen.append(status.steps)
            time.sleep(0.01)
        run.send(SIGKILL)
        assert (run.end(), run.noise) == (-SIGKILL, [])
        assert runs.status(folder).state == "stopped"
        seen.append(run.steps())
    assert seen == sorted(seen)
    assert seen[-1] > 0


def test_a_killed_search_ends_as_one_left_alone(launch, folder, short_rounds):
    arguments = "search --engine backtrack --max-s 400 --seed 5 --jobs 2 --run run"
    assert launch(arguments, mishap=(6, KILL)).end() == -SIGKILL
    assert runs.status(folder).state == "stopped"
    resumed = field.resume(folder)
    alone = field.search(Instance(max_s=400), engine="backtrack", seed=5, jobs=2)
    assert resumed.status == "found"
    assert (resumed.table, resumed.steps) == (alone.table, alone.steps)
    assert read_table(folder / "best.txt") == alone.table


def test_a_killed_count_ends_with_the_same_count(launch, folder):
    assert launch("count --max-s 11 --jobs 2 --run run", mishap=(6, KILL)).end() == -SIGKILL
    assert launch("resume run --jobs 1", mishap=(2, KILL)).end() == -SIGKILL
    assert runs.status(folder).state == "stopped"
    resumed = field.resume(folder)
    assert (resumed.count, resumed.complete) == (TABLES_OF_11_ROWS, True)


@pytest.mark.parametrize("engine", ["backtrack", "cpsat", "periodic", "beam"])
def test_every_engine_resumes(launch, folder, engine):
    instance = Instance(8, 8, 4, 12, 30)
    prelude = f"{KILL_AFTER_A_ROUND}\nrunner._BUDGET = 1"
    run = launch(f"search {instance.flags} --engine {engine} --jobs 1 --run run", prelude)
    assert run.end() == -SIGKILL
    assert runs.status(folder).state == "stopped"
    result = field.resume(folder)
    assert result.status == "found"
    assert result.steps >= run.steps() > 0
    assert verify(read_table(folder / "best.txt"), instance).wins


def test_the_task_of_a_killed_worker_is_done_again(launch):
    kill_one = "os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL)"
    run = launch("count --max-s 11 --jobs 2 --run run --json", mishap=(4, kill_one))
    assert (run.end(), run.json["count"]) == (0, TABLES_OF_11_ROWS)
    assert run.noise == ["A worker died. Its task will be done again."]


def test_a_worker_that_dies_while_sending_its_result_hangs_nothing():
    def die_half_way():
        def send(self, data):
            os.write(self.fileno(), data[:10])
            os._exit(1)

        Connection._send = send

    workers = LocalWorkers(2, lambda: None)
    try:
        with pytest.raises(WorkerDied):
            workers.run([die_half_way] + [partial(divmod, 7, 2)] * 8)
        assert workers.run([partial(divmod, k, 4) for k in range(9)])[5:7] == [(1, 1), (1, 2)]
    finally:
        workers.release()


@pytest.mark.parametrize("ending", ["released", "a task fails"])
def test_a_round_with_tasks_still_queued_ends_without_noise(launch, ending):
    program = f"""
import time
from functools import partial
from stonefield.verify.runtime.workers import in_background
workers = local.LocalWorkers(2, lambda: None)
first = partial(int, "1" if {ending == "released"} else "x")
playing = in_background(workers.run, [first] + [partial(time.sleep, 999)] * 20)
while not playing.done() and not (workers.pool and {ending == "released"}):
    time.sleep(0.01)
workers.release()
sys.exit(0 if playing.exception() else 1)
"""
    run = launch("", program)
    assert (run.end(), run.stderr) == (0, "")


def test_workers_that_keep_dying_end_the_run_with_its_progress_saved(monkeypatch, folder):
    def die(*_):
        raise WorkerDied

    def doom(steps, summary):
        monkeypatch.setattr(LocalWorkers, "run", die)

    with pytest.raises(runs.RunFailed, match="workers died 8 times") as failure:
        field.count(Instance(max_s=14), run=folder, progress=doom)
    assert not failure.value.result.complete
    assert runs.status(folder).state == "stopped"
