"""A table that the user offers. If it wins it is an answer, with no search."""

from stonefield.search.field.engines.base import Engine
from stonefield.search.field.proofs.conditions import breach
from stonefield.search.field.proofs.confirm import Confirmation
from stonefield.search.field.question import Question


class Hinted(Engine, tag="hint"):
    """It has no flag. It is an engine so that a long confirmation is saved as any other is."""

    @property
    def spent(self) -> bool:
        return not self.confirmation


def hinted(question: Question) -> list[Engine]:
    """An engine for each hint that has all the rows asked for, and meets the conditions."""
    whole = (t for t in question.hints if t.period or t.plain >= question.instance.last_s)
    return [Hinted(confirmation=Confirmation(t)) for t in whole if not breach(t, question)]
