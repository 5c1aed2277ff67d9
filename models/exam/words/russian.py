"""Russian grammar: ordinals, nouns after numbers, and lists."""

from collections.abc import Sequence

_ORDINALS = ("перв", "втор", "трет", "четвёрт", "пят", "шест", "седьм", "восьм", "девят", "десят")
_SOFT = {"ой": "ьей", "ую": "ью", "ым": "ьим"}  # the endings of «третий»


def ordinal(number: int, ending: str) -> str:
    """A Russian ordinal number with this ending."""
    if not 0 < number <= len(_ORDINALS):
        return f"{number}-{ending[-1]}"
    return _ORDINALS[number - 1] + (_SOFT[ending] if number == 3 else ending)


def agreeing(number: int, one: str, few: str, many: str) -> str:
    """The form of a noun that follows `number`."""
    if number % 100 in range(11, 15) or number % 10 not in range(1, 5):
        return many
    return one if number % 10 == 1 else few


def listed(items: Sequence[str], word: str = "и") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]
