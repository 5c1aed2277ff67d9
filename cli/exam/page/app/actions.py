"""The page's one entry point: a form's fields in, and what to show out.

Nothing is kept here between requests but caches, so the page can end its worker at any time.
"""

import json
import re
import traceback
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from typing import Any

import htpy as h

from stonefield.cli.exam.page.app import board, form, views
from stonefield.cli.exam.page.app.checking import read_numbers
from stonefield.cli.exam.page.app.exercises import (
    Exercise,
    ExerciseItem,
    SeveralReadings,
    game_of,
    solved,
)
from stonefield.cli.exam.page.app.links import DAMAGED, PageState, read_link, write_link
from stonefield.cli.exam.page.app.matches import Match
from stonefield.cli.exam.page.app.wording import for_the_page
from stonefield.models.errors import InputError, Message
from stonefield.models.exam import NotUnderstood, TooLarge
from stonefield.models.exam.files import marked_gaps
from stonefield.models.exam.words.rules import no_start_text
from stonefield.models.exam.words.voice import RUSSIAN
from stonefield.search.exam.classroom import worksheet, worksheet_html
from stonefield.search.exam.classroom.markup import rendered
from stonefield.search.exam.solve.strategies import Analyst

EXAMPLE = """\
Петя и Ваня играют в игру с двумя кучами камней. Они ходят по очереди, первым ходит Петя. За один \
ход игрок может добавить в одну из куч один камень или увеличить количество камней в одной из куч \
в 2 раза. Игра заканчивается, как только суммарное количество камней в кучах становится не менее \
45. Побеждает игрок, сделавший последний ход. В начале игры в первой куче 5 камней, во второй куче \
S камней, 1 ≤ S ≤ 39.
Задание 19. Известно, что после неудачного первого хода Пети Ваня выиграл своим первым ходом. \
Найдите наименьшее значение S, при котором это возможно.
Задание 20. Найдите два наименьших значения S, при которых Петя не может выиграть за один ход, но \
может выиграть своим вторым ходом при любой игре Вани. Запишите их в порядке возрастания.
Задание 21. Найдите наименьшее значение S, при котором Ваня может выиграть первым или вторым ходом \
при любой игре Пети, но не может гарантированно выиграть первым ходом."""

_TOO_LARGE = "эта игра слишком велика для страницы. Уменьшите числа или сузьте диапазон значений"
_FAULT = "в программе произошёл сбой. Обновите страницу, а если это повторится, измените условие"
_ADVICE = "Проверьте, нет ли опечатки, или нажмите «Задать игру»: остальное уже будет заполнено."


@dataclass
class Reply:
    """New `html` for elements and new `values` for the task's fields, by their ids and names.

    The element `focus` then gets the focus, and the page scrolls so that `top` is near its top.
    `link` replaces the page's state, unless it is None. The page puts what is `kept` into the
    boxes with those ids, and sends it back with every request, as it does what is typed in a view.
    """

    html: dict[str, str] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    kept: dict[str, str] = field(default_factory=dict)
    focus: str = ""
    top: str = ""
    link: str | None = None


def respond(request: str) -> str:
    """JSON in and out. A request has the page's `link`, an `action`, and that action's fields."""
    page = _Page(json.loads(request))
    try:
        getattr(page, f"on_{page.fields['action']}")()
    except (TooLarge, MemoryError):
        page.fail(Message(_TOO_LARGE))
    except NotUnderstood as refusal:
        page.refuse(refusal)
    except SeveralReadings as doubt:
        page.fail(doubt, views.readings(doubt.games, page.fields.get("view", "answers")))
    except InputError as error:
        page.fail(error)
    except Exception:
        traceback.print_exc()  # to the browser's console
        page.fail(Message(_FAULT))
    return json.dumps(asdict(page.reply))


def warm_up() -> None:
    """Load the grammar and the stemmer, which the first statement would otherwise wait for."""
    solved.__wrapped__(EXAMPLE, True)


class _Page:
    """One request. The method `on_NAME` performs the action NAME.

    Each names the `slot` where its errors go before it can raise any.
    """

    def __init__(self, fields: Mapping[str, str]) -> None:
        self.fields, self.reply, self.slot = fields, Reply(), "view-error"
        self.labels: list[str] = []  # of the field behind each line, if the form wrote the game

    def show(self, slot: str, *content: h.Node, focus: str, top: str = "") -> None:
        self.reply.html[slot] = rendered(content)
        self.reply.focus, self.reply.top = focus, top

    def fail(self, error: Message, *content: h.Node) -> None:
        message = RUSSIAN.text(for_the_page(error, self.labels))
        self.show(self.slot, views.error(message, *content), focus="fault")

    def refuse(self, refusal: NotUnderstood) -> None:
        """Name every gap, and offer what was understood for the pupil to finish."""
        more = [h.p[f"И ещё {RUSSIAN.text(NotUnderstood([gap]))}"] for gap in refusal.gaps[1:]]
        button = h.button(".small")["Задать игру"]
        draft = views.form(".row", "draft", button, game=game_of(refusal))
        self.fail(refusal, more, h.p[_ADVICE] if refusal.game else None, draft)

    def state(self) -> PageState:
        return read_link(self.fields["link"])

    def on_solve(self) -> None:
        self._begin_task()
        source = self.fields["source"]
        if source == "form":
            lines = list(form.lines_of(self.fields))
            self.labels = [label for label, _ in lines]
            text = "".join(f"{line}\n" for _, line in lines)
        else:
            text = self.fields[source]
        self._open(PageState(text, source == "statement", self.fields["view"]))

    def on_choose(self) -> None:
        self._begin_task()
        self.on_draft()
        if not marked_gaps(self.fields["game"]):
            self._open(PageState(self.fields["game"], False, self.fields["view"]))

    def on_example(self) -> None:
        self._begin_task()
        self.reply.values = {"source": "statement", "statement": EXAMPLE}
        self._open(PageState(EXAMPLE, True))

    def on_open(self) -> None:
        self._begin_task()
        state = self.state()
        statement = {"source": "statement", "statement": state.text}
        self.reply.values = statement if state.is_statement else form.editor_values(state.text)
        self._open(state)

    def _begin_task(self) -> None:
        """The last task's answers must not stay on the page as if they were this one's."""
        self.slot, self.reply.link, self.reply.html["result"] = "task-error", "", ""

    def _open(self, state: PageState) -> None:
        content = views.result(_exercise(state), state.view, _view(state, self.fields))
        focus = "answers" if state.view == "answers" else f"tab-{state.view}"
        playing = state.view == "play" and state.side is not None
        self.show("result", content, focus="turn" if playing else focus, top="view")
        self.reply.link = write_link(state)

    def on_correct(self) -> None:
        self._edit(_exercise(self.state()).game)

    def on_draft(self) -> None:
        self._edit(self.fields["game"])

    def _edit(self, game: str) -> None:
        self.reply.values = form.editor_values(game)
        self.reply.top = "task"
        self.reply.focus = "start" if self.reply.values["source"] == "form" else "game"

    def on_view(self) -> None:
        view = self.fields["view"]
        self._turn_to(replace(self.state(), view=view), f"tab-{view}")

    def _turn_to(self, state: PageState, focus: str) -> None:
        content = views.tabbed(state.view, _view(state, self.fields))
        self.show("view", content, focus=focus, top="view")
        self.reply.link = write_link(state)

    def _question(self) -> tuple[ExerciseItem, int]:
        index = int(self.fields["question"])
        return _exercise(self.state()).items[index], index

    def on_check(self) -> None:
        item, index = self._question()
        self.slot, typed = views.verdict_id(item), self.fields["answer"]
        self.show(self.slot, views.verdict(item, index, typed), focus=f"mark-{index}")
        self.reply.kept = {self.slot: typed}

    def on_reveal(self) -> None:
        item, index = self._question()
        self.slot = views.verdict_id(item)
        self.show(self.slot, views.revealed(item, index), focus=f"mark-{index}")

    def on_suggest(self) -> None:
        self.reply.kept = board.suggestion(_exercise(self.state()), self._question()[0])
        self.reply.focus = next(iter(self.reply.kept))

    def on_begin(self) -> None:
        item, index = self._question()
        for name in item.task.unknowns:
            if not self.fields[name].strip():
                raise InputError("впишите, с какого {name} начать игру", name=name)
        start = tuple(x for name in item.task.unknowns for x in read_numbers(self.fields[name]))
        side = int(self.fields["side"])
        state = replace(self.state(), question=index, start=start, side=side, moves=())
        self._play(state, _match(state))

    def on_move(self) -> None:
        state, typed = self.state(), tuple(read_numbers(self.fields["to"]))
        match, task = _match(state), _item(state).task
        # A typed move gives only the heaps, and a button also what the game remembers.
        found = (child for child in match.choices if typed in (child, task.heaps(child)))
        self._play(state, match.after(next(found, None)).answered())

    def on_back(self) -> None:
        state = self.state()
        state = replace(state, moves=state.moves[: int(self.fields["ply"])])
        self._play(state, _match(state))

    def _play(self, state: PageState, match: Match) -> None:
        self._turn_to(replace(state, moves=match.line[1:]), "turn")

    def on_leave(self) -> None:
        self._turn_to(replace(self.state(), side=None, moves=()), "tab-play")

    def on_worksheet(self) -> None:
        self.slot, self.reply.html["variants"] = "variants-error", ""
        count, seed = (self._whole(name) for name in ("count", "seed"))
        options: dict[str, Any] = {"kind": self.fields["kind"], "size": self.fields["size"]}
        if options["kind"] == "own":
            if not self.fields["link"]:
                raise InputError("своей задачи пока нет. Сначала решите её на вкладке «Задача»")
            options = {"like": _exercise(self.state()).parts}
        sheet = worksheet_html(worksheet(count, seed, **options))
        self.show("variants", views.variants(sheet), focus="sheet", top="sheet")

    def _whole(self, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text := self.fields[name].strip()):
            raise InputError("число вариантов и номер работы — целые числа, например 30 и 1")
        return int(text)


def _exercise(state: PageState) -> Exercise:
    return solved(state.text, bool(state.is_statement))


def _item(state: PageState) -> ExerciseItem:
    items = _exercise(state).items
    if not 0 <= state.question < len(items):
        raise InputError(DAMAGED)
    return items[state.question]


def _view(state: PageState, kept: Mapping[str, str]) -> h.Node:
    exercise = _exercise(state)
    if state.view == "answers":
        return views.answers(exercise)
    if state.view == "solution":
        return views.solution(exercise.items, state.text if state.is_statement else None)
    if state.view == "check":
        return views.questions(exercise, kept)
    if state.side is None:
        return board.setup(exercise, state.start)
    return board.board(_item(state), _match(state))


def _match(state: PageState) -> Match:
    """The state's match, with every move checked, and with the pupil to move unless it is over."""
    item = _item(state)
    assert state.side is not None
    if not item.task.in_range(state.start):
        raise InputError("это выходит за границы, заданные в условии. Впишите одно число из них")
    if (start := item.task.position(state.start)) is None:
        raise InputError("{cause}. Выберите другое число", cause=no_start_text(item.task))
    match = Match(_analyst(replace(state, side=None, moves=())), state.side, (start,))
    for position in state.moves:
        match = match.after(position)
    return match.answered()


@lru_cache(maxsize=1)
def _analyst(start: PageState) -> Analyst:
    """One for each start, since an analyst that has met too large a game gives up on all."""
    return Analyst(_item(start).task)
