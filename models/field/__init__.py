"""The field game: instances, tables, rules and constraints on rows."""

from stonefield.models.field.instance import GeneralInstance, Instance
from stonefield.models.field.reading.reader import parse_table, read_table
from stonefield.models.field.requirements import (
    Requirement,
    derived_requirements,
    parse_requirement,
)
from stonefield.models.field.table import Row, Table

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
