"""What a run has found, what it has proved and what it leaves open, in sentences and commands."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from stonefield.models.field import Instance
from stonefield.models.io.shell import command_line
from stonefield.search.field import (
    AtlasResult,
    Conditions,
    CountResult,
    PrefixResult,
    SearchResult,
    Status,
)
from stonefield.search.field.results import PARTIAL, WORDS
from stonefield.search.runs import RunStatus

_MOST_NAMED_CELLS = 12
_MOST_SHARED = 30
_GOALS = {"longest": "shortest longest game", "total": "least total", "lines": "fewest lines"}
_NONE_BETTER = {
    "longest": "No table{} wins every game in fewer than {:,} moves.",
    "total": "No table{} wins with lengths that sum to less than {:,}.",
    "lines": "No rule{} wins with fewer than {:,} lines and a heavy part in each tail row.",
}


@dataclass
class Findings:
    """`verdict` is the answer in a word or two, and `tone` is `yes`, `no` or `open`."""

    verdict: str
    tone: str
    asked: str
    conditions: list[str] = field(default_factory=list)
    found: list[str] = field(default_factory=list)
    proved: list[str] = field(default_factory=list)
    unsettled: list[str] = field(default_factory=list)
    commands: dict[str, str] = field(default_factory=dict)  # by purpose

    def offer(self, purpose: str, *words: object) -> None:
        self.commands[purpose] = command_line(*words)


def findings(
    result: SearchResult | CountResult | PrefixResult | AtlasResult, run: RunStatus, folder: Path
) -> Findings:
    if isinstance(result, SearchResult):
        said = _search(result, folder)
    elif isinstance(result, CountResult):
        said = _estimate(result) if result.estimate and not result.complete else _count(result)
    elif isinstance(result, PrefixResult):
        said = _prefixes(result)
    else:
        said = _atlas(result, folder)
    if run.state == "running":
        said.offer("See how far it has got", "status", folder)
        said.offer("Bring this page up to date", "report", folder)
        said.offer("Continue, once it has stopped", "resume", folder)
    else:
        said.offer("Print the result again" if result.finished else "Continue", "resume", folder)
    return said


def _conditions(given: Conditions) -> list[str]:
    kept = [f"Rows 1 to {given.kept_rows} are given."] if given.kept_rows else []
    model = [f"Rows must meet the constraints of model {given.model}."] if given.model else []
    return [*(f"Rows must meet: {text}" for text in given.require), *model, *kept]


def _search(result: SearchResult, folder: Path) -> Findings:
    instance, lower, best = result.instance, result.bound, result.worst_moves
    kind = "rule" if instance.max_s is None or result.objective == "lines" else "table"
    goal = (
        f"Find the {kind} with the {_GOALS[result.objective]}"
        if result.objective
        else f"Find a {kind}"
    )
    tone = {Status.IMPOSSIBLE: "no", Status.UNDECIDED: "open"}.get(result.status, "yes")
    said = Findings(
        result.status.capitalize(), tone, f"{goal} for {instance}.", _conditions(result.conditions)
    )
    meeting = " that meets the conditions above" if said.conditions else ""
    if result.table and result.table_file:
        said.found.append(
            str(result) if best is None else f"A {kind} whose longest game takes {best:,} moves."
        )
        if result.objective in ("lines", "total"):
            said.found[-1] += f" Its {WORDS[result.objective].value.format(result.value)}."
        if result.random:
            said.found.append("It was drawn row by row, so it is no uniform sample.")
        endless = "for every S" if best is not None else "every one of these games"
        games = f"all {instance.games:,} games" if instance.games else endless
        said.proved.append(f"The {kind} wins {games}. The verifier has checked it.")
        _offer_table_checks(said, result, result.table_file)
    if result.partial and isinstance(instance, Instance):
        said.found.append(f"A table that wins up to S = {result.wins_up_to:,}, and is verified.")
        flags = replace(instance, max_s=result.wins_up_to).flags.split()
        said.offer("Verify the deepest winner", "verify", folder / PARTIAL, *flags)
    if result.status == Status.IMPOSSIBLE:
        reason = f": {result.reason}" if result.reason else ""
        said.proved.append(f"No table{meeting} wins{reason}.")
        _offer_certificate(said, result, folder)
        if result.why_not:
            is_open = result.sufficient and result.conflict is None
            (said.unsettled if is_open else said.proved).append(result.why_not)
    elif lower and result.objective:
        said.proved.append(_NONE_BETTER[result.objective].format(meeting, lower))
        if result.status == Status.OPTIMAL:
            said.proved[-1] += f" So {result.value:,} is the least possible{result.conditions}."
        _offer_certificate(said, result, folder)
    if result.status == Status.UNDECIDED:
        said.unsettled.append(
            f"Whether a {kind} exists. None was found, and that does not show that there is none."
        )
        if result.reason:
            said.unsettled.append(f"The search gave up: {result.reason}.")
    elif result.status == Status.FOUND and result.objective:
        between = f"{lower:,} to {result.value:,} {WORDS[result.objective].unit}"
        said.unsettled.append(f"The {_GOALS[result.objective]}: it takes {between}.")
    if result.finished and said.unsettled:
        said.unsettled.append("More time would not help: the engines have nothing left to try.")
    return said


def _offer_table_checks(said: Findings, result: SearchResult, table: Path) -> None:
    if not table.is_file():
        said.offer(
            "Write the table, which the folder lacks", "resume", table.parent, "--out", table
        )
    instance, flags = result.instance, result.instance.flags.split()
    if shown := instance if isinstance(instance, Instance) else instance.corner(20, 20):
        game = (shown.max_n, shown.max_m, shown.max_s or shown.min_s)
        said.offer("Watch it play", "trace", table, *game, "--horizon", shown.horizon)
    said.offer("Recheck it with the verifier", "verify", table, *flags)
    said.offer("Recheck it with the plain checker, which is slower", "check", table, *flags)


def _offer_certificate(said: Findings, result: SearchResult, folder: Path) -> None:
    """Say what the last claim in `said.proved` rests on."""
    if proof := result.kept_certificate():
        said.proved[-1] += f" Its certificate is {proof.name}, which the command below checks."
        said.offer("Check the certificate", "check", proof)
    elif isinstance(result.instance, Instance) and result.lower_bound == result.instance.distance:
        said.proved[-1] += " That is the distance to the goal."
    elif result.rests_on_cpsat:
        said.proved[-1] += result.caveat
    elif result.objective in ("lines", "total") and not result._refutation:
        said.proved[-1] += " This rests on the search alone: such a bound has no certificate."
    else:
        said.proved[-1] += " This rests on the search alone: the folder holds no certificate of it."
        purpose = "Write the certificate, unless it is too large"
        flags = ["--certificate", result.certificate_file]
        if not result.finished:
            purpose += ", while the run is stopped"
            flags += ["--time-limit", "0s"]
        if result._refutation:
            said.offer(purpose, "resume", folder, *flags)


def _count(result: CountResult) -> Findings:
    asked = f"Count the winning tables for {result.instance}."
    said = Findings("Partial count", "open", asked, _conditions(result.conditions))
    if result.count:
        said.found.append(str(result))
    if result.complete:
        said.verdict, said.tone = ("Counted", "yes") if result.count else ("No table wins", "no")
        said.proved.append(
            "The search was exhaustive, so the count is exact. A count has no certificate."
            + result.caveat
        )
    else:
        said.unsettled.append("How many tables win: the count so far is only a lower bound.")
        if result.finished:
            said.unsettled.append("The list reached its limit. Count without --list to go on.")
    question = result.question
    if question and not (question.kept or question.model):  # a run keeps no file's name
        listed = [] if result.tables is None else ["--list"]
        said.offer("Count again from the start", "count", *listed, *question.arguments)
    return said


def _estimate(result: CountResult) -> Findings:
    asked = f"Estimate the number of winning tables for {result.instance}."
    verdict = "Estimated" if result.roughly else "No estimate"
    tone = "open" if result.log10_error is None else "yes"
    said = Findings(verdict, tone, asked, _conditions(result.conditions))
    if result.roughly:
        said.found.append(result.roughly)
    said.unsettled.append("The exact number: an estimate is no proof.")
    return said


def _prefixes(result: PrefixResult) -> Findings:
    asked = f"List the first {result.rows} rows of the winners for {result.instance}."
    said = Findings("Partial list", "open", asked, _conditions(result.conditions))
    if result.prefixes:
        said.found.append(str(result))
        said.proved.append("The verifier has checked a winner that starts with each of them.")
    if result.complete:
        said.verdict, said.tone = ("Listed", "yes") if result.prefixes else ("No table wins", "no")
        said.proved.append("No other choice extends to a winner. This rests on the search alone.")
    else:
        said.unsettled.append(f"Whether {len(result.undecided):,} other beginnings do.")
    said.proved += (f"Every winner meets: {text}" for text in result.shared[:_MOST_SHARED])
    return said


def _atlas(result: AtlasResult, folder: Path) -> Findings:
    cells, corner = result.cells, result.cells[-1]
    unsettled = [cell for cell in cells if not cell.settled]
    asked = (
        f"Bound H*, the least horizon at which one rule wins every S >= {result.min_s}, for every "
        f"pair of field bounds up to {corner.max_n} x {corner.max_m}."
    )
    verdict, tone = ("Open cells remain", "open") if unsettled else ("Settled", "yes")
    said = Findings(verdict, tone, asked)
    if with_rule := sum(cell.upper_bound is not None for cell in cells):
        said.found.append(f"A verified rule for {with_rule:,} of the {len(cells):,} cells.")
    said.proved.append("A lower bound for every cell, by distance or by an exhaustive search.")
    if settled := len(cells) - len(unsettled):
        said.proved.append(f"H* itself in {settled:,} of them, where a rule meets that bound.")
    if unsettled:
        named = "; ".join(f"{c.max_n} x {c.max_m}: {c}" for c in unsettled[:_MOST_NAMED_CELLS])
        more = "; and more" if len(unsettled) > _MOST_NAMED_CELLS else ""
        said.unsettled.append(f"H* in {len(unsettled):,} of the cells. {named}{more}.")
    if result.note:
        said.unsettled.append(result.note)
    evidence, purpose, limit = folder / "evidence", "Write the rules and certificates", []
    if not result.finished:
        purpose += ", while it is stopped"
        limit = ["--time-limit", "1s"]
    said.offer(purpose, "resume", folder, "--evidence", evidence, *limit)
    said.offer("Then recheck them", "recheck", evidence)
    return said
