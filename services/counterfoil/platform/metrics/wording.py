"""Definitions as a model reads them, and which of them a request is about."""

from collections.abc import Iterable

from counterfoil.platform.catalog.search import terms
from counterfoil.platform.metrics.models import Registered


def describe_metric(registered: Registered) -> str:
    """One line, for a metric, a dimension or a join."""
    definition = registered.definition
    clauses = {
        " = ": registered.sql,
        "; dated by ": definition.time,
        "; via ": ", ".join(definition.via),
        "; also called ": ", ".join(definition.synonyms),
        ". ": " ".join(definition.description.split()),
    }
    head = f"Registered {definition.kind} {definition.name}"
    return head + "".join(lead + text for lead, text in clauses.items() if text)


def describe_metrics(definitions: Iterable[Registered]) -> str:
    return "\n".join(map(describe_metric, definitions))


def relevant_metrics(definitions: Iterable[Registered], request: str) -> list[Registered]:
    """Best first: those that it names, then those that share a word of a name, or two of a description."""
    asked = terms(request)

    def score(each: Registered) -> float:
        names = filter(None, map(terms, each.definition.names))
        named = max((len(words & asked) / len(words) for words in names), default=0)
        described = len(terms(each.definition.description) & asked)
        return named + (0.1 * min(described, 4) if named or described > 1 else 0)

    scored = [(score(each), each) for each in definitions if each.kind != "join"]
    return [each for points, each in sorted(scored, key=lambda pair: -pair[0]) if points]
