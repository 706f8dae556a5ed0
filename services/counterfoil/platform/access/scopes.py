"""A grant of a toolset is a rule of the same policy as a grant of tables, under a name that no source can have."""

WEB = "web"
"""The browser is granted as the toolset of this name."""


def toolset_scope(toolset: str) -> str:
    return f"toolset:{toolset}"
