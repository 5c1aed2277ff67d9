"""Whether a table or a rule meets the conditions of a question, in every row."""

import numpy as np

from stonefield.models.field import Requirement, Table
from stonefield.search.field.question import Question
from stonefield.search.field.rows.allowing import allowed, new_constraints
from stonefield.search.field.rows.modelling import open_model


def breach(table: Table, question: Question) -> str | None:
    """How `table` goes against `--from`, `--require` or a user's model, if it does."""
    if (kept := question.kept) and table.first(kept.plain) != kept:
        return "it changes the given rows"
    if question.model and not open_model(question).allows(table.array(question.instance.last_s)):
        return "it breaks the constraints"
    broken = (r for r in question.requirements if not meets(table, r, question.instance.max_s))
    return next((f'it breaks "{requirement}"' for requirement in broken), None)


def require_no_breach(table: Table, question: Question) -> None:
    """The last guard on what an engine hands over."""
    if fault := breach(table, question):
        raise RuntimeError(f"an engine's table is no answer, since {fault}:\n{table}")


def broken_row(table: Table, requirement: Requirement, high: int) -> int | None:
    """The first plain row, up to `high`, that breaks `requirement`."""
    last = min(high, table.plain)
    batch = np.column_stack([np.arange(last + 1, dtype=np.int64), table.array(last)])
    holds = allowed(new_constraints([requirement]), batch)
    return None if holds.all() else int(holds.argmin())


def meets(table: Table, requirement: Requirement, max_s: int | None) -> bool:
    if broken_row(table, requirement, max_s or table.plain):
        return False
    return requirement.allows_tail(table, max_s)
