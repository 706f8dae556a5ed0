"""Every kind of artifact. They are listed here, above the features, so that `artifacts` imports none of those."""

from counterfoil.platform.artifacts.kinds import register_kinds
from counterfoil.platform.artifacts.sql_kinds import DdlKind, QueryKind, WriteKind
from counterfoil.platform.reports.kind import ReportKind
from counterfoil.platform.syncing.kind import SyncKind

KINDS = register_kinds(
    QueryKind(),
    WriteKind(),
    DdlKind(),
    SyncKind(),
    ReportKind(),
)
