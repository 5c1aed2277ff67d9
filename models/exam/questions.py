"""Questions: `PICK:CLASS` over the unknowns, or a fact about a single start."""

import re
from dataclasses import dataclass

from stonefield.models.exam.classes import (
    BAD,
    After,
    Atom,
    Class,
    EventualResult,
    Junction,
    Play,
    Rank,
)
from stonefield.models.exam.parsing.settings import Setting
from stonefield.models.exam.parsing.syntax import Fragment, plain_words
from stonefield.models.exam.task import Task
from stonefield.models.expressions import Expression, Name, Operation, parse_expression

FACTS = ("winner", "class", "move", "plays", "nodes")

# The classes that the exam usually asks about, with the numbers of their tasks.
EXAM_TASKS = {"BAD": "19", "L1": "19", "W2": "20", "L2": "21"}

_CLASS = re.compile(r"([wl])([0-9]{1,9})?|d|bad|play([1-9][0-9]?)")
_SCHOOL_NAMES = str.maketrans("вbпн", "wwld")
_PICK = re.compile(r"all|count|sum|product|minmax|(min|max)([1-9][0-9]{0,5})?")
_QUANTIFIERS = {"some": "some", "one": "one", "есть": "some", "один": "one"}
_MOST_NESTED = 4
_RUSSIAN = {
    "все": "all",
    "количество": "count",
    "сколько": "count",
    "сумма": "sum",
    "произведение": "product",
    "минмакс": "minmax",
    "мин": "min",
    "макс": "max",
    "победитель": "winner",
    "класс": "class",
    "ход": "move",
    "партии": "plays",
    "вершины": "nodes",
    "неуд": "bad",
}


@dataclass(frozen=True)
class ExamQuestion:
    """`pick` is all, count, sum, product, minmax, min or max, or one of `FACTS` with no class.

    min and max give `take` values. `measure` replaces each start by a number, and `order` sorts
    the starts by other keys than their own values.
    """

    text: str
    pick: str
    wanted: Class | None = None
    take: int = 1
    measure: Expression | None = None
    order: tuple[Expression, ...] = ()
    school_names: bool = False

    def gives_pairs(self, task: Task) -> bool:
        """Whether each value in the answer is several numbers, one for each unknown."""
        is_a_total = self.pick in ("count", "sum", "product")
        return len(task.unknowns) > 1 and not (self.wanted is None or self.measure or is_a_total)


def parse_question(asked: str | Setting, task: Task) -> ExamQuestion:
    with (Setting(asked) if isinstance(asked, str) else asked).reading("ask") as text:
        head, tail = text.partition(":")
        if tail is None:
            return _parse_fact(text, task)
        if not task.unknowns:
            raise text.error(
                "the start has no unknown: put S in it, or ask {facts}", facts=", ".join(FACTS)
            )
        words = plain_words(*map(str.lower, task.unknowns))
        word = re.match(r"[^(]*", head.text)
        assert word is not None
        pick = _PICK.fullmatch(_in_english("".join(word[0].split())))
        if pick is None:
            raise head.error(
                "unknown pick {pick!r}: use all, min, max, minmax, min2, max2, count, sum or "
                "product",
                pick=head.text,
            )
        measure = head.cut(word.end()).number(words) if word.end() < len(head.text) else None
        if pick[0] in ("sum", "product") and len(task.unknowns) > 1 and measure is None:
            example = f"{pick[0]}({'+'.join(task.unknowns)})"
            raise head.error("name a formula, as in {example}", example=example)
        tail, keys = tail.partition(r"\b(?:by|по)\b")
        order = () if keys is None else tuple(key.number(words) for key in keys.items())
        if measure and keys:
            raise keys.error("a pick with a formula sorts by that formula: drop 'by'")
        school = bool(re.search(r"(?i)\b[вbп][0-9]*\b", tail.text))
        name, take = pick[1] or pick[0], int(pick[2] or 1)
        return ExamQuestion(text.text, name, parse_class(tail), take, measure, order, school)


def _in_english(word: str) -> str:
    """`мин2` is `min2`."""
    return re.sub("[а-я]+", lambda letters: _RUSSIAN.get(letters[0], letters[0]), word.lower())


def _parse_fact(text: Fragment, task: Task) -> ExamQuestion:
    if _in_english(text.text) not in FACTS:
        raise text.error(
            "a question is PICK:CLASS, or for one start {facts}", facts=", ".join(FACTS)
        )
    if any(span.low != span.high for span in task.unknowns.values()):
        raise text.error("this is a question about one start: give numbers in place of unknowns")
    return ExamQuestion(text.text, _in_english(text.text))


def parse_class(text: Fragment) -> Class:
    known = {}
    for word in re.finditer(r"\w+", text.text):
        name = word[0].lower()
        if name in ("and", "or", "not", "и", "или", "не", *_QUANTIFIERS):
            continue
        bad = _in_english(name) == "bad"
        match = _CLASS.fullmatch("bad" if bad else name.translate(_SCHOOL_NAMES))
        if match is None:
            raise text.cut(word.start()).error(
                "unknown class {name!r}: use W1, W2, L1, L2 and so on, W, L, D or BAD", name=word[0]
            )
        known[name] = _atom(match)
    if not known:
        raise text.error("expected a class, such as W2, L1 or BAD")

    def build(tree: Expression, depth: int = 0) -> Class:
        if isinstance(tree, Name):
            return known[tree.name]
        if not isinstance(tree, Operation):
            raise text.error("expected a class, such as W2, L1 or BAD")
        if tree.operator in _QUANTIFIERS:
            if depth == _MOST_NESTED:
                raise text.error("some and one nest at most {limit} deep", limit=_MOST_NESTED)
            return After(build(tree.operands[0], depth + 1), _QUANTIFIERS[tree.operator] == "one")
        return Junction(tree.operator, tuple(build(part, depth) for part in tree.operands))

    if stray := re.search(r"[^\w\s&|()]", text.text):
        raise text.cut(stray.start()).error("join classes with &, | and not")
    return build(parse_expression(text.line, known, _QUANTIFIERS, start=text.start, end=text.stop))


def _atom(match: re.Match[str]) -> Atom:
    if match[2]:
        moves = int(match[2])
        return Rank(2 * moves - 1 if match[1] == "w" else 2 * moves)
    if match[0] == "bad":
        return BAD
    return Play(int(match[3])) if match[3] else EventualResult(match[0].upper())
