"""The state of binding one statement, and what is visible at each place in it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from sqlglot import exp

from counterfoil.sql.binding.calls import words_before
from counterfoil.sql.binding.model import Bound, BoundStatement, Field, Reference, Relation, Scope, Unsupported
from counterfoil.sql.binding.traits import Clause, Traits
from counterfoil.sql.binding.types import Type
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding

MAX_SUGGESTIONS = 25
"""A suggestion compares the name with every candidate, so a script full of misses gets only the first few."""


@dataclass(frozen=True, slots=True)
class Cte:
    node: exp.Expr
    scope: Scope | None
    """This is None while a recursive CTE's first branch is being bound."""
    recursive: bool = False


@dataclass(slots=True)
class VisibleNames:
    """The names that an expression can see."""

    scope: Scope
    ctes: Mapping[str, Cte]
    outer: "VisibleNames | None"
    relations: list[Relation]
    clause: Clause = "other"
    merged: set[Reference] = field(default_factory=set)
    """Columns that USING merged into another, and that only a qualified name still reaches."""
    aliases: dict[str, list[Field]] = field(default_factory=dict)

    def at(self, clause: Clause, relations: list[Relation] | None = None) -> "VisibleNames":
        visible = self.relations if relations is None else relations
        return VisibleNames(self.scope, self.ctes, self.outer, visible, clause, self.merged, self.aliases)


@dataclass(frozen=True, slots=True)
class Function:
    """A temporary function. Where its code is not SQL, its arguments may be unknown."""

    result: Type
    arguments: range | None


@dataclass(slots=True)
class Declarations:
    """The variables and functions that the script has declared so far, by their names in lower case."""

    variables: dict[str, Type] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)


@dataclass(slots=True)
class Binder:
    bound: Bound
    statement: BoundStatement
    dialect: Dialect
    traits: Traits
    bind_query: "Callable[[Binder, exp.Expr, Mapping[str, Cte], VisibleNames | None], Scope]"
    """Queries hold expressions and relations, which hold queries. Passing this in keeps the modules acyclic."""
    declared: Declarations = field(default_factory=Declarations)

    def open_scope(self, node: exp.Expr, ctes: Mapping[str, Cte], outer: VisibleNames | None) -> VisibleNames:
        scope = self.bound.scopes[id(node)] = Scope(node, outer.scope if outer else None)
        return VisibleNames(scope, ctes, outer, scope.relations)

    def close_scope(self, scope: Scope) -> Scope:
        self.statement.scopes.append(scope)
        return scope

    def index(self, relation: Relation) -> Relation:
        key, by_name = self.traits.key, relation.by_name
        for each in relation.fields:
            by_name.setdefault(key(each.name), []).append(each)
        return relation

    def refuse(self, code: str, node: exp.Expr, message: str, suggestion: str | None = None) -> None:
        if suggestion:
            message += f"; did you mean {suggestion}?"
        line, column = self.bound.script.locate(node)
        self.bound.unresolved.append(Finding(code, "error", "structure", message, line, column, suggestion))

    def give_up(self, node: exp.Expr, reason: str) -> None:
        if all(known.reason != reason for known in self.bound.unsupported[-MAX_SUGGESTIONS:]):
            self.bound.unsupported.append(Unsupported(reason, *self.bound.script.locate(node)))

    @property
    def may_suggest(self) -> bool:
        return len(self.bound.unresolved) < MAX_SUGGESTIONS

    def nearest(self, name: str, candidates: Iterable[str]) -> str | None:
        """The candidate that was probably meant, as it would have to be written."""
        if not self.may_suggest:
            return None
        spellings = {candidate.casefold(): candidate for candidate in candidates if candidate}
        matches = get_close_matches(name.casefold()[:200], spellings, n=1, cutoff=0.7)
        return self.written(spellings[matches[0]]) if matches else None

    def written(self, spelling: str) -> str:
        plain = exp.Identifier(this=spelling, quoted=False)
        needs_quotes = not spelling.isidentifier() or self.traits.spell(plain) != spelling
        return exp.Identifier(this=spelling, quoted=True).sql(self.dialect) if needs_quotes else spelling

    def function_name(self, call: exp.Func) -> str:
        """Returns the name as written, in lower case."""
        if written := self.statement.calls.get(id(call)):
            return written[1].name
        return (call.name if isinstance(call, exp.Anonymous) else call.sql_name()).lower()

    def follows_comma(self, node: exp.Expr) -> bool:
        """The tree does not tell a comma from a JOIN that has no condition."""
        return words_before(self.statement.statement.tokens, node)[-1:] == [","]
