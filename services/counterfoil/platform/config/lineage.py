"""The `openlineage` section of counterfoil.yaml."""

from counterfoil.platform.config.sections import Secret, Section


class LineageConfig(Section):
    url: Secret
    endpoint: str = "api/v1/lineage"
    api_key: Secret | None = None
    namespace: str = "counterfoil"
    """Of the jobs. A dataset's namespace is its warehouse's address."""
