"""Plays through a statement's own example, which must fit the rules as they were read."""

from dataclasses import replace
from itertools import islice, pairwise

from stonefield.models.exam.game import Position
from stonefield.models.exam.parsing.settings import Setting
from stonefield.models.exam.statements.meaning.moves import ListedMove, Moves
from stonefield.models.exam.statements.meaning.rules import RulesReader
from stonefield.models.exam.statements.syntax.facts import Contradiction, Doubts, Fact, Unclear
from stonefield.models.exam.task import Task, task_from

Heaps = tuple[int, ...]

_MOST_MOVES = 1000


class Example:
    """The position that an example has come to.

    `first` is the player who moves first, and `numbers` are those that the rules name.
    """

    def __init__(self, rules: RulesReader, first: int, numbers: set[int]) -> None:
        self.rules, self.first, self.numbers = rules, first, numbers
        self.task: Task | None = None
        self.position: Position = None
        self._made = 0  # moves
        self._aside = False  # whether a further position was just named, with anybody to move
        self._before: Position = None  # the position before the last move

    @property
    def turn(self) -> int:
        return (self.first + self._made) % 2

    def check(self, example: Fact) -> None:
        _require(example.parts[-1].label != "did")  # «…, и Петя удваивает кучу» may be a rule
        *earlier, last = (x for x in example.parts if x.label != "marked")
        if earlier and last.label == "at" and not last.all("position")[1:]:  # it may be the start
            raise Unclear("непонятно, где кончается пример")
        for before, event in pairwise([Fact(""), *example.parts]):
            unowned = not (event.has("WHO") or _positions(event))  # which show whose move it is
            if before.label == "did" and event.label in ("can", "cannot") and unowned:
                raise Unclear("непонятно, о ком из игроков речь")
            if self._aside and event.has("WHO"):
                self._made = event.values("WHO")[0] ^ self.first
            self._aside = event.label == "at" and self.task is not None
            if event.label != "marked":
                _require(self.task is not None or event.label in ("at", "final", "winning"))
                getattr(self, f"_{event.label}")(event)

    def _begin(self, heaps: Heaps, settings: dict[str, str]) -> Task:
        _require(len(heaps) == self.rules.heaps)
        known = {key: [Setting(text)] for key, text in settings.items()}
        if self.rules.thresholds:
            known = {key: known[key] for key in known.keys() & {"moves", "no-repeat"}}
        return task_from(known | {"start": [Setting(", ".join(map(str, heaps)))]})

    def _heaps(self, position: Position) -> Heaps:
        return tuple(position[: self.rules.heaps])

    def _children(self, task: Task | None, position: Position) -> dict[Heaps, Position]:
        assert task is not None
        return {self._heaps(x): x for x in islice(task.game.moves(position), _MOST_MOVES)}

    def _after(self, action: Fact, verb: str = "") -> set[Heaps]:
        """Where an action that the example names would lead."""
        moves = Moves(self.rules.heaps, self.rules.moves.colours, Doubts())
        moves.add("", action, [], verb)
        if any(x.divisor > 1 and self.position[0] % x.divisor for x in moves.moves[-1].changes):
            raise Unclear("непонятно, как округляют в примере")
        return self._reached_by(moves, moves.moves)

    def _reached_by(self, moves: Moves, chosen: list[ListedMove]) -> set[Heaps]:
        task = self._begin(self._heaps(self.position), {"moves": moves.formulas(chosen)})
        _require(not moves.doubts.gaps or moves is self.rules.moves)
        return set(self._children(task, task.start()))

    def _at(self, event: Fact) -> None:
        heaps, *again = _positions(event)
        _require([x.value for x in event.within("COLOUR")] in ([], self.rules.moves.colours))
        _require(all(other == heaps for other in again))
        self.task = self._begin(heaps, self.rules.settings)
        self._before, self.position, self._made = None, self.task.start(), 0

    def _did(self, event: Fact) -> None:
        if self._before and event.values("WHO") == [1 - self.turn]:  # «а если он получит …»
            self.position, self._made = self._before, self._made - 1
        children = self._children(self.task, self.position)
        named = set(_positions(event))
        reached = (named or set(children)) & children.keys()
        for action in event.all("action"):
            reached &= self._after(action)
        _require(len(reached) == (len(named) or 1) and event.values("WHO") in ([], [self.turn]))
        self._before, self.position = self.position, children[min(reached)]
        self._made += 1

    def _must(self, event: Fact) -> None:
        heap, now = event.get("heap") - 1, self._heaps(self.position)
        _require(heap < len(now) and event.values("WHO") in ([], [self.turn]))
        _require(all(x[heap] != now[heap] for x in self._children(self.task, self.position)))

    def _can(self, event: Fact) -> None:
        assert self.task is not None
        listed, verb = set(_positions(event)), ""
        for action in event.all("action"):  # «2 (12/6)»
            worked = [x.get("NUMBER") / (x.get("by") or 1) for x in action.all("division")]
            _require(worked in ([], action.values("amount")))
        if event.has("action"):
            reached: set[Heaps] = set()
            for action in event.all("action"):
                verb = action.get("verb") or verb
                reached |= self._after(action, verb)
            _require(listed <= reached)
            listed = reached
        children = self._children(self.task, self.position).keys()
        one_of_several = len(listed) == 1 and listed < children and not event.has("action")
        in_part = listed < children and event.has("action")
        if in_part or (one_of_several and not event.has("outcome")):  # as «из 31 останется 16» is
            raise Unclear("в примере перечислены не все ходы")
        _require(one_of_several or listed == children)
        _require({*event.values("WHO"), *event.values("WHOSE")} <= {self.turn})
        _require(set(event.values("ORDINAL")) <= {self._made // 2 + 1})
        moves = len([*islice(self.task.game.moves(self.position), _MOST_MOVES)])
        _require(event.get("count") in (None, len(listed), moves))
        if event.has("reason"):
            unrestricted = self._unrestricted()
            _require(children != unrestricted or not any(event.within("bans")))
            self._account_for(event, unrestricted)

    def _cannot(self, event: Fact) -> None:
        assert self.task is not None
        _require(event.values("WHO")[:1] in ([], [self.turn]))
        results = set(_positions(event))
        for action in event.all("action"):
            named = self._after(action)
            _require(not results or bool(results & named))
            results |= named
        _require(results.isdisjoint(self._children(self.task, self.position)))
        _require(event.has("action") or results <= self._unrestricted())
        self._account_for(event, results)

    def _unrestricted(self) -> set[Heaps]:
        """Where the moves would lead from here if no condition or limit held them back."""
        moves = self.rules.moves
        return self._reached_by(moves, [replace(x, conditions=[], uses=None) for x in moves.moves])

    def _account_for(self, event: Fact, results: set[Heaps]) -> None:
        """The rules bear the event out, whatever its reason. That may use only known numbers."""
        known = self.numbers.union(*results, self.position, self._before or ())
        _require(
            all(x.value in known for part in event.all("reason") for x in part.within("NUMBER"))
        )

    def _result(self, event: Fact) -> None:
        assert self.task is not None
        rank = self.task.game.final_rank(self.position)
        winner = self.turn if rank else 1 - self.turn
        _require(rank is not None and event.values("WHO") + event.values("WHOSE") == [winner])

    def _final(self, event: Fact) -> None:
        for heaps in _positions(event):
            task = self._begin(heaps, self.rules.settings)
            _require(task.game.final_rank(task.start()) is not None)

    def _winning(self, event: Fact) -> None:
        """«При позиции (9, 31) стратегия есть у Пети: достаточно удвоить вторую кучу»."""
        for heaps in _positions(event):
            task = self._begin(heaps, self.rules.settings)
            self.position, children = task.start(), self._children(task, task.start())
            named = self._after(event.all("action")[0]) & children.keys()
            _require(any(task.game.final_rank(children[x]) == 0 for x in named))
        _require(event.values("WHO") + event.values("WHOSE") == [self.first])


def _positions(event: Fact) -> list[Heaps]:
    _require(not any(event.within("LETTER")))
    return [tuple(position.values("size")) for position in event.all("position")]


def _require(holds: bool) -> None:
    if not holds:
        raise Contradiction("пример не сходится с правилами")
