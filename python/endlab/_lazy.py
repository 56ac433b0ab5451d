"""A table as a source of Polars' lazy queries."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import polars
import pyarrow
from polars.io.plugins import register_io_source

from . import _native
from ._arguments import Selection
from ._errors import InputError

COMPARISONS = {"Eq": "=", "NotEq": "<>", "Lt": "<", "LtEq": "<=", "Gt": ">", "GtEq": ">="}
CONNECTIVES = {"And": "AND", "LogicalAnd": "AND", "Or": "OR", "LogicalOr": "OR"}
BOUNDS = {"Both": (">=", "<="), "Left": (">=", "<"), "Right": (">", "<="), "None": (">", "<")}
NULL_TESTS = {"IsNull": "IS NULL", "IsNotNull": "IS NOT NULL"}
LONGEST_LIST = 64


class NoSqlError(Exception):
    """An expression of Polars that is left to Polars."""


def scan(selection: Selection, schema: pyarrow.Schema) -> polars.LazyFrame:
    def frames(
        with_columns: list[str] | None, predicate: polars.Expr | None, n_rows: int | None, batch_size: int | None
    ) -> Iterator[polars.DataFrame]:
        given = schema.names if with_columns is None else with_columns
        needed = [*given, *(predicate.meta.root_names() if predicate is not None else [])]
        # A limit counts the rows before the predicate, so then all of them must be read.
        narrowed = selection if predicate is None or n_rows is not None else narrow(selection, predicate, schema)

        rows_left = n_rows
        for batch in _native.read(narrowed, needed or schema.names[:1], text_views=True):
            frame = polars.DataFrame(batch)
            if rows_left is not None:
                frame = frame.head(rows_left)
                rows_left -= frame.height

            passing = frame if predicate is None else frame.filter(predicate)
            yield passing.select(given) if given else passing
            if rows_left == 0:
                return

    return register_io_source(frames, schema=polars.DataFrame(schema.empty_table()).schema)


def narrow(selection: Selection, predicate: polars.Expr, schema: pyarrow.Schema) -> Selection:
    """The selection without some of the rows that fail the predicate. Polars still applies all of that."""
    try:
        tree = json.loads(predicate.meta.serialize(format="json"), object_hook=partial(without_widening, schema))
    except polars.exceptions.PolarsError:
        return selection

    for condition in conjuncts(tree):
        try:
            sql = sql_of(condition)
            # The user's filter may end in a comment.
            narrower = replace(selection, where=f"({selection.where}\n) AND {sql}" if selection.where else sql)
            _native.schema(narrower)
        except (NoSqlError, InputError):
            continue
        selection = narrower
    return selection


def without_widening(schema: pyarrow.Schema, node: dict[str, Any]) -> Any:
    """Polars 1 casts a column of whole numbers to the type of the list in `is_in`, which changes no value."""
    match node:
        case {"Cast": {"expr": {"Column": str(name)} as column, "dtype": {"Literal": "Int64"}}}:
            return column if pyarrow.types.is_signed_integer(schema.field(name).type) else node
    return node


def conjuncts(tree: Any) -> Iterator[Any]:
    match tree:
        case {"BinaryExpr": {"left": left, "op": "And" | "LogicalAnd", "right": right}}:
            yield from conjuncts(left)
            yield from conjuncts(right)
        case _:
            yield tree


def sql_of(tree: Any) -> str:
    """SQL of the same meaning, with NULL too."""
    match tree:
        case {"Column": str(name)}:
            return '"' + name.replace('"', '""') + '"'
        case {"Literal": _}:
            return sql_of_value(single_value(tree))
        case {"BinaryExpr": {"left": left, "op": str(op), "right": right}} if op in COMPARISONS | CONNECTIVES:
            return f"({sql_of(left)} {(COMPARISONS | CONNECTIVES)[op]} {sql_of(right)})"
        case {"Function": {"input": list(inputs), "function": {"Boolean": function}}}:
            return sql_of_test(function, inputs)
    raise NoSqlError


def sql_of_test(function: Any, inputs: list[Any]) -> str:
    operand = sql_of(inputs[0])

    match function:
        case "Not":
            return f"(NOT {operand})"
        case str(test) if test in NULL_TESTS:
            return f"({operand} {NULL_TESTS[test]})"
        case {"IsBetween": {"closed": str(closed)}}:
            above, below = BOUNDS[closed]
            return f"({operand} {above} {sql_of(inputs[1])} AND {operand} {below} {sql_of(inputs[2])})"
        case {"IsIn": {"nulls_equal": False}} if "Literal" in inputs[1]:
            values = single_value(inputs[1])
            if isinstance(values, list) and 0 < len(values) <= LONGEST_LIST:
                return f"({operand} IN ({', '.join(sql_of_value(value) for value in values)}))"
    raise NoSqlError


def single_value(literal: Any) -> object:
    """Polars evaluates it, since it has many ways to write one down."""
    expression = polars.Expr.deserialize(json.dumps(literal).encode(), format="json")
    values = polars.select(expression).to_series().to_list()
    if len(values) != 1:
        raise NoSqlError
    return values[0]


def sql_of_value(value: object) -> str:
    if isinstance(value, bool | int):
        return str(value)
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    raise NoSqlError
