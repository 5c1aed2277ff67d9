"""A game together with the starts that a question ranges over."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from stonefield.models.errors import InputError, Message
from stonefield.models.exam.game import Game, Position
from stonefield.models.exam.machine import Machine
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.parsing.rules import Rules, parse_rules
from stonefield.models.exam.parsing.settings import Setting, Settings
from stonefield.models.exam.players import PETYA_AND_VANYA, Players

Values = tuple[int, ...]  # one for each unknown


def _itself(*values: int) -> Position:
    return values[0] if len(values) == 1 else values


@dataclass(frozen=True)
class Task:
    """A `game`, the ranges of its `unknowns`, and the `start` that their values give.

    `start` takes one argument for each unknown, and may return None to skip those values. By
    default the start is the value itself, or the tuple of values if there are several.
    """

    game: Game
    unknowns: Mapping[str, Range] = field(default_factory=dict)
    start: Callable[..., Position] = _itself
    machine: Machine | None = field(default=None, repr=False)  # the formulas of a heap game

    def __post_init__(self) -> None:
        for name, span in self.unknowns.items():
            if not isinstance(span, Range):
                raise InputError(
                    "{name} needs a Range, such as Range(1, 39), not {given!r}",
                    name=name,
                    given=span,
                )

    @property
    def rules(self) -> Rules:
        """Only a heap game has them."""
        assert self.machine is not None
        return self.machine.rules

    @property
    def players(self) -> Players:
        return self.rules.players if self.machine else PETYA_AND_VANYA

    def position(self, values: Values) -> Position | None:
        """The start for `values`, or None if there is none or it is already final."""
        if len(values) != len(self.unknowns):
            raise InputError(
                "expected one value for each unknown: {names}", names=list(self.unknowns)
            )
        position = self.start(*values)
        return None if position is None or self.game.final_rank(position) is not None else position

    def positions(self, values: Iterable[Values]) -> dict[Values, Position]:
        """The starts for those of `values` that have one."""
        return {each: start for each in values if (start := self.position(each)) is not None}

    def in_range(self, values: Values) -> bool:
        pairs = zip(values, self.unknowns.values(), strict=False)
        return len(values) == len(self.unknowns) and all(x in span for x, span in pairs)

    def heaps(self, position: Position) -> Values:
        """A position without what the game remembers. Nothing for a game of Python functions."""
        return position[: len(self.machine.heaps)] if self.machine else ()

    def no_starts(self) -> InputError:
        """The error for ranges that give no start to play from."""
        if self.unknowns:
            cause = Message("every start is already final")
        else:
            cause = Message("the start is already final")
        if self.machine is None:
            return InputError(cause.id)
        key, setting = self.rules.origin
        try:
            with setting.reading(key) as text:
                if key == "start-if":
                    raise text.error("every start fails this condition, or is already final")
                raise text.error(
                    "{cause}: check the {key} against the end of the game", cause=cause, key=key
                )
        except InputError as error:
            return error

    def name(self, values: Values) -> str:
        """Such as `K = 3, S = 7`."""
        return ", ".join(f"{x} = {value}" for x, value in zip(self.unknowns, values, strict=True))

    def show(self, position: Position) -> str:
        return self.machine.show(position) if self.machine else str(position)

    def show_start(self, position: Position) -> str:
        """A position with any unknown thresholds, such as `(5, 9), N = 15`."""
        slots = zip(self.machine.slots, position, strict=True) if self.machine else ()
        thresholds = [f"{x.upper()} = {value}" for x, value in slots if x.upper() in self.unknowns]
        return ", ".join([self.show(position), *thresholds])

    def name_move(self, position: Position, child: Position) -> str:
        """The move as the user wrote it, and nothing for a game of Python functions."""
        return self.machine.name_move(position, child) if self.machine else ""


def task_from(settings: Settings) -> Task:
    return task_of(parse_rules(settings))


def task_of(rules: Rules) -> Task:
    machine = Machine(rules)
    unknowns = {letter.upper(): span for letter, span in rules.unknowns.items()}
    return Task(machine.game(), unknowns, machine.position, machine)


def heap_task(
    start: str,
    moves: str,
    end: str | None = None,
    *,
    range: str | None = None,
    win_if: str | None = None,
    allowed: str | None = None,
    opening: str | None = None,
    no_repeat: str | None = None,
    misere: bool = False,
    counting: str | None = None,
    stuck: str | None = None,
    start_if: str | None = None,
) -> Task:
    """A heap game, from the same texts as the flags of `stonefield exam`."""
    texts = locals() | {"misere": "yes" if misere else None}
    given = {name.replace("_", "-"): text for name, text in texts.items() if text is not None}
    return task_from({key: [Setting(str(text))] for key, text in given.items()})
