"""What `stonefield exam` prints."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Thread
from typing import Any, NoReturn

from stonefield.cli.output import Exit, finish, say
from stonefield.cli.views.formats import PICTURES, check_output
from stonefield.models.errors import Message
from stonefield.models.exam import Part, Task, read_game
from stonefield.models.exam.classes import Play, atoms
from stonefield.models.exam.files import example_games, part_from_flags
from stonefield.models.exam.game import MAX_POSITIONS
from stonefield.models.exam.questions import EXAM_TASKS
from stonefield.models.exam.words.voice import Language, Voice, error_text
from stonefield.models.io.columns import aligned
from stonefield.models.io.files import write_atomically
from stonefield.models.io.shell import end_of_input
from stonefield.models.io.text import read_text
from stonefield.search.exam import Answer, ask, explain, strategy_text, table
from stonefield.search.exam.answers import without_unlikely_readings
from stonefield.search.exam.explaining.labels import class_of, same_game
from stonefield.search.exam.explaining.tables import runs
from stonefield.search.exam.notation import as_written, with_notation
from stonefield.search.exam.picks import EngineName
from stonefield.search.exam.statements import settled

_ABOUT = {
    "BAD": Message("{second} wins at once after a bad move"),
    "L1": Message("{second} wins with his first move"),
    "W2": Message("{first} wins with his second move"),
    "L2": Message("{second} wins by his second move"),
}
# Scripts read these answers, so they stay English, and Russian gets a gloss.
_GLOSSES = {
    "first": "выигрывает {0}",
    "second": "выигрывает {1}",
    "draw": "ничья",
    "infinite": "конечного ответа нет",
}
_LEGEND = (
    "Обозначения: В1, В2, … — тот, кто ходит, выигрывает первым, вторым, … ходом; "
    "П1, П2, … — так выигрывает его соперник; Н — ничья."
)
_MOST_TREES = 2
_FINISH_IT = (
    "Сохраните понятое в файл, замените строки «Не понято» правилами или вопросами и выполните: "
    "stonefield exam ФАЙЛ --lang ru"
)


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

    @property
    def limit(self) -> int:
        return self.max_positions or MAX_POSITIONS


def list_examples(as_json: bool) -> NoReturn:
    paths = {name: str(path) for name, path in example_games().items()}
    finish(Exit.YES, "\n".join(aligned([*paths.items()])), {"examples": paths}, as_json)


def answer(
    file: str | None, flags: Mapping[str, Sequence[str]], wishes: Wishes, as_json: bool
) -> NoReturn:
    parts = [part_from_flags(flags)] if file is None else read_game(file, flags)
    report = _Printout(wishes)
    for part in parts:
        report.add(part)
    report.finish(parts, as_json)


def _load_reader() -> None:
    """The reader is slow to import, and only a statement needs it."""
    from stonefield.models.exam.statements.readings import load_reader

    load_reader()


def answer_pasted(file: str, wishes: Wishes, as_json: bool) -> NoReturn:
    """Answer the statement in a file. What was understood of it goes to standard error."""
    report = _Printout(wishes)
    if file == "-" and sys.stdin and sys.stdin.isatty():
        say(f"Вставьте условие, перейдите на новую строку и нажмите {end_of_input('и')}.")
    loading = Thread(target=_load_reader, daemon=True)  # while the text is typed and decoded
    loading.start()
    text = read_text(file)
    loading.join()
    from stonefield.models.exam import NotUnderstood, read_statement

    try:
        statement = read_statement(text)
        try:
            statement, answers = settled(statement, wishes.engine, wishes.limit)
        finally:
            say(statement.account)
    except NotUnderstood as refusal:
        say(f"Ошибка: {error_text(refusal, 'ru')}")
        for gap in refusal.gaps[1:]:
            say(f"И ещё: {error_text(NotUnderstood([gap]), 'ru')}")
        if game := with_notation(refusal.game, refusal.questions):
            say(f"\n{_FINISH_IT}\n\n{game.rstrip()}")
        data = {"error": str(refusal), "clause": refusal.clause, "game": game}
        finish(Exit.BAD_INPUT, "", data, as_json)
    parts, answers = statement.parts, without_unlikely_readings(answers)
    for index, (part, found) in enumerate(zip(parts, answers, strict=True)):
        report.show(part, found)
        if not any(same_game(part.task, later.task) for later in parts[index + 1 :]):
            report.add_table(part.task)
    game = with_notation(statement.game, statement.questions)
    report.finish(parts, as_json, text, game=game, understood=statement.account)


class _Printout:
    def __init__(self, wishes: Wishes) -> None:
        if wishes.picture:
            check_output(wishes.picture, PICTURES)
        if wishes.handout:
            check_output(wishes.handout, (".html",))
        self.wishes, self.voice = wishes, Voice(wishes.lang)
        self.lines: list[str] = []
        self.answers: list[dict[str, Any]] = []
        self.tables: list[str] = []
        self._found: list[tuple[Task, Answer]] = []
        self._names_classes = False  # whether an explanation or a tree may

    def about(self, task: Task) -> list[Answer]:
        """The answers so far about this game, in whichever part they were asked."""
        return [found for other, found in self._found if same_game(other, task)]

    def add(self, part: Part) -> None:
        task = part.task
        if part.heading and not part.questions:
            self.lines.append(f"[{part.heading}]")
        for question in part.questions:
            self.show(part, as_written(part, self._ask(part, question)))
        if not part.questions and task.unknowns:
            self._exam_tasks(part)
        elif not part.questions:
            found = self._ask(part, "class")
            self.show(part, found, explain(task, found, self.wishes.lang), explained=True)
        self.add_table(task)

    def add_table(self, task: Task) -> None:
        if self.wishes.table:
            self.tables.append(table(task, self.wishes.lang, answers=self.about(task)))
            self.lines.append(self.tables[-1])

    def finish(
        self, parts: list[Part], as_json: bool, statement: str | None = None, **more: str
    ) -> NoReturn:
        """Write the files that were asked for, and print the report, in JSON with `more` keys."""
        wishes = self.wishes
        if wishes.picture:
            from stonefield.cli.exam.pictures import save_picture

            task = parts[0].task
            save_picture(task, wishes.picture, None, wishes.lang, self.about(task))
        if wishes.handout:
            from stonefield.search.exam.classroom import handout

            answers = [found for _, found in self._found] if statement else None
            page = handout(parts, statement=statement, answers=answers, max_positions=wishes.limit)
            write_atomically(wishes.handout, page)
        if wishes.lang == "ru" and self._names_classes:
            self.lines.append(_LEGEND)
        decided = all(entry["status"] != "undecided" for entry in self.answers)
        data = {"answers": self.answers, "complete": decided, "tables": self.tables, **more}
        text = "".join(f"{line}\n" for line in self.lines)  # an empty answer is an empty line
        finish(Exit.YES if decided else Exit.UNDECIDED, text, data, as_json)

    def _exam_tasks(self, part: Part) -> None:
        voice = Voice(self.wishes.lang, part.task.players)
        for name, number in EXAM_TASKS.items():
            found = self._ask(part, f"all:{name}")
            if len(part.task.unknowns) > 1:
                listed = " ".join(f"({', '.join(map(str, values))})" for values in found.starts)
            elif found.status == "infinite":
                listed = " ".join([*runs(found.numbers[:-1]), f"{found.numbers[-1]}.."])
            else:
                listed = " ".join(runs(found.numbers))
            title = voice(
                "Task {number}, {label} ({about})",
                number=number,
                label=voice.label(name),
                about=voice(_ABOUT[name].id),
            )
            listed = f"{listed} …".lstrip() if found.status == "undecided" else listed
            self.show(part, found, f"{title}: {listed or voice('none')}")

    def _ask(self, part: Part, question: str) -> Answer:
        engine, lang, limit = self.wishes.engine, self.wishes.lang, self.wishes.limit
        return ask(part.task, question, engine=engine, lang=lang, max_positions=limit)

    def _warn(self, part: Part, found: Answer) -> None:
        place = f"[{part.heading}] {found.question}" if part.heading else found.question
        for warning in found.warnings:
            say(f"{self.voice('Warning')}: {place}: {warning}")
        if self.voice.russian and found.text in _GLOSSES:
            say(f"{found.text} — {_GLOSSES[found.text].format(*part.task.players)}")

    def show(self, part: Part, found: Answer, line: str = "", explained: bool = False) -> None:
        """Add an answer, as `line` if that is given, which may have `explained` it already."""
        task, lang = part.task, self.wishes.lang
        self._warn(part, found)
        entry = {"part": part.heading, **vars(found)}
        del entry["outcome"], entry["others"]  # the text and the warnings say them
        entry["searched"] = {name: asdict(span) for name, span in found.searched.items()}
        self.lines.append(line or found.text)
        if self.wishes.explain and not explained:
            entry["explanation"] = explain(task, found, lang)
            self.lines.append(entry["explanation"])
        if self.wishes.tree:
            starts = found.starts[:_MOST_TREES]
            entry["trees"] = [
                strategy_text(task, *values, lang=lang, question=found.question)
                for values in starts
            ]
            self.lines += entry["trees"]
        wanted = class_of(task, found)
        of_a_play = wanted is not None and all(isinstance(x, Play) for x in atoms(wanted))
        self._names_classes |= bool(
            entry.get("trees") or ("explanation" in entry and not of_a_play)
        )
        self._found.append((task, found))
        self.answers.append(entry)
