"""How each dialect finds names. Where versions or settings differ, the traits allow what any of them allows."""

from dataclasses import dataclass
from typing import Literal

from sqlglot import exp

from counterfoil.sql.dialects import Dialect

Clause = Literal["select", "on", "where", "group", "having", "order", "other"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, slots=True)
class Traits:
    case: Literal["lower", "upper", "exact", "ignored"] = "ignored"
    """What an unquoted name folds to before an exact match, unless case is ignored altogether."""
    aliases_in: frozenset[str] = _words("group having order")
    """The clauses whose expressions may use an output alias. A bare alias in ORDER BY always works."""
    groups_by_alias: bool = True
    group_prefers_alias: bool = False
    """In GROUP BY, an output's alias wins over an input column of the same name."""
    groups_by_position: bool = True
    structs: bool = False
    """`a.b` may be a member of column `a`."""
    rows_as_values: bool = False
    """A relation's name alone stands for its whole row."""
    comma_binds_last: bool = False
    """In `FROM a, b JOIN c ON ...`, the condition cannot see `a`."""
    implicit_lateral: bool = False
    """A subquery in FROM sees the relations before it without LATERAL."""
    implicit_recursion: bool = False
    """A CTE can use itself without RECURSIVE."""
    using_first: bool = True
    """A star lists the columns of USING before the others."""
    first_namesake_wins: bool = False
    """A name that several columns have is not always refused."""
    repeated_aliases: bool = False
    """Two relations may share a name until a column needs to tell them apart."""
    integer_division: bool = False
    pseudo_columns: frozenset[str] = frozenset()
    """Names that need no definition, in lower case."""

    def spell(self, name: exp.Expr) -> str:
        """A name as the engine would store it."""
        text = name.name
        if name.args.get("quoted") or self.case in ("exact", "ignored"):
            return text
        return text.lower() if self.case == "lower" else text.upper()

    def key(self, spelling: str) -> str:
        """Two spellings mean the same thing when their keys are equal."""
        return spelling.casefold() if self.case == "ignored" else spelling

    def key_of(self, name: exp.Expr) -> str:
        return self.key(self.spell(name))


_EVERYWHERE = _words("select on where group having order")
_SESSION = "user current_user session_user current_role current_schema current_catalog localtime localtimestamp"
_HIVE_COLUMNS = "grouping__id input__file__name block__offset__inside__file current_user"
_MYSQL_COLUMNS = _words(f"{_SESSION} utc_date utc_time utc_timestamp _rowid")

TRAITS: dict[Dialect, Traits] = {
    "bigquery": Traits(
        group_prefers_alias=True,
        structs=True,
        rows_as_values=True,
        pseudo_columns=_words("_partitiontime _partitiondate _table_suffix _file_name current_datetime"),
    ),
    "clickhouse": Traits(
        case="exact",
        aliases_in=_EVERYWHERE,
        structs=True,
        first_namesake_wins=True,
        repeated_aliases=True,
        pseudo_columns=_words("_part _partition_id _partition_value _part_offset _table _shard_num _sample_factor"),
    ),
    "doris": Traits(structs=True, repeated_aliases=True, pseudo_columns=_MYSQL_COLUMNS | {"__doris_delete_sign__"}),
    "duckdb": Traits(
        aliases_in=_EVERYWHERE,
        structs=True,
        rows_as_values=True,
        implicit_lateral=True,
        using_first=False,
        repeated_aliases=True,
        pseudo_columns=_words(f"{_SESSION} rowid merge_action"),
    ),
    "hive": Traits(structs=True, pseudo_columns=_words(f"{_HIVE_COLUMNS} row__id")),
    "mysql": Traits(comma_binds_last=True, pseudo_columns=_MYSQL_COLUMNS),
    "oracle": Traits(
        case="upper",
        structs=True,
        comma_binds_last=True,
        implicit_recursion=True,
        repeated_aliases=True,
        groups_by_position=False,
        pseudo_columns=_words(
            f"{_SESSION} rownum rowid level sysdate systimestamp uid ora_rowscn connect_by_isleaf connect_by_iscycle"
            " nextval currval column_value dbtimezone sessiontimezone"
        ),
    ),
    "postgres": Traits(
        case="lower",
        aliases_in=frozenset(),
        rows_as_values=True,
        comma_binds_last=True,
        integer_division=True,
        pseudo_columns=_words(f"{_SESSION} system_user ctid xmin xmax cmin cmax tableoid"),
    ),
    "redshift": Traits(
        aliases_in=_EVERYWHERE,
        structs=True,
        integer_division=True,
        pseudo_columns=_words(f"{_SESSION} sysdate current_user_id current_aws_account oid $path $size"),
    ),
    "snowflake": Traits(
        case="upper",
        aliases_in=_EVERYWHERE,
        implicit_lateral=True,
        implicit_recursion=True,
        repeated_aliases=True,
        pseudo_columns=_words(
            f"{_SESSION} nextval level metadata$action metadata$isupdate metadata$row_id metadata$filename"
        ),
    ),
    "spark": Traits(
        aliases_in=_words("select group having order"),
        structs=True,
        repeated_aliases=True,
        pseudo_columns=_words(f"{_HIVE_COLUMNS} _metadata user session_user"),
    ),
    "sqlite": Traits(
        aliases_in=_words("on where group having order"),
        implicit_recursion=True,
        using_first=False,
        repeated_aliases=True,
        integer_division=True,
        pseudo_columns=_words("rowid oid _rowid_"),
    ),
    "starrocks": Traits(aliases_in=_words("select group having order"), structs=True, pseudo_columns=_MYSQL_COLUMNS),
    "trino": Traits(
        aliases_in=_words("order"),
        groups_by_alias=False,
        structs=True,
        repeated_aliases=True,
        integer_division=True,
        pseudo_columns=_words(f"{_SESSION} current_path $path $bucket $partition $file_size $file_modified_time"),
    ),
    "tsql": Traits(
        aliases_in=frozenset(),
        groups_by_alias=False,
        groups_by_position=False,
        structs=True,
        comma_binds_last=True,
        implicit_recursion=True,
        integer_division=True,
        pseudo_columns=_words(f"{_SESSION} system_user $action $identity $rowguid"),
    ),
}
