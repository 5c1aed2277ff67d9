"""One reading of a statement's clauses: a game file, its questions, and an account of both."""

import re
from contextlib import suppress
from dataclasses import replace

from stonefield.models.errors import InputError, Message
from stonefield.models.exam.files import parse_game
from stonefield.models.exam.statements.meaning.claims import Claims
from stonefield.models.exam.statements.meaning.conditions import Test
from stonefield.models.exam.statements.meaning.examples import Example
from stonefield.models.exam.statements.meaning.groups import MOVES, Group, grouped, starts_of
from stonefield.models.exam.statements.meaning.questions import read_question
from stonefield.models.exam.statements.meaning.rules import LABELS, RulesReader
from stonefield.models.exam.statements.meaning.starts import Start
from stonefield.models.exam.statements.meaning.writing import Section, account, game_file
from stonefield.models.exam.statements.statement import NotUnderstood, Statement
from stonefield.models.exam.statements.syntax.facts import Clause, Doubts, Fact, Said, Unclear

_RULES_CHANGE = "правила меняются посреди задания: повторите их целиком"


class Reading:
    """One way to read the clauses. `sections` grow as it goes, so a refusal can show them."""

    def __init__(self, names: tuple[str, ...], doubts: Doubts) -> None:
        self.names, self.doubts, self.first = names, doubts, 0
        self.sections: list[Section] = []
        self.rules = RulesReader(1, [], doubts)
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
            cause = Message("из условия не получается игра: {cause}", cause=error)
            return self.refusal(Unclear(cause))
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
        groups = grouped(clauses)
        if not groups[0].labelled(*MOVES, "end", "winner"):
            raise Unclear(
                "в тексте нет правил игры. Задания 20 и 21 опираются на задание 19: "
                "вставьте перед ними и его"
            )
        told = [starts_of(group, self.doubts) for group in groups]
        moved = Start()  # as the last question that changed the start left it
        game = groups[0]  # the question that told the rules in force
        for index, (group, (common, own)) in enumerate(zip(groups, told, strict=True)):
            if index == 0 or group.labelled(*MOVES):
                if index and not group.is_whole_game():
                    raise Unclear(_RULES_CHANGE, group.labelled(*MOVES)[0].text)
                game, self.start, moved, self.first = group, common, Start(), 0
                heaps = (x.heaps for starts in told[index:] for x in starts if x.heaps)
                self._read_rules(group, next(heaps, []))
            elif stray := [x for x in group.clauses if self._changes_rules(x.fact)]:
                raise Unclear(_RULES_CHANGE, stray[0].text)
            if not group.labelled("ask"):
                raise Unclear("в тексте нет вопроса", group.clauses[-1].text if index else "")
            clause = group.labelled("ask")[0]
            with clause.reading():
                refers = [x.fact.values("NUMBER")[:1] for x in group.labelled("refer")]
                to_first = [1] in refers or [19] in refers
                if to_first and game.heading in ("2", "20"):
                    raise Unclear("в тексте несколько игр: вставьте одну")
                inherits = not own.heaps if moved.heaps else bool(refers and not own.tests)
                if inherits and not to_first:
                    own = self.doubts.either(clause.text, own, moved)
                moved = own if own.heaps or (index and not moved.heaps) else moved
                self._read_question(group, own, clauses)

    def _changes_rules(self, fact: Fact) -> bool:
        if fact.label == "players":
            return fact.has("misere") or fact.get("first") not in (None, self.first)
        if fact.label == "heaps":
            return fact.get("count") not in (None, self.rules.heaps)
        return fact.label in (*LABELS, "example")

    def _read_rules(self, group: Group, heaps: list[str]) -> None:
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
        told_first = any(x.fact.has("first") for x in group.labelled("players"))
        if self.names == ("Ваня", "Петя") and not told_first:  # against the exam's custom
            raise Unclear("не сказано, кто ходит первым")
        for clause in group.labelled("start"):
            if any(x.inner != self.first for x in clause.fact.within("before")):
                raise Unclear("это не начало игры: первым ходит другой игрок", clause.text)
        examples = group.labelled("example")
        if examples and not examples[0].fact.has("marked"):
            raise Unclear("не удалось понять это место", examples[0].text)
        self.rules = RulesReader(count or 1, colours, self.doubts)
        self.rules.read(group.clauses)
        example = Example(self.rules, self.first)
        for clause in examples:
            with clause.reading() as fact:
                example.check(fact)

    def _read_question(self, group: Group, own: Start, clauses: list[Clause]) -> None:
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
        for only in (y for x in group.labelled("known", "ask") for y in x.fact.all("only")):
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
        claims.has_gifts = self.rules.has_gifts
        claims.wins_unmoved = self.rules.counts_real_moves
        claims.blunder = next((x.fact for x in clauses if x.fact.label == "blunder"), None)
        heading = group.heading or str(len(self.sections) + 1)
        settings = {key: [said] for key, said in start.said(unknowns).items()} | self.rules.settings
        asked = read_question(heading, group.clauses, start, unknowns, claims)
        over = any(x for part in group.clauses for x in part.fact.within("over"))
        if over and self.rules.counts_real_moves and "counting" in settings:
            # «Ход, после которого игра закончилась» is no win by the rival's forced mistake.
            if re.search(r"[WL]\d", asked.ask):
                raise Unclear("непонятно, чей ход был последним")
            settings["counting"] = [Said("window", "победу приносит ход самого победителя")]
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
            sides = {test.kind for test in tests} & {"<=", ">="}
            kept[letter] = [x for x in kept.get(letter, []) if x.kind not in sides] + tests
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
