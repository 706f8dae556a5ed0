"""The columns that Python code builds without its inputs, and the constants that it mixes into the others."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence

from counterfoil.python_source import parse_python
from counterfoil.sql.typed_in import READ, Typed

_WITHOUT_DATA = "pd np math abs dict float int len list max min ord pow range round str sum Decimal"
_BUILDERS = "DataFrame", "Series", "assign"


def typed_python_columns(code: str, columns: Sequence[str]) -> list[Typed]:
    """This only reads the code. When in doubt, a value counts as computed from the inputs."""
    try:
        script = _Script(parse_python(code))
        if (result := script.settled.get("result")) and script.is_made_up(result):
            return [Typed(always=True)] * len(columns)
        written = dict(script.columns())
        return [script.typed(name, written[name]) if name in written else READ for name in columns]
    except (SyntaxError, ValueError, RecursionError):
        return [READ] * len(columns)


class _Script:
    def __init__(self, tree: ast.Module) -> None:
        self._nodes = list(ast.walk(tree))
        self._texts = Counter(node.value for node in self._nodes if isinstance(node, ast.Constant))
        self._changes = Counter(name for node in self._nodes for name in _changed_by(node))
        self.settled = {
            name: value for statement in tree.body for name, value in _bindings(statement) if self._changes[name] == 1
        }
        """The names that are given a value once, outside any branch or loop, and never changed."""
        self._made_up = {
            name for name in _WITHOUT_DATA.split() if name in ("pd", "np", "math") or not self._changes[name]
        }
        for name, value in self.settled.items():
            self._made_up |= {name} if self.is_made_up(value) else set()

    def is_made_up(self, value: ast.expr) -> bool:
        return all(node.id in self._made_up for node in ast.walk(value) if isinstance(node, ast.Name))

    def columns(self) -> Iterator[tuple[str, ast.expr]]:
        for node in self._nodes:
            match node:
                case ast.Assign(targets=[ast.Subscript(slice=ast.Constant(value=str() as name))], value=value):
                    yield name, value
                case ast.Assign(targets=[ast.Name(id="result")], value=value):
                    yield from _items(value) if isinstance(value, ast.Dict | ast.List) else [("value", value)]
                case ast.Call(func=ast.Attribute(attr=builder), args=arguments) if builder in _BUILDERS:
                    if builder == "assign":
                        yield from ((each.arg, each.value) for each in node.keywords if each.arg)
                    for argument in arguments[:1]:
                        yield from _items(argument)

    def typed(self, column: str, value: ast.expr) -> Typed:
        if self.is_made_up(value):
            # A column that starts as a constant may be filled in later, or summed to count rows.
            is_flag = isinstance(value, ast.Constant) and value.value in (0, 1)
            return Typed(always=not is_flag and self._texts[column] <= 1)
        mixed = list(self._mixed(value, set()))
        offsets = frozenset(text for sign, text in mixed if isinstance(sign, ast.Add | ast.Sub))
        return Typed(
            False, frozenset(), offsets, frozenset(t for sign, t in mixed if isinstance(sign, ast.Mult | ast.Div))
        )

    def _mixed(self, value: ast.expr, followed: set[str]) -> Iterator[tuple[ast.operator, str]]:
        match value:
            case ast.Name(id=name) if name in self.settled and name not in followed:
                followed.add(name)
                yield from self._mixed(self.settled[name], followed)
            case ast.List(elts=parts) | ast.Call(func=ast.Name(id="float" | "int" | "round" | "abs"), args=parts):
                yield from (found for part in parts for found in self._mixed(part, followed))
            case ast.BinOp(left=left, op=sign, right=right):
                for side in left, right:
                    if not self.is_made_up(side):
                        yield from self._mixed(side, followed)
                    else:
                        yield from ((sign, text) for text in self._numbers(side, set()))

    def _numbers(self, value: ast.expr, followed: set[str]) -> Iterator[str]:
        """Numbers in a call such as `pd.Timedelta(days=30)` do not count."""
        match value:
            case ast.Constant(value=int() | float() as number):
                yield str(number)
            case ast.Name(id=name) if name in self.settled and name not in followed:
                followed.add(name)
                yield from self._numbers(self.settled[name], followed)
            case ast.BinOp() | ast.UnaryOp():
                parts = (part for part in ast.iter_child_nodes(value) if isinstance(part, ast.expr))
                yield from (text for part in parts for text in self._numbers(part, followed))


def _bindings(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            yield name, value
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            yield from (
                (name.id, value) for name, value in zip(names, values, strict=False) if isinstance(name, ast.Name)
            )


def _changed_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name=name):
            yield name
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            yield from (part.id for part in ast.walk(node.value) if isinstance(part, ast.Name))
        case ast.Attribute(value=ast.Name(id=name), attr="append" | "extend" | "add" | "update" | "setdefault"):
            yield name
        case ast.Expr(value=ast.Call(func=called)) if not (isinstance(called, ast.Name) and called.id == "print"):
            # A call whose value is dropped, such as `rows.append(row)`, is made to change something.
            yield from (part.id for part in ast.walk(node) if isinstance(part, ast.Name) and part is not called)


def _items(data: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    match data:
        case ast.Dict(keys=keys, values=values):
            for key, value in zip(keys, values, strict=True):
                if isinstance(key, ast.Constant) and isinstance(key.value, str):
                    yield key.value, value
        case ast.List(elts=[row]):
            yield from _items(row)
