"""Small random games that use every feature of the rules, with a question about each."""

from dataclasses import dataclass
from random import Random

from stonefield.models.exam.parsing.settings import Setting
from stonefield.models.exam.task import Task, task_from
from stonefield.models.io.shell import command_line

_GROWING = ("+1", "+2", "+3", "*2", "*3", "+1..3", "*2+1", "+heap/2", "*1.5", "+k*k for k in 1..2")
_SHRINKING = ("-1", "-2", "-3", "/2", "/3", "/^2", "-1..2", "-1..heap/2", "/1.5", "=0..heap/3")
_DIVIDING = ("-heap/k for k in 2..heap", "/^k for k in 2..4", "-heap/(other+2)")
_GROWING_PAIR = ("+other", "all+1", "a*2", "b+3", "=sum", "+2 and other-1")
_SHRINKING_PAIR = ("-other", "all-1", "a/2", "b-2", "=min/2", "-2 and other+1")
_CONDITIONS = ("even(heap)", "heap%3!=0", "heap==max", "odd(new)", "sum>4", "not prime(heap)")
_LIMITS = ("once", "twice", "once each")
_CLASSES = ("W1", "W2", "W3", "L1", "L2", "BAD", "W", "L", "D", "L0", "PLAY3")
_MIXED = ("L2&BAD", "W&BAD", "W1|L1", "not W1 & not L1", "W0|W1")
_AFTER = ("one(L0)", "W2&one(L1)", "one(L)", "some(W2)", "one(W1|W2)", "some(one(L0))")


@dataclass(frozen=True)
class Sample:
    """The flags of a game, without their dashes, and a question."""

    flags: dict[str, str]
    question: str

    def task(self) -> Task:
        return task_from({key: [Setting(text)] for key, text in self.flags.items()})

    @property
    def command(self) -> str:
        flags = [
            f"--{key}={text}".replace("misere=yes", "misere") for key, text in self.flags.items()
        ]
        return command_line("exam", *flags, f"--ask={self.question}")


def random_sample(random: Random) -> Sample:
    """A game with few positions. It may have cycles, draws and dead ends."""
    pair, growing = random.random() < 0.4, random.random() < 0.5
    goal = random.randint(7, 11 if pair else 24) if growing else random.randint(0, 4)
    top = goal + 1 if growing else random.randint(6, 8 if pair else 20)
    total = random.choice(("sum", "sum", "max" if growing else "min"))
    flags = {
        "start": random.choice(("2,S", "S,3", "S,S", "K,S", "S-2,2S")) if pair else "S",
        "range": f"{random.randint(0, 2)}..{top}",
        "moves": ", ".join(
            _random_move(random, pair, growing) for _ in range(random.randint(2, 3))
        ),
        "end": f"{total}{'>=' if growing else '<='}{goal}",
    }
    if flags["start"] == "K,S":
        flags["range"] = "1..3"
    elif growing and random.random() < 0.15:
        flags |= {"start": "1,2" if pair else "2", "end": f"{total}>=N"}
    if random.random() < 0.3:  # a move against the flow makes cycles
        flags["moves"] += ", " + random.choice(("-1", "/2", "-3") if growing else ("+1", "+2"))
        flags["allowed"] = f"sum<={top + (0 if pair else 5)}"
    if random.random() < 0.1:
        flags["moves"] += ", pass once"
    if random.random() < 0.3:
        flags["no-repeat"] = random.choice(("opponent", "own"))
        if random.random() < 0.4:
            flags["no-repeat"] += " " + flags["moves"].partition(",")[0]
    if random.random() < 0.15 and "N" not in flags["end"]:
        flags["start-if"] = random.choice(("sum<=7", "odd(S)", "max>2"))
    if random.random() < 0.1:
        flags["opening"] = _random_move(random, pair, growing)
    ending = random.random()
    if ending < 0.3:
        flags["win-if"] = random.choice((f"sum<={goal + 3}", "even(sum)"))
    elif ending < 0.45:
        flags["misere"] = "yes"
    if random.random() < 0.2:
        flags["counting"] = random.choice(("window", "real"))
    if random.random() < 0.1:
        flags["stuck"] = random.choice(("loses", "wins"))
    return Sample(flags, "all:" + random.choice(_CLASSES + _MIXED + _AFTER))


def _random_move(random: Random, pair: bool, growing: bool) -> str:
    if pair and random.random() < 0.4:
        return random.choice(_GROWING_PAIR if growing else _SHRINKING_PAIR)
    shrinking = _SHRINKING + (_DIVIDING if pair else _DIVIDING[:2])
    move = random.choice(_GROWING if growing else shrinking)
    if random.random() < 0.25:
        move += f" if {random.choice(_CONDITIONS)}"
    if random.random() < 0.12:
        move += f" {random.choice(_LIMITS)}"
    return move
