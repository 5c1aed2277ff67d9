"""How the numbers of an answer are written, as a game file says it."""

from typing import NamedTuple

from stonefield.models.exam.parsing.settings import Settings, parse_choice

_ORDERS = {"rising": False, "falling": True, "возрастание": False, "убывание": True}
_SEPARATORS = {
    "space": " ",
    "none": "",
    "comma": ", ",
    "semicolon": "; ",
    "bare comma": ",",
    "пробел": " ",
    "нет": "",
    "запятая": ", ",
    "точка с запятой": "; ",
    "запятая без пробела": ",",
}


class Notation(NamedTuple):
    """Numbers are `falling` or rising with `glue` between them. `if_none` stands for none."""

    falling: bool = False
    glue: str = " "
    if_none: str | None = None

    def lines(self) -> list[str]:
        """The lines of a game file that say it."""
        lines = ["order: falling"] if self.falling else []
        if self.glue != " ":
            name = next(name for name, glue in _SEPARATORS.items() if glue == self.glue)
            lines.append(f"separator: {name}")
        if self.if_none:
            lines.append(f"if-none: {self.if_none}")
        return lines


PLAIN = Notation()


def parse_notation(settings: Settings, has_pairs: bool) -> Notation:
    """`has_pairs` says whether a value in some answer is several numbers."""
    falling = bool(parse_choice("order", settings, _ORDERS))
    if falling and has_pairs:
        with settings["order"][0].reading("order") as text:
            raise text.error("only single numbers can be written falling")
    glue, if_none = parse_choice("separator", settings, _SEPARATORS), None
    for setting in settings.get("if-none", ()):
        with setting.reading("if-none") as text:
            if_none = str(text.constant())
    return Notation(falling, " " if glue is None else glue, if_none)
