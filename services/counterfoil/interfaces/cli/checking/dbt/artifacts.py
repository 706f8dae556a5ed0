"""The parts of dbt's manifest.json and catalog.json that the checks use."""

from pydantic import AliasPath, BaseModel, ConfigDict, Field, JsonValue


class Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Constraint(Part):
    type: str
    columns: list[str] = []


class DocumentedColumn(Part):
    name: str
    constraints: list[Constraint] = []


class Config(Part):
    materialized: str | None = None
    where: str | None = None
    """A test with this filter says nothing about the other rows."""


class GenericTest(Part):
    name: str
    arguments: dict[str, JsonValue] = Field({}, validation_alias=AliasPath("kwargs"))


class Dependencies(Part):
    nodes: list[str] = []


class InjectedCte(Part):
    """An ephemeral model, which dbt pastes into each model that refers to it."""

    id: str
    sql: str | None = None


class Node(Part):
    unique_id: str
    resource_type: str
    package_name: str
    original_file_path: str
    relation_name: str | None = None
    language: str = "sql"
    raw_code: str = ""
    compiled_code: str | None = None
    config: Config = Config()
    columns: dict[str, DocumentedColumn] = {}
    constraints: list[Constraint] = []
    depends_on: Dependencies = Dependencies()
    extra_ctes: list[InjectedCte] = []
    test_metadata: GenericTest | None = None
    attached_node: str | None = None

    @property
    def is_sql_model(self) -> bool:
        return self.resource_type == "model" and self.language == "sql"


class Metadata(Part):
    adapter_type: str
    project_name: str


class Manifest(Part):
    metadata: Metadata
    nodes: dict[str, Node]
    sources: dict[str, Node]


class BuiltColumn(Part):
    name: str
    type: str
    index: int


class BuiltRelation(Part):
    columns: dict[str, BuiltColumn]


class BuiltRelations(Part):
    """catalog.json, which lists what the warehouse held when `dbt docs generate` ran."""

    nodes: dict[str, BuiltRelation]
    sources: dict[str, BuiltRelation]
