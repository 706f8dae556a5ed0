"""What a SET statement assigns, and whether that can change a result."""

import re
from dataclasses import dataclass

from sqlglot import exp

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import Statement

ASSIGNMENT = re.compile(
    r"(?:ALTER\s+SESSION\s+)?SET\s+(?:(?:SESSION|LOCAL)\s+)?(?:@@)?([\w.-]+)(?:\s*=|\s+TO\s|\s+(?=\w+$))(.*)",
    re.IGNORECASE | re.DOTALL,
)
_HADOOP = r"""
    hive\.exec\.(max\.)?dynamic\.partitions?(\.mode|\.pernode)? hive\.exec\.max\.created\.files
    hive\.exec\.(parallel|reducers|compress)[\w.]* hive\.(merge|vectorized|cbo|auto\.convert|map\.aggr|cli\.print)[\w.]*
    hive\.(execution\.engine|groupby\.skewindata|optimize\.skewjoin|tez\.container\.size) tez\.queue\.name
    mapred(uce)?\.(job\.(name|queue\.?name|reduces|maps)|(map|reduce)\.(tasks|memory\.mb)) (parquet|orc)\.compress(ion)?
    mapred(uce)?\.[\w.]*(compress|compress(ion)?\.(codec|type)|split\.(min|max)size|(min|max)\.split\.size)
    spark\.sql\.(adaptive[\w.]*|shuffle\.partitions|autoBroadcastJoinThreshold|broadcastTimeout)
    spark\.sql\.(files\.max\w+|(parquet|orc)\.compression\.codec|sources\.partitionOverwriteMode)
"""
_HARMLESS: dict[Dialect, str] = {
    "bigquery": "query_label",
    "clickhouse": r"max_(insert_)?threads max_memory_usage max_bytes_before_external_\w+ log_comment",
    "doris": r"exec_mem_limit parallel_\w+_num enable_profile",
    "hive": _HADOOP,
    "mysql": "(sort|join|read)_buffer_size (tmp|max_heap)_table_size names=utf8mb4",
    "postgres": r"""(maintenance_)?work_mem enable_\w+ jit max_parallel_\w+ random_page_cost (join|from)_collapse_limit
        application_name client_min_messages lock_timeout""",
    "redshift": "query_group wlm_query_slot_count enable_result_cache_for_session",
    "snowflake": "query_tag use_cached_result",
    "spark": " ".join(rf"(spark\.hadoop\.)?{pattern}" for pattern in _HADOOP.split()),
    "starrocks": "query_mem_limit pipeline_dop enable_(profile|spill)",
    "tsql": r"nocount (xact_abort|arithabort|ansi_(nulls|padding|warnings)|quoted_identifier|concat_null_\w+)=on",
}
"""Each pattern matches a name, or `name=value` where only that value is harmless."""
HARMLESS = {dialect: re.compile("|".join(patterns.split()), re.IGNORECASE) for dialect, patterns in _HARMLESS.items()}
MOVES_NAMES = re.compile(r"(.*\.)?(search_path|(current_)?schema|dataset_(project_)?id|defaultCatalog)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class SetStatement:
    name: str
    value: str = ""

    def is_harmless(self, dialect: Dialect) -> bool:
        """Whether it only tunes speed, storage or messages, or says something that the checks follow or assume."""
        pattern = HARMLESS.get(dialect)
        return bool(pattern and (pattern.fullmatch(self.name) or pattern.fullmatch(f"{self.name}={self.value}")))

    @property
    def moves_names(self) -> bool:
        """Whether it changes which table a name means."""
        return bool(MOVES_NAMES.fullmatch(self.name))


def setting_of(statement: Statement) -> SetStatement | None:
    """Returns None unless the statement assigns exactly one setting, and runs no query to do so."""
    named, tree = ASSIGNMENT.match(statement.text), statement.tree
    if not named or len(list(tree.find_all(exp.SetItem))) > 1 or tree.find(exp.Query):
        return None
    return SetStatement(named[1], named[2].strip())
