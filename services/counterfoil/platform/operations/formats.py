"""How terms that an earlier release stored are read today. Their stored text, and so their digest, never changes."""

from typing import Any

_SUBJECT = "job", "scheduler", "source", "artifact", "revision", "sha256"
_HOW_IT_RUNS = "settings", "parameters", "findings", "remote_hash"


def from_format_1(terms: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had one subject beside its steps, and a step was only a kind and a description."""
    action = terms["action"]
    if action == "call":
        return {"action": action, "steps": [terms | {"kind": "call"}]}
    jobs = [{name: each[name] for name in (*_SUBJECT, *_HOW_IT_RUNS)} for each in (terms, *terms["downstream"])]
    # Each kind of step takes the fields that it has, and ignores the rest.
    fields = terms | {"subject": jobs[0], "jobs": jobs}
    fields |= {"replaces": action == "overwrite", "definitions": jobs, "statements": []}
    # Waiting for a run was a step of its own, and is now part of the step that asks for the run.
    steps = [fields | step for step in terms["steps"] if step["kind"] != "follow"]
    if action == "apply":  # It was a run of only the defining statements.
        steps[0]["kind"] = "define"
    return {"action": action, "steps": steps}
