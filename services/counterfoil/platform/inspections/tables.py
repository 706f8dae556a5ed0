from dataclasses import dataclass
from datetime import date, datetime

import sqlalchemy as sa

from counterfoil.checks.report import Report
from counterfoil.platform.access.roles import Role
from counterfoil.platform.accounts.owners import Owner
from counterfoil.platform.inspections.alerts import Alerts
from counterfoil.platform.inspections.models import Check, InspectionFinding, RunStatus, Verdict
from counterfoil.platform.store.columns import Json, Moment, created_at, metadata, one_of, required
from counterfoil.sql.protection import Reach

inspections = sa.Table(
    "inspections",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("source", sa.ForeignKey("sources.name")),
    required("owner", sa.ForeignKey("users.name")),
    sa.Column("owning_group", sa.ForeignKey("groups.name")),
    required("role", sa.Text),
    required("cron", sa.Text),
    required("timezone", sa.Text),
    sa.Column("check", Json(Check)),
    sa.Column("report", sa.Text),
    sa.Column("tables", Json(list[str])),
    sa.Column("artifact", sa.ForeignKey("artifacts.id")),
    sa.Column("next_tick", Moment, index=True),
    sa.Column("judged_through", sa.Date),
    required("alerts", Json(Alerts), default=dict),
    sa.Column("failed_at", Moment),
    created_at(),
    one_of("role", Role),
)


@dataclass(frozen=True)
class InspectionRecord:
    name: str
    source: str
    owner: str
    owning_group: str | None
    role: Role
    """The highest of its owner's roles that it may use: at first, that of the token that created it."""
    cron: str
    timezone: str
    check: Check | None
    report: str | None
    tables: list[str] | None
    artifact: str | None
    next_tick: datetime | None
    """None while it is paused."""
    judged_through: date | None
    alerts: Alerts
    """What has been announced and still holds."""
    failed_at: datetime | None
    """When a run last failed."""
    created_at: datetime

    @property
    def owned_by(self) -> Owner:
        return Owner(self.owner, self.owning_group, self.role)


inspection_runs = sa.Table(
    "inspection_runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("inspection", sa.ForeignKey("inspections.name")),
    sa.Column("tick", Moment),
    sa.Column("ran_as", sa.ForeignKey("users.name")),
    required("status", sa.Text),
    sa.Column("reason", sa.Text),
    required("findings", Json(list[InspectionFinding]), default=list),
    required("counts", Json(dict[Verdict, int]), default=dict),
    required("definitions", Json(dict[str, int]), default=dict),
    sa.Column("result", sa.ForeignKey("results.id", ondelete="SET NULL"), index=True),
    sa.Column("reach", Json(Reach)),
    sa.Column("checks", Json(Report)),
    required("announced", sa.Boolean, default=False),
    sa.Column("command", sa.ForeignKey("commands.id")),
    sa.Column("following", sa.Text, index=True),
    sa.Column("artifact", sa.ForeignKey("artifacts.id")),
    sa.Column("revision", sa.Integer),
    created_at(),
    one_of("status", RunStatus),
    sa.Index(None, "inspection", "id"),
    sa.Index(None, "inspection", "status"),
)
"""`reach` is the result's, and guards the findings after the result has been pruned.
`ran_as` is the person as whom it began, if it did. Its reason stays private to them after a transfer.
`following` is `running` or `waiting`, as the command was last seen, until its end has been told."""
