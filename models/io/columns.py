"""Tables in plain text."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]], flush_left: int | None = None) -> list[str]:
    """The rows as lines. The first `flush_left` columns, by default all, are flush left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust] * len(widths[:flush_left]) + [str.rjust] * len(widths)
    padded = (zip(pads, row, widths, strict=False) for row in rows)
    return ["  ".join(pad(cell, width) for pad, cell, width in row).rstrip() for row in padded]
