"""Writing the head of a certificate: the instance, and what is given about the rows."""

from collections.abc import Sequence

from stonefield.models.field import GeneralInstance, Instance, Requirement, Table
from stonefield.verify.field import plain, plain_gliders

_TITLE = f"{plain.TITLE} {plain.FORMATS[-1]}"


def certificate_head(
    instance: Instance | GeneralInstance,
    table: Table | None,
    requirements: Sequence[Requirement] = (),
) -> list[str]:
    """The lines that state an instance, users' requirements and a table's plain rows."""
    title = _TITLE if isinstance(instance, Instance) else plain_gliders.TITLE
    lines = [title, instance.flags.replace("--", "")]
    for requirement in requirements:
        lines.append(f"# {requirement}")
        high = requirement.high or instance.last_s
        for each in requirement.comparisons:
            terms = " ".join(map(str, each.coefficients))
            lines.append(f"require {requirement.low} {high}  {terms} {each.relation} 0")
    if table:
        rows = table.array(table.plain).tolist()
        lines += ("row {} {} {} {} {}".format(z, *rows[z]) for z in range(1, len(rows)))
    return lines
