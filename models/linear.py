"""Linear forms: a constant, plus terms that each have a factor."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Linear:
    """`terms` gives the factor of each term, in the order in which they came. No factor is 0.

    A term is whatever stands for a variable: a name, a solver's index or an expression. The
    `constant` is a number, or anything else that can be added and scaled, such as an interval.
    """

    constant: Any = 0
    terms: Mapping[Any, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, term: Hashable) -> "Linear":
        return cls(0, {term: 1})

    def __add__(self, other: "Linear") -> "Linear":
        terms = dict(self.terms)
        for term, factor in other.terms.items():
            if total := terms.get(term, 0) + factor:
                terms[term] = total
            else:
                del terms[term]
        return Linear(self.constant + other.constant, terms)

    def __mul__(self, by: Any) -> "Linear":
        terms = {term: factor * by for term, factor in self.terms.items()} if by else {}
        return Linear(self.constant * by, terms)

    def __sub__(self, other: "Linear") -> "Linear":
        return self + other * -1

    def __hash__(self) -> int:
        return hash((self.constant, frozenset(self.terms.items())))
