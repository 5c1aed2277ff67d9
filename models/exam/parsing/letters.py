"""What a single letter means in the rules: an unknown, or a heap."""

import re
from collections.abc import Mapping, Sequence

from stonefield.models.exam.arithmetic import names_in
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.parsing.settings import CONDITION_KEYS, Settings
from stonefield.models.exam.parsing.syntax import (
    UNKNOWN_LETTERS,
    canonical,
    heap_names,
    heap_words,
    plain_words,
)
from stonefield.models.expressions import Expression, Name


def letter_meanings(
    start: Sequence[Expression], ranges: Mapping[str, Range], settings: Settings
) -> dict[str, Expression]:
    """What single letters mean in the rules: an unknown threshold, or a heap.

    A letter of the start is never a threshold. Its first value is `S0`, and `S` itself is the heap
    as it is now, but only where that is plain: in `S>=57` and `K+S>=45`, not in `sum>=2S`.
    """
    heaps, in_start = heap_names(len(start)), list(dict.fromkeys(names_in(*start)))
    free = ranges.keys() if in_start else words_in(settings, *CONDITION_KEYS, "moves", "opening")
    words = plain_words(*(x for x in UNKNOWN_LETTERS if x in free and x not in in_start))
    words |= {f"{letter}0": Name(letter) for letter in in_start}
    if len(heaps) == 1:
        words["heap"] = Name("a")
    named, in_end = {"heap", *heap_words(heaps)}, words_in(settings, "end")
    letters = in_start if tuple(map(Name, in_start)) == tuple(start) else []
    if len(heaps) == 1 and not in_start and "s" in in_end and not in_end & named:
        letters = ["s"]
    pupils = list("xyz"[: len(heaps)])
    if in_end >= {*pupils} and not in_end & {*named, *in_start, *letters} and len(heaps) <= 3:
        letters = letters if ranges.keys() & pupils else pupils
    conditions = [words_in(settings, key) for key in CONDITION_KEYS]
    mixed = any(used & named and used & {*letters} for used in conditions)
    if not mixed and (len(heaps) == 1 or in_end >= {*letters}):
        words |= {letter: Name(heap) for letter, heap in zip(letters, heaps, strict=False)}
    return words


def spare_letters(
    start: Sequence[Expression], ranges: Mapping[str, Range], words: Mapping[str, Expression]
) -> set[str]:
    """The letters that a move may use for a heap, since they mean nothing else."""
    heaps = [Name(heap) for heap in heap_names(len(start))]
    taken = {*names_in(*start), *ranges, *(x for x, meaning in words.items() if meaning in heaps)}
    own = {start[0].name} if len(start) == 1 and isinstance(start[0], Name) else set()
    return set("sxyz") - taken | own


def words_in(settings: Settings, *keys: str) -> set[str]:
    """The names that some settings use, functions aside."""
    text = " , ".join(setting.text for key in keys for setting in settings.get(key, ()))
    return {canonical(word) for word in re.findall(r"[^\W\d]\w*\b(?!\s*\()", text)}
