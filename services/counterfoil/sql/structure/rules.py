"""Run every rule on a bound script."""

from collections.abc import Callable, Iterable

from sqlglot.tokenizer_core import Token

from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.findings import Finding
from counterfoil.sql.script import position
from counterfoil.sql.structure import (
    compatibility,
    creates,
    foreign_clauses,
    foreign_spellings,
    functions,
    grouping,
    inserts,
    names,
    operands,
    ordering,
    placement,
    shapes,
    writes,
)
from counterfoil.sql.structure.faults import NodeFault

Rule = Callable[[Bound, BoundStatement], Iterable[NodeFault]]

RULES: tuple[Rule, ...] = (
    foreign_clauses.foreign_clauses,
    foreign_spellings.foreign_spellings,
    names.reserved_words,
    foreign_spellings.joins_without_condition,
    names.names_in_another_case,
    functions.function_calls,
    compatibility.expression_types,
    compatibility.set_types,
    compatibility.assignment_types,
    operands.postgres_operators,
    operands.numeric_operands,
    operands.spark_dates,
    operands.conditions,
    grouping.ungrouped_columns,
    grouping.having_sees_only_outputs,
    placement.misplaced_aggregates,
    placement.misplaced_windows,
    placement.faulty_windows,
    shapes.set_arity,
    shapes.values_arity,
    shapes.subquery_arity,
    shapes.repeated_outputs,
    ordering.order_after_distinct,
    ordering.postgres_sort_keys,
    inserts.insert_arity,
    inserts.unwritten_columns,
    writes.written_columns,
    writes.written_views,
    writes.conflict_targets,
    writes.partition_clauses,
    writes.merge_clauses,
    creates.created_columns,
    creates.created_keys,
)


def structure_findings(bound: Bound) -> list[Finding]:
    """Returns the findings in the order of the text.

    With none, `bound.unsupported` may still leave the level unchecked.
    """
    faults = (fault for statement in bound.statements for rule in RULES for fault in rule(bound, statement))
    findings = dict.fromkeys([*bound.unresolved, *(_finding(bound, fault) for fault in faults)])
    return sorted(findings, key=lambda finding: (finding.line, finding.column))


def _finding(bound: Bound, fault: NodeFault) -> Finding:
    script, node, concerns = bound.script, fault.node, fault.concerns
    line, column = position(script.sql, node.start) if isinstance(node, Token) else script.locate(node)
    if fault.severity == "risk" and not concerns:
        concerns = node.text if isinstance(node, Token) else node.sql(script.dialect, normalize=True, comments=False)
    return Finding(fault.code, fault.severity, "structure", fault.message, line, column, fault.suggestion, concerns)
