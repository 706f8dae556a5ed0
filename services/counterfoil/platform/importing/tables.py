import sqlalchemy as sa

from counterfoil.platform.store.columns import Json, metadata, required

imported_files = sa.Table(
    "imported_files",
    metadata,
    sa.Column("source", sa.ForeignKey("sources.name"), primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    required("artifact", sa.ForeignKey("artifacts.id"), index=True),
    required("revision", sa.Integer),
    # A revision made here that has reached only the folders exported since, or 0.
    required("needs_base", sa.Integer),
    # Each file keeps its meanings, so that another folder's answer for the same spelling leaves this script alone.
    required("meanings", Json(dict[str, str])),
)

placeholder_meanings = sa.Table(
    "placeholder_meanings",
    metadata,
    sa.Column("source", sa.ForeignKey("sources.name"), primary_key=True),
    sa.Column("spelling", sa.Text, primary_key=True),
    required("meaning", sa.Text),
    required("author", sa.ForeignKey("users.name")),
)
