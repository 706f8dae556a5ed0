import re
import shlex

from tests.interfaces.cli.test_publishing import counterfoil
from tests.platform.expectations.conftest import database, desk, mysql, target
from tests.platform.expectations.mart import LOAD, source_on

__all__ = ["counterfoil", "database", "desk", "mysql", "target"]


def test_the_options_that_a_preview_suggests_can_be_pasted(desk, database, counterfoil):
    admin, source = desk.shop.admin, source_on(desk, database("sqlite"))
    artifact = admin.artifacts.create(source.name, "load", LOAD).artifact

    shown = counterfoil(f"job preview {desk.job} -a {artifact}", user=admin)
    options = [word for option in re.findall(r"--expect '[^']*'", shown) for word in shlex.split(option)]
    counterfoil(f"job create {desk.job} -a {artifact}", *options, user=admin)

    titles = [each.title for each in admin.jobs.get(desk.job).expect]
    assert titles[-2:] == ["not_null(store_id, status, revenue)", "rows"]
