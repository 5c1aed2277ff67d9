"""The one error that bad input raises."""


class InputError(ValueError):
    """Bad input or usage. The message names the cause and the place.

    `id` is the message in English with a `{name}` for each of the `values`. It is also the key of
    its translations. With no values, it is the message as it stands.
    """

    def __init__(self, id: str, /, **values: object) -> None:
        super().__init__(id)
        self.id, self.values = id, values

    def __str__(self) -> str:
        return self.id.format(**self.values) if self.values else self.id


def pointing_at(text: str, column: int, cause: str) -> InputError:
    """An error that shows `text` with a caret under `column`, counted from 0."""
    start = max(0, column - 60)
    shown = "".join(c if c.isprintable() else " " for c in text[start : column + 60])
    return InputError(f"{cause}\n    {shown}\n    {' ' * (column - start)}^")
