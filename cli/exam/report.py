"""What `stonefield exam` prints."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NoReturn

from ...models.exam import Part, Task, example_games, read_game
from ...models.exam.files import part_from_flags
from ...models.exam.game import MAX_POSITIONS
from ...models.files import write_atomically
from ...search.exam import Answer, ask, explain, strategy_text, table
from ...search.exam.picks import EngineName
from ...search.exam.text.phrases import Language, Voice
from ...search.exam.text.survey import same_game
from ...search.exam.text.tables import runs
from ..output import Exit, finish, say
from ..views.formats import PICTURES, check_output

_EXAM_TASKS = {"BAD": 19, "L1": 19, "W2": 20, "L2": 21}
_MOST_TREES = 2


@dataclass(frozen=True)
class Wishes:
    explain: bool
    table: bool
    tree: bool
    picture: Path | None
    lang: Language
    engine: EngineName
    max_positions: int | None
    handout: Path | None = None


def list_examples(as_json: bool) -> NoReturn:
    paths = {name: str(path) for name, path in example_games().items()}
    width = max(map(len, paths))
    text = "\n".join(f"{name:{width}}  {path}" for name, path in paths.items())
    finish(Exit.YES, text, {"examples": paths}, as_json)


def answer(
    file: str | None, flags: Mapping[str, Sequence[str]], wishes: Wishes, as_json: bool
) -> NoReturn:
    parts = [part_from_flags(flags)] if file is None else read_game(file, flags)
    if wishes.picture:
        check_output(wishes.picture, PICTURES)
    if wishes.handout:
        check_output(wishes.handout, (".html",))
    report = _Report(wishes)
    for part in parts:
        report.add(part)
    if wishes.picture:
        from .pictures import save

        save(parts[0].task, wishes.picture, None, wishes.lang, report.about(parts[0].task))
    if wishes.handout:
        from ...search.exam.classroom import handout

        page = handout(parts, max_positions=wishes.max_positions or MAX_POSITIONS)
        write_atomically(wishes.handout, page)
    if wishes.lang == "ru" and report.reasoned:
        report.lines.append(report.voice("legend"))
    decided = all(entry["status"] != "undecided" for entry in report.answers)
    data = {"answers": report.answers, "complete": decided, "tables": report.tables}
    text = "".join(f"{line}\n" for line in report.lines)  # an empty answer is an empty line
    finish(Exit.YES if decided else Exit.UNDECIDED, text, data, as_json)


class _Report:
    def __init__(self, wishes: Wishes) -> None:
        self.wishes, self.voice = wishes, Voice(wishes.lang)
        self.lines: list[str] = []
        self.answers: list[dict[str, Any]] = []
        self.tables: list[str] = []
        self._found: list[tuple[Task, Answer]] = []

    def about(self, task: Task) -> list[Answer]:
        """The answers so far about this game, in whichever part they were asked."""
        return [found for other, found in self._found if same_game(other, task)]

    @property
    def reasoned(self) -> bool:
        """Whether an explanation or a tree names a class."""
        texts = [x for a in self.answers for x in (a.get("explanation", ""), *a.get("trees", ()))]
        return any(re.search(r"\b[ВП]\d|это Н", text) for text in texts)

    def add(self, part: Part) -> None:
        task = part.task
        if part.heading and not part.questions:
            self.lines.append(f"[{part.heading}]")
        for question in part.questions:
            found = self._ask(part, question)
            self._show(part, found, found.text, self.wishes.explain)
        if not part.questions and task.unknowns:
            self._exam_tasks(part)
        elif not part.questions:
            found = self._ask(part, "class")
            self._show(part, found, explain(task, found, self.wishes.lang), False)
        if self.wishes.table:
            self.tables.append(table(task, self.wishes.lang, answers=self.about(task)))
            self.lines.append(self.tables[-1])

    def _exam_tasks(self, part: Part) -> None:
        voice = self.voice
        for name, number in _EXAM_TASKS.items():
            found = self._ask(part, f"all:{name}")
            if len(part.task.unknowns) > 1:
                listed = " ".join(f"({', '.join(map(str, values))})" for values in found.starts)
            elif found.status == "infinite":
                listed = " ".join([*runs(found.numbers[:-1]), f"{found.numbers[-1]}.."])
            else:
                listed = " ".join(runs(found.numbers))
            title = (
                f"{voice('task', number=number)}, {voice.label(name)} ({voice(f'about {name}')})"
            )
            listed = f"{listed} …".lstrip() if found.status == "undecided" else listed
            self._show(part, found, f"{title}: {listed or voice('none')}", self.wishes.explain)

    def _ask(self, part: Part, question: str) -> Answer:
        wishes = self.wishes
        found = ask(
            part.task,
            question,
            engine=wishes.engine,
            lang=wishes.lang,
            max_positions=wishes.max_positions or MAX_POSITIONS,
        )
        place = f"[{part.heading}] " * bool(part.heading) + found.question
        for warning in found.warnings:
            say(f"{self.voice('warning')}: {place}: {warning}")
        if self.voice.russian and found.text in ("first", "second", "draw", "infinite"):
            say(f"{found.text} — {self.voice(f'means {found.text}')}")  # scripts read the word
        return found

    def _show(self, part: Part, found: Answer, line: str, explained: bool) -> None:
        task, lang = part.task, self.wishes.lang
        entry = {"part": part.heading, **vars(found)}
        entry["searched"] = {name: asdict(span) for name, span in found.searched.items()}
        self.lines.append(line)
        if explained:
            entry["explanation"] = explain(task, found, lang)
            self.lines.append(entry["explanation"])
        if self.wishes.tree:
            starts = found.starts[:_MOST_TREES]
            entry["trees"] = [
                strategy_text(task, *values, lang=lang, question=found.question)
                for values in starts
            ]
            self.lines += entry["trees"]
        self._found.append((task, found))
        self.answers.append(entry)
