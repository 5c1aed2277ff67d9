"""What the field game's jobs share."""

import hashlib
import shlex

from msgspec import Struct

from ....models.field import Instance, Table
from ..engines.backtrack import Backtracking
from ..question import Question


class FieldJob(Struct, tag_field="job"):
    question: Question
    engine: str | None

    def arguments(self) -> str:
        question = self.question
        words = [question.instance.flags, f"--seed {question.seed}"]
        words += [f"--engine {self.engine}"] if self.engine else []
        words += [f"--require {shlex.quote(r.text)}" for r in question.requirements]
        return " ".join(words + self.table_arguments())

    def table_arguments(self) -> list[str]:
        kept = [f"--from {_described(self.question.kept)}"] if self.question.kept else []
        return kept + [f"--hint {_described(hint)}" for hint in self.question.hints]

    def warm_up(self) -> None:
        for task in Backtracking().plan(Question(Instance(2, 2, 4, 4)), 1, 10**6):
            task.work()


def _described(table: Table) -> str:
    return f"<{len(table)} rows, sha256 {hashlib.sha256(str(table).encode()).hexdigest()[:12]}>"
