"""The HTML of the page's views.

A button sends its form's fields, and its own name and value, to `actions.respond`.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

import htpy as h
from markupsafe import Markup

from stonefield.cli.exam.page.app.checking import check
from stonefield.cli.exam.page.app.exercises import Exercise, ExerciseItem
from stonefield.cli.exam.page.app.links import VIEWS
from stonefield.cli.exam.page.app.wording import for_the_page
from stonefield.models.exam.words.voice import Voice
from stonefield.search.exam.classroom.markup import folded, unbroken
from stonefield.search.exam.classroom.reasons import Reasons
from stonefield.search.exam.classroom.solutions import evidence, reason_html, sheet
from stonefield.search.exam.solve.strategies import Analyst

_MARKS = {
    "right": "Верно!",
    "miswritten": "Почти верно.",
    "wrong": "Неверно.",
    "undecided": "Проверить нельзя.",
}
_STALE = "Условие изменено, а всё здесь относится к прежнему. Нажмите «Узнать ответы» ещё раз."
_LONGEST_LARGE = 20  # characters of an answer that is set in large type


def field(name: str, value: str | int, kind: str = "text", **attributes: str | int) -> h.Renderable:
    return h.input(type=kind, name=name, value=value, **attributes)


def form(classes: str, action: str, *content: h.Node, **hidden: str | int) -> h.Renderable:
    fields = [field(name, value, "hidden") for name, value in {"action": action, **hidden}.items()]
    return h.form(classes, autocomplete="off")[fields, content]


def focusable(id: str) -> dict[str, h.Attribute]:
    """The attributes of an element that can be given the focus, so that a screen reader says it."""
    return {"id": id, "tabindex": -1}


def error(message: str, *content: h.Node) -> h.Renderable:
    """The indented lines of a message quote the input, with a caret under the fault."""
    lines = (message[0].upper() + message[1:]).split("\n")
    quoted = "\n".join(line[4:] for line in lines if line.startswith(" "))
    first, *rest = (line for line in lines if not line.startswith(" "))
    if not first.rstrip("»").endswith((".", "?", "!", "…")):
        first += "."
    return h.div(".notice.wrong", focusable("fault"))[
        h.p[first], h.pre[quoted] if quoted else None, [h.p[line] for line in rest], content
    ]


def readings(games: Mapping[str, str], view: str) -> Iterator[h.Renderable]:
    """Each with the words in bold that tell it from the others."""
    yield h.p["Ответ зависит от прочтения. Выберите то, которое имеет в виду автор задачи."]
    texts = [re.findall(r"\w+|\W", words) for words in games]
    head = _shared(texts)
    tail = _shared([text[head:][::-1] for text in texts])
    for text, game in zip(texts, games.values(), strict=True):
        end = len(text) - tail
        said = h.p[text[:head], h.b[text[head:end]], text[end:]]
        button = h.button(".small")["Понимать так"]
        yield form(".reading", "choose", said, button, game=game, view=view)


def _shared(texts: list[list[str]]) -> int:
    """The length of the beginning that they all have."""
    return len([*takewhile(lambda column: len(set(column)) == 1, zip(*texts, strict=False))])


def result(exercise: Exercise, view: str, content: h.Node) -> h.Renderable:
    lines = [
        h.li(class_={"own": own})[h.b[f"{label}: "] if label else None, unbroken(text)]
        for label, text, own in exercise.account
    ]
    understood = h.section(".card.understood")[
        h.h2["Как понято условие"],
        h.ul[lines],
        form(
            ".row",
            "correct",
            h.button(".small")["Исправить"],
            h.button(".small", type="button", data_do="share")["Поделиться ссылкой"],
        ),
        h.p(id="link", hidden=True)[h.label["Ссылка", field("link", "", readonly=True)]],
    ]
    return h.fragment[h.section(".card", id="view")[tabbed(view, content)], understood]


def tabbed(view: str, content: h.Node) -> h.Renderable:
    tabs = []
    for name, title in VIEWS.items():
        current = "true" if name == view else "false"
        tabs.append(
            h.button(name="view", value=name, id=f"tab-{name}", aria_current=current)[title]
        )
    stale = h.p(".notice", id="stale")[_STALE]
    return h.fragment[stale, form(".tabs", "view", tabs), h.div(id="view-error"), content]


def answers(exercise: Exercise) -> Iterator[h.Renderable]:
    tiles = []
    for item in exercise.items:
        is_long = len(item.answer_text) > _LONGEST_LARGE
        answer = h.dd(class_={"long": is_long})[folded(item.answer_text)]
        tiles.append(h.div[h.dt[item.title], answer])
    yield h.dl(".tiles", focusable("answers"))[tiles]
    yield from (h.p(".notice")[warning] for warning in _warnings(exercise))
    yield form(
        ".row",
        "view",
        h.button(".main", name="view", value="solution")["Почему так?"],
        h.button(name="view", value="play")["Сыграть"],
    )


def _warnings(exercise: Exercise) -> Iterator[str]:
    """Another reading gets one warning, however many answers it changes."""
    changed: dict[str, list[str]] = {}
    for item in exercise.items:
        if item.answer not in exercise.asked:
            continue
        of_readings = [other.warning for other in item.answer.others]
        yield from (f"{item.title}: {x}." for x in item.answer.warnings if x not in of_readings)
        for other in item.answer.others:
            reading = for_the_page(other.reading)
            words = Voice("ru", item.task.players)(reading.id, **reading.values)
            changed.setdefault(words, []).append(f"{item.title.lower()} — {other.text}")
    for words, others in changed.items():
        yield f"{words[0].upper()}{words[1:]}, ответы будут другими: {'; '.join(others)}."


def solution(items: list[ExerciseItem], statement: str | None) -> h.Renderable:
    return h.fragment[sheet(items, statement), _print_button()]


def variants(worksheet: str) -> h.Renderable:
    return h.div(".card", focusable("sheet"))[_print_button(), Markup(worksheet)]


def _print_button() -> h.Renderable:
    return h.p(".row")[h.button(".small", type="button", data_do="print")["Распечатать"]]


def questions(exercise: Exercise, kept: Mapping[str, str]) -> Iterator[h.Renderable]:
    """`kept` has each answer that was marked, under the id of its verdict."""
    for index, item in enumerate(exercise.items):
        slot = verdict_id(item)
        typed = field(
            "answer",
            "",
            id=f"answer-{item.key}",
            placeholder="Ваш ответ",
            aria_label=f"Ваш ответ: {item.title}",
            aria_controls=slot,
            enterkeyhint="go",
        )
        row = h.div(".row")[typed, h.button(".main.small")["Проверить"]]
        yield form(".question", "check", h.h3[item.title], h.p[item.words], row, question=index)
        yield h.div(".verdict", id=slot)[verdict(item, index, kept[slot]) if slot in kept else None]


def verdict_id(item: ExerciseItem) -> str:
    return f"verdict-{item.key}"


def verdict(item: ExerciseItem, index: int, typed: str) -> Iterator[h.Node]:
    """The mark with all its reasons, and only then the tables."""
    marked, wanted, reasons = check(item, typed), item.question.wanted, Reasons(Analyst(item.task))
    yield h.div(f".notice.{marked.mark}", focusable(f"mark-{index}"))[
        h.p[h.b[_MARKS[marked.mark]], " ", marked.reason],
        [reason_html(reasons, wanted, values) for values in marked.starts],
    ]
    if tables := [table for x in marked.starts for table in evidence(reasons, wanted, x)]:
        yield h.article(".sheet")[tables]
    label = "Показать решение" if marked.mark == "right" else "Показать ответ и решение"
    yield form(".row", "reveal", h.button(".small")[label], question=index)


def revealed(item: ExerciseItem, index: int) -> h.Renderable:
    return h.div(focusable(f"mark-{index}"))[sheet([item])]
