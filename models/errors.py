"""The one error that bad input raises."""


class InputError(ValueError):
    """Bad input or usage. The message names the cause and the place."""


def pointing_at(text: str, column: int, cause: str) -> InputError:
    """An error that shows `text` with a caret under `column`, counted from 0."""
    start = max(0, column - 60)
    shown = "".join(c if c.isprintable() else " " for c in text[start : column + 60])
    return InputError(f"{cause}\n    {shown}\n    {' ' * (column - start)}^")
