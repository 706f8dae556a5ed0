"""Names that resolve, but that the engine may still refuse as they are written."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.binding.traits import TRAITS
from counterfoil.sql.binding.vocabulary import vocabulary
from counterfoil.sql.structure.faults import NodeFault


def reserved_words(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    known = vocabulary(dialect)
    reserved = known.reserved - TRAITS[dialect].pseudo_columns - {"default", "dual"} if known else ()
    for scope in statement.scopes if reserved else ():
        columns = (node for node in scope.nodes if type(node) is exp.Column and id(node) in bound.references)
        names = [column.this for column in columns if not column.args.get("table")]
        for relation in scope.relations:
            alias = relation.node.args.get("alias")
            names += relation.node.parts[:1] if isinstance(relation.node, exp.Table) else ()
            names += [alias.this] if alias and alias.this else ()
        if dialect == "mysql" and isinstance(scope.node, exp.Select):
            names += [item.args["alias"] for item in scope.node.expressions if isinstance(item, exp.Alias)]
        for name in names:
            if isinstance(name, exp.Identifier) and name.this.lower() in reserved and not name.quoted:
                quoted = exp.to_identifier(TRAITS[dialect].spell(name), quoted=True).sql(dialect)
                yield NodeFault("reserved_word", name, f"{name.name} is a reserved word; write {quoted}", quoted)


def names_in_another_case(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    """Whether case matters in the names of tables depends on the server: by default, it does on Linux."""
    for scope in statement.scopes if bound.script.dialect in ("mysql", "doris", "starrocks") else ():
        uses = [
            (relation.node, relation.node.name, relation.table.name) for relation in scope.relations if relation.table
        ]
        for node in scope.nodes:
            if isinstance(node, exp.Column) and node.table and (found := bound.reference(node)) and found.relation:
                uses.append((node, node.table, found.relation.name))
        for node, written, defined in uses:
            if written != defined and written.casefold() == defined.casefold():
                message = f'a server that minds case does not know "{written}"; did you mean {defined}?'
                yield NodeFault("name_case", node, message, defined, "risk", concerns=written)
