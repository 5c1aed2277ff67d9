"""A blame is a set of levels, with one bit for each. Compiled, these are single operations."""


def only(level: int) -> int:
    return 1 << level


def above(level: int) -> int:
    """All the levels nearer the root."""
    return (1 << level) - 1


def deepest(blame: int) -> int:
    """-1 if it is empty."""
    return blame.bit_length() - 1
