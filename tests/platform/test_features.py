from importlib import import_module
from pathlib import Path

import sqlalchemy as sa

from counterfoil import platform
from counterfoil.bootstrap import open_store
from counterfoil.home import Home
from counterfoil.platform.registry import FEATURES
from counterfoil.platform.store.columns import metadata


def test_every_feature_is_listed_once():
    folders = [path.parent.name for path in Path(platform.__file__).parent.glob("*/feature.py")]
    declared = [import_module(f"counterfoil.platform.{folder}.feature").FEATURE for folder in folders]
    assert sorted(map(id, declared)) == sorted(map(id, FEATURES))


def test_the_migrations_hold_each_column_to_the_values_that_the_code_knows(tmp_path):
    """Alembic does not compare CHECK constraints, so a new status would otherwise fail only when it is first stored."""

    def checks(engine):
        found = sa.inspect(engine).get_check_constraints
        return {check["name"]: check["sqltext"] for table in metadata.tables for check in found(table)}

    declared = sa.create_engine("sqlite://")
    metadata.create_all(declared)
    migrated = open_store(Home(tmp_path))
    assert "ck_attempts_status" in checks(declared)
    assert checks(migrated.engine) == checks(declared)
    migrated.close()
