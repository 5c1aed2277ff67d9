"""The HTML of the page's views.

A button sends its form's fields, and its own name and value, to `actions.respond`.
"""

import re
from collections.abc import Iterator

from stonefield.cli.exam.page.app.checking import Marked
from stonefield.cli.exam.page.app.exercises import Exercise, Item
from stonefield.cli.exam.page.app.links import VIEWS
from stonefield.search.exam.classroom import value_html
from stonefield.search.exam.classroom.markup import Content, Html, join, tag, unbroken
from stonefield.search.exam.classroom.solutions import answer_text, sheet

_MARKS = {
    "right": "Верно!",
    "miswritten": "Почти верно.",
    "wrong": "Неверно.",
    "undecided": "Проверить нельзя.",
}
# What the command's messages say of flags, and the same for a game's text.
_FLAGS = {"--counting real": "счёт: сделанные", "--counting window": "счёт: окно"}


def field(name: str, value: str | int, kind: str = "text", **attributes: str | int) -> Html:
    element = tag("input", type=kind, name=name, value=value, **attributes)
    return Html(element.removesuffix("</input>"))


def form(selector: str, action: str, *content: Content, **hidden: str | int) -> Html:
    fields = (field(name, value, "hidden") for name, value in {"action": action, **hidden}.items())
    return tag(selector, fields, *content, autocomplete="off")


def heading(selector: str, *content: Content, id: str) -> Html:
    """An element that can be given the focus, so that a screen reader says it."""
    return tag(selector, *content, id=id, tabindex=-1)


def error(message: str, *content: Content) -> Html:
    """The indented lines of a message quote the input, with a caret under the fault."""
    lines = (message[0].upper() + message[1:]).split("\n")
    quoted = "\n".join(line[4:] for line in lines if line.startswith(" "))
    first, *rest = (line for line in lines if not line.startswith(" "))
    first += "" if first.rstrip("»").endswith((".", "?", "!", "…")) else "."
    texts = tag("p", first), tag("pre", quoted) if quoted else None, (tag("p", x) for x in rest)
    return heading("div.notice.wrong", texts, *content, id="fault")


def result(exercise: Exercise, view: str, content: Content) -> Html:
    lines = []
    for line in exercise.account:
        label = re.match(r"(?:[^:.]{1,20}: )?", line.strip())
        assert label is not None
        rest = line.strip()[label.end() :]
        lines.append(tag("li.own" if line[0] == " " else "li", tag("b", label[0]), unbroken(rest)))
    understood = tag(
        "section.card.understood",
        heading("h2", "Как понято условие", id="understood"),
        tag("ul", lines),
        form(
            "form.row",
            "correct",
            tag("button.small", "Исправить"),
            tag("button.small", "Поделиться ссылкой", type="button", data_do="share"),
        ),
        tag("p", tag("label", "Ссылка", field("link", "", readonly="")), id="link", hidden=""),
    )
    return join(understood, tag("section.card", tabbed(view, content), id="view"))


def tabbed(view: str, content: Content) -> Html:
    tabs = (
        tag("button", title, name="view", value=name, id=f"tab-{name}", aria_current=current)
        for name, title in VIEWS.items()
        for current in ["true" if name == view else "false"]
    )
    return join(form("form.tabs", "view", tabs), tag("div", id="view-error"), content)


def answers(exercise: Exercise) -> Iterator[Html]:
    tiles = (
        tag("div", tag("dt", item.title), tag("dd", answer_text(item.answer)))
        for item in exercise.items
    )
    yield tag("dl.tiles", tiles)
    for item in exercise.items:
        for warning in item.warnings:
            for flag, line in _FLAGS.items():
                warning = warning.replace(flag, line)
            yield tag("p.notice", f"{item.title}: {warning}.")
    yield form(
        "form.row",
        "view",
        tag("button.main", "Почему так?", name="view", value="solution"),
        tag("button", "Сыграть", name="view", value="play"),
    )


def solution(items: list[Item], statement: str | None) -> Html:
    return join(sheet(items, statement), _print_button())


def variants(worksheet: str) -> Html:
    return heading("div.card", _print_button(), Html(worksheet), id="sheet")


def _print_button() -> Html:
    return tag("p.row", tag("button.small", "Распечатать", type="button", data_do="print"))


def questions(exercise: Exercise) -> Iterator[Html]:
    for index, item in enumerate(exercise.items):
        name = f"Ваш ответ: {item.title}"
        yield form(
            "form.question",
            "check",
            tag("h3", item.title),
            tag("p", item.words),
            tag(
                "div.row",
                field("answer", "", placeholder="Ваш ответ", aria_label=name, enterkeyhint="go"),
                tag("button.main.small", "Проверить"),
            ),
            question=index,
        )
        yield tag("div", id=f"verdict-{index}")


def verdict(item: Item, index: int, marked: Marked) -> Iterator[Html]:
    note = tag("b", _MARKS[marked.mark]), " ", marked.reason
    yield heading(f"p.notice.{marked.mark}", note, id=f"mark-{index}")
    for values in marked.starts:
        yield Html(value_html(item.task, item.question.text, values))
    label = "Показать решение" if marked.mark == "right" else "Показать ответ и решение"
    yield form("form.row", "reveal", tag("button.small", label), question=index)


def revealed(item: Item, index: int) -> Html:
    return heading("div", sheet([item]), id=f"mark-{index}")
