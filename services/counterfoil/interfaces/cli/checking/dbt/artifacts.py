"""The parts of dbt's manifest.json and catalog.json that the checks use."""

from pydantic import AliasPath, BaseModel, ConfigDict, Field, JsonValue


class DbtRecord(BaseModel):
    model_config = ConfigDict(frozen=True)


class Constraint(DbtRecord):
    type: str
    columns: list[str] = []


class DocumentedColumn(DbtRecord):
    name: str
    constraints: list[Constraint] = []


class NodeConfig(DbtRecord):
    materialized: str | None = None
    where: str | None = None
    """A test with this filter says nothing about the other rows."""


class GenericTest(DbtRecord):
    name: str
    arguments: dict[str, JsonValue] = Field({}, validation_alias=AliasPath("kwargs"))


class DependsOn(DbtRecord):
    nodes: list[str] = []


class InjectedCte(DbtRecord):
    """An ephemeral model, which dbt pastes into each model that refers to it."""

    id: str
    sql: str | None = None


class DbtNode(DbtRecord):
    unique_id: str
    resource_type: str
    package_name: str
    original_file_path: str
    relation_name: str | None = None
    language: str = "sql"
    raw_code: str = ""
    compiled_code: str | None = None
    config: NodeConfig = NodeConfig()
    columns: dict[str, DocumentedColumn] = {}
    constraints: list[Constraint] = []
    depends_on: DependsOn = DependsOn()
    extra_ctes: list[InjectedCte] = []
    test_metadata: GenericTest | None = None
    attached_node: str | None = None

    @property
    def is_sql_model(self) -> bool:
        return self.resource_type == "model" and self.language == "sql"


class Metadata(DbtRecord):
    adapter_type: str
    project_name: str


class DbtManifest(DbtRecord):
    metadata: Metadata
    nodes: dict[str, DbtNode]
    sources: dict[str, DbtNode]


class BuiltColumn(DbtRecord):
    name: str
    type: str
    index: int


class BuiltRelation(DbtRecord):
    columns: dict[str, BuiltColumn]


class BuiltRelations(DbtRecord):
    """catalog.json, which lists what the warehouse held when `dbt docs generate` ran."""

    nodes: dict[str, BuiltRelation]
    sources: dict[str, BuiltRelation]
