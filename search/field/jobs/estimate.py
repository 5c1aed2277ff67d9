"""The job behind `count --estimate`: generations of independent runs, each wider than the last.

Every run is unbiased, but most of its expectation may lie in outcomes too rare to be seen. So an
error is given only where the runs agree, and the lower bound assumes nothing but the expectation.
"""

import math
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import numpy as np
from msgspec import Struct, field

from stonefield.models import InputError
from stonefield.models.limits import within
from stonefield.search.field.engines.base import pack, unpack
from stonefield.search.field.jobs.base import FieldJob
from stonefield.search.field.proofs.precheck import Precheck
from stonefield.search.field.question import Question
from stonefield.search.field.results import CountResult, Figures
from stonefield.search.field.rows.sampling import Population, Sampler, widest
from stonefield.search.runs.job import Snapshot, WorkerTask
from stonefield.verify.runtime.workers import in_background

RISK = 0.01  # that the lower bound is wrong
_MOST_EXACT = 10**6  # a sum of logarithms is right to many more digits than this has

LogCounts = list[float | None]  # of one generation's runs: natural logarithms, and None for 0


@dataclass(frozen=True)
class EstimateTuning:
    """How many runs there are, how wide, and when they agree."""

    runs: int = 12  # in a generation
    first_width: int = 2
    growth: int = 4  # of the width, from one generation to the next
    generations: int = 8  # at most. They share the risk, so saved runs rely on this number
    agreement: float = 2.5  # the largest run over the least; and this generation over the last
    precision: float = 0.01  # the standard error, in digits, at which it stops
    effort_steps: int = 20_000_000_000  # for each unit of --effort
    quick_steps: int = 80_000_000  # for a count that stopped before it had an estimate
    quick_seconds: float = 1.2  # at most, since a run stops within 2 s


TUNING = EstimateTuning()


class Estimator(Struct):
    """The estimate is that of the last whole generation, so a stop biases nothing. The runs of the
    next one count towards the lower bound, and stand in where there is nothing better."""

    effort: int = 1
    trunk: bytes = b""  # packed, as are the populations
    generations: list[LogCounts] = field(default_factory=list)
    running: dict[int, bytes] = field(default_factory=dict)  # by number; empty until it has begun
    done: dict[int, float | None] = field(default_factory=dict)
    exact: bool = False
    finished: bool = False
    steps: int = 0
    earlier_steps: int = 0  # before this generation

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        if not self.trunk:
            return [WorkerTask(partial(_trunk, question), self._take_trunk)]
        self.running = self.running or dict.fromkeys(range(TUNING.runs), b"")
        width, runs = min(self.next_width, widest(question)), sorted(self.running.items())
        work = partial(_sample, question, self.trunk, len(self.generations), width, budget)
        shares = (dict(runs[k::slots]) for k in range(min(slots, len(runs))))
        return [WorkerTask(partial(work, share), partial(self._take, question)) for share in shares]

    def _take_trunk(self, report: tuple[int, Population]) -> None:
        steps, trunk = report
        self.steps, self.earlier_steps, self.trunk = steps, steps, pack(trunk)
        if trunk.finished:
            self.generations = [[trunk.log_count]]
            self.exact = self.finished = True

    @property
    def next_width(self) -> int:
        return int(TUNING.first_width * TUNING.growth ** len(self.generations))

    def _take(self, question: Question, report: tuple[int, dict[int, bytes | Population]]) -> None:
        self.steps += report[0]
        for number, run in report[1].items():
            if isinstance(run, bytes):
                self.running[number] = run
            else:
                del self.running[number]
                self.done[number] = run.log_count
        if not self.running:
            self._close_generation(question)

    def _close_generation(self, question: Question) -> None:
        is_widest = self.next_width >= widest(question)
        self.generations.append([value for _, value in sorted(self.done.items())])
        next_steps = TUNING.growth * (self.steps - self.earlier_steps)
        self.done, self.earlier_steps, error = {}, self.steps, self.figures().error
        self.finished = (
            (error is not None and error <= TUNING.precision)
            or self.steps + next_steps > self.effort * TUNING.effort_steps
            or len(self.generations) == TUNING.generations
            or is_widest
        )

    @property
    def exact_count(self) -> int | None:
        """The count, if nothing was left to chance and its logarithm holds every digit."""
        if not self.exact:
            return None
        (log_count,) = _logs(self.generations[0])
        return round(math.exp(log_count)) if log_count < math.log(_MOST_EXACT) else None

    def figures(self) -> Figures:
        whole = list(map(_logs, self.generations))
        begun = _logs([self.done[k] for k in takewhile(self.done.__contains__, range(TUNING.runs))])
        seen = [logs for logs in (begun, *whole) if logs.max(initial=-math.inf) > -math.inf]
        if not seen:
            return Figures()
        size = _log_mean(seen[-1]) / math.log(10)
        if self.exact:
            return Figures(size, size, 0.0)
        at_least = max(0.0, *map(lower_bound, seen)) / math.log(10)
        if size < at_least:  # other runs have shown the last generation to be too low
            return Figures(max(map(_log_mean, seen)) / math.log(10), at_least)
        return Figures(size, at_least, _error(whole))


def _logs(runs: LogCounts) -> np.ndarray:
    return np.array([-math.inf if run is None else run for run in runs])


def _log_mean(logs: np.ndarray) -> float:
    return float(np.logaddexp.reduce(logs)) - math.log(len(logs))


def _error(generations: list[np.ndarray]) -> float | None:
    """The standard error of the last generation's mean, in digits, if its runs support one.

    Sampling stops when the error is small, which favours runs that agree by luck. So it is never
    put below what the generation before foretells.
    """
    if len(generations) < 2 or min(generations[-1]) == -math.inf:
        return None
    *_, earlier, logs = generations
    gaps = np.ptp(logs), abs(_log_mean(logs) - _log_mean(earlier))
    if max(gaps) > math.log(TUNING.agreement):
        return None
    spread = max(_spread(logs), _spread(earlier) / math.sqrt(TUNING.growth))
    return spread / math.sqrt(len(logs)) / math.log(10)


def _spread(logs: np.ndarray) -> float:
    """The runs' standard deviation, as a share of their mean."""
    return float(np.exp(logs - _log_mean(logs)).std(ddof=1))


def lower_bound(logs: np.ndarray) -> float:
    """The logarithm of a bound on the count C, from those of independent unbiased estimates X.

    The product of (1 + X / C) / 2 has expectation 1. By Markov's inequality it reaches 1 / risk
    with probability at most that risk. It falls as C grows, so each C up to the bound is ruled out.
    Ville's form of the inequality covers all the partial products at once, so the runs may be cut
    off at any point, as long as they are taken in their order.
    """
    target = math.log(TUNING.generations / RISK) + len(logs) * math.log(2)
    low, high = float(logs.max()) - target - 1, float(logs.max())
    for _ in range(50):
        middle = (low + high) / 2
        if np.logaddexp(0, logs - middle).sum() >= target:
            low = middle
        else:
            high = middle
    return low


def _trunk(question: Question) -> tuple[int, tuple[int, Population]]:
    sampler = Sampler(question)
    trunk = sampler.trunk()
    return sampler.steps, (sampler.steps, trunk)


def _sample(
    question: Question,
    trunk: bytes,
    generation: int,
    width: int,
    budget: int,
    runs: dict[int, bytes],
) -> tuple[int, tuple[int, dict[int, bytes | Population]]]:
    """Those that are finished come back unpacked."""
    sampler, report = Sampler(question), dict[int, bytes | Population]()
    for number, packed in runs.items():
        population = unpack(packed or trunk, Population)
        population.seed, population.width = (question.seed, generation, number), width
        sampler.advance(population, budget)
        report[number] = population if population.finished else pack(population)
        if not population.finished:
            break
    return sampler.steps, (sampler.steps, report)


def quick_figures(question: Question) -> Figures:
    """What the first runs say, unless huge fields or compiling hold them up."""

    def sample() -> Figures:
        estimator = Estimator()
        while not estimator.finished and estimator.steps < TUNING.quick_steps:
            for task in estimator.plan(question, 1, TUNING.quick_steps - estimator.steps):
                task.then(task.work()[1])
        return estimator.figures()

    try:
        return in_background(sample).result(TUNING.quick_seconds)
    except TimeoutError:
        return Figures()


def require_countable(question: Question) -> None:
    if question.instance.max_s is None:
        raise InputError("only tables of a finite --max-s can be counted")


class Estimate(FieldJob, tag="estimate"):
    estimator: Estimator
    precheck: Precheck = field(default_factory=Precheck)

    @classmethod
    def begin(cls, question: Question, engine: str | None, effort: int) -> "Estimate":
        require_countable(question)
        if engine not in (None, "backtrack"):
            raise InputError("only the backtrack engine estimates a count: leave --engine out")
        return cls(question, engine, Estimator(within("--effort", effort, 1, 100_000)))

    def request(self) -> str:
        return f"count --estimate --effort {self.estimator.effort} {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        if self.precheck.is_due(self.question):
            return [self.precheck.task(self.question)]
        return self.estimator.plan(self.question, slots, budget)

    def review(self) -> Snapshot:
        estimator, figures = self.estimator, self.estimator.figures()
        known = 0 if self.precheck.obstacle else estimator.exact_count
        result = CountResult(
            self.question.instance,
            known or 0,
            complete=known is not None,
            estimate=True,
            finished=known is not None or estimator.finished,
            question=self.question,
        ).with_estimate(figures)
        return Snapshot(result, str(result))
