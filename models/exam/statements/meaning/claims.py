"""What a question says about the players, as a class of positions such as `L2` or `BAD`."""

from dataclasses import dataclass, replace
from itertools import pairwise

from stonefield.models.exam.statements.syntax.facts import Contradiction, Doubts, Fact, Unclear

_LETTERS = "WL"
_DEEPEST = 20
_WHO = "непонятно, о ком из игроков речь"
_WHICH_MOVE = "не сказано, каким ходом достигается победа"
_AFTER_A_MISTAKE = "непонятно, что здесь сказано об игре после ошибки"


@dataclass(frozen=True)
class WinClaim:
    """The `player`, 0 for the one who moves first, wins by one of these `moves` of his, or by any.

    `manner` is "sure" against every defence, "lucky" after a mistake, and otherwise the bare verb:
    "wins", "can", "could" or "won". With `at_most`, the text itself counts the quicker wins.
    """

    player: int
    manner: str
    moves: frozenset[int] | None
    negated: bool = False
    at_most: bool = False


_AT_ONCE = WinClaim(1, "lucky", frozenset([1]))


class Claims:
    """`first` is the index that the tokens give the player who moves first."""

    def __init__(self, first: int, doubts: Doubts, clause: str) -> None:
        self.first, self.doubts, self.clause = first, doubts, clause
        self.counts_moves = False  # whether the class has a forced win by a certain move
        self.has_mistake = False  # whether the class has a win by luck
        self.about_strategy = False  # whether a win is a forced one where nothing is said
        self.wins_unmoved = False  # whether the second player can win before he has moved
        self.flawless = False  # whether the players are said to make no mistakes
        self.blunder: Fact | None = None  # the statement's own definition of a bad move
        self._guaranteed = False  # whether some win is said to be sure
        self._needs_luck = False  # whether a win at once is said to rest on the opponent
        self._strictly = False  # «только вторым ходом»

    def formula(self, facts: list[Fact], possible: bool) -> str:
        """The class of all the claims. The question may ask when they are `possible`."""
        claims = self._read(facts, possible)
        wins = [x for x in claims if not x.negated and x.manner != "lucky"]
        lucky = [*dict.fromkeys(x for x in claims if not x.negated and x.manner == "lucky")]
        denials = [x for x in claims if x.negated]
        if len({x.player for x in wins}) > 1 or not wins + lucky:
            raise Unclear("непонятно, кто должен выиграть")
        if len({(x.player, x.moves) for x in denials}) < len(denials):
            raise Unclear(_WHO)
        timed = {x.player for x in claims if x.moves}  # «выиграл после ошибки, но не сразу»
        longer = any(max(x.moves or [0]) > 1 for x in claims)
        if any(x.moves is None and (longer or x.player in timed) for x in lucky):
            raise Unclear(_WHICH_MOVE)
        # In «первым ходом Петя не выигрывает, а Ваня выигрывает», the move is said of both.
        if any(x.moves is None for x in denials) or (denials and {x.player for x in wins} - timed):
            raise Unclear(_WHICH_MOVE)
        if lucky[1:] or (claims[1:] and any(map(_is_late, lucky))):
            raise Unclear(_AFTER_A_MISTAKE)
        parts = [self._forced(wins, denials, lucky)] if wins else []
        parts += map(self._by_luck, lucky)
        parts += [self._denied(x) for x in denials if not wins or x.manner == "lucky"]
        return " & ".join(map(_bracketed, parts)) if parts[1:] else parts[0]

    def _read(self, facts: list[Fact], possible: bool) -> list[WinClaim]:
        claims: list[WinClaim] = []
        player: int | None = None
        self._guaranteed = any(fact.has("sure") and not fact.has("not") for fact in facts)
        blundered = any(x for fact in facts for x in fact.within("blunders"))
        self._needs_luck = blundered or any(x.get("mood") == "choice" for x in facts)
        for before, fact in pairwise([Fact(""), *facts]):
            player = self._subject(before, fact, player)
            # «Но не первым» needs a move before it, and «на втором ходу у него есть …» is no start.
            if fact.has("early") or (any(fact.within("verbless")) and not before.has("when")):
                raise Unclear(_WHICH_MOVE)
            if fact.has("sooner"):  # «…, но не может выиграть раньше»
                fact = _sooner(fact, claims, player)
            claims += self._claims(fact, player)
        vague = any(x.moves is None and x.manner not in ("sure", "lucky") for x in claims)
        claims = [self._settled(x, claims, possible) for x in claims]
        lucky = any(x.manner == "lucky" and not x.negated for x in claims)
        # «…, и он выигрывает» and «не выигрывает, а ошибается» may tell of that one play.
        untold = any(x.has("verbless") or (x.has("not") and not x.has("mood")) for x in facts)
        if lucky and (vague or untold):
            raise Unclear(_AFTER_A_MISTAKE)
        timed = {x.player for x in claims if x.moves and x.manner == "sure"}
        untimed = {x.player for x in claims if x.moves is None and x.manner == "sure"} - timed
        if blundered and any(x.manner == "lucky" and x.player in untimed for x in claims):
            raise Unclear(_WHICH_MOVE)  # the move after the mistake may be meant for both
        if lucky and self.flawless and not blundered:
            raise Contradiction("непонятно, кто и когда ошибся")
        return claims

    def _subject(self, before: Fact, fact: Fact, previous: int | None) -> int:
        """The player that a claim is about. The one `before` it was about the `previous`."""
        if before.has("story"):  # what follows may be said of the position after the mistake
            raise Unclear(_AFTER_A_MISTAKE)
        if fact.has("unparted") and not (fact.has("not") or before.has("not")):
            raise Unclear("непонятно, где кончается одно условие и начинается другое")
        subjects = {self._player(x) for x in fact.all("subject")}
        player = min(subjects, default=previous)
        against = {self._player(x) for x in fact.within("against")}
        if player in against:
            raise Contradiction("игрок не может играть против себя")
        another = player != previous and (fact.has("pronoun") or fact.has("implied"))
        if player is None or len(subjects) > 1 or another:
            raise Unclear(_WHO)
        # «Ваня выиграл после ошибки Пети, но он мог …»
        unnamed = any(map(fact.has, ("pronoun", "chance", "was", "not")))
        unnamed |= any(before.within("by_verb"))
        if before.has("after") and unnamed and not subjects:
            raise Unclear(_WHO)
        if before.has("after") and not (against or fact.has("not") or fact.has("chance")):
            raise Unclear(_AFTER_A_MISTAKE)
        # The opponent of «при любом его ходе Ваня …» and «но ошибся, и Ваня …» was named before.
        leans = fact.has("he") or (fact.has("story") and not against)
        if (leans and previous != 1 - player) or fact.precedes("subject", "he"):
            raise Unclear(_WHO)
        return player

    def _claims(self, fact: Fact, player: int) -> list[WinClaim]:
        """What one claim says of the `player`."""
        moves, at_most = self._moves(fact, player)
        if fact.get("mood") == "choice":  # the loser picks between a quick loss and a slow one
            if player or moves not in (None, {1, 2}):
                raise Unclear("непонятно, из каких ходов выбирают")
            slow = moves or self.doubts.either(self.clause, frozenset([1, 2]), None)
            return [WinClaim(1, "sure", slow), _AT_ONCE]
        manner, negated = _manner(fact), fact.has("not")
        of_one_play = manner in ("won", "could") and not (self._guaranteed or negated)
        if self.wins_unmoved and of_one_play:
            raise Unclear("непонятно, чей ход был последним")
        if _may_count_from_elsewhere(fact, player, moves):
            raise Unclear(_WHICH_MOVE)
        if not player and _follows(fact) and any(fact.within("at_once")):
            moves = frozenset([2])  # Petya's reply to Vanya's move
        elif (player, moves) == (0, {1}):
            self._check_opening(fact)
            manner = "sure"  # nobody has moved yet
        elif negated and _may_be_never(fact):
            manner = self.doubts.either(self.clause, manner, "lucky")  # not always, or never?
        strictly, counted = (any(fact.within(x)) for x in ("strictly", "count"))
        exact = fact.has("verbless") or any(fact.within("ordinal"))  # «2 ходом»
        self._strictly |= strictly and not negated
        if moves and negated and counted and not (strictly or exact):
            moves = self._up_to(player, max(moves))  # «не может за два хода»
        claim = WinClaim(player, manner, moves, negated, at_most)
        if not fact.has("depends"):
            return [claim]
        if not moves or len(moves) < 2:
            raise Unclear(_WHICH_MOVE)
        quick = [_AT_ONCE] if (player, moves) == (1, {1, 2}) else []  # must each move be possible?
        return [claim, *self.doubts.either(self.clause, [], quick)]

    def _check_opening(self, fact: Fact) -> None:
        """A win by the game's first move follows no other."""
        at_once, negated = any(fact.within("at_once")), fact.has("not")
        follows = _follows(fact) or fact.has("whoever") or fact.has("later")
        if at_once or any(fact.within("count")):  # «при любом ответе, в один ход»
            follows |= any(map(fact.has, ("against", "he", "regardless")))
        if follows and (at_once or not negated or fact.has("later")):
            raise Unclear("первым ходом нельзя выиграть после хода противника")

    def _moves(self, fact: Fact, player: int) -> tuple[frozenset[int] | None, bool]:
        """The numbers of the winner's last move, and whether they were given by an upper bound."""
        told = {_told(when) for when in fact.all("when")}
        if not told:
            return None, False
        if len(told) > 1:
            raise Contradiction("здесь об одном и том же сказано по-разному")
        moves, at_most = told.pop()
        if 0 in moves and not self.wins_unmoved:
            raise Unclear("такого числа ходов быть не может")
        if self.wins_unmoved and any(fact.within("at_once")) and not fact.has("not"):
            raise Unclear("непонятно, чей ход был последним")
        of_the_game = any(fact.within("ply")) and not any(fact.within("his"))  # «на втором ходу»
        if of_the_game and all(x % 2 != player for x in moves):
            moves = self.doubts.either(self.clause, moves, frozenset((x + 1) // 2 for x in moves))
        return self._up_to(player, max(moves)) if at_most else moves, at_most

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
        by_custom = self.about_strategy and moves and not at_once
        replies = claim.player and moves and len(moves) == 1
        unsure = replies or not any(x.negated for x in own)  # «но не сразу» speaks of strategies
        can, could = claim.manner in ("can", "could"), claim.manner == "could"
        options = ["sure"]
        if not claim.negated and any(x.manner == "lucky" and x.moves == moves for x in own):
            options = ["lucky", "sure"]  # the question repeats what is known
        elif claim.negated:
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
        """A win against any play. What is denied must leave just its slowest move."""
        player, listed = wins[0].player, {x.moves for x in wins if x.moves}
        if any(x.player != player and (x.player or x.moves != {1}) for x in denials):
            raise Unclear("сказанное о проигрывающем ничего не добавляет: нет ли здесь опечатки?")
        own = [x.moves for x in denials if x.player == player and x.manner == "sure" and x.moves]
        denied = frozenset().union(*own)
        if player and _AT_ONCE in lucky and not denied:
            slow = self._needs_luck or self.doubts.either(self.clause, True, False)
            denied = frozenset([1] if slow else [])  # a win that rests on a mistake is not forced
        quicker = self._up_to(player, max(denied, default=-1))
        if not listed:
            if quicker - denied - {0} or (denied and self.wins_unmoved and not player):
                raise Unclear(_WHICH_MOVE)  # «не вторым» may or may not bar the first
            barred = f" & not {_bracketed(self._wins(player, quicker))}" if denied else ""
            return _LETTERS[player] + barred
        moves = listed.pop()
        last = max(moves)
        if moves <= denied:
            raise Contradiction("условия противоречат друг другу")
        leaves_last = not denied or (max(denied) == last - 1 and moves - denied <= {0, last})
        if listed or not leaves_last or (self._strictly and last > 2):
            raise Unclear("непонятно, каким ходом достигается победа")
        if denied:
            moves = frozenset([last])
        elif not any(x.at_most for x in wins):
            moves = self.doubts.either(self.clause, moves, frozenset([last]))
        if player and moves == {2} and (not denied or self._strictly):  # at the latest, or only?
            return self.doubts.either(self.clause, self._wins(player, moves), "L2 & not BAD")
        return self._wins(player, moves)

    def _wins(self, player: int, moves: frozenset[int]) -> str:
        self.counts_moves = True
        return "|".join(f"{_LETTERS[player]}{x}" for x in sorted(moves))

    def _by_luck(self, claim: WinClaim) -> str:
        self.has_mistake = True
        if not _is_late(claim):
            if claim.moves is None and self.wins_unmoved:
                raise Unclear(_WHICH_MOVE)
            if claim.moves is None:
                self.doubts.customs.append("каким ходом достигнута победа, не сказано: первым")
            options = ["BAD", "BAD & not L1"] if self.blunder else ["BAD"]
            if self.blunder and not self.blunder.has("quicker"):
                options.append("BAD & not L")
            return self.doubts.either(self.clause, *options)
        # Any later win may be one mistake and then a forced win, or any play.
        if (claim.player, claim.moves) != (0, {2}) or self.blunder or self._strictly:
            raise Unclear("непонятно, кто и когда ошибся")
        return "PLAY3"

    def _denied(self, claim: WinClaim) -> str:
        """A denial that is not a part of a forced win."""
        if claim.manner == "lucky":
            return f"not {self._by_luck(claim)}"
        if claim.moves != {1} or self.wins_unmoved:
            raise Unclear(_WHICH_MOVE)
        return f"not {self._wins(claim.player, claim.moves)}"

    def _up_to(self, player: int, last: int) -> frozenset[int]:
        return frozenset(range(0 if player and self.wins_unmoved else 1, last + 1))


def _sooner(denial: Fact, claims: list[WinClaim], player: int) -> Fact:
    """The denial with the moves that come before the one of the last claim."""
    last = claims[-1] if claims else _AT_ONCE
    move, *more = last.moves or [1]
    if more or move < 2 or last.negated or last.player != player:
        raise Unclear(_WHICH_MOVE)
    when = Fact("when", parts=tuple(Fact("nth", x) for x in range(1, move)))
    return denial._replace(parts=(*denial.parts, when))


def _follows(fact: Fact) -> bool:
    """Whether it names a move of the opponent that comes before the win."""
    return fact.has("next") or fact.has("after")


def _may_count_from_elsewhere(fact: Fact, player: int, moves: frozenset[int] | None) -> bool:
    """Whether its moves may be counted from a move that it names, or be those that begin a plan."""
    at_once = any(fact.within("at_once"))
    plain_reply = at_once and not (fact.has("not") or fact.all("when")[1:])
    replies = _follows(fact) and not player and (at_once or any(fact.within("count")))
    late = fact.has("later") and player == 1 and moves == {1}  # Petya's opening is no reply
    untimed = moves is None and fact.has("next") and not fact.has("plan")  # at once, or in the end?
    bare_plan = fact.has("plan") and not fact.has("prize")
    opens_a_plan = bare_plan and (at_once or any(fact.within("ply")))  # «стратегия есть сразу»
    opens_a_plan |= bare_plan and fact.precedes("sure", "when") and any(fact.within("nth"))
    begins = opens_a_plan or (fact.has("assured") and moves == {1})  # «обеспечить первым ходом»
    return (replies and not plain_reply) or late or untimed or begins


def _may_be_never(denial: Fact) -> bool:
    """«Не выиграет при любой игре» may deny a win in any play, and not only a sure one."""
    bare = denial.has("sure") and not denial.has("mood")
    return (bare or denial.has("regardless") or denial.has("next")) and not denial.has("plan")


def _is_late(claim: WinClaim) -> bool:
    """Whether a win by luck is any but the second player's at once."""
    return claim.player != 1 or claim.moves not in ({1}, None)


def _bracketed(formula: str) -> str:
    return f"({formula})" if "|" in formula else formula


def _manner(fact: Fact) -> str:
    sure = fact.has("sure") or fact.get("mood") == "sure"
    if after := fact.one("after"):
        if sure or not (after.has("bad") or fact.has("past")):
            raise Unclear("непонятно, выигрыш здесь вынужденный или после ошибки")
        if not (fact.has("when") or (fact.has("past") and after.has("once"))):
            raise Unclear(_WHICH_MOVE)
        return "lucky"
    if fact.has("correct") and (fact.has("chance") or fact.has("past")):  # the winner's alone?
        raise Unclear("непонятно, чья игра здесь правильная")
    if sure:
        return "sure"
    if fact.has("past"):
        return "won"
    if fact.has("chance"):
        return "could"
    return "can" if fact.has("mood") else "wins"


def _told(when: Fact) -> tuple[frozenset[int], bool]:
    numbers = when.values("nth") + when.values("count")
    if len({*numbers} & {*range(_DEEPEST + 1)}) < len(numbers):
        raise Unclear("такого числа ходов быть не может")
    if max(numbers) - min(numbers) >= len(numbers):  # «за один или за три хода»
        raise Unclear(_WHICH_MOVE)
    if not when.has("op"):
        return frozenset(numbers), False
    last = numbers[0] if when.has("not") else numbers[0] - 1
    if when.has("not") != (when.get("op") == ">") or last < 1:
        raise Unclear("число ходов должно быть ограничено сверху")
    return frozenset([last]), True
