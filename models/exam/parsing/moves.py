"""Moves on heaps, as users write them:

    CHANGE [and CHANGE ...] [for k in LOW..HIGH] [if CONDITION] [once | N times [each]]

A change is a formula for the new heap, which starts with the heap that it changes: `a*2`. Without
that name it acts on `heap`, a heap of the mover's choice, so `*2+1` is `heap*2+1`.
Pupils' forms are read too: `x+1` and `2s` for that heap, and `(a+1,b)` for the whole position.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from stonefield.models.errors import Message
from stonefield.models.exam.arithmetic import apply, names_in, substitute
from stonefield.models.exam.parsing.ranges import DOTS
from stonefield.models.exam.parsing.syntax import Fragment, canonical, plain_words
from stonefield.models.expressions import Expression, Name, Number, Operation
from stonefield.models.signs import DASHES, TIMES

AMOUNT = "amount"  # the variable of a move that has a range of amounts

Changes = tuple[tuple[str, Expression], ...]

_SIGNS = {
    **{sign: sign for sign in ("+", "-", "*", "/", "/^", "=")},
    **dict.fromkeys(DASHES, "-"),
    **dict.fromkeys(f"xх{TIMES}", "*"),
    **dict.fromkeys(("//", "÷", ":"), "/"),
}
_OPERATOR = f"[-{DASHES}+*/÷:^={TIMES}]"
_WORD_WITH_X = re.compile(r"[xх][^\W\d]", re.IGNORECASE)
_NUMBER_FIRST = re.compile(rf"\d+\s*[*+{TIMES}]?\s*([^\W\d]\w*)")  # `2x`, `3*heap+1`
_LETTER_FIRST = re.compile(rf"([^\W\d])\s*{_OPERATOR}")  # `x+1`
_EVERY_HEAP = ("all", "both", "все", "обе")
_USES = re.compile(
    r"\s(?:(once|однажды)|(twice|дважды)|(\d{1,9})\s*(?:times?|раза?))"
    r"(?:\s+per\s+game|\s+за\s+игру|(\s+each|\s+per\s+player|\s+каждому))?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class MoveRule:
    """One kind of move. `changes` pairs a heap's name, or `heap` or `other`, with its new value.

    All changes happen at once. A move with none is a pass. `uses` limits how often the move is
    made in one game, by both players together or by `each`. In `text`, `{}` is the amount.
    """

    text: str = field(compare=False)
    changes: Changes
    amounts: tuple[Expression, Expression] | None = None
    condition: Expression | None = None
    uses: int | None = None
    each: bool = False

    @property
    def names(self) -> set[str]:
        """Every name that the move reads or changes."""
        values = [value for _, value in self.changes]
        read = names_in(*values, *(self.amounts or ()), self.condition)
        return {*read, *(target for target, _ in self.changes)}

    def on_heaps(self, heap: str, other: str) -> "MoveRule":
        """This move once the mover has chosen `heap` and `other`."""
        choice = {"heap": heap, "other": other}
        values = {word: Name(name) for word, name in choice.items()}
        low, high = self.amounts or (Number(0), Number(0))
        return replace(
            self,
            changes=tuple((choice.get(h, h), substitute(new, values)) for h, new in self.changes),
            amounts=self.amounts and (substitute(low, values), substitute(high, values)),
            condition=self.condition and substitute(self.condition, values),
        )


def parse_moves(
    text: Fragment, heaps: Sequence[str], words: Mapping[str, Expression], spare: Collection[str]
) -> list[MoveRule]:
    """The moves in a list. `words` gives the names that they may use.

    A `spare` letter that begins a move is the chosen heap. In `(x+1,y)` they are heaps in order.
    """
    items = text.items()
    chosen = plain_words("heap", "other") if len(heaps) > 1 else plain_words("heap")
    for item in items:
        first = _LETTER_FIRST.match(item.text) or _NUMBER_FIRST.match(item.text)
        if first and canonical(first[1]) in {*spare} - {"y", "z"}:  # `x+1, y+2` are two heaps
            chosen[canonical(first[1])] = Name("heap")
    in_order = {x: Name(heap) for x, heap in zip("xyz", heaps, strict=False) if x in spare}
    moves = []
    for item in items:
        known = {**words, **chosen}
        if item.text.startswith("("):
            known |= in_order
        moves.append(_parse_move(item, heaps, known))
    return moves


def _parse_move(item: Fragment, heaps: Sequence[str], words: dict[str, Expression]) -> MoveRule:
    uses, each = None, False
    if limit := _USES.search(item.text):
        uses, each = _uses(limit), bool(limit[4])
        item = item.cut(0, limit.start())
    item, test = item.partition(r"\b(?:if|если)\b")
    body, loop = item.partition(r"\b(?:for|для)\b")
    amounts, label = None, item.text
    if loop is not None:
        letter, span = loop.partition(r"=|\b(?:in|из)\b")
        if span is None or not letter.text.isidentifier() or canonical(letter.text) in heaps:
            raise loop.error("expected a new letter and its range, as in 'for k in 1..3'")
        amounts = _parse_amounts(span, words)
        words = {**words, canonical(letter.text): Name(AMOUNT)}
        label = re.sub(rf"(?i)\b(\d+){letter.text}\b", r"\1*{}", body.text)  # `2k`
        label = re.sub(rf"(?i)\b{letter.text}\b", "{}", label)
    changes: list[tuple[str, Expression]] = []
    parts = []
    if re.fullmatch(r"\(.*\)", body.text):
        changes = _parse_position(body, heaps, words)
    elif body.text.lower() not in ("pass", "пропуск"):
        parts = body.split(r"&|\b(?:and|и)\b")
    for part in parts:
        more, span_of_part = _parse_change(part, heaps, words)
        if span_of_part and amounts:
            raise part.error("a move has one range: write 'a-k and b+k for k in 1..3'")
        amounts = amounts or span_of_part
        changes += more
        targets = {target for target, _ in changes}
        if len(targets) < len(changes):
            raise part.error("this move changes the same heap twice")
        if targets & {"heap", "other"} and targets & set(heaps):
            raise part.error("name every heap that this move changes, as in 'a-1 and b+1'")
    if changes:
        words = {**words, "new": changes[0][1]}
    condition = None if test is None else test.condition(words)
    if amounts and loop is None and len(changes) == 1:  # `+1..3` is shown as `+2`
        label = re.sub(rf"(?<=[-{DASHES}+*/^=x{TIMES}])[^^].*", "{}", label, count=1)
    move = MoveRule(label, tuple(changes), amounts, condition, uses, each)
    return _with_own_heap(move, heaps, item)


def _uses(limit: re.Match[str]) -> int:
    once, twice, times, _ = limit.groups()
    if once:
        return 1
    return 2 if twice else int(times)


def _with_own_heap(move: MoveRule, heaps: Sequence[str], item: Fragment) -> MoveRule:
    """In `a*2 if heap<9`, `heap` is `a` and not a heap of the mover's choice."""
    targets = [target for target, _ in move.changes]
    if not move.names & {"heap", "other"} or set(targets) & {"heap", "other"}:
        return move
    if len(heaps) > 1 and (len(targets) != 1 or ("other" in move.names and len(heaps) > 2)):
        raise item.error("'heap' and 'other' are unclear in this move: name the heaps")
    own = targets[0] if targets else heaps[0]
    return move.on_heaps(own, heaps[heaps.index(own) - 1])


def _parse_position(
    body: Fragment, heaps: Sequence[str], words: Mapping[str, Expression]
) -> list[tuple[str, Expression]]:
    """The changes in `(a+1,b)`."""
    items = body.cut(1, -1).items()
    signed = any(re.match(_OPERATOR, item.text) for item in items)  # `+1` would set a heap to 1
    values = [] if signed else [item.number(words) for item in items]
    if len(values) != len(heaps) or not set(names_in(*values)) & set(heaps):
        raise body.error("a move in brackets gives a formula for every heap, as in (a+1,b)")
    changes = [(heap, new) for heap, new in zip(heaps, values, strict=True) if new != Name(heap)]
    if not changes:
        raise body.error("this move changes nothing: write pass if you mean that")
    return changes


def _parse_change(
    part: Fragment, heaps: Sequence[str], words: Mapping[str, Expression]
) -> tuple[list[tuple[str, Expression]], tuple[Expression, Expression] | None]:
    """The heaps that one change sets, and its range of amounts if it has one."""
    subjects = [Name(heap) for heap in (*heaps, "heap", "other")]
    known = [name for name, meaning in words.items() if meaning in subjects]
    if (first := _NUMBER_FIRST.match(part.text)) and canonical(first[1]) in known:
        return [(next(names_in(words[canonical(first[1])])), part.number(words))], None
    word = re.match(r"[^\W\d]\w*", part.text)
    target = canonical(word[0]) if word else ""
    if word and target in (*known, *_EVERY_HEAP):
        rest = part.cut(word.end())
    else:
        target, rest = "heap", part
    sign = max((s for s in _SIGNS if rest.text.lower().startswith(s)), key=len, default=None)
    operand = "" if sign is None else rest.cut(len(sign)).text
    # Two signs in a row, as in `x+1` or `**2`, never mean "times +1". `=-heap+9` is a formula.
    doubled = re.match(rf"{_OPERATOR}\s*\d+$" if sign == "=" else _OPERATOR, operand)
    if not sign or not operand or doubled or _WORD_WITH_X.match(rest.text):
        cause = Message("a move is missing")
        if part.text:
            cause = Message("unknown move {move!r}", move=part.text)
        raise part.error("{cause}: a move is +n, -n, *n, /n or /^n", cause=cause)
    subject = "heap" if target in _EVERY_HEAP else next(names_in(words[target]))
    formula, amounts = _parse_formula(subject, _SIGNS[sign], rest.cut(len(sign)), words)
    if target in _EVERY_HEAP:
        return [(heap, substitute(formula, {"heap": Name(heap)})) for heap in heaps], amounts
    return [(subject, formula)], amounts


def _parse_formula(
    subject: str, sign: str, rest: Fragment, words: Mapping[str, Expression]
) -> tuple[Expression, tuple[Expression, Expression] | None]:
    """The new value of the heap `subject`, from what follows the sign of a change."""
    heap = Name(subject)
    if len(rest.split(DOTS)) > 1:
        formula = Name(AMOUNT) if sign == "=" else apply(sign, heap, Name(AMOUNT))
        return formula, _parse_amounts(rest, words, sign)
    if sign == "=":
        return rest.number(words), None
    if sign in ("*", "/", "/^") and re.fullmatch(r"[0-9]{1,9}\.[0-9]{1,9}", rest.text):
        top, bottom = Fraction(rest.text).as_integer_ratio()
        if sign == "*":
            return apply("/", apply("*", heap, top), bottom), None
        formula = apply(sign, apply("*", heap, bottom), top)
    else:
        _refuse_missing_commas(sign, rest)
        formula = rest.number(words, prefix=(subject, sign))
    if (
        isinstance(formula, Operation)
        and formula.operator in ("/", "/^")
        and formula.operands[1] == Number(0)
    ):
        raise rest.error("this move divides by zero")
    return formula, None


def _refuse_missing_commas(sign: str, rest: Fragment) -> None:
    """`+1*2` and `*2 +1` are formulas, but far more likely two moves. `*2+1` is one."""
    if not re.fullmatch(rf"\d+(\s*[-{DASHES}+*/{TIMES}xх]\s*\d+)+", rest.text):
        return
    if sign in "+-=" or not re.fullmatch(rf"\d+([-{DASHES}+]|\s+[-{DASHES}+]\s+)\d+", rest.text):
        raise rest.error("put commas between moves, as in +1,*2, and dots in a range, as in +1..3")


def _parse_amounts(
    span: Fragment, words: Mapping[str, Expression], sign: str = ""
) -> tuple[Expression, Expression]:
    first, last = span.partition(DOTS)
    if last is None or not last.text:
        raise span.error("expected a range with both ends, as in 1..3")
    if sign and _SIGNS.get(last.text[0]) == sign:  # `-1..-3` is `-1..3`
        last = last.cut(1)
    low, high = first.number(words), last.number(words)
    if not any(names_in(low, high)) and first.constant() > last.constant():
        raise span.error(
            "this range is backwards: write {low}..{high}", low=last.text, high=first.text
        )
    return low, high
