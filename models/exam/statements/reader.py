"""From the text of a statement to a game file, its questions, and an account of both."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...errors import InputError
from ..files import parse_game
from .claims import Claims
from .conditions import Test
from .examples import Example
from .facts import Clause, Doubts, Fact, Unclear
from .parser import Parse, parse
from .questions import read_question
from .rules import LABELS, Rules
from .starts import Start
from .statement import MAX_LENGTH, NotUnderstood, Statement
from .words import Lexer
from .writing import Section, account, game_file

_MOST_READINGS = 60
_MOVES = ("moves", "jumps")
_TRAILING = ("format", "filler", "chatter", "blunder", "prefer")  # may follow their question
_EITHER = {"extreme", "take", "pick", "LETTER", "plural", "every"}  # in a question or its format


def read(text: str) -> Statement:
    if len(text) > MAX_LENGTH:
        raise NotUnderstood(f"текст длиннее {MAX_LENGTH} знаков: вставьте одну игру с её вопросами")
    lexer = Lexer(text)
    if not any(
        token.senses.keys() & {"ход", "выиграть", "выиграл", "стратегия"} for token in lexer.tokens
    ):
        raise NotUnderstood("это не похоже на условие игры: в тексте нет ни ходов, ни выигрыша")
    try:
        parsed = parse(lexer.text, lexer.tokens)
    except Unclear as refusal:
        raise NotUnderstood(refusal.cause) from None
    if parsed.stuck:
        so_far = _Reading(lexer.names, Doubts())
        with suppress(Unclear):
            so_far.read(parsed.clauses)
        raise so_far.refusal(parsed.stuck)
    (_, main), *rivals = _readings(lexer.names, parsed)
    different = {(x.game, x.questions): (clause, x) for clause, x in rivals}
    different.pop((main.game, main.questions), None)
    dropped = "; ".join(f"«{x}»" for x in dict.fromkeys(lexer.dropped))
    note = f"\nНе относится к условию: {dropped}." * bool(dropped)
    rivals = [(clause, replace(x, account=x.account + note)) for clause, x in different.values()]
    return replace(main, account=main.account + note, rivals=tuple(rivals))


def _readings(names: tuple[str, ...], parsed: Parse) -> list[tuple[str, Statement]]:
    """Every reading that makes a game, the likeliest first, each with the clause where it parts.

    Those after the first differ from it in one doubt. Until there is a first, each reading that
    gets further than all before it has its own alternatives tried.
    """
    waiting, furthest = [("", Doubts())], (-1, 0)
    readings: list[tuple[str, Statement]] = []
    refusal, tried = NotUnderstood(""), 0
    while waiting:
        clause, doubts = waiting.pop(0)
        reading = _Reading(names, doubts)
        outcome = reading.outcome(_untied(parsed, doubts))
        if isinstance(outcome, Statement):
            waiting = waiting if readings else [*doubts.alternatives(), *waiting]
            readings.append((clause, outcome))
        elif not readings and reading.progress > furthest:
            waiting, furthest = [*doubts.alternatives(), *waiting], reading.progress
            refusal = outcome
        if (tried := tried + 1) + len(waiting) > _MOST_READINGS:
            raise reading.refusal(Unclear("слишком многое можно понять по-разному", waiting[-1][0]))
    if not readings:
        raise refusal
    return readings


def _untied(parsed: Parse, doubts: Doubts) -> list[Clause]:
    """The clauses, with a doubt for each place that has a second parse."""
    clauses, free = [*parsed.clauses], len(parsed.clauses)
    for span, others in sorted(parsed.ties, key=lambda tie: -tie[0].stop):
        text = (others + parsed.clauses[span])[0].text
        if span.stop <= free and doubts.either(text, None, others) is not None:
            clauses[span], free = others, span.start
    return clauses


@dataclass
class _Group:
    """The clauses of one question, with any rules that stand before it."""

    heading: str = ""
    clauses: list[Clause] = field(default_factory=list)
    own: int | None = None  # where a heading parts the question from the rules before it

    def labelled(self, *labels: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.fact.label in labels]


def _groups(clauses: list[Clause]) -> list[_Group]:
    groups = [_Group()]
    for clause in clauses:
        label, group = clause.fact.label, groups[-1]
        if label == "chatter" and not clause.opens:
            raise Unclear("не удалось понять это место", clause.text)
        if label in ("ask", "format") and not (clause.fact.has("claim") or clause.fact.has("that")):
            # «Укажите наименьшее» asks about what is known, or else adds to the question before.
            label = "format" if group.labelled("ask") or not group.labelled("known") else "ask"
            if label != clause.fact.label and {x.label for x in clause.fact.parts} - _EITHER:
                raise Unclear("непонятно, к какому вопросу это относится", clause.text)
            clause = clause._replace(fact=clause.fact._replace(label=label))
        if group.labelled("ask") and label not in _TRAILING:
            if not clause.opens and label not in ("heading", "refer", "ask"):
                raise Unclear("непонятно, к какому вопросу это относится", clause.text)
            groups.append(group := _Group())
        unasked = group.labelled("known", "format", "" if group.labelled(*_MOVES) else "start")
        if label == "heading" and unasked and (len(groups) > 1 or group.labelled(*_MOVES)):
            raise Unclear("здесь нет вопроса", unasked[0].text)
        if label == "heading":
            group.heading = clause.fact.inner
            group.own = len(group.clauses) if group.labelled(*_MOVES) else None
        else:
            group.clauses.append(clause)
    return groups if groups[-1].clauses or len(groups) == 1 else groups[:-1]


class _Reading:
    """One way to read the clauses. `sections` grow as it goes, so a refusal can show them."""

    def __init__(self, names: tuple[str, ...], doubts: Doubts) -> None:
        self.names, self.doubts, self.first = names, doubts, 0
        self.sections: list[Section] = []
        self.rules = Rules(1, [], doubts)
        self.start = Start()
        self._unequal = False  # whether the heaps are said to differ
        self._least = 0  # stones in each heap, if the statement says so

    def outcome(self, clauses: list[Clause]) -> Statement | NotUnderstood:
        try:
            self.read(clauses)
            game = game_file(self.sections)
            parse_game(game)
        except Unclear as refusal:
            return self.refusal(refusal)
        except InputError as error:
            return self.refusal(Unclear(f"из условия не получается игра: {error}"))
        questions = tuple(section.asked for section in self.sections if section.asked)
        return Statement(game, questions, account(self.sections, self._movers))

    def refusal(self, unclear: Unclear) -> NotUnderstood:
        settings = dict(self.rules.settings)
        with suppress(Unclear):
            if self.start.heaps:
                settings |= {key: [x] for key, x in self.start.said(self.start.letters).items()}
        sections = self.sections or [Section(settings, None)]
        return NotUnderstood(unclear.cause, unclear.clause, game_file(sections))

    @property
    def progress(self) -> tuple[int, int]:
        return len(self.sections), len(self.rules.settings)

    @property
    def _movers(self) -> tuple[str, ...]:
        return self.names[::-1] if self.first else self.names

    def read(self, clauses: list[Clause]) -> None:
        groups = _groups(clauses)
        if not groups[0].labelled(*_MOVES, "end", "winner"):
            raise Unclear(
                "в тексте нет правил игры. Задания 20 и 21 опираются на задание 19: "
                "вставьте перед ними и его"
            )
        told = [_starts(group, self.doubts) for group in groups]
        moved = Start()  # as the last question that changed the start left it
        for index, (group, (common, own)) in enumerate(zip(groups, told, strict=True)):
            if index == 0 or group.labelled(*_MOVES):
                self.start, moved = common, Start()
                heaps = (x.heaps for starts in told[index:] for x in starts if x.heaps)
                self._read_rules(group, next(heaps, []))
            elif stray := group.labelled(*LABELS, "example"):
                raise Unclear(
                    "правила меняются посреди задания: повторите их целиком", stray[0].text
                )
            if not group.labelled("ask"):
                raise Unclear("в тексте нет вопроса", group.clauses[-1].text if index else "")
            clause = group.labelled("ask")[0]
            with clause.reading():
                to_first = any(
                    x.fact.values("NUMBER")[:1] in ([1], [19]) for x in group.labelled("refer")
                )
                if not own.heaps and moved.heaps and not to_first:
                    own = self.doubts.either(clause.text, own, moved)
                moved = own if own.heaps else moved
                self._read_question(group, own, clauses)

    def _read_rules(self, group: _Group, heaps: list[str]) -> None:
        count = len(heaps)
        colours: list[int] = []
        for clause in group.labelled("heaps"):
            with clause.reading() as fact:
                colours = [
                    x for part in fact.all("colours") for x in part.values("COLOUR")
                ] or colours
                told = len(colours) or fact.get("count")
                if told and count not in (0, told):
                    raise Unclear("в начальной позиции другое число куч")
                self._unequal |= fact.has("unequal")
                count, self._least = told or count, self._least or int(fact.has("least"))
        for clause in group.labelled("players"):
            if clause.fact.has("first"):
                self.first = clause.fact.get("first")
            if clause.fact.get("second") == self.first:
                raise Unclear("один игрок ходит и первым, и вторым", clause.text)
        for clause in group.labelled("start"):
            if any(x.inner != self.first for x in clause.fact.within("before")):
                raise Unclear("это не начало игры: первым ходит другой игрок", clause.text)
        examples = group.labelled("example")
        if examples and not examples[0].fact.has("marked"):
            raise Unclear("не удалось понять это место", examples[0].text)
        self.rules = Rules(count or 1, colours, self.doubts)
        self.rules.read(group.clauses)
        example = Example(self.rules, self.first)
        for clause in examples:
            with clause.reading() as fact:
                example.check(fact)

    def _read_question(self, group: _Group, own: Start, clauses: list[Clause]) -> None:
        clause = group.labelled("ask")[0]
        start = self._changed(clause, self.start, own)
        for fact in [x.fact for x in group.labelled("known", "ask")]:
            for inner in fact.within("start"):
                moved = Start()
                moved.read(inner)
                start = self._changed(clause, start, moved)
        if any(x.colours not in ([], self.rules.moves.colours) for x in (self.start, own)):
            raise Unclear("назовите цвета в том же порядке, что и в правилах")
        start = replace(start.fixed(), colours=self.rules.moves.colours)
        if self._unequal and len(start.heaps) == 2:
            start.tests["-".join(f"({x})" for x in start.heaps)] = [Test("!=", 0)]
        unknowns = start.letters + self.rules.thresholds
        for only in clause.fact.all("only"):
            start.restrict(unknowns[0] if len(unknowns) == 1 else "это", only)
        any_pair = clause.fact.has("total") or clause.fact.has("pair")
        if clause.fact.has("pair") and not any(x.fact.label == "start" for x in clauses):
            start.heaps = []  # a start inside another question was that question's alone
        if self.rules.heaps == 2 and any_pair and not start.heaps:
            start, unknowns = self._any_start(clause), ["K", "S"]
        if not start.heaps and self.rules.heaps == 1 and not unknowns:
            start.heaps = unknowns = [*{*clause.fact.values("LETTER")}]  # «найдите S» of one heap
        if len(start.heaps) != self.rules.heaps:
            raise Unclear("не сказано, сколько камней в каждой куче в начале игры")
        claims = Claims(self._movers, self.first, self.doubts, clause.text)
        claims.has_gifts = bool({"win-if", "misere"} & self.rules.settings.keys())
        claims.wins_unmoved = self.rules.counts_real_moves
        claims.blunder = next((x.fact for x in clauses if x.fact.label == "blunder"), None)
        heading = group.heading or str(len(self.sections) + 1)
        claims.about_strategy = heading in ("20", "21")
        settings = {key: [said] for key, said in start.said(unknowns).items()} | self.rules.settings
        asked = read_question(heading, group.clauses, start, unknowns, claims)
        barred = [x for part in group.clauses for x in part.fact.within("without")]
        if barred:  # «не используя умножение» can be told only of a win by one move
            settings["opening"] = self.rules.moves.said(without=barred[0])
            if barred[1:] or not asked.ask.endswith(":W1") or not settings["opening"]:
                raise Unclear("непонятно, на какие ходы распространяется запрет")
        self.sections.append(Section(settings, asked))

    def _changed(self, clause: Clause, start: Start, own: Start) -> Start:
        """The start with what one question changes in it. Its old bounds may or may not hold."""
        kept = {x: [*tests] for x, tests in start.tests.items()}
        if len(own.heaps) == 1 < len(start.heaps) and own.heaps[0].isdigit():  # the first alone
            own = Start(tests=own.tests | {start.heaps[0]: [Test("==", int(own.heaps[0]))]})
        if own.heaps and start.heaps not in ([], own.heaps):
            kept = {
                x: tests for x, tests in kept.items() if x in own.letters and x not in own.tests
            }
            kept = self.doubts.either(clause.text, kept, {}) if kept else kept
        for letter, tests in own.tests.items():
            kept[letter] = kept.get(letter, []) + tests
        return Start(own.heaps or [*start.heaps], kept)

    def _any_start(self, clause: Clause) -> Start:
        """Two heaps of any size, for «сколько камней могло быть в двух кучах»."""
        end = self.rules.end
        if end is None or end.tests[0].kind != ">=" or end.gauge not in ("sum", "any", "max"):
            raise Unclear("не сказано, сколько камней может быть в кучах")
        least = self._least or clause.fact.has("least") or self.doubts.either(clause.text, 1, 0)
        return Start(
            ["K", "S"], {x: [Test(">=", int(least)), end.tests[0].opposite()] for x in "KS"}
        )


def _starts(group: _Group, doubts: Doubts) -> tuple[Start, Start]:
    """What the group says of the start of the whole game, and of its own question alone."""
    common, own = Start(), Start()
    has_rules = bool(group.labelled(*_MOVES))
    for at, clause in enumerate(group.clauses):
        with clause.reading() as fact:
            if fact.label == "start":
                if _may_have_lost_signs(fact) and doubts.either(clause.text, False, True):
                    fact = _inclusive(fact)
                fixes = any("==" in span.values("SIGN") for span in fact.all("range"))
                local = (group.own is not None and at >= group.own) or (
                    fixes and not fact.has("heap")
                )
                (own if not has_rules or (local and common.heaps) else common).read(fact)
            elif fact.label in ("known", "ask") and not common.heaps + own.heaps:
                for inner in fact.within("start"):
                    if inner.has("position") or inner.has("heap"):
                        (common if has_rules else own).read(inner)
    return common, own


def _may_have_lost_signs(start: Fact) -> bool:
    """Copying from a PDF turns `1 ≤ S ≤ 49` into `1 < S < 49`."""
    return any(x.get("low") == 1 and x.values("SIGN") == ["<", "<"] for x in start.within("range"))


def _inclusive(fact: Fact) -> Fact:
    value = "<=" if fact.value == "<" else fact.value
    return Fact(fact.label, value, tuple(map(_inclusive, fact.parts)))
