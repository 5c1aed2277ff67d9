"""Messages that can be translated, and the one error that bad input raises."""


class Message:
    """`id` is English with a `{name}` for each of the `values`, and the key of its translations.

    A value may be a message too, such as a place or a cause. With no values, `id` is the text as
    it stands.
    """

    def __init__(self, id: str, /, **values: object) -> None:
        self.id, self.values = id, values

    def __str__(self) -> str:
        return self.id.format(**self.values) if self.values else self.id


class InputError(Message, ValueError):
    """Bad input or usage. The message names the cause and the place."""


def pointing_at(text: str, column: int, id: str, /, **values: object) -> InputError:
    """An error that shows `text` under its message, with a caret at `column`, counted from 0."""
    start = max(0, column - 60)
    line = "".join(c if c.isprintable() else " " for c in text[start : column + 60])
    caret = " " * (column - start) + "^"
    cause = Message(id, **values)
    return InputError("{cause}\n    {line}\n    {caret}", cause=cause, line=line, caret=caret)
