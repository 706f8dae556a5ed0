"""A grant of a toolset is a rule of the same policy as a grant of tables, under a name that no source can have."""


def toolset_scope(toolset: str) -> str:
    return f"toolset:{toolset}"
