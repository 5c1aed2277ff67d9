"""Rows in a CP-SAT model: their variables, their requirements, and a user's own constraints.

Nothing here plays a game. OR-Tools is imported only once a model is needed.
"""

import hashlib
import operator
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

from stonefield.models import InputError
from stonefield.models.field.comparisons import Comparison
from stonefield.models.field.table import Rows
from stonefield.search.field.question import Question, UserModel
from stonefield.verify.field.kernels.simulator import OPEN

Entries = tuple[int, ...]  # one row

SOLVE_STEPS = 600_000  # what one call of the solver is worth
# Most models are small and are solved many times, so whatever prepares a long search is left out.
QUICK = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "symmetry_level": 0,
}

_RELATIONS = {"=": operator.eq, "<=": operator.le, "!=": operator.ne}


class RowVariables(NamedTuple):
    """The five parts of a pile, as variables of a CP-SAT model."""

    up: Any
    right: Any
    down: Any
    left: Any
    stay: Any

    def __eq__(self, other: object) -> NoReturn:
        """Python would compare two tuples at once, and hand the model a plain True or False."""
        raise InputError(
            "whole rows cannot be compared: compare their parts, as in `d[4].right == d[5].right`"
        )

    __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__  # type: ignore[misc]


ConstraintsFunction = Callable[[Any, Mapping[int, RowVariables]], object]


def new_row(model: Any, z: int) -> RowVariables:
    row = RowVariables(*(model.new_int_var(0, z, "") for _ in RowVariables._fields))
    model.add(sum(row) == z)
    return row


def add_requirements(model: Any, question: Question, row: RowVariables, z: int) -> None:
    for requirement in question.constraints:
        if requirement.covers(z):
            for comparison in requirement.comparisons:
                _add_comparison(model, comparison, row[:4], z)


def _add_comparison(model: Any, comparison: Comparison, row: Sequence[Any], z: int) -> None:
    """Hold the variables of row z to a comparison. The row decides each variable that this adds,
    so no solution is listed twice."""
    values, largest = [*row, z, 1], [z, z, z, z, z, 1]
    for term in comparison.terms:
        total, most = _dot(term.coefficients, values), _dot([*map(abs, term.coefficients)], largest)
        most = most // max(term.divisor, 1) + 1
        value = model.new_int_var(-most, most, "")
        if term.divisor:
            model.add_linear_constraint(total - term.divisor * value, 0, term.divisor - 1)
        else:
            model.add_min_equality(value, [total, 0])
        values.append(value)
        largest.append(most)
    model.add(_RELATIONS[comparison.relation](_dot(comparison.coefficients, values), 0))


def _dot(coefficients: Sequence[int], values: Sequence[Any]) -> Any:
    return sum(c * value for c, value in zip(coefficients, values, strict=True) if c)


class _TableVariables(Mapping[int, RowVariables]):
    """A user's `d`. A row gets its variables when it is first named."""

    def __init__(self, model: Any, max_s: int) -> None:
        self.model, self.sizes = model, range(1, max_s + 1)
        self.named: dict[int, RowVariables] = {}

    def __getitem__(self, z: int) -> RowVariables:
        if z not in self.sizes:
            raise KeyError(f"the table has rows 1 to {len(self)}, and no row {z!r}")
        if z not in self.named:
            self.named[int(z)] = new_row(self.model, int(z))
        return self.named[z]

    def __iter__(self) -> Iterator[int]:
        return iter(self.sizes)

    def __len__(self) -> int:
        return len(self.sizes)


def user_model(constraints: ConstraintsFunction, max_s: int) -> UserModel:
    """Call a user's function, once and in their own process, and keep what it adds."""
    from stonefield.search.cpsat import cp_model

    if not callable(constraints):
        raise InputError(
            "`constraints` is a function of a model and its variables, not {given}. Texts go to "
            "`require`",
            given=type(constraints).__name__,
        )
    model = cp_model.CpModel()
    variables = _TableVariables(model, max_s)
    with _refusing_truth_values():
        returned = constraints(model, variables)
    if isinstance(returned, Iterator):
        raise InputError("`constraints` returned a generator, which is never run: use a loop")
    values = returned if isinstance(returned, list | tuple | set) else [returned]
    if any(isinstance(value, bool | cp_model.BoundedLinearExpression) for value in values):
        raise InputError("`constraints` returned a comparison, which does nothing: use `model.add`")
    if model.has_objective():
        raise InputError("`constraints` may set no objective on the model: use `objective`")
    if fault := model.validate():
        raise InputError("CP-SAT refuses the model of `constraints`: {fault}", fault=fault)
    model.remove_all_names()
    model.clear_hints()
    model.proto.search_strategy.clear()
    text = str(model.proto).encode()
    rows = tuple((z, row.up.index) for z, row in sorted(variables.named.items()))
    digest = hashlib.sha256(text + repr(rows).encode()).hexdigest()[:16]
    return UserModel(zlib.compress(text), rows, digest)


@contextmanager
def _refusing_truth_values() -> Iterator[None]:
    """OR-Tools takes `x == y` as false where Python wants a truth value, so that `x == y or ...`
    would drop half of a constraint unseen. Within this block it raises."""
    from stonefield.search.cpsat import cp_model

    comparison: Any = cp_model.BoundedLinearExpression
    original = comparison.__bool__

    def truth_value(self: Any) -> bool:
        if self.vars:
            raise InputError(
                "a comparison of variables has no truth value, so Python's `or`, `and`, `not`, "
                "`if` and `in` cannot take it: use `only_enforce_if` and `add_bool_or`"
            )
        return bool(original(self))

    comparison.__bool__ = truth_value
    try:
        yield
    finally:
        comparison.__bool__ = original


class OpenModel:
    """A user's model, with all else that the question asks of the rows that it names."""

    def __init__(self, question: Question) -> None:
        from stonefield.search.cpsat import cp_model

        self.model = cp_model.CpModel()
        self.starts = dict(question.model.rows) if question.model else {}
        if question.model:
            self.model.proto.parse_text_format(zlib.decompress(question.model.packed).decode())
        for z in self.starts:
            add_requirements(self.model, question, self.row(self.model, z), z)

    def row(self, model: Any, z: int) -> RowVariables:
        """The variables of a named row, in this model or in a copy."""
        indexes = range(self.starts[z], self.starts[z] + len(RowVariables._fields))
        return RowVariables(*map(model.get_int_var_from_proto_index, indexes))

    def set_in(self, rows: Rows) -> list[int]:
        """The named rows that are not open."""
        return [z for z in self.starts if z < len(rows) and rows[z, 0] != OPEN]

    def given(self, rows: Rows) -> Any:
        """A copy of the model, with the rows that are not open fixed."""
        model = self.model.clone()
        variables = model.proto.variables
        for z in self.set_in(rows):
            for index, entry in enumerate(rows[z].tolist(), self.starts[z]):
                domain = variables[index].domain
                domain[0] = domain[1] = entry
        return model

    def allows(self, rows: Rows) -> bool:
        """Whether CP-SAT can fill the open rows, and the later ones."""
        return bool(_solutions(self.given(rows), [], 1)[0])

    def allowed(self, rows: Rows, z: int, offered: Collection[Entries]) -> tuple[set[Entries], int]:
        """Those values of the open row z with which it can, and the steps."""
        left, steps, complete = set(offered), 0, False
        while left and not complete:
            model = self.given(rows)
            entries = self.row(model, z)[:4]
            model.add_allowed_assignments(entries, sorted(left))
            found, complete = _solutions(model, entries, len(left))
            left -= set(found)
            steps += SOLVE_STEPS
        return set(offered) - left, steps


open_model = lru_cache(maxsize=4)(OpenModel)


def _solutions(model: Any, variables: Sequence[Any], limit: int) -> tuple[list[Entries], bool]:
    from stonefield.search.cpsat import enumerate_solutions

    found = enumerate_solutions(model, variables, limit=limit, **QUICK)
    if not (found.solutions or found.complete):
        raise RuntimeError("CP-SAT stopped with no answer")
    return found.solutions, found.complete
