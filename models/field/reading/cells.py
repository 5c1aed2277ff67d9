"""One line of a saved table: its comment, its cells, and the numbers in them."""

import re
from decimal import Decimal

from stonefield.models.errors import InputError
from stonefield.models.signs import AT_LEAST, DASHES, INVISIBLE, SIGNS

_SIGNS = str.maketrans(
    {
        **{sign: SIGNS[sign] for sign in f"{DASHES}{AT_LEAST}…"},
        **dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "),
        **dict.fromkeys(INVISIBLE, ""),
        **dict.fromkeys("“”«»", '"'),
        **dict.fromkeys("│┃║", "|"),
        **{chr(0xFF10 + digit): str(digit) for digit in range(10)},  # full-width
    }
)
# A spreadsheet's #REF! is a broken cell. Taken for a comment, it would shift the rows below.
_COMMENT = re.compile(
    r"""(?:^")?\#(?!n/a|н/д|name\?|имя\?|(?:ref|value|num|div/0|ссылка|знач|число|дел/0)!)
    | ^\s*// | \s//(?=\s*[^\d\s])""",
    re.X,
)
_DECORATION = re.compile(r"""[-\s|:=+,;_*"\[\]{}()\u2500-\u257f]*|```\w*""")
_SEPARATOR = re.compile(r"""[\s,;|:"'\[\]{}]+""")
_FIRM_SEPARATOR = re.compile(r'[;|\t"]')
_INSIDE_FORMULA = re.compile(r" *([*/^]) *| +([-+]) +|(?<=[z)]) *([-+]) *")
_SPACED_NUMBER = re.compile(r"[1-9][0-9]{0,2}(?:[ '][0-9]{3})+")
_COMMA_NUMBER = re.compile(r"-?[0-9]+(?:,[0-9]+(?:e[-+][0-9]+)?|(?:,[0-9]{3})+)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(?:\.[0-9]{0,30})?(?:e[-+]?[0-9]{1,2})?")


def split_comment(line: str) -> tuple[str, str]:
    """What a line says, and its comment, both in lower case. Borders and fences say nothing."""
    said, *comment = _COMMENT.split(line.translate(_SIGNS).lower(), maxsplit=1)
    said = said.strip()
    return "" if _DECORATION.fullmatch(said) else said, "".join(comment)


def cells_of(line: str) -> list[str]:
    """The cells of a line. Between firm separators, `1 000` or `2,00` is one number."""
    fields = [field for field in map(str.strip, _FIRM_SEPARATOR.split(line)) if field]
    if len(fields) > 1:
        line = ";".join(map(_joined, fields))
    line = _INSIDE_FORMULA.sub(lambda match: match[match.lastindex or 0], line)
    if line[:1] == "(" and line.count("(") == 1 and line.rstrip(",").endswith(")"):
        line = line.rstrip(",")[1:-1]
    return [cell for cell in _SEPARATOR.split(line) if cell]


def _joined(field: str) -> str:
    if _SPACED_NUMBER.fullmatch(field):
        return re.sub("[ ']", "", field)
    return field.replace(",", ".") if _COMMA_NUMBER.fullmatch(field) else field


def whole_number(cell: str, decimals: bool) -> int:
    """The value of a cell. In a table written with `decimals` 1.000 is one, else a thousand."""
    if not decimals and _THOUSANDS.fullmatch(cell):
        cell = cell.replace(".", "")
    if _NUMBER.fullmatch(cell) and (value := Decimal(cell)) == int(value) and abs(value) < 10**18:
        return int(value)
    message = "{cell!r} is not a whole number of at most 18 digits"
    if "z" in cell:
        message += ". A row with z in it needs a label such as `z>=7:`"
    raise InputError(message, cell=cell[:40])
