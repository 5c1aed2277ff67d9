"""Closing in on the rule with the fewest lines. `rules.py` says which rules those are."""

from dataclasses import replace
from functools import partial

from msgspec import field

from stonefield.search.backtrack import Backtracker, Subtrees, deal, hand_back
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.base import Engine
from stonefield.search.field.engines.hinted import hinted
from stonefield.search.field.engines.periodic import Periodic
from stonefield.search.field.engines.portfolio import Arm, Portfolio, share_out, team
from stonefield.search.field.objectives.gap import Gap
from stonefield.search.field.objectives.rules import RuleProblem, shortest_rule
from stonefield.search.field.proofs.conditions import breach
from stonefield.search.field.proofs.confirm import Confirmation, Solution
from stonefield.search.field.proofs.precheck import Precheck
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field import Failure

Outcome = Solution | Confirmation | Failure | None


class RuleSearch(Engine):
    """Tries every rule of so many `lines`. Once it has `refuted` those, none of them wins."""

    lines: int = 1
    trees: list[Tree] = field(default_factory=lambda: [Backtracker()])
    pending: list[Confirmation] = field(default_factory=list)
    in_doubt: bool = False  # a rule won every S up to the limit, but has no proof

    @property
    def refuted(self) -> bool:
        return not (self.trees or self.pending or self.solution or self.in_doubt)

    @property
    def spent(self) -> bool:
        return not (self.trees or self.pending)

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        if self.pending:
            return [
                WorkerTask(partial(_confirm, each, question), partial(self._take_verdict, each))
                for each in self.pending
            ]
        return [
            WorkerTask(
                partial(_search, question, self.lines, group, budget), partial(self._take, group)
            )
            for group in deal(self.trees, slots, slots)
        ]

    def _take(self, dealt: list[Tree], report: tuple[list[Tree], list[Outcome]]) -> None:
        hand_back(self.trees, dealt, report[0])
        for outcome in report[1]:
            self._take_verdict(None, outcome)

    def _take_verdict(self, begun: Confirmation | None, outcome: Outcome) -> None:
        self.pending = [each for each in self.pending if each is not begun]
        if isinstance(outcome, Confirmation):
            self.pending.append(outcome)
        elif isinstance(outcome, Solution):
            self.accept(outcome)
        elif outcome is None:
            self.in_doubt = True


def _search(
    question: Question, lines: int, trees: list[Tree], budget: int
) -> tuple[int, tuple[list[Tree], list[Outcome]]]:
    """It stops at the first rule that does not lose."""
    problem, share, steps = RuleProblem(question, lines), Subtrees(trees, budget), 0
    for choices in share.solutions(problem):
        if not breach(rule := problem.rule(choices), question):
            cost, outcome = _confirm(Confirmation(rule), question)
            steps += cost
            if not isinstance(outcome, Failure):
                return share.steps + steps, (share.trees, [outcome])
        if share.steps + steps > budget:
            break
    return share.steps + steps, (share.trees, [])


def _confirm(confirmation: Confirmation, question: Question) -> tuple[int, Outcome]:
    """A winner stays a rule, also for a finite MAXS."""
    steps, outcome = confirmation.advance(question.instance)
    if isinstance(outcome, Solution):
        outcome = replace(outcome, table=confirmation.table)
    return steps, outcome


class Lines(Gap, kw_only=True):
    """From below, every rule of `lower` lines is tried. From above, a portfolio finds any table,
    and then the periodic engine looks for shorter rules."""

    objective = "lines"

    below: RuleSearch
    above: Portfolio

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Lines":
        lower = shortest_rule(question.kept)[1] if question.kept else 1
        above = Portfolio(team(engine, question.instance, refuting=True) + hinted(question))
        return cls(lower, below=RuleSearch(lines=lower), above=above)

    def value(self, solution: Solution) -> int:
        return len(solution.table)

    def is_impossible(self, question: Question) -> bool:
        return not self.best and self.above.refuted

    def finished(self, question: Question) -> bool:
        is_over = self.is_closed or self.is_impossible(question)
        return is_over or (self.above.finished and not self.has_rules_to_try(question))

    def has_rules_to_try(self, question: Question) -> bool:
        """Any table is a rule of MAXS lines."""
        return not self.below.spent and self.lower <= question.instance.last_s

    def plan(
        self, question: Question, engine: str | None, slots: int, budget: int
    ) -> list[WorkerTask]:
        if self.upper and self.above.solution:
            shorter = [Periodic(most_lines=self.upper - 1)] if engine in (None, "periodic") else []
            self.above = Portfolio([*shorter], Precheck(done=True))
        below = [Arm(self.below, question)] if self.has_rules_to_try(question) else []
        groups = [(1, self.above.arms(question)), (1, below)]
        return self.above.checks(question) or share_out(groups, slots, budget)

    def engines(self) -> list[Engine]:
        return self.above.engines

    def review(self) -> None:
        self.above.review()
        self.obstacle = self.above.obstacle
        if (found := self.above.solution) and not found.table.period:
            found = self.above.solution = replace(found, table=shortest_rule(found.table)[0])
        self.offer(found)
        self.offer(self.below.solution)
        if self.below.refuted:
            self.below = RuleSearch(lines=self.below.lines + 1, steps=self.below.steps)
        self.raise_to(self.below.lines)
