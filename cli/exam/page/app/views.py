"""The HTML of the page's views.

A button sends its form's fields, and its own name and value, to `actions.respond`.
"""

from collections.abc import Iterator

import htpy as h
from markupsafe import Markup

from stonefield.cli.exam.page.app.checking import Marked
from stonefield.cli.exam.page.app.exercises import Exercise, ExerciseItem
from stonefield.cli.exam.page.app.links import VIEWS
from stonefield.search.exam.classroom import value_html
from stonefield.search.exam.classroom.markup import unbroken
from stonefield.search.exam.classroom.solutions import sheet

_MARKS = {
    "right": "Верно!",
    "miswritten": "Почти верно.",
    "wrong": "Неверно.",
    "undecided": "Проверить нельзя.",
}
# What the command's messages say of flags, and the same for a game's text.
_FLAGS = {"--counting real": "счёт: сделанные", "--counting window": "счёт: окно"}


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


def result(exercise: Exercise, view: str, content: h.Node) -> h.Renderable:
    lines = [
        h.li(class_={"own": own})[h.b[f"{label}: "] if label else None, unbroken(text)]
        for label, text, own in exercise.account
    ]
    understood = h.section(".card.understood")[
        h.h2(focusable("understood"))["Как понято условие"],
        h.ul[lines],
        form(
            ".row",
            "correct",
            h.button(".small")["Исправить"],
            h.button(".small", type="button", data_do="share")["Поделиться ссылкой"],
        ),
        h.p(id="link", hidden=True)[h.label["Ссылка", field("link", "", readonly=True)]],
    ]
    return h.fragment[understood, h.section(".card", id="view")[tabbed(view, content)]]


def tabbed(view: str, content: h.Node) -> h.Renderable:
    tabs = []
    for name, title in VIEWS.items():
        current = "true" if name == view else "false"
        tabs.append(
            h.button(name="view", value=name, id=f"tab-{name}", aria_current=current)[title]
        )
    return h.fragment[form(".tabs", "view", tabs), h.div(id="view-error"), content]


def answers(exercise: Exercise) -> Iterator[h.Renderable]:
    tiles = [h.div[h.dt[item.title], h.dd[item.answer_text]] for item in exercise.items]
    yield h.dl(".tiles")[tiles]
    for item in exercise.items:
        for warning in item.warnings:
            for flag, line in _FLAGS.items():
                warning = warning.replace(flag, line)
            yield h.p(".notice")[f"{item.title}: {warning}."]
    yield form(
        ".row",
        "view",
        h.button(".main", name="view", value="solution")["Почему так?"],
        h.button(name="view", value="play")["Сыграть"],
    )


def solution(items: list[ExerciseItem], statement: str | None) -> h.Renderable:
    return h.fragment[sheet(items, statement), _print_button()]


def variants(worksheet: str) -> h.Renderable:
    return h.div(".card", focusable("sheet"))[_print_button(), Markup(worksheet)]


def _print_button() -> h.Renderable:
    return h.p(".row")[h.button(".small", type="button", data_do="print")["Распечатать"]]


def questions(exercise: Exercise) -> Iterator[h.Renderable]:
    for index, item in enumerate(exercise.items):
        name = f"Ваш ответ: {item.title}"
        yield form(
            ".question",
            "check",
            h.h3[item.title],
            h.p[item.words],
            h.div(".row")[
                field("answer", "", placeholder="Ваш ответ", aria_label=name, enterkeyhint="go"),
                h.button(".main.small")["Проверить"],
            ],
            question=index,
        )
        yield h.div(id=f"verdict-{index}")


def verdict(item: ExerciseItem, index: int, marked: Marked) -> Iterator[h.Node]:
    note = h.b[_MARKS[marked.mark]], " ", marked.reason
    yield h.p(f".notice.{marked.mark}", focusable(f"mark-{index}"))[note]
    for values in marked.starts:
        yield Markup(value_html(item.task, item.question.text, values))
    label = "Показать решение" if marked.mark == "right" else "Показать ответ и решение"
    yield form(".row", "reveal", h.button(".small")[label], question=index)


def revealed(item: ExerciseItem, index: int) -> h.Renderable:
    return h.div(focusable(f"mark-{index}"))[sheet([item])]
