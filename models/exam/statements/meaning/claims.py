"""What a question says about the players, as a class of positions such as `L2` or `BAD`."""

from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise

from stonefield.models.exam.statements.syntax.facts import Contradiction, Doubts, Fact, Unclear

_LETTERS = "WL"
_DEEPEST = 20
_OWN_CLAUSE = ("subject", "pronoun", "not", "finite")


@dataclass(frozen=True)
class WinClaim:
    """The `player`, 0 for the one who moves first, wins by one of these `moves` of his, or by any.

    `manner` is "sure" against every defence, "lucky" after a mistake, and otherwise the bare verb:
    "wins", "can", "could", "won", or "after" a move of which nothing is said. With `at_most`, the
    text counts the quicker wins in so many words.
    """

    player: int
    manner: str
    moves: frozenset[int] | None
    negated: bool = False
    at_most: bool = False


class Claims:
    """`first` is the index that the tokens give the player who moves first."""

    def __init__(self, first: int, doubts: Doubts, clause: str) -> None:
        self.first, self.doubts, self.clause = first, doubts, clause
        self.counts_moves = False  # whether the class has a forced win by a certain move
        self._careless = False  # whether both players may have erred
        self._guaranteed = False  # whether some win is said to be sure
        self._needs_luck = False  # whether a win at once is said to rest on the opponent
        self._strictly = False  # «только вторым ходом»
        self.about_strategy = False  # whether a win is a forced one where nothing is said
        self.has_gifts = False  # whether a move can lose on the spot
        self.wins_unmoved = False  # whether the second player can win before he has moved
        self.flawless = False  # whether the players are said to make no mistakes
        self.blunder: Fact | None = None  # the statement's own definition of a bad move

    def formula(self, facts: list[Fact], possible: bool) -> str:
        """The class of all the claims. The question may ask when they are `possible`."""
        single = any(fact.get("mood") == "single" for fact in facts)
        claims = self._read([fact for fact in facts if fact.get("mood") != "single"], possible)
        wins = [x for x in claims if not x.negated and x.manner != "lucky"]
        lucky = [x for x in claims if not x.negated and x.manner == "lucky"]
        denials = [x for x in claims if x.negated]
        if len({x.player for x in wins}) > 1 or not wins + lucky:
            raise Unclear("непонятно, кто должен выиграть")
        timed = {x.player for x in denials if x.moves}  # «выиграл после ошибки, но не сразу»
        if any(x.moves is None and x.player in timed for x in lucky):
            raise Unclear("не сказано, каким ходом достигается победа")
        parts = [self._forced(wins, denials, lucky)] if wins else []
        parts += [self._by_luck(claim) for claim in dict.fromkeys(lucky)]
        for claim in denials:
            if not wins or claim.manner == "lucky":
                parts.append(f"not {_bracketed(self._denied(claim))}")
        if single:
            parts.append(self._by_one_move(parts, facts))
        return " & ".join(map(_bracketed, parts)) if parts[1:] else parts[0]

    def _read(self, facts: list[Fact], possible: bool) -> list[WinClaim]:
        claims: list[WinClaim] = []
        player: int | None = None
        erred, moved = None, {}
        self._careless = any(fact.get("mood") == "careless" for fact in facts)
        self._guaranteed = any(fact.has("sure") and not fact.has("not") for fact in facts)
        whole = Fact("", parts=tuple(facts))
        of_a_choice = any(x.has("depends") or x.get("mood") == "choice" for x in facts)
        blundered = any(whole.within("blunders"))
        self._needs_luck = of_a_choice or blundered
        for before, fact in pairwise([Fact(""), *facts]):
            if fact.get("mood") == "careless":
                continue
            subjects = {self._player(x) for x in fact.all("subject")}
            previous, player = player, subjects.pop() if subjects else player
            against = {self._player(x) for x in fact.within("against")}
            # «Ваня выиграл после ошибки Пети, хотя он мог …»
            unnamed = fact.has("pronoun") or fact.get("mood") == "could"
            aside = (before.has("after") and unnamed) or before.get("mood") == "erred"
            either_one = aside and not fact.has("subject")
            # «как бы он ни ходил, Петя …»
            no_antecedent = fact.has("he") and player is not None and previous != 1 - player
            if before.has("not") and fact.has("joined") and not any(map(fact.has, _OWN_CLAUSE)):
                raise Unclear("непонятно, к чему относится «не»")  # «не может выиграть и …»
            if player in against:
                raise Contradiction("игрок не может играть против себя")
            if player is None or subjects or either_one or no_antecedent:
                raise Unclear("непонятно, о ком из игроков речь")
            if fact.get("mood") == "erred":
                if erred == 1 - player:
                    raise Unclear("непонятно, кто и когда ошибся")
                erred = player
            elif fact.get("mood") == "moved":
                moved[player] = _moves(fact, player)[0]
            else:
                claims += self._claims(fact, player, claims, erred == 1 - player)
        if self._careless:
            claims = [replace(x, manner="lucky") if x.manner == "won" else x for x in claims]
        gifts = [x for x in claims if erred == 1 - x.player and x.manner != "sure"]
        # «Ход, после которого …» may govern all that follows, which is then not said of the start.
        governed = [*dropwhile(lambda x: not x.has("whereupon"), facts)][1:]
        governs = governed[1:] and any(x.has("not") or x.get("mood") == "sure" for x in governed)
        if governs or gifts[1:] or any(x.negated for x in gifts):
            raise Unclear("непонятно, что здесь сказано об игре после ошибки")
        for claim in gifts:
            made = moved.pop(claim.player, None) if claim.moves is None else claim.moves
            claims[claims.index(claim)] = replace(claim, manner="lucky", moves=made)
        lucky = any(x.manner == "lucky" and x.player != erred for x in claims)
        verbless = any(x.has("likewise") and not x.has("sure") for x in facts)
        if lucky and (verbless or any(whole.within("exactly"))):  # «не первым, а вторым»
            raise Unclear("непонятно, что здесь сказано об игре после ошибки")
        if moved or ((erred is not None or self._careless) and not lucky):
            raise Contradiction("непонятно, чем закончилась игра")
        at_once = any(whole.within("once")) and not any(whole.within("ever"))
        if not at_once and any(x.manner == "lucky" and x.moves is None for x in claims):
            raise Unclear("не сказано, каким ходом достигается победа")
        claims = [self._settled(x, claims, possible) for x in claims]
        flawless = self.flawless and not blundered
        if flawless and any(x.manner == "lucky" and not x.negated for x in claims):
            raise Contradiction("непонятно, кто и когда ошибся")
        return claims

    def _claims(
        self, fact: Fact, player: int, before: list[WinClaim], gifted: bool
    ) -> list[WinClaim]:
        """What one claim says of the `player`. He is `gifted` if his opponent has just erred."""
        moves, at_most = _moves(fact, player)
        if moves and fact.has("enough") and not any(fact.within("exactly")):  # «хватит двух ходов»
            moves, at_most = frozenset(range(1, max(moves) + 1)), True
        if moves and at_most and player and self.wins_unmoved:
            moves |= {0}
        leans = (fact.has("likewise") or fact.has("meanwhile")) and not (before or gifted)
        if leans or (fact.has("such_one") and not fact.has("spelled")):  # «такая стратегия»
            raise Unclear("повторите в этом вопросе его условия")
        if fact.has("likewise") and before:  # «сделать это», «но не всегда»
            if before[-1].player != player and not fact.has("subject"):
                raise Unclear("непонятно, о ком из игроков речь")
            moves = moves or before[-1].moves
        if moves and 0 in moves and not self.wins_unmoved:
            raise Unclear("такого числа ходов быть не может")
        if any(fact.within("sooner")):  # «но не быстрее»
            told = [
                (max if x.at_most else min)(x.moves)
                for x in before
                if x.player == player and x.moves
            ]
            if not told or not fact.has("not") or told[-1] < 2:
                raise Unclear("непонятно, быстрее какого хода")
            moves = frozenset([told[-1] - 1])
        if fact.get("mood") == "choice":  # the loser picks between a quick loss and a slow one
            if player or moves not in (None, {1, 2}):
                raise Unclear("непонятно, из каких ходов выбирают")
            slow = moves or self.doubts.either(self.clause, frozenset([1, 2]), None)
            return [WinClaim(1, "sure", slow), WinClaim(1, "lucky", frozenset([1]))]
        if fact.has("loses"):
            if moves or not fact.has("sure") or any(map(fact.has, ("next", "after", "not"))):
                raise Unclear("непонятно, каким ходом выигрывает противник")
            return [WinClaim(1 - player, "sure", None)]
        if self.has_gifts and (fact.has("ends") or (fact.has("of_game") and fact.has("after"))):
            raise Unclear("непонятно, кто выигрывает этим ходом")
        if (fact.has("of_game") and moves not in (None, {1})) or (fact.has("ends") and at_most):
            raise Unclear("непонятно, считаются ходы победителя или обоих игроков")
        manner, negated = _manner(fact), fact.has("not")
        if not negated and (any(fact.within("nor")) or any(fact.within("both"))):
            raise Unclear("непонятно, каким ходом достигается победа")  # «и первым, и вторым»
        if negated and (fact.has("after") or fact.has("depends")):  # at some move, or at all?
            raise Unclear("непонятно, что здесь сказано об игре после ошибки")
        secured = fact.has("secures") and moves == {1} and not negated
        held_then = fact.precedes("when", "holds") or (
            fact.has("holds") and any(fact.within("since"))
        )
        afterwards = any(fact.within("later")) and not (fact.has("ends") or fact.has("past"))
        if secured or held_then or afterwards:
            raise Unclear("непонятно, этим ходом выигрывают или только обеспечивают победу")
        if player and any(x.has("reply") for x in fact.all("after")):
            raise Unclear("непонятно, после какого хода достигается победа")
        if negated and fact.has("past") and any(x.player == player for x in before):
            raise Unclear("непонятно, чем закончилась игра")  # «мог выиграть, но не выиграл»
        if fact.has("may") and (
            self.about_strategy or fact.has("himself")
        ):  # «может завершить игру вторым ходом»
            manner = self.doubts.either(self.clause, manner, "sure")
        if negated and fact.has("past") and self.doubts.either(self.clause, False, True):
            return []  # «Петя не выиграл» may tell only of how that play went
        own_play = fact.has("whoever") and moves == {1} and not negated  # his is the only move
        if (fact.has("unowned") or own_play) and not player:
            raise Unclear("непонятно, при любом чьём ходе")
        answers = gifted or any(map(fact.has, ("next", "after", "against")))
        if any(fact.within("reply")) and not (player or answers):
            raise Unclear("непонятно, после какого хода достигается победа")
        unforced = manner in ("won", "could", "lucky") and not self._guaranteed
        of_one_play = (player, moves) == (0, {1}) and unforced
        if self.wins_unmoved and not negated and (of_one_play or any(fact.within("at_once"))):
            raise Unclear("непонятно, чей ход был последним")
        self._strictly |= any(fact.within("strictly")) and not negated
        if (player, moves) == (0, {1}):
            at_once, replies = (
                any(fact.within("at_once")),
                gifted or fact.has("next") or fact.has("after"),
            )
            if at_once and replies and not negated:
                return [WinClaim(0, manner, frozenset([2]))]
            if (replies and not negated) or (at_once and answers):
                raise Unclear("первым ходом нельзя выиграть после хода противника")
            manner = "sure"  # nobody has moved yet
        elif (
            negated and fact.precedes("sure", "not") and not fact.has("correct")
        ):  # «при любой игре не может»
            twice = fact.all("sure")[1:]  # «при любой игре не может гарантированно»
            manner = self.doubts.either(self.clause, "lucky", manner if twice else "lucky")
        elif negated and fact.has("regardless"):
            manner = self.doubts.either(self.clause, manner, "lucky")
        elif fact.has("depends") and not (moves and len(moves) > 1) and manner != "sure":
            manner = "lucky"
        if moves is None and fact.has("next") and not fact.has("plan"):  # at once, or in the end?
            moves = self.doubts.either(self.clause, frozenset([2 - player]), None)
        claims = [WinClaim(player, manner, moves, negated, at_most)]
        if (player, moves) == (1, {1, 2}) and fact.has("depends"):  # must both be possible?
            claims += self.doubts.either(self.clause, [], [WinClaim(1, "lucky", frozenset([1]))])
        if moves and any(fact.within("exactly")) and min(moves) > 1:
            claims.append(WinClaim(player, "sure", frozenset([min(moves) - 1]), negated=True))
        return claims

    def _player(self, fact: Fact) -> int:
        if fact.has("ORDINAL"):
            if fact.inner not in (1, 2):
                raise Unclear("игроков должно быть двое")
            return int(fact.inner) - 1
        return 0 if fact.inner == self.first else 1

    def _settled(self, claim: WinClaim, claims: list[WinClaim], possible: bool) -> WinClaim:
        """The claim with a bare verb read as "sure" or "lucky", as publishers mean it."""
        if claim.manner in ("sure", "lucky"):
            return claim
        moves, at_once = claim.moves, claim.moves == {1}
        own = [x for x in claims if x.player == claim.player]
        forced = [x.moves for x in own if x.manner == "sure" and not x.negated]
        by_custom = self.about_strategy and moves and not at_once and claim.manner != "after"
        replies = claim.player and moves and len(moves) == 1
        unsure = replies or not any(x.negated for x in own)  # «но не сразу» speaks of strategies
        can, could = claim.manner in ("can", "could"), claim.manner == "could"
        options = ["sure"]
        if claim.negated:
            options = ["sure", "lucky"] if at_once or could else options
        elif moves and can and any(x and moves < x for x in forced):
            options = ["lucky"] if at_once else ["sure", "lucky"]
        elif forced:
            one_play = (at_once and can) or could or possible or claim.manner == "won"
            options = ["sure", "lucky"] if one_play else options
        elif by_custom:
            self.doubts.customs.append(
                "в заданиях 20 и 21 выигрывать нужно при любой игре противника"
            )
        elif moves is None and (possible or claim.manner != "wins"):
            raise Unclear("не сказано, каким ходом и при какой игре противника достигается победа")
        elif claim.manner == "won" and at_once and possible and not self.flawless:
            options = ["lucky"]
        elif could or possible or claim.manner == "won" or (claim.manner != "wins" and unsure):
            options = ["sure", "lucky"]
        return replace(claim, manner=self.doubts.either(self.clause, *options))

    def _forced(self, wins: list[WinClaim], denials: list[WinClaim], lucky: list[WinClaim]) -> str:
        player = wins[0].player
        denied = [x for x in denials if x.player == player and x.manner == "sure"]
        if any(x.moves is None for x in denied):
            raise Contradiction("условия противоречат друг другу")
        longest = max((max(x.moves or [_DEEPEST]) for x in wins), default=0)
        if any(x.player != player and (x.player or max(x.moves or [0]) > longest) for x in denials):
            raise Unclear("сказанное о проигрывающем ничего не добавляет: нет ли здесь опечатки?")
        slower = max((max(x.moves) for x in denied if x.moves), default=-1)
        if any(x.player == player and x.moves == {1} for x in lucky):
            unforced = max(slower, 1)
            slower = self.doubts.either(
                self.clause, unforced, unforced if self._needs_luck else slower
            )
        # «Не может выиграть вторым ходом» may or may not bar the first.
        barred = self._up_to(player, slower)
        if slower >= longest > 1:  # «первым или вторым, но не всегда вторым»
            raise Unclear("непонятно, каким ходом достигается победа")
        if slower > 1:
            named = frozenset().union(*(x.moves or () for x in denied), self._up_to(player, 0))
            barred = self.doubts.either(self.clause, barred, named)
        listed = [x.moves for x in wins if x.moves]
        if not listed:
            quick = f" & not {_bracketed(self._wins(player, barred))}" if barred else ""
            return _LETTERS[player] + quick
        moves = frozenset.intersection(*listed) - barred
        if not moves:
            raise Contradiction("условия противоречат друг другу")
        if slower < 0 and not any(x.at_most for x in wins):
            moves = self.doubts.either(self.clause, moves, frozenset([max(moves)]))
        if 0 < slower < min(moves) - 1:  # «не за один ход, но за три»
            moves = self.doubts.either(
                self.clause, moves, frozenset(range(slower + 1, max(moves) + 1))
            )
        if player and moves == {2} and (slower < 0 or self._strictly):  # at the latest, or only?
            return self.doubts.either(self.clause, self._wins(player, moves), "L2 & not BAD")
        return self._wins(player, moves)

    def _wins(self, player: int, moves: frozenset[int] | None) -> str:
        if moves is None:
            return _LETTERS[player]
        self.counts_moves = True
        return "|".join(f"{_LETTERS[player]}{x}" for x in sorted(moves))

    def _by_luck(self, claim: WinClaim) -> str:
        if claim.player == 1 and claim.moves in ({1}, None):
            if claim.moves is None:
                self.doubts.customs.append("каким ходом достигнута победа, не сказано: первым")
            options = ["BAD", "BAD & not L1"] if self.blunder else ["BAD"]
            if self.blunder and not self.blunder.has("quicker"):
                options.append("BAD & not L")
            return self.doubts.either(self.clause, *options)
        if claim.moves is None or 0 in claim.moves or (self.blunder and not self._careless):
            raise Unclear("непонятно, кто и когда ошибся")
        plays = "|".join(f"PLAY{2 * x - 1 + claim.player}" for x in sorted(claim.moves))
        if self._careless or claim.moves == {2 - claim.player}:
            return plays
        # Or else one mistake, at the first chance, and then a forced win.
        classes = "|".join(
            f"W{x - 1 + claim.player}" for x in sorted(claim.moves) if x + claim.player > 1
        )
        formula = f"some({classes})" if claim.player else f"some(some({classes}))"
        self.counts_moves = True
        return self.doubts.either(self.clause, formula, plays)

    def _by_one_move(self, parts: list[str], facts: list[Fact]) -> str:
        singles = (fact for fact in facts if fact.get("mood") == "single")
        subjects = {self._player(x) for fact in singles for x in fact.all("subject")}
        soonest = {"W1": "L0", "W2": "L1", "W3": "L2", "W": "L"}.get(parts[0])
        if soonest is None or subjects - {0}:
            raise Unclear("непонятно, какой ход должен быть единственным")
        return self.doubts.either(self.clause, f"one({soonest})", "one(L)")

    def _denied(self, claim: WinClaim) -> str:
        if claim.manner == "lucky":
            return self._by_luck(claim)
        if claim.moves is None:
            return self._wins(claim.player, None)
        named = claim.moves | self._up_to(claim.player, 0)
        barred = self.doubts.either(self.clause, self._up_to(claim.player, max(named)), named)
        return self._wins(claim.player, barred)

    def _up_to(self, player: int, last: int) -> frozenset[int]:
        return frozenset(range(0 if player and self.wins_unmoved else 1, last + 1))


def _bracketed(formula: str) -> str:
    return f"({formula})" if "|" in formula else formula


def _manner(fact: Fact) -> str:
    if fact.has("own_moves") or (fact.has("he") and not fact.precedes("he", "subject")):
        raise Unclear("выигрыш при любом собственном ходе не читается")
    sure = fact.has("sure") or fact.get("mood") == "sure"
    if fact.has("ends") and not sure:
        return "lucky" if fact.has("may") else "won"
    if fact.has("by") and not fact.has("loses") and (fact.has("not") or fact.has("past")):
        raise Unclear("непонятно, чья игра здесь правильная")
    if after := fact.one("after"):
        if sure or after.get("nth") not in (None, 1):
            raise Unclear("непонятно, выигрыш здесь вынужденный или после ошибки")
        if after.has("bad") or fact.has("past"):
            return "lucky"
        if not fact.has("when"):
            raise Unclear("не сказано, каким ходом достигается победа")
        return "after"
    if sure:
        return "sure"
    if fact.has("past"):
        return "won"
    if fact.has("chance"):
        return "could"
    return "can" if fact.has("mood") else "wins"


def _moves(fact: Fact, player: int) -> tuple[frozenset[int] | None, bool]:
    """The numbers of the winner's last move, and whether they were given by an upper bound."""
    told = {_told(when, player) for when in fact.all("when")} or {(None, False)}
    if len(told) > 1:
        raise Contradiction("здесь об одном и том же сказано по-разному")
    return told.pop()


def _told(when: Fact, player: int) -> tuple[frozenset[int] | None, bool]:
    if when.has("ever") or when.has("sooner"):
        return None, False
    if when.has("reply"):
        return frozenset([2 - player]), False
    numbers = when.values("nth") + when.values("count")
    if when.has("span"):
        numbers = [*range(numbers[0], min(numbers[1], _DEEPEST + 1) + 1)] or [-1]
    if len({*numbers} & {*range(_DEEPEST + 1)}) < len(numbers):
        raise Unclear("такого числа ходов быть не может")
    if when.has("at_most") and not when.has("strictly"):  # «в течение двух ходов»
        return frozenset(range(1, max(numbers) + 1)), True
    if not when.has("op"):
        return frozenset(numbers), False
    bounded_above = when.has("not") if when.get("op") == ">" else not when.has("not")
    least = 2 if when.get("op") == "<" else 1
    if not bounded_above or numbers[0] < least:
        raise Unclear("число ходов должно быть ограничено сверху")
    last = numbers[0] if when.has("not") else numbers[0] - 1
    return frozenset(range(1, last + 1)), True
