"""The definition, played literally. It shares no code with the other methods."""

from collections.abc import Iterable


def count_literally(points: Iterable[tuple[int, int]]) -> list[int]:
    """Try every two points as the low and the high corner, and look at every point between."""
    answers = dict.fromkeys(points, 0)
    for left, bottom in answers:
        for right, top in answers:
            if left <= right and bottom <= top:
                xs, ys = range(left, right + 1), range(bottom, top + 1)
                if all((x, y) in answers for x in xs for y in ys):
                    for x in xs:
                        for y in ys:
                            answers[x, y] += 1
    return list(answers.values())
