"""A game's rules as a Russian statement. Unusual rules are given as formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from stonefield.models.exam.arithmetic import apply, fold, names_in, substitute
from stonefield.models.exam.parsing.moves import AMOUNT, MoveRule
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.parsing.rules import Rules
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.algebra import written
from stonefield.models.exam.words.russian import agreeing, listed, ordinal
from stonefield.models.expressions import Expression, Name, Number, Operation

_BOUNDS = {">=": "не менее", "<=": "не более", ">": "больше", "<": "меньше", "==": "ровно"}
_BOTH = Name("a"), Name("b")
_OF_TWO_HEAPS = {
    apply("==", Name("heap"), apply("max", *_BOTH)): "она не меньше другой",
    apply("==", Name("heap"), apply("min", *_BOTH)): "она не больше другой",
    apply("!=", apply("min", *_BOTH), apply("max", *_BOTH)): "кучи не равны",
}


def _noun(amount: Expression, genitive: bool = False) -> str:
    forms = ("камня", "камней", "камней") if genitive else ("камень", "камня", "камней")
    return agreeing(amount.value, *forms) if isinstance(amount, Number) else "камней"


def _stones(amount: Expression, genitive: bool = False) -> str:
    return f"{written(amount)} {_noun(amount, genitive)}"


def _in_heap(index: int) -> str:
    return f"{'во' if index == 1 else 'в'} {ordinal(index + 1, 'ой')} куче"


def rules_text(task: Task) -> str:
    """The rules as one paragraph. Nothing for a game of Python functions."""
    return " ".join(_RulesWriter(task.rules).sentences()) if task.machine else ""


def rule_sentences(task: Task) -> list[str]:
    """The rules, and how moves are counted where that matters."""
    sentences = _RulesWriter(task.rules).sentences() if task.machine else ()
    return [*sentences, *filter(None, [counting_text(task)])]


def changed_sentences(before: Task, task: Task) -> list[str]:
    """What is new in the rules of `task`. All of them, if a rule is added or gone."""
    old, new = rule_sentences(before), rule_sentences(task)
    return [x for x in new if x not in old] if len(old) == len(new) else new


def ending_text(task: Task) -> str:
    """When the game ends, and who wins it then."""
    return " ".join(_RulesWriter(task.rules).ending())


def special_rules(task: Task) -> dict[str, str]:
    """Each ban, limit and unusual ending as a clause, by its field in `Rules`, or "uses"."""
    return dict(_RulesWriter(task.rules).special()) if task.machine else {}


def counting_text(task: Task) -> str:
    if not task.game.has_gifts:
        return ""
    loses = "Если игрок своим ходом закончил игру и проиграл"
    if task.game.gift_rank == 1:
        return f"{loses}, считаем, что соперник выиграл своим следующим ходом."
    return f"{loses}, лишний ход победителю не засчитываем."


def no_start_text(task: Task) -> str:
    """Why a value within its range gives no start, as a clause."""
    if task.machine and not task.rules.start_if:
        heaps = task.rules.start
        if all(isinstance(heap, Name | Number) for heap in heaps):
            return "игра окончена ещё до первого хода"
    return "начальная позиция невозможна или игра в ней уже окончена"


class _RulesWriter:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.heaps = rules, rules.heaps
        self.letters: dict[str, None] = {}  # what the formulas use, in order

    def sentences(self) -> Iterator[str]:
        rules, count = self.rules, len(self.heaps)
        heaps = {1: "кучей", 2: "двумя кучами", 3: "тремя кучами"}.get(count, "несколькими кучами")
        first, second = rules.players
        yield f"{first} и {second} играют в игру с {heaps} камней."
        yield f"Они ходят по очереди, первым ходит {first}."
        yield f"За один ход игрок может {self.moves(rules.moves)}."
        if rules.opening:
            yield f"Но своим первым ходом {first} может только {self.moves(rules.opening)}."
        if rules.no_repeat:
            yield f"Нельзя повторять {self.repeated()}."
        if rules.allowed:
            yield f"Ход разрешён, только если после него {self.state(rules.allowed)}."
        yield from self.ending()
        yield self.start()
        if self.letters:
            yield f"Здесь {'; '.join(self.letters)}."

    def repeated(self) -> str:
        own, theirs = "свой предыдущий ход", "ход, который только что сделал соперник"
        banned = [move for move in self.rules.moves if move.changes in self.rules.not_repeated]
        only = f", если этот ход — {self.moves(banned)}" if banned else ""
        return f"{own if self.rules.no_repeat == 'own' else theirs}{only}"

    def special(self) -> Iterator[tuple[str, str]]:
        rules = self.rules
        if rules.no_repeat:
            yield "no_repeat", f"нельзя повторять {self.repeated()}"
        if limited := [move for move in rules.moves + rules.opening if move.uses is not None]:
            limits = [f"ход «{self.move(replace(x, uses=None))}» {_limit(x)}" for x in limited]
            yield "uses", ", а ".join(limits)
        if rules.opening:
            yield "opening", f"самым первым ходом можно только {self.moves(rules.opening)}"
        if rules.allowed:
            yield "allowed", f"ход разрешён, только если после него {self.state(rules.allowed)}"
        if rules.win_if:
            fair = self.state(rules.win_if)
            yield "win_if", f"последний ход выигрывает, только если после него {fair}"
        if rules.misere:
            yield "misere", "игрок, сделавший последний ход, проигрывает"
        if rules.stuck and (rules.stuck == "wins") != rules.misere:
            fate = "выигрывает" if rules.stuck == "wins" else "проигрывает"
            yield "stuck", f"игрок, который не может сделать ход, {fate}"

    def ending(self) -> Iterator[str]:
        rules = self.rules
        if rules.end:
            yield f"Игра заканчивается, как только {self.state(rules.end, 'становится ')}."
        else:
            yield "Игра заканчивается, когда нельзя сделать ход."
        if rules.win_if:
            fair = self.state(rules.win_if)
            yield f"Если при этом {fair}, побеждает игрок, сделавший последний ход."
            yield "В противном случае побеждает его соперник."
        elif rules.misere or (rules.stuck == "wins" and not rules.end):
            yield "Игрок, сделавший последний ход, проигрывает."
        else:
            yield "Побеждает игрок, сделавший последний ход."
        if stuck := dict(self.special()).get("stuck"):
            yield f"{stuck.capitalize()}."

    def start(self) -> str:
        start = self.rules.start
        places = ["в куче"] if len(start) == 1 else map(_in_heap, range(len(start)))
        heaps = [f"{place} {_stones(size)}" for place, size in zip(places, start, strict=True)]
        spans = [range_text(name.upper(), span) for name, span in self.rules.unknowns.items()]
        if self.rules.start_if:
            spans.append(written(self.rules.start_if))
        return f"В начале игры {', '.join(heaps + spans)}."

    def formula(self, expression: Expression) -> str:
        if len(self.heaps) == 1:
            expression = substitute(expression, {"a": Name("heap")})
        in_order = f"{', '.join(self.heaps)} — число камней в кучах по порядку"
        meanings = dict.fromkeys(self.heaps, in_order)
        place = "выбранной куче" if len(self.heaps) > 1 else "куче"
        meanings["heap"] = f"x — число камней в {place}"
        meanings["other"] = "y — число камней в другой куче"
        self.letters |= {meanings[name]: None for name in names_in(expression) if name in meanings}
        return written(expression)

    def state(self, condition: Expression, verb: str = "") -> str:
        """A condition on the position. `verb` stands before the bound."""
        each = [Name(heap) for heap in self.heaps]
        match condition:
            case Operation(sign, (subject, Number() | Name() as bound)) if (
                sign in _BOUNDS and bound not in each
            ):
                limit, stones = f"{verb}{_BOUNDS[sign]}", _stones(bound, genitive=sign != "==")
                if subject in each:
                    place = _in_heap(each.index(subject)) if len(each) > 1 else "в куче"
                    empty = verb and sign in ("==", "<=") and bound == Number(0)
                    return f"{place} не остаётся камней" if empty else f"{place} {limit} {stones}"
                if subject == fold("+", each):
                    return f"суммарное количество камней в кучах {limit} {written(bound)}"
                if subject == fold("*", each):
                    return f"произведение количеств камней в кучах {limit} {written(bound)}"
                if sign != "==" and subject == fold("max" if ">" in sign else "min", each):
                    return f"хотя бы в одной из куч {limit} {stones}"
            case Operation("==", (Operation("%", (subject, Number(2))), Number(0 | 1 as rest))) if (
                subject == fold("+", each)
            ):
                total = "суммарное количество камней в кучах"
                what = total if len(each) > 1 else "количество камней в куче"
                parity = "нечётн" if rest else "чётн"
                return f"{what} {verb}{parity}ым" if verb else f"{what} {parity}о"
        return f"выполняется условие {self.formula(condition)}"

    def moves(self, moves: Sequence[MoveRule]) -> str:
        texts = [self.move(move) for move in moves]
        if any(len(move.changes) > 1 for move in moves) and len(texts) > 1:
            return "либо " + ", либо ".join(texts)
        return listed(texts, "или")

    def move(self, move: MoveRule) -> str:
        changes = [self.change(heap, new, move) for heap, new in move.changes]
        text = " и одновременно ".join(changes) or "пропустить ход"
        notes = []
        if move.amounts and not _is_a_span(move):
            low, high = map(self.formula, move.amounts)
            notes.append(f"k — любое целое число от {low} до {high}")
        if move.condition:
            notes.append(f"если {self.test(move.condition, move)}")
        if move.uses is not None:
            notes.append(f"этот ход {_limit(move)}")
        return f"{text} ({'; '.join(notes)})" if notes else text

    def test(self, condition: Expression, move: MoveRule) -> str:
        own = [Name(heap) for heap, _ in move.changes] if len(self.heaps) > 1 else [Name("a")]
        match condition:
            case Operation("==", (Operation("%", (heap, Number(by))), Number(rest))) if (
                [heap] == own or (heap == Name("heap") and len(self.heaps) == 1)
            ) and (rest == 0 or (by, rest) == (2, 1)):
                parity = "нечётно" if rest else "чётно"
                what = parity if by == 2 else f"делится на {by}"
                place = "этой куче" if len(self.heaps) > 1 else "куче"
                return f"количество камней в {place} {what}"
            case Operation("and", parts) if all(part in _OF_TWO_HEAPS for part in parts):
                return " и ".join(_OF_TWO_HEAPS[part] for part in parts)
        return _OF_TWO_HEAPS.get(condition) or self.formula(condition)

    def places(self, heap: str) -> tuple[str, str, str]:
        """Into the heap, out of it, and in it."""
        if len(self.heaps) == 1:
            return "в кучу", "из кучи", "в куче"
        if heap == "heap":
            return "в одну из куч", "из одной из куч", "в одной из куч"
        if heap == "other":
            return "в другую кучу", "из другой кучи", "в другой куче"
        index = self.heaps.index(heap)
        into = f"{_in_heap(index).split()[0]} {ordinal(index + 1, 'ую')} кучу"
        return into, f"из {ordinal(index + 1, 'ой')} кучи", _in_heap(index)

    def change(self, heap: str, new: Expression, move: MoveRule) -> str:
        into, out_of, inside = self.places(heap)
        match new:
            case Operation("+" | "-" as sign, (Name(name), amount)) if name == heap:
                verb = f"добавить {into}" if sign == "+" else f"убрать {out_of}"
                if move.amounts and _is_a_span(move):
                    low, high = map(self.formula, move.amounts)
                    return f"{verb} от {low} до {high} {_noun(move.amounts[1], genitive=True)}"
                return f"{verb} {self.formula(amount)} {_noun(amount)}"
            case Operation("*" | "/" | "/^" as sign, (Name(name), Number(by))) if name == heap:
                size = f"количество камней {inside} в {by} {agreeing(by, 'раз', 'раза', 'раз')}"
                if sign == "*":
                    return f"увеличить {size}"
                if move.condition == apply("==", apply("%", *new.operands), 0):
                    return f"уменьшить {size}"
                return f"уменьшить {size} (с округлением {'вниз' if sign == '/' else 'вверх'})"
        return f"сделать количество камней {inside} равным {self.formula(new)}"


def _limit(move: MoveRule) -> str:
    times = f"не более {move.uses} {agreeing(move.uses or 0, 'раза', 'раз', 'раз')} за игру"
    if move.each:
        return f"разрешён каждому игроку {times}"
    return f"разрешён {times}, считая ходы обоих игроков"


def _is_a_span(move: MoveRule) -> bool:
    """Whether all that it does is to add or to take any of its amounts."""
    return [new for _, new in move.changes] in (
        [apply(sign, Name(heap), Name(AMOUNT)) for heap, _ in move.changes[:1]] for sign in "+-"
    )


def range_text(name: str, span: Range) -> str:
    if span.low == span.high:
        return f"{name} = {span.low}"
    return f"{name} ≥ {span.low}" if span.high is None else f"{span.low} ≤ {name} ≤ {span.high}"
