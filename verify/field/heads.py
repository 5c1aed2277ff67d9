"""Writing the head of a certificate: the instance, and what is given about the rows."""

from collections.abc import Sequence
from itertools import product

from stonefield.models.field import GeneralInstance, Instance, Requirement, Row, Table
from stonefield.models.field.comparisons import Comparison
from stonefield.verify.field import plain, plain_gliders

_TERMS = (*Row._fields, "z", "1")


def certificate_head(
    instance: Instance | GeneralInstance,
    table: Table | None,
    requirements: Sequence[Requirement] = (),
) -> list[str]:
    """The lines that state an instance, users' requirements and a table's plain rows.

    The format is 5 only if a requirement needs it.
    """
    lines, version = [], 2
    for requirement in requirements:
        lines.append(f"# {requirement}")
        for (low, high, step), each in product(requirement.spans, requirement.comparisons):
            if low > instance.last_s:
                continue
            sizes = f"{low} {high or instance.last_s}"
            if each.terms or step > 1:
                lines.append(f"condition {sizes} {step}  {each.text or _spelled(each)}")
                version = 5
            else:
                terms = " ".join(map(str, each.coefficients))
                lines.append(f"require {sizes}  {terms} {each.relation} 0")
    title = f"{plain.TITLE} {version}" if isinstance(instance, Instance) else plain_gliders.TITLE
    lines[:0] = title, instance.flags.replace("--", "")
    if table:
        rows = table.array(table.plain).tolist()
        lines += ("row {} {} {} {} {}".format(z, *rows[z]) for z in range(1, len(rows)))
    return lines


def _spelled(linear: Comparison) -> str:
    """With the positive terms on the left, and the others on the right."""
    sides: dict[bool, list[str]] = {True: [], False: []}
    for c, name in zip(linear.coefficients, _TERMS, strict=True):
        if c:
            term = name if abs(c) == 1 else f"{abs(c)} * {name}"
            sides[c > 0].append(str(abs(c)) if name == "1" else term)
    left, right = (" + ".join(side) or "0" for side in sides.values())
    return f"{left} {'==' if linear.relation == '=' else linear.relation} {right}"
