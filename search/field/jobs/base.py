"""What the field game's jobs share."""

import hashlib
import shlex

from msgspec import Struct

from ....models.field import Instance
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
        if kept := question.kept:
            digest = hashlib.sha256(str(kept).encode()).hexdigest()[:12]
            words.append(f"--from <{kept.plain} rows, sha256 {digest}>")
        return " ".join(words)

    def warm_up(self) -> None:
        for task in Backtracking().plan(Question(Instance(2, 2, 4, 4)), 1, 10**6):
            task.work()
