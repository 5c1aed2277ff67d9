"""A game and its questions as a Russian statement. Unusual rules are given as formulas."""

import re
from collections.abc import Iterator, Sequence

from stonefield.models.exam.arithmetic import fold, names_in, substitute
from stonefield.models.exam.parsing.moves import AMOUNT, Move
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.parsing.rules import Rules
from stonefield.models.exam.questions import (
    BAD,
    After,
    Class,
    Junction,
    Play,
    Question,
    Rank,
    Result,
)
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.algebra import written
from stonefield.models.exam.words.voice import ordinal
from stonefield.models.expressions import Expression, Name, Number, Operation

IN_ORDER = " Запишите их в порядке возрастания."

_BOUNDS = {">=": "не менее", "<=": "не более", ">": "больше", "<": "меньше", "==": "ровно"}
_PICKS = {
    "all": "все значения",
    "count": "количество значений",
    "sum": "сумму значений",
    "product": "произведение значений",
    "minmax": "наименьшее и наибольшее значения",
}
_FACTS = {
    "winner": "Кто выигрывает при правильной игре?",
    "class": "Кто выигрывает при правильной игре и каким ходом?",
    "move": "В какие позиции Петя может пойти первым ходом, чтобы выиграть?",
    "plays": "Сколько различных партий возможно в этой игре?",
    "nodes": "Сколько вершин в полном дереве этой игры?",
}
_RESULTS = {
    "W": "у Пети есть выигрышная стратегия",
    "L": "у Вани есть выигрышная стратегия",
    "D": "выигрышной стратегии нет ни у одного из игроков",
}
_RANKS = {
    -1: "Петя выигрывает, не сделав ни одного хода",
    0: "Ваня выигрывает, не сделав ни одного хода",
    1: "Петя может выиграть своим первым ходом",
    2: "Петя не может выиграть за один ход, но при любом ходе Пети Ваня может выиграть своим "
    "первым ходом",
    3: "Петя не может выиграть за один ход, но может выиграть своим вторым ходом при любой игре "
    "Вани",
    4: "Ваня может выиграть первым или вторым ходом при любой игре Пети, но не может "
    "гарантированно выиграть первым ходом",
}


def agreeing(number: int, one: str, few: str, many: str) -> str:
    """The form of a noun that follows `number`."""
    if number % 100 in range(11, 15) or number % 10 not in range(1, 5):
        return many
    return one if number % 10 == 1 else few


def listed(items: Sequence[str], word: str = "и") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]


def _noun(amount: Expression, genitive: bool = False) -> str:
    forms = ("камня", "камней", "камней") if genitive else ("камень", "камня", "камней")
    return agreeing(amount.value, *forms) if isinstance(amount, Number) else "камней"


def _stones(amount: Expression, genitive: bool = False) -> str:
    return f"{written(amount)} {_noun(amount, genitive)}"


def _in_heap(index: int) -> str:
    return f"{'во' if index == 1 else 'в'} {ordinal(index + 1, 'ой')} куче"


def rules_text(task: Task) -> str:
    """The rules as one paragraph. Nothing for a game of Python functions."""
    return " ".join(_Rules(task.rules).sentences()) if task.machine else ""


class _Rules:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.heaps = rules, rules.heaps
        self.letters: dict[str, None] = {}  # what the formulas use, in order

    def sentences(self) -> Iterator[str]:
        rules, count = self.rules, len(self.heaps)
        heaps = {1: "кучей", 2: "двумя кучами", 3: "тремя кучами"}.get(count, "несколькими кучами")
        yield f"Петя и Ваня играют в игру с {heaps} камней."
        yield "Они ходят по очереди, первым ходит Петя."
        yield f"За один ход игрок может {self.moves(rules.moves)}."
        if rules.opening:
            yield f"Но своим первым ходом Петя может только {self.moves(rules.opening)}."
        if rules.no_repeat:
            own, theirs = "свой предыдущий ход", "ход, который только что сделал противник"
            banned = [move for move in rules.moves if move.changes in rules.not_repeated]
            only = f", если этот ход — {self.moves(banned)}" if banned else ""
            yield f"Нельзя повторять {own if rules.no_repeat == 'own' else theirs}{only}."
        if rules.allowed:
            yield f"Ход разрешён, только если после него {self.state(rules.allowed)}."
        yield from self.ending()
        yield self.start()
        if self.letters:
            yield f"Здесь {'; '.join(self.letters)}."

    def ending(self) -> Iterator[str]:
        rules = self.rules
        if rules.end:
            yield f"Игра заканчивается, как только {self.state(rules.end, 'становится ')}."
        else:
            yield "Игра заканчивается, когда нельзя сделать ход."
        if rules.win_if:
            yield f"Если при этом {self.state(rules.win_if)}, побеждает игрок, сделавший последний"
            yield "ход. В противном случае побеждает его противник."
        elif rules.misere or (rules.stuck == "wins" and not rules.end):
            yield "Игрок, сделавший последний ход, проигрывает."
        else:
            yield "Побеждает игрок, сделавший последний ход."
        if rules.stuck and (rules.stuck == "wins") != rules.misere:
            fate = "выигрывает" if rules.stuck == "wins" else "проигрывает"
            yield f"Игрок, который не может сделать ход, {fate}."

    def start(self) -> str:
        start = self.rules.start
        places = ["в куче"] if len(start) == 1 else map(_in_heap, range(len(start)))
        heaps = [f"{place} {_stones(size)}" for place, size in zip(places, start, strict=True)]
        spans = [range_text(name.upper(), span) for name, span in self.rules.unknowns.items()]
        spans += [written(self.rules.start_if)] if self.rules.start_if else []
        return f"В начале игры {', '.join(heaps + spans)}."

    def formula(self, expression: Expression) -> str:
        if len(self.heaps) == 1:
            expression = substitute(expression, {"a": Name("heap")})
        in_order = f"{', '.join(self.heaps)} — число камней в кучах по порядку"
        meanings = dict.fromkeys(self.heaps, in_order)
        meanings["heap"] = f"x — число камней в {'выбранной ' * (len(self.heaps) > 1)}куче"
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
                    place = _in_heap(each.index(subject)) if each[1:] else "в куче"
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
                what = total if each[1:] else "количество камней в куче"
                return f"{what} {verb}{'не' * rest}{'чётным' if verb else 'чётно'}"
        return f"выполняется условие {self.formula(condition)}"

    def moves(self, moves: Sequence[Move]) -> str:
        texts = [self.move(move) for move in moves]
        if any(len(move.changes) > 1 for move in moves) and texts[1:]:
            return "либо " + ", либо ".join(texts)
        return listed(texts, "или")

    def move(self, move: Move) -> str:
        plain = len(move.changes) == 1
        changes = [self.change(heap, new, move.amounts, plain) for heap, new in move.changes]
        text = " и одновременно ".join(changes) or "пропустить ход"
        notes = []
        if move.amounts and " от " not in text:
            low, high = map(self.formula, move.amounts)
            notes.append(f"k — любое целое число от {low} до {high}")
        if plain and isinstance(new := move.changes[0][1], Operation) and "уменьшить" in text:
            exact = Operation("==", (Operation("%", new.operands), Number(0)))
            text = text.partition(" (")[0] if move.condition == exact else text
        if move.condition:
            notes.append(f"если {self.test(move.condition, move)}")
        if move.uses is not None:
            whose = "каждому игроку" if move.each else "на двоих"
            times = agreeing(move.uses, "раза", "раз", "раз")
            notes.append(f"не более {move.uses} {times} за игру {whose}")
        return f"{text} ({'; '.join(notes)})" if notes else text

    def test(self, condition: Expression, move: Move) -> str:
        own = [Name(heap) for heap, _ in move.changes] if self.heaps[1:] else [Name("a")]
        match condition:
            case Operation("==", (Operation("%", (heap, Number(by))), Number(rest))) if (
                [heap] == own or (heap == Name("heap") and not self.heaps[1:])
            ) and (rest == 0 or (by, rest) == (2, 1)):
                what = ("чётно", "нечётно")[rest] if by == 2 else f"делится на {by}"
                return f"количество камней в {'этой ' * (len(self.heaps) > 1)}куче {what}"
        return self.formula(condition)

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

    def change(
        self, heap: str, new: Expression, amounts: tuple[Expression, Expression] | None, alone: bool
    ) -> str:
        into, out_of, inside = self.places(heap)
        match new:
            case Operation("+" | "-" as sign, (Name(name), amount)) if name == heap:
                verb = f"добавить {into}" if sign == "+" else f"убрать {out_of}"
                if amounts and alone and amount == Name(AMOUNT):
                    low, high = map(self.formula, amounts)
                    return f"{verb} от {low} до {high} {_noun(amounts[1], genitive=True)}"
                return f"{verb} {self.formula(amount)} {_noun(amount)}"
            case Operation("*" | "/" | "/^" as sign, (Name(name), Number(by))) if name == heap:
                size = f"количество камней {inside} в {by} {agreeing(by, 'раз', 'раза', 'раз')}"
                if sign == "*":
                    return f"увеличить {size}"
                return f"уменьшить {size} (с округлением {'вниз' if sign == '/' else 'вверх'})"
        return f"сделать количество камней {inside} равным {self.formula(new)}"


def range_text(name: str, span: Range) -> str:
    if span.low == span.high:
        return f"{name} = {span.low}"
    return f"{name} ≥ {span.low}" if span.high is None else f"{span.low} ≤ {name} ≤ {span.high}"


def class_text(wanted: Class) -> str:
    """What it means that a start is of this class, as a clause."""
    match wanted:
        case Rank(rank) if rank in _RANKS:
            return _RANKS[rank]
        case Rank(rank):
            player, other = ("Петя", "Вани") if rank % 2 else ("Ваня", "Пети")
            move = f"не позже чем своим {ordinal((rank + 1) // 2, 'ым')} ходом"
            return f"{player} может выиграть {move} при любой игре {other}, а быстрее не может"
        case Result(letter):
            return _RESULTS[letter]
        case Play(2):
            return "после неудачного первого хода Пети Ваня может выиграть своим первым ходом"
        case Play(length):
            player, move = "Петя" if length % 2 else "Ваня", ordinal((length + 1) // 2, "ым")
            return f"возможна партия, в которой {player} выигрывает своим {move} ходом"
        case After(then, only):
            move = "ровно один ход" if only else "ход"
            return f"у Пети есть {move}, после которого {_after(then)}"
        case Junction("not", (part,)):
            return f"неверно, что {_nested(part)}"
        case Junction(operator, parts):
            return ("; и при этом " if operator == "and" else "; или ").join(map(_nested, parts))
    raise AssertionError(wanted)


def _after(wanted: Class) -> str:
    """The class of a position in which Vanya is to move: the players change places."""
    swap = {"Пет": "Ван", "Ван": "Пет"}
    text = re.sub("Пет|Ван", lambda name: swap[name[0]], _nested(wanted))
    return f"(ходы считаем заново) {text}" if "ходом" in text else text


def _nested(wanted: Class) -> str:
    compound = isinstance(wanted, Junction) and wanted.operator != "not"
    return f"({class_text(wanted)})" if compound else class_text(wanted)


def pick_text(question: Question) -> str:
    """Which of the values that qualify are wanted, in the accusative."""
    stem, take = "наименьш" if question.pick == "min" else "наибольш", question.take
    many = {2: "два", 3: "три", 4: "четыре"}.get(take, take)
    several = f"{many} {stem}их {agreeing(take, 'значение', 'значения', 'значений')}"
    return _PICKS.get(question.pick, f"{stem}ее значение" if take == 1 else several)


def question_text(question: Question, unknowns: Sequence[str]) -> str:
    if question.wanted is None:
        return _FACTS[question.pick]
    name = unknowns[0] if len(unknowns) == 1 else f"({', '.join(unknowns)})"
    name = written(question.measure) if question.measure else name
    pick = question.pick
    single = pick not in _PICKS and question.take == 1
    find = f"Найдите {pick_text(question)} {name}, при {'котором' if single else 'которых'}"
    text = f"{find} {class_text(question.wanted)}."
    if question.wanted == BAD:
        known = "Известно, что после неудачного первого хода Пети Ваня выиграл своим первым ходом."
        text = f"{known} {find} это возможно."
    if question.order:
        return f"{text} Сравнивайте их по {', затем по '.join(map(written, question.order))}."
    in_order = not single and pick in ("all", "min", "max", "minmax")
    return text + IN_ORDER * in_order
