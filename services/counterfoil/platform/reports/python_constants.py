"""The numbers that Python code puts into its output as data, as opposed to those that steer a computation."""

import ast
import operator
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from counterfoil.python_source import parse_python

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_CONVERSIONS = "float", "int", "round", "Decimal", "float64", "int64"
_TAKING_DATA = "assign", "dict", "DataFrame", "Series", "append", "insert", "fillna", "full", "where"


def constants_in(code: str) -> set[Decimal | str]:
    try:
        tree = parse_python(code)
        names: dict[str, Any] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                names[node.targets[0].id] = _constant(node.value, names)
        steering = {argument for node in ast.walk(tree) for argument in _steering(node)}
        values = (_constant(data, names) for node in ast.walk(tree) if node not in steering for data in _data_in(node))
        return {each if isinstance(each, str) else abs(Decimal(str(each))) for each in values if each is not None}
    except (SyntaxError, ValueError, RecursionError):
        return set()  # Such code gave no result.


def _steering(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(func=ast.Attribute(attr="isin" | "cut" | "qcut" | "quantile" | "percentile" | "describe")):
            return [*node.args, *(keyword.value for keyword in node.keywords)]
    return []


def _data_in(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.Dict(values=values) | ast.List(elts=values) | ast.Tuple(elts=values):
            yield from values
        case ast.Assign(targets=[ast.Subscript() | ast.Attribute() | ast.Name(id="result")], value=value):
            yield value
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _TAKING_DATA:
            yield from (*node.args, *(keyword.value for keyword in node.keywords))


def _constant(node: ast.expr, names: dict[str, Any]) -> float | str | None:
    match node:
        case ast.Constant(value=int() | float() | str() as value) if not isinstance(value, bool):
            return value
        case ast.Name(id=name):
            return names.get(name)
        case ast.UnaryOp(operand=inner):
            return _constant(inner, names)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[inner, *_]) if name in _CONVERSIONS:
            found = _constant(inner, names)
            return float(found) if isinstance(found, str) and found.replace(".", "", 1).isdecimal() else found
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            first, second = _constant(left, names), _constant(right, names)
            if isinstance(first, int | float) and isinstance(second, int | float) and second:
                return float(_OPERATORS[type(sign)](float(first), float(second)))
    return None
