"""Users' expressions as CP-SAT constraints, with constants folded and repeats shared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from stonefield.models.exam.arithmetic import OPERATIONS
from stonefield.models.expressions import Expression, Name, Number, Operation
from stonefield.models.linear import Linear
from stonefield.search.cpsat import cp_model

Literal = Any  # True, False, or a literal of the model

_LARGEST = 2**40  # leaves room for sums and factors in CP-SAT's 64 bits


class Unsupported(Exception):
    """This model cannot state the question."""


class Circuit:
    """A model in which every new variable or literal is defined by earlier ones.

    The terms of its linear forms are the numbers of its `variables`.
    """

    def __init__(self) -> None:
        self.model = cp_model.CpModel()
        self.variables: list[cp_model.IntVar] = []
        self._bounds: list[tuple[int, int]] = []
        self._built: dict[object, Any] = {}

    def require(self, literal: Literal) -> None:
        self.model.add_bool_or([literal])

    def fresh(self, value: bool) -> Literal:
        """A literal with a known value, which is left for the solver to propagate."""
        literal = self.model.new_bool_var("")
        self.require(literal if value else ~literal)
        return literal

    def negated(self, literal: Literal) -> Literal:
        return not literal if isinstance(literal, bool) else ~literal

    def every(self, literals: Iterable[Literal]) -> Literal:
        given = list(literals)
        if any(literal is False for literal in given):
            return False
        parts = {literal.index: literal for literal in given if literal is not True}
        if len(parts) <= 1:
            return next(iter(parts.values()), True)
        key = frozenset(parts)
        if key not in self._built:
            self._built[key] = result = self.model.new_bool_var("")
            self.model.add_bool_and(list(parts.values())).only_enforce_if(result)
            self.model.add_bool_or([result, *(~part for part in parts.values())])
        return self._built[key]

    def some(self, literals: Iterable[Literal]) -> Literal:
        return self.negated(self.every(map(self.negated, literals)))

    def one(self, literals: Iterable[Literal]) -> Literal:
        """Exactly one holds."""
        seen, twice = False, False
        for literal in literals:
            twice = self.some([twice, self.every([seen, literal])])
            seen = self.some([seen, literal])
        return self.every([seen, self.negated(twice)])

    def join(self, connective: str, literals: Sequence[Literal]) -> Literal:
        if connective == "not":
            return self.negated(literals[0])
        return self.every(literals) if connective == "and" else self.some(literals)

    def variable(self, low: int, high: int) -> Linear:
        if max(-low, high) > _LARGEST:
            raise Unsupported
        self.variables.append(self.model.new_int_var(low, high, ""))
        self._bounds.append((low, high))
        return Linear.of(len(self.variables) - 1)

    def bounds(self, total: Linear) -> tuple[int, int]:
        ends = [[factor * end for end in self._bounds[v]] for v, factor in total.terms.items()]
        return total.constant + sum(map(min, ends)), total.constant + sum(map(max, ends))

    def linear(self, total: Linear) -> Any:
        reach = sum(abs(f) * max(1, *map(abs, self._bounds[v])) for v, f in total.terms.items())
        if reach + abs(total.constant) > _LARGEST:
            raise Unsupported
        return total.constant + sum(factor * self.variables[v] for v, factor in total.terms.items())

    def nonnegative(self, total: Linear) -> Literal:
        low, high = self.bounds(total)
        if low >= 0 or high < 0:
            return low >= 0
        if total not in self._built:
            self._built[total] = result = self.model.new_bool_var("")
            self.model.add(self.linear(total) >= 0).only_enforce_if(result)
            self.model.add(self.linear(total) < 0).only_enforce_if(~result)
        return self._built[total]

    def compare(self, symbol: str, total: Linear) -> Literal:
        """`total` against zero."""
        if symbol in ("==", "!="):
            equal = self.every([self.compare(">=", total), self.compare("<=", total)])
            return equal if symbol == "==" else self.negated(equal)
        if symbol in ("<", "<="):
            return self.negated(self.compare(">=" if symbol == "<" else ">", total))
        return self.nonnegative(total if symbol == ">=" else total - Linear(1))

    def truth(self, condition: Expression, names: Mapping[str, Linear]) -> Literal:
        assert isinstance(condition, Operation)
        symbol, operands = condition.operator, condition.operands
        if symbol in ("and", "or", "not"):
            return self.join(symbol, [self.truth(operand, names) for operand in operands])
        if len(operands) == 1:
            raise Unsupported
        return self.compare(symbol, self.value(operands[0], names) - self.value(operands[1], names))

    def value(self, expression: Expression, names: Mapping[str, Linear]) -> Linear:
        if isinstance(expression, Number):
            return Linear(expression.value)
        if isinstance(expression, Name):
            return names[expression.name]
        operands = [self.value(operand, names) for operand in expression.operands]
        if not any(operand.terms for operand in operands):
            try:
                return Linear(OPERATIONS[expression.operator](*(x.constant for x in operands)))
            except ArithmeticError:
                raise Unsupported from None
        return self._operate(expression.operator, operands[0], operands[-1])

    def _operate(self, symbol: str, x: Linear, y: Linear) -> Linear:
        if symbol in ("+", "-"):
            return x + y if symbol == "+" else x - y
        if symbol == "*" and not (x.terms and y.terms):
            return x * y.constant if x.terms else y * x.constant
        if symbol == "/^":
            return self._operate("/", x * -1, y) * -1
        if symbol == "%":
            return x - self._operate("/", x, y) * y.constant
        if symbol == "abs":
            return self._operate("max", x, x * -1)
        if symbol == "min":
            return self._operate("max", x * -1, y * -1) * -1
        if symbol == "^" and y == Linear(2):
            return self._operate("*", x, x)
        if (symbol, x, y) not in self._built:
            self._built[symbol, x, y] = self._define(symbol, x, y)
        result: Linear = self._built[symbol, x, y]
        return result

    def _define(self, symbol: str, x: Linear, y: Linear) -> Linear:
        (a, b), (c, d) = self.bounds(x), self.bounds(y)
        if symbol == "/" and not y.terms and c > 0:  # CP-SAT's own division rounds towards zero
            result = self.variable(a // c, b // c)
            self.model.add_linear_constraint(self.linear(x - result * c), 0, c - 1)
        elif symbol == "max":
            result = self.variable(max(a, c), max(b, d))
            self.model.add_max_equality(self.linear(result), [self.linear(x), self.linear(y)])
        elif symbol == "*":
            corners = (a * c, a * d, b * c, b * d)
            result = self.variable(min(corners), max(corners))
            factors = [self.linear(x), self.linear(y)]
            self.model.add_multiplication_equality(self.linear(result), factors)
        else:
            raise Unsupported
        return result
