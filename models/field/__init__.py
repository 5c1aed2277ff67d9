"""The field game: instances, tables, rules and constraints on rows."""

from .instance import GeneralInstance, Instance
from .reading.reader import parse_table, read_table
from .requirements import Requirement, derived_requirements, parse_requirement
from .table import Row, Table

__all__ = [
    "GeneralInstance",
    "Instance",
    "Requirement",
    "Row",
    "Table",
    "derived_requirements",
    "parse_requirement",
    "parse_table",
    "read_table",
]
