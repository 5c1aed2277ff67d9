"""One reading of a statement's clauses: a game file and its questions, with any gaps."""

from dataclasses import replace

from stonefield.models.errors import InputError
from stonefield.models.exam.files import parse_game
from stonefield.models.exam.players import PETYA_AND_VANYA, Players
from stonefield.models.exam.statements.meaning.claims import Claims
from stonefield.models.exam.statements.meaning.examples import Example
from stonefield.models.exam.statements.meaning.groups import Group, grouped, numbers_of, starts_of
from stonefield.models.exam.statements.meaning.questions import read_question
from stonefield.models.exam.statements.meaning.rules import LABELS, MOVES, RulesReader
from stonefield.models.exam.statements.meaning.sequels import check_sequel
from stonefield.models.exam.statements.meaning.starts import Start
from stonefield.models.exam.statements.meaning.writing import Section, game_file
from stonefield.models.exam.statements.statement import Asked, Gap, NotUnderstood, Statement
from stonefield.models.exam.statements.syntax.facts import Clause, Doubts, Fact, Unclear

_QUESTION = ("known", "ask")
_RULES_CHANGE = "правила меняются посреди задания: повторите их целиком"


class Reading:
    """One way to read the clauses. What it cannot read is a gap in `doubts`, and it goes on."""

    def __init__(self, players: Players, doubts: Doubts, clauses: list[Clause]) -> None:
        self.players, self.doubts, self.clauses, self.first = players, doubts, clauses, 0
        self.groups: list[Group] = []
        self.sections: list[Section] = []
        self.rules = RulesReader(1, [], doubts)
        self.start, self.game = Start(), Group()  # as told with the rules in force
        self._unasked: dict[str, str] = {}  # the questions that were not understood, with headings

    def outcome(self) -> Statement | NotUnderstood:
        gaps = self.doubts.gaps
        for clause in self.clauses:
            if clause.fact.has("gap"):
                with self.doubts.reading(clause.text):
                    raise clause.fact.get("gap")
        self.groups = grouped(self.clauses, self.doubts)
        self._read(self.groups)
        questions = tuple(section.asked for section in self.sections if section.asked)
        if not gaps:
            try:
                parse_game(game := game_file(self.sections, []))
                return Statement(game, questions, tuple(dict.fromkeys(self.doubts.customs)))
            except InputError as error:
                gaps.append(Unclear("из условия не получается игра: {cause}", cause=error))
        # After a gap, whatever is missing was most likely in it.
        told = {gap.clause: gap for gap in reversed(gaps)}
        firsts = [x for x in gaps if x is told[x.clause] and (x.clause or x is gaps[0])]
        marked = [Gap(x, x.clause, self._unasked.get(x.clause, "")) for x in firsts]
        return NotUnderstood(marked, game_file(self.sections, marked), questions)

    def _read(self, groups: list[Group]) -> None:
        with self.doubts.reading():
            if not groups[0].labelled(*MOVES, "end", "winner"):
                raise Unclear(
                    "в тексте нет правил игры. Задания 20 и 21 опираются на задание 19: "
                    "вставьте перед ними и его"
                )
        told = [starts_of(group, self.doubts, not groups[1:]) for group in groups]
        moved = Start()  # as the last question that changed the start left it
        for index, (group, number) in enumerate(zip(groups, numbers_of(groups), strict=True)):
            common, own = told[index]
            if index == 0 or group.is_whole_game():
                self.game, self.start, moved, told_in = group, common, Start(), number
                heaps = (x.heaps for starts in told[index:] for x in starts if x.heaps)
                self._read_rules(group, len(next(heaps, [])))
            else:
                changes = (x for x in group.clauses if self._changes_rules(x.fact))
                self.doubts.gaps += [Unclear(_RULES_CHANGE, x.text) for x in changes]
            settings, asked = dict(self.rules.settings), None
            players = self.players.swapped() if self.first else self.players
            settings["players"] = "" if players == PETYA_AND_VANYA else ", ".join(players)
            text = "".join(x.text for x in group.labelled("ask"))
            with self.doubts.reading(text or (group.clauses[-1].text if index else "")):
                self._check_references(group, number, told_in)
                fixed = {x for _, y in told[:index] if not y.heaps for x in y.tests}
                if fixed - own.tests.keys() and not own.heaps:  # «Пусть K = 5» may still hold
                    raise Unclear("повторите в этом вопросе его условия")
                carried = told[0][1] if group.refers_to_first else moved
                if carried.heaps and not own.heaps:
                    own = self.doubts.either(text, own, carried)
                moved = own if own.heaps else moved
                asked = self._read_question(str(number), group, own, settings)
            if text and not asked:
                self._unasked[text] = str(number)
            self.sections.append(Section(str(number), settings, asked))

    def _check_references(self, group: Group, number: int, told_in: int) -> None:
        """The question with this `number` must be about the game `told_in` that task."""
        to_first = group.refers_to_first
        to_earlier = to_first or any(x < told_in for x in group.referred_to)
        lacks_first = self.game.heading in (2, 20) and self.game.own is None
        if to_earlier and (lacks_first or self.game is not self.groups[0]):
            raise Unclear("в тексте несколько игр: вставьте одну")
        own = [] if self.game.own is None else self.game.clauses[self.game.own :]
        has_own_rules = any(x.fact.label in LABELS or x.fact.has("first") for x in own)
        if has_own_rules and group is not self.game and not to_first:
            raise Unclear("непонятно, действуют ли здесь правила из другого задания")
        if {*group.referred_to} - {1, 19, told_in, number - 1, number}:
            raise Unclear("повторите в этом вопросе его условия")

    def _changes_rules(self, fact: Fact) -> bool:
        if fact.label == "players":
            return fact.get("first") not in (None, self.first)
        if fact.label == "heaps":
            return fact.get("count") not in (None, self.rules.heaps)
        return fact.label in (*LABELS, "example")

    def _read_rules(self, group: Group, count: int) -> None:
        """`count` is the number of heaps in the start, or 0."""
        colours: list[int] = []
        for clause in group.labelled("heaps"):
            with self.doubts.reading(clause.text):
                named = [x for part in clause.fact.all("colours") for x in part.values("COLOUR")]
                colours = named or colours
                told = len(colours) or clause.fact.get("count")
                if told and count not in (0, told):
                    raise Unclear("в начальной позиции другое число куч")
                count = told or count
        with self.doubts.reading():
            self._read_turns(group)
        self.rules = RulesReader(count or 1, colours, self.doubts)
        self.rules.read(group.clauses)
        numbers = {x.value for x in group.within("NUMBER", *LABELS)}
        example, clauses = Example(self.rules, self.first, numbers), group.labelled("example")
        if clauses and not clauses[0].fact.has("marked"):
            self.doubts.gaps.insert(0, Unclear("не удалось понять это место", clauses[0].text))
        for clause in () if self.doubts.gaps else clauses:  # it cannot fit a part of the rules
            with self.doubts.reading(clause.text):
                example.check(clause.fact)

    def _read_turns(self, group: Group) -> None:
        told = [x for x in group.labelled("players") if x.fact.has("first")]
        self.first = told[0].fact.get("first") if told else 0
        for clause in told:
            if clause.fact.get("first") != self.first or clause.fact.get("second") == self.first:
                raise Unclear("один игрок ходит и первым, и вторым", clause.text)
        if self.first and self.players[0] == "Первый":  # and who is «второй игрок»?
            raise Unclear("один игрок ходит и первым, и вторым", told[0].text)
        if not told:
            cases = "WHO", "WHOM", "WHOSE"
            named = ([y.value for y in x.fact.parts if y.label in cases] for x in group.clauses)
            against_custom = [1, 0] in named or self.players.swapped() == PETYA_AND_VANYA
            if against_custom:
                raise Unclear("не сказано, кто ходит первым")
            self.doubts.customs.append("кто ходит первым, не сказано: это тот, кто назван первым")

    def _read_question(
        self, heading: str, group: Group, own: Start, settings: dict[str, str]
    ) -> Asked:
        """The group's question. What it says of its own game is added to the `settings`."""
        ask = next(iter(group.labelled("ask")), Clause(Fact(""), ""))
        start, unknowns = self._start_of(group, ask, own)
        with self.doubts.reading(ask.text if start.heaps else ""):
            settings |= start.settings(unknowns, *self._least(group, ask))
            if len(start.heaps) != self.rules.heaps:
                raise Unclear("не сказано, сколько камней в каждой куче в начале игры")
        for clause in group.labelled("start", *_QUESTION):
            if any(x.inner != self.first for x in clause.fact.within("before")):
                raise Unclear("это не начало игры: первым ходит другой игрок", clause.text)
        if not ask.text:
            raise Unclear("в тексте нет вопроса")
        if group.has("pronoun") and self.players.may_differ_in_gender:
            raise Unclear("непонятно, о ком из игроков речь")  # «он» may not be the last subject
        claims = self._claims(group, ask)
        unknowns = unknowns or ([] if start.heaps else [*{*ask.fact.values("LETTER")}])
        asked, wanted = read_question(heading, group.clauses, start, unknowns, claims)
        if self.sections:
            check_sequel([*zip(self.groups, self.sections, strict=False)], group, settings, asked)
        if group.has("finishes") and (self.rules.has_gifts or wanted != "W1"):  # «закончить игру»
            raise Unclear("непонятно, кто должен выиграть")
        _settle_counting(group, claims, asked, settings)
        if barred := group.within("without", *_QUESTION):  # «не используя умножение»
            moves = self.rules.moves
            left = [move for move in moves.moves if move not in moves.named(barred[0])]
            if barred[1:] or wanted != "W1" or not left:
                raise Unclear("непонятно, на какие ходы распространяется запрет")
            settings["opening"] = moves.formulas(left)
        return asked

    def _claims(self, group: Group, ask: Clause) -> Claims:
        """A reader of the group's claims, with what the rest of the statement says of play."""
        claims = Claims(self.first, self.doubts, ask.text)
        claims.about_strategy = self._is_about_strategy(group)
        claims.wins_unmoved = self.rules.wins_unmoved
        told = group if group is self.groups[-1] else group.before_ask
        here = any(x.within("flawless", "filler") for x in (told, self.game.before_ask))
        anywhere = any(x.fact.has("flawless") for x in self.clauses if x.fact.label == "filler")
        claims.flawless = self.doubts.either(ask.text, here, anywhere)
        claims.blunder = next((x.fact for x in self.clauses if x.fact.label == "blunder"), None)
        return claims

    def _is_about_strategy(self, group: Group) -> bool:
        """Tasks 20 and 21 are, unless they tell of one play: «выиграл», «это возможно».

        An author who elsewhere writes «выиграл … это возможно при любой игре» means no one play.
        """
        if group.heading not in (20, 21) or group.within("situation", "ask"):
            return False
        forced = (x for x in self.groups if x.within("that", "ask") and x.within("sure", "ask"))
        telling = () if any(x.within("past", "known") for x in forced) else ("past", "possible")
        return not group.has(*telling, "chance")

    def _start_of(self, group: Group, ask: Clause, own: Start) -> tuple[Start, list[str]]:
        """The start for one question, with its unknowns."""
        start = self._changed(ask, self.start, own)
        named: list[str] = []
        for inner in group.within("start", *_QUESTION):
            moved = Start()
            moved.read(inner)
            if named and moved.heaps not in ([], named):
                raise Unclear("в одном вопросе названы разные начальные позиции")
            named = moved.heaps or named
            start = self._changed(ask, start, moved)
        start = replace(start.fixed(), coloured=bool(self.rules.moves.colours))
        tells_start = ask.fact.has("LETTER") or group.has("position", "heap")
        borrows = ask.fact.has("pair") or not tells_start
        if borrows and not any(x.fact.label == "start" for x in self.clauses):
            start.heaps = []  # a start inside another question was that question's alone
        if self.rules.heaps == 2 and not start.heaps and any(map(ask.fact.has, ("total", "pair"))):
            start = self._any_start()
        if self.rules.heaps == 1 and not start.heaps and not self.rules.thresholds:
            start.heaps = [*{*ask.fact.values("LETTER")}]  # «найдите S» of one heap
        unknowns = start.letters + self.rules.thresholds
        for only in (x for y in group.labelled(*_QUESTION) for x in y.fact.all("only")):
            if len(unknowns) != 1 or ask.fact.has("total") or start.coloured:
                raise Unclear("непонятно, о каком из неизвестных спрашивают")
            start.restrict(unknowns[0], only)
        said = self._with_start(group)
        whole = said.within("whole", "heaps", "start") and not said.within("least", "heaps")
        signed = self.game.labelled("jumps") or (whole and not any(x.stones for x in self.clauses))
        if signed and {*start.letters} - start.tested_by(">="):
            raise Unclear("непонятно, может ли число стать отрицательным")
        if unknowns[1:] and group.has("for_all", "least"):
            raise Unclear("непонятно, о каком из неизвестных спрашивают")
        return start, unknowns

    def _with_start(self, group: Group) -> Group:
        """The group's clauses, after those that tell the game's heaps and start."""
        return Group(None, self.game.labelled("heaps", "start") + group.clauses)

    def _least(self, group: Group, ask: Clause) -> tuple[list[int], int]:
        """The least value that a word such as «натуральное» allows, and the one by default."""
        said = self._with_start(group)
        if said.within("least", "heaps") and said.within("shift", "start", *_QUESTION):
            raise Unclear("непонятно, к чему относится условие")  # «непустая куча» of S - 3
        if told := [x.value for x in said.within("least", "heaps", *_QUESTION)]:
            return [self.doubts.either(ask.text, *sorted(told, reverse=True))], 1
        any_heaps = not self.start.heaps and (ask.fact.has("total") or ask.fact.has("pair"))
        loose = any_heaps or said.within("whole", "start")
        return [], self.doubts.either(ask.text, 1, 0 if loose else 1)

    def _changed(self, clause: Clause, start: Start, own: Start) -> Start:
        """The start with what one question changes in it. Its old bounds may or may not hold."""
        heaps = own.heaps or [*start.heaps]
        changes, kept = [*zip(start.heaps, heaps, strict=False)], Start(heaps).letters
        if any(x in kept and x != y for x, y in changes) and any("+" in x for x in start.tests):
            raise Unclear("повторите в этом вопросе его условия")  # K + S, with S in another heap
        old = start.tests_for({x: y for x, y in changes if x not in kept})
        both = {x: old.get(x, []) + own.tests.get(x, []) for x in old | own.tests}
        anew = {x: old[x] for x in old if x in self.rules.thresholds or not own.heaps}
        replaced = {x: [*y] for x, y in (anew | own.tests).items()}
        return Start(heaps, self.doubts.either(clause.text, both, replaced))

    def _any_start(self) -> Start:
        """Two heaps of any size, for «сколько камней могло быть в двух кучах»."""
        end = self.rules.end
        if end is None or end.tests[0].kind != ">=" or end.gauge not in ("sum", "any", "max"):
            raise Unclear("не сказано, сколько камней может быть в кучах")
        return Start(["K", "S"], {x: [end.tests[0].opposite()] for x in "KS"})


def _settle_counting(group: Group, claims: Claims, asked: Asked, settings: dict[str, str]) -> None:
    """Where a move can lose on the spot, it must be plain whose move ends the game."""
    unclear = Unclear("непонятно, чей ход был последним")
    if group.has("over") and settings.get("counting") == "real":
        # «Ход, после которого игра закончилась» is no win by the rival's forced mistake.
        if claims.counts_moves:
            raise unclear
        settings["counting"] = "window"
    if "win-if" in settings and not claims.wins_unmoved:  # then a losing move counts as a win
        usual = asked.ask in ("min:BAD", "min:PLAY3")
        if group.has("made") or (claims.has_mistake and not usual):
            raise unclear
