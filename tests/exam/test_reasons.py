"""Each sentence of reason is read back, and what it claims is held against the naive solver."""

import re
from functools import cache
from random import Random

import pytest

from stonefield.models.exam import heap_task
from stonefield.models.exam.classes import BAD, Rank
from stonefield.models.exam.questions import parse_question
from stonefield.search.exam.classroom.reasons import Reasons
from stonefield.search.exam.solve.strategies import Analyst
from stonefield.verify.exam.naive import naive_values
from stonefield.verify.exam.samples import Sample, random_sample

# The settings of each kind of game, given a threshold.
KINDS = {
    "one heap": lambda n: {"moves": "+1,*2", "end": f"a>={n}"},
    "two heaps": lambda n: {"start": "3,S", "moves": "+2,*2", "end": f"sum>={n}"},
    "shrinking": lambda n: {"moves": "-2,-3,/2", "end": "a<=3"},
    "window": lambda n: {"moves": "+2,*3", "end": f"a>={n}", "win-if": f"a<={2 * n}"},
    "misere": lambda n: {"moves": "+4,*2", "end": f"a>={n}", "misere": "yes"},
    "ban": lambda n: {"moves": "+1,+2,*2", "end": f"a>={n}", "no-repeat": "opponent"},
    "own ban": lambda n: {"moves": "+1,+3,*2", "end": f"a>={n}", "no-repeat": "own"},
    "draws": lambda n: {"moves": "+1,-1,*2", "end": f"a>={n}"},
}
RULES = {
    "win-if": "последний ход выигрывает, только если",
    "misere": "сделавший последний ход, проигрывает",
    "no-repeat": "нельзя повторять",
    "opening": "самым первым ходом",
}
CLASSES = ("BAD", "W1", "L1", "W2", "L2", "W3", "W", "L", "D", "W1|L1", "L2&BAD")
ORDINALS = ("первым", "вторым", "третьим", "четвёртым", "пятым", "шестым", "седьмым")
WIN = re.compile(
    r"(?:(Оля|Марк)(?:, сыграв .*?,)? выигрывает (?:только |не позже чем )?(?:своим )?"
    r"|выигрывает (Оля|Марк) \(это считается выигрышем )([\w-]+) ходом"
)


def check(flags, classes):
    """Check every start, and give all the sentences."""
    task = Sample(flags | {"players": "Оля, Марк"}, "").task()
    reasons = Reasons(Analyst(task))

    @cache
    def members(wanted, dropped=""):
        rules = Sample({key: x for key, x in flags.items() if key != dropped}, "").task().rules
        return set(naive_values(rules, wanted))

    def named(name):
        return parse_question(f"all:{name}", task).wanted

    def check_claim(claim, values):
        if "неудачный ход" in claim or "ни один ход" in claim:
            assert (values in members(BAD)) == ("неудачный ход" in claim)
        elif "за три своих хода" in claim:
            assert not any(values in members(Rank(rank)) for rank in range(-1, 7))
        elif "ни у кого" in claim:
            assert values in members(named("D"))
        elif "Марк выигрывает, сделав не больше одного хода" in claim:
            assert values in members(Rank(2))
        elif win := WIN.search(claim):
            number = ORDINALS.index(win[3]) + 1 if win[3] in ORDINALS else int(win[3][:-2])
            assert values in members(Rank(2 * number - ("Оля" in win.groups())))
        else:
            winner = re.search(r"поэтому выигрывает (Оля|Марк)", claim)[1]
            assert values in members(Rank(-1 if winner == "Оля" else 0))

    sentences = []
    for wanted in map(named, classes):
        for values in sorted(members(named("W|L|D"))):
            verdict, reason = reasons.verdict(wanted, values)
            sentences.append(sentence := verdict + reason)
            fits = values in members(wanted)
            assert verdict == f"{task.name(values)} {'' if fits else 'не '}подходит", flags
            assert re.fullmatch(r": [^.]*(\.\S[^.]*)*\.", reason), sentence
            assert not re.search(r"Пет|Ван|\b[ВП]\d", sentence), sentence
            claims, _, rules = reason.partition("; по правилам ")
            for claim in claims.split("; "):
                check_claim(claim, values)
            for key in RULES.keys() & flags.keys():
                if fits != (values in members(wanted, key)):
                    assert RULES[key] in rules, (flags, sentence)
    return sentences


@pytest.mark.parametrize("kind", KINDS)
def test_every_start_has_a_true_reason(kind):
    threshold = Random(kind).randint(18, 26)
    flags = {"start": "S", "range": f"1..{threshold}"} | KINDS[kind](threshold)
    sentences = check(flags, CLASSES)
    assert len(sentences) >= 14 * len(CLASSES)
    assert any("по правилам" in x for x in sentences) == bool(RULES.keys() & flags.keys())


@pytest.mark.slow
def test_so_has_every_start_of_random_games():
    random = Random(29)
    games = [random_sample(random).flags for _ in range(14)]
    assert sum(len(check(flags, CLASSES)) for flags in games) > 1500


@pytest.mark.parametrize(
    ("rules", "wanted", "value", "sentence"),
    [
        (
            {"moves": "+1,*2", "end": "a>=129"},
            "W2",
            61,
            "S = 61 не подходит: при правильной игре Вани Петя выигрывает только своим "
            "третьим ходом, а не вторым.",
        ),
        (
            {"moves": "+1,+2,*2", "end": "a>=68", "no_repeat": "opponent"},
            "W2",
            17,
            "S = 17 подходит: Петя, сыграв ×2 → 34 (теперь Ване нельзя ходить ×2), выигрывает "
            "своим вторым ходом при любой игре Вани, а обеспечить победу раньше не может; по "
            "правилам нельзя повторять ход, который только что сделал соперник.",
        ),
        (
            {"moves": "+1,*2", "end": "a>=29"},
            "W2&BAD",
            15,
            "S = 15 не подходит: Петя выигрывает первым ходом, сыграв ×2 → 30, а по условию победа "
            "должна наступить позже.",
        ),
        (
            {"moves": "+1,*2", "end": "a>=29"},
            "W",
            14,
            "S = 14 не подходит: при любой игре Пети Ваня выигрывает своим первым ходом, а по "
            "условию нужна победа Пети.",
        ),
    ],
    ids=["near miss", "ban", "two conditions", "any win"],
)
def test_a_whole_sentence(rules, wanted, value, sentence):
    task = heap_task("S", **rules)
    said = Reasons(Analyst(task)).verdict(parse_question(f"all:{wanted}", task).wanted, (value,))
    assert "".join(said).replace("\N{NO-BREAK SPACE}", " ") == sentence
