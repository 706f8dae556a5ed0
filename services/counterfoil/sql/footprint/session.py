"""Ways in which what a script leaves in its session could make a later name mean something else."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from sqlglot import exp

from counterfoil.sql.binding.vocabulary import built_in_functions
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.footprint.hazards import Hazard
from counterfoil.sql.script import Statement
from counterfoil.sql.scripting import function_body, function_name
from counterfoil.sql.settings import setting_of

Key = tuple[str, ...]


@dataclass(slots=True)
class SessionState:
    dialect: Dialect
    temporary: set[Key] = field(default_factory=set)
    """The temporary tables that exist."""
    bodies: dict[str, set[Key]] = field(default_factory=dict)
    """The script's own functions and views, each with the temporary tables that it reads.

    Most engines look up the names in a body again whenever it is used.
    """
    functions: set[str] = field(default_factory=set)

    def define(self, name: str, statement: Statement, reads: Collection[Key], *, is_function: bool) -> None:
        if is_function:
            self.functions.add(name)
        through_others = (self.bodies[other] for other in self._mentioned(statement))
        self.bodies[name.lower()] = set(reads).union(*through_others)

    def hazards(self, statement: Statement, kind: str) -> Iterator[Hazard]:
        tree = statement.tree
        # MySQL, Hive and Snowflake keep a temporary table in the schema where it was made. T-SQL's are in none.
        if kind == "use" and (self.bodies or (self.temporary and self.dialect != "tsql")):
            message = "this changes what the script's own tables, views or functions are called; put it before them"
            yield Hazard("hidden_table", message, tree)
        elif kind == "set" and (setting := setting_of(statement)) and setting.moves_names:
            yield Hazard("hidden_table", f"{setting.name} here hides which tables are meant; name their schemas", tree)
        elif kind == "control":
            message = "the statements under IF, WHILE and BEGIN are checked, but not which of them run"
            yield Hazard("control_flow", message, tree, certain=False)
        elif kind == "function" and isinstance(tree, exp.Create):
            yield from self._function_hazards(tree)
        for name in () if isinstance(tree, exp.Drop) else self._mentioned(statement):
            if gone := self.bodies[name] - self.temporary:
                yield Hazard("hidden_table", f"{name} reads {min(gone)[-1]}, which was dropped; drop that later", tree)

    def _function_hazards(self, create: exp.Create) -> Iterator[Hazard]:
        name = function_name(create)
        # Only DuckDB, Hive and Spark let a temporary function take the place of a built-in one.
        if self.dialect in ("duckdb", "hive", "spark") and name in built_in_functions(self.dialect):
            yield Hazard("function_redefined", f"{name} would hide the built-in function; choose another name", create)
        if not function_body(create) and not self._is_sandboxed(create):
            message = f"the code of {name}() is not SQL that the checks can read, so what it reaches cannot be told"
            yield Hazard("external_function", message, create, certain=False)

    def _is_sandboxed(self, create: exp.Create) -> bool:
        """BigQuery's JavaScript sees only its arguments, unless it loads a library."""
        language = create.find(exp.LanguageProperty)
        loads = any(option.name.lower() == "library" for option in create.find_all(exp.Property))
        return self.dialect == "bigquery" and language is not None and language.name.lower() == "js" and not loads

    def _mentioned(self, statement: Statement) -> set[str]:
        return {token.text.lower() for token in statement.tokens} & self.bodies.keys() if self.bodies else set()
