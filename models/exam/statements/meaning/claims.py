"""What a question says about the players, as a class of positions such as `L2` or `BAD`."""

from dataclasses import dataclass, replace

from stonefield.models.exam.statements.syntax.facts import Doubts, Fact, Said, Unclear

_LETTERS = "WL"
_DEEPEST = 20


@dataclass(frozen=True)
class WinClaim:
    """The `player`, 0 for the one who moves first, wins by one of these `moves` of his, or by any.

    `manner` is "sure" against every defence, "lucky" after a mistake, and otherwise the bare verb:
    "wins", "can", "won", or "after" a move of which nothing is said. With `at_most`, the text
    counts the quicker wins in so many words.
    """

    player: int
    manner: str
    moves: frozenset[int] | None
    negated: bool = False
    at_most: bool = False


class Claims:
    """`names` are the players, the first to move first. `first` is his index among the tokens."""

    def __init__(self, names: tuple[str, ...], first: int, doubts: Doubts, clause: str) -> None:
        self.names, self.first, self.doubts, self.clause = names, first, doubts, clause
        self._careless = False  # whether both players may have erred
        self.about_strategy = False  # tasks 20 and 21 are, unless they tell of a mistake
        self.has_gifts = False  # whether a move can lose on the spot
        self.wins_unmoved = False  # whether the second player can win before he has moved
        self.blunder: Fact | None = None  # the statement's own definition of a bad move

    def said(self, facts: list[Fact], possible: bool) -> Said:
        """The class of all the claims. The question may ask when they are `possible`."""
        single = any(fact.get("mood") == "single" for fact in facts)
        claims = self._read([fact for fact in facts if fact.get("mood") != "single"], possible)
        wins = [x for x in claims if not x.negated and x.manner != "lucky"]
        lucky = [x for x in claims if not x.negated and x.manner == "lucky"]
        denials = [x for x in claims if x.negated]
        if len({x.player for x in wins}) > 1 or not wins + lucky:
            raise Unclear("непонятно, кто должен выиграть")
        parts = [self._forced(wins, denials, lucky)] if wins else []
        parts += [self._by_luck(claim) for claim in dict.fromkeys(lucky)]
        for claim in denials:
            if not wins or claim.manner == "lucky":
                formula, words = self._denied(claim)
                parts.append(Said(f"not {_bracketed(formula)}", f"неверно, что {words}"))
        if single:
            parts.append(self._by_one_move(parts, facts))
        formulas = [_bracketed(x) if len(parts) > 1 else x for x, _ in parts]
        return Said(" & ".join(formulas), ", и ".join(words for _, words in parts))

    def _read(self, facts: list[Fact], possible: bool) -> list[WinClaim]:
        claims: list[WinClaim] = []
        player, erred, moved = None, None, {}
        self._careless = any(fact.get("mood") == "careless" for fact in facts)
        for fact in (x for x in facts if x.get("mood") != "careless"):
            subjects = {self._player(x) for x in fact.all("subject")}
            player = subjects.pop() if subjects else player
            against = {self._player(x) for x in fact.within("against")}
            if player is None or subjects or player in against:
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
        for at, claim in enumerate(claims):
            if erred == 1 - claim.player and claim.manner != "sure":
                made = moved.pop(claim.player, None) if claim.moves is None else claim.moves
                claims[at] = replace(claim, manner="lucky", moves=made)
        lucky = any(x.manner == "lucky" for x in claims)
        if moved or ((erred is not None or self._careless) and not lucky):
            raise Unclear("непонятно, чем закончилась игра")
        if lucky and any(x for fact in facts for x in fact.within("ever")):
            raise Unclear("не сказано, каким ходом достигается победа")
        return [self._settled(x, claims, possible) for x in claims]

    def _claims(
        self, fact: Fact, player: int, before: list[WinClaim], gifted: bool
    ) -> list[WinClaim]:
        """What one claim says of the `player`. He is `gifted` if his opponent has just erred."""
        moves, at_most = _moves(fact, player)
        if moves and at_most and player and self.wins_unmoved:
            moves |= {0}
        if fact.has("likewise") and moves is None and before:  # «сделать это», «но не всегда»
            moves = before[-1].moves
        if any(fact.within("sooner")):  # «но не быстрее»
            told = [x.moves for x in before if x.player == player and x.moves]
            if not told or not fact.has("not") or max(told[-1]) < 2:
                raise Unclear("непонятно, быстрее какого хода")
            moves = frozenset([max(told[-1]) - 1])
        if fact.get("mood") == "choice":  # the loser picks between a quick loss and a slow one
            if player or moves not in (None, {1, 2}):
                raise Unclear("непонятно, из каких ходов выбирают")
            slow = moves or self.doubts.either(self.clause, frozenset([1, 2]), None)
            return [WinClaim(1, "sure", slow), WinClaim(1, "lucky", frozenset([1]))]
        if fact.has("loses"):
            if moves or not fact.has("sure") or any(map(fact.has, ("next", "after", "not"))):
                raise Unclear("непонятно, каким ходом выигрывает противник")
            return [WinClaim(1 - player, "sure", None)]
        if fact.has("ends") and self.has_gifts:
            raise Unclear("непонятно, кто выигрывает этим ходом")
        manner, negated = _manner(fact), fact.has("not")
        if (player, moves) == (0, {1}):
            if not negated and (gifted or fact.has("next") or fact.has("after")):
                if not any(fact.within("at_once")):
                    raise Unclear("первым ходом нельзя выиграть после хода противника")
                return [WinClaim(0, manner, frozenset([2]))]
            manner = "sure"  # nobody has moved yet
        elif negated and fact.precedes("sure", "not"):  # «при любой игре не может»
            manner = "lucky"
        elif negated and fact.has("regardless"):
            manner = self.doubts.either(self.clause, manner, "lucky")
        elif fact.has("depends") and moves and len(moves) == 1 and manner != "sure":
            manner = "lucky"
        if moves is None and fact.has("next"):  # «после любого хода»: at once, or in the end?
            moves = self.doubts.either(self.clause, frozenset([2 - player]), None)
        claims = [WinClaim(player, manner, moves, negated, at_most)]
        if moves and any(fact.within("exactly")) and min(moves) > 1:
            claims.append(WinClaim(player, "sure", frozenset([min(moves) - 1]), negated=True))
        return claims

    def _player(self, fact: Fact) -> int:
        if fact.has("ORDINAL"):
            return int(fact.inner) - 1
        return 0 if fact.inner == self.first else 1

    def _settled(self, claim: WinClaim, claims: list[WinClaim], possible: bool) -> WinClaim:
        """The claim with a bare verb read as "sure" or "lucky", as publishers mean it."""
        if claim.manner in ("sure", "lucky"):
            return claim
        moves, at_once = claim.moves, claim.moves == {1}
        forced = [
            x.moves
            for x in claims
            if (x.player, x.manner, x.negated) == (claim.player, "sure", False)
        ]
        by_custom = self.about_strategy and moves and not at_once and claim.manner != "after"
        replies = claim.player and moves and len(moves) == 1
        options = ["sure"]
        if claim.negated:
            options = ["sure", "lucky"] if at_once else options
        elif moves and claim.manner == "can" and any(x and moves < x for x in forced):
            options = ["lucky"] if at_once else ["sure", "lucky"]
        elif forced or by_custom:
            options = ["sure", "lucky"] if at_once and claim.manner == "can" else options
        elif moves is None and (possible or claim.manner != "wins"):
            raise Unclear("не сказано, каким ходом и при какой игре противника достигается победа")
        elif claim.manner == "won" and at_once and possible:
            options = ["lucky"]
        elif claim.manner == "won" or possible or (claim.manner != "wins" and replies):
            options = ["sure", "lucky"]
        return replace(claim, manner=self.doubts.either(self.clause, *options))

    def _forced(self, wins: list[WinClaim], denials: list[WinClaim], lucky: list[WinClaim]) -> Said:
        player = wins[0].player
        denied = [x for x in denials if x.player == player and x.manner == "sure"]
        if any(x.moves is None for x in denied):
            raise Unclear("условия противоречат друг другу")
        longest = max((max(x.moves or [_DEEPEST]) for x in wins), default=0)
        if any(x.player != player and (x.player or max(x.moves or [0]) > longest) for x in denials):
            raise Unclear("сказанное о проигрывающем ничего не добавляет: нет ли здесь опечатки?")
        slower = max((max(x.moves) for x in denied if x.moves), default=-1)
        if any(x.player == player and x.moves == {1} for x in lucky):
            slower = max(slower, 1)  # he needs a mistake to win at once
        listed = [x.moves for x in wins if x.moves]
        if not listed:
            formula, words = self._wins(player, None)
            if slower < 0:
                return Said(formula, words)
            quick = self._wins(player, self._up_to(player, slower)).formula
            return Said(
                f"{formula} & not {_bracketed(quick)}", f"{words}, но позже {slower}-го хода"
            )
        moves = frozenset(x for x in frozenset.intersection(*listed) if x > slower)
        if not moves:
            raise Unclear("условия противоречат друг другу")
        if slower < 0 and not any(x.at_most for x in wins):
            moves = self.doubts.either(self.clause, moves, frozenset([max(moves)]))
        said = self._wins(player, moves)
        if player and moves == {2} and slower < 0:  # «вторым ходом»: at the latest, or only?
            only = Said("L2 & not BAD", f"{said.words}, и никогда 1-м")
            return self.doubts.either(self.clause, said, only)
        return said

    def _wins(self, player: int, moves: frozenset[int] | None) -> Said:
        letter = _LETTERS[player]
        words = f"{self.names[player]} выигрывает при любой игре противника"
        if moves is None:
            return Said(letter, words)
        turns = " или ".join(f"{x}-м" for x in sorted(moves))
        later = " (раньше — не наверняка)" if min(moves) > 1 else ""
        return Said(
            "|".join(f"{letter}{x}" for x in sorted(moves)), f"{words} своим {turns} ходом{later}"
        )

    def _by_luck(self, claim: WinClaim) -> Said:
        winner = self.names[claim.player]
        if claim.player == 1 and claim.moves in ({1}, None):
            words = f"{winner} выигрывает 1-м ходом после неудачного хода противника"
            options = [Said("BAD", words)]
            if self.blunder:
                options.append(Said("BAD & not L1", f"{words}, у которого был ход лучше"))
            if self.blunder and not self.blunder.has("quicker"):
                options.append(Said("BAD & not L", f"{words}, который мог не проиграть"))
            return self.doubts.either(self.clause, *options)
        if claim.moves is None or 0 in claim.moves:
            raise Unclear("непонятно, кто и когда ошибся")
        turns = f"{winner} выигрывает {' или '.join(f'{x}-м' for x in sorted(claim.moves))} ходом"
        plays = "|".join(f"PLAY{2 * x - 1 + claim.player}" for x in sorted(claim.moves))
        played = Said(plays, f"{turns} хотя бы в одной партии")
        if self._careless or claim.moves == {2 - claim.player}:
            return played
        # Or else one mistake, at the first chance, and then a forced win.
        classes = "|".join(
            f"W{x - 1 + claim.player}" for x in sorted(claim.moves) if x + claim.player > 1
        )
        formula = f"some({classes})" if claim.player else f"some(some({classes}))"
        return self.doubts.either(
            self.clause, Said(formula, f"{turns} после неудачного хода противника"), played
        )

    def _by_one_move(self, parts: list[Said], facts: list[Fact]) -> Said:
        subjects = {
            self._player(x)
            for fact in facts
            if fact.get("mood") == "single"
            for x in fact.all("subject")
        }
        soonest = {"W1": "L0", "W2": "L1", "W3": "L2", "W": "L"}.get(parts[0].formula)
        if soonest is None or subjects - {0}:
            raise Unclear("непонятно, какой ход должен быть единственным")
        at_once = Said(f"one({soonest})", "такой ход у него ровно один")
        return self.doubts.either(
            self.clause, at_once, Said("one(L)", "выигрышный ход у него один")
        )

    def _denied(self, claim: WinClaim) -> Said:
        if claim.manner == "lucky":
            return self._by_luck(claim)
        return self._wins(claim.player, claim.moves and self._up_to(claim.player, max(claim.moves)))

    def _up_to(self, player: int, last: int) -> frozenset[int]:
        return frozenset(range(0 if player and self.wins_unmoved else 1, last + 1))


def _bracketed(formula: str) -> str:
    return f"({formula})" if "|" in formula else formula


def _manner(fact: Fact) -> str:
    if fact.has("own_moves") or (fact.has("he") and not fact.precedes("he", "subject")):
        raise Unclear("выигрыш при любом собственном ходе не читается")
    if fact.has("ends"):
        return "lucky" if fact.has("may") else "won"
    sure = fact.has("sure") or fact.get("mood") == "sure"
    if fact.has("by") and not fact.has("loses") and fact.has("not"):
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
    return "can" if fact.has("mood") else "wins"


def _moves(fact: Fact, player: int) -> tuple[frozenset[int] | None, bool]:
    """The numbers of the winner's last move, and whether they were given by an upper bound."""
    told = {_told(when, player) for when in fact.all("when")} or {(None, False)}
    if len(told) > 1:
        raise Unclear("здесь об одном и том же сказано по-разному")
    return told.pop()


def _told(when: Fact, player: int) -> tuple[frozenset[int] | None, bool]:
    if when.has("ever") or when.has("sooner"):
        return None, False
    if when.has("reply"):
        return frozenset([2 - player]), False
    numbers = when.values("nth") + when.values("count")
    if len({*numbers} & {*range(_DEEPEST + 1)}) < len(numbers):
        raise Unclear("такого числа ходов быть не может")
    if not when.has("op"):
        return frozenset(numbers), False
    bounded_above = when.has("not") if when.get("op") == ">" else not when.has("not")
    least = 2 if when.get("op") == "<" else 1
    if not bounded_above or numbers[0] < least:
        raise Unclear("число ходов должно быть ограничено сверху")
    last = numbers[0] if when.has("not") else numbers[0] - 1
    return frozenset(range(1, last + 1)), True
