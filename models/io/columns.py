"""Tables in plain text."""

from collections.abc import Sequence
from itertools import starmap


def aligned(rows: Sequence[Sequence[str]], flush_left: int | None = None) -> list[str]:
    """The rows as lines. The first `flush_left` columns, by default all, are flush left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        if flush_left is None or column < flush_left:
            return cell.ljust(widths[column])
        return cell.rjust(widths[column])

    return ["  ".join(starmap(padded, enumerate(row))).rstrip() for row in rows]
