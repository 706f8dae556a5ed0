from concurrent.futures import ThreadPoolExecutor

import pytest

from counterfoil.errors import Forbidden, NotFound
from counterfoil.platform.importing.models import ScriptFile
from tests.service import QUERY

DAILY = "SELECT amount FROM orders WHERE day = '{{ ds }}'"


@pytest.fixture
def bring(shop):
    def one(sql, name="totals", *, user=shop.author, meanings=None, dry_run=False, **file):
        files = [ScriptFile(name=name, sql=sql, **file)]
        return user.artifacts.import_scripts(shop.name, files, meanings, dry_run=dry_run)[0]

    return one


def test_a_colleague_adds_a_revision_only_for_a_changed_file(shop, bring):
    first, colleague = bring(f"-- totals\n{QUERY}\n"), shop.user()
    again = bring(f"\ufeff-- totals\r\n{QUERY}", user=colleague)
    changed = bring(f"{QUERY} HAVING COUNT(*) > 1", user=colleague)
    assert [(each.status, each.artifact, each.revision) for each in (first, again, changed)] == [
        ("created", first.artifact, 1),
        ("unchanged", first.artifact, 1),
        ("revised", first.artifact, 2),
    ]
    reverted = bring(f"-- totals\n{QUERY}\n")
    assert (reverted.status, reverted.revision) == ("revised", 3)


def test_a_revision_made_here_is_buried_only_when_asked(shop, bring):
    artifact = bring(QUERY).artifact
    shop.author.artifacts.revise(artifact, 1, sql=f"{QUERY} -- mended here")
    assert [bring(sql).status for sql in (QUERY, f"{QUERY} -- edited")] == ["behind", "conflict"]
    assert shop.author.artifacts.get(artifact).revision == 2

    assert bring(f"{QUERY} -- merged", overwrite=True).revision == 3
    assert bring(f"{QUERY} -- merged and edited").revision == 4


def test_only_a_folder_exported_since_may_build_on_a_revision_made_here(shop, bring):
    artifact = bring(QUERY).artifact
    shop.author.artifacts.revise(artifact, 1, sql=f"{QUERY} -- mended here")
    for edit in "once", "twice":
        assert bring(f"{QUERY} -- mended here, edited {edit}", artifact=artifact, base=2).status == "revised"
    assert bring(f"{QUERY} -- from an old checkout", artifact=artifact, base=1).status == "conflict"


def test_an_artifact_that_merely_has_the_files_name_is_not_buried(shop, bring):
    shop.author.artifacts.create(shop.name, "totals", QUERY)
    assert bring("SELECT 1").status == "conflict"
    shop.author.artifacts.create(shop.name, "totals", QUERY)
    assert "2 artifacts have this name" in bring(QUERY).reason


def test_a_meaning_is_said_once_and_another_folders_answer_leaves_earlier_files_alone(shop, bring):
    assert bring(DAILY).status == "unanswered" and list(shop.author.artifacts.search(source=shop.name)) == []
    assert bring(DAILY, meanings={"ds": "bizdate-9"}, dry_run=True).diff.endswith("'${bizdate-9}'")
    assert bring(DAILY).status == "unanswered"

    bring(DAILY, meanings={"{{ds}}": "bizdate"})
    [found] = bring(DAILY, "second", user=shop.user()).placeholders
    assert (found.meaning, found.said_by) == ("bizdate", shop.author.name)

    bring(DAILY, "third", meanings={"ds": "bizdate+1"})
    assert bring(DAILY).status == "unchanged"
    corrected = bring(DAILY, meanings={"ds": "bizdate-1"})
    assert shop.author.artifacts.revision(corrected.artifact, 2).sql.endswith("'${bizdate-1}'")


def test_an_unchanged_script_is_checked_again_once_its_table_is_trusted(shop, bring):
    assert bring("SELECT id FROM late", user=shop.admin).unknown_tables == ("late",)
    shop.admin.sources.import_dump(shop.name, b"CREATE TABLE late (id INTEGER)")
    again = bring("SELECT id FROM late", user=shop.admin)
    assert (again.status, again.revision, again.report.failed) == ("unchanged", 1, False)


def test_two_imports_at_once_make_one_artifact(shop, bring):
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(bring, [QUERY] * 4))
    assert sorted(outcome.status for outcome in outcomes) == ["created", "unchanged", "unchanged", "unchanged"]


def test_importing_shows_and_changes_nothing_that_is_not_granted(shop, bring):
    secret = bring("SELECT salary FROM salaries", user=shop.admin)
    for sql, status in ("SELECT 1", "refused"), ("SELECT salary FROM salaries", "unchanged"):
        outcome = bring(sql, artifact=secret.artifact, base=1, overwrite=True)
        assert (outcome.status, outcome.artifact, outcome.report) == (status, None, None)
    assert list(shop.author.artifacts.export_scripts(shop.name)) == []
    with pytest.raises(Forbidden):
        bring(QUERY, user=shop.user("viewer"))
    with pytest.raises(NotFound):
        bring(QUERY, user=shop.service.user("author"))
    with pytest.raises(Forbidden, match="agent"):
        bring(DAILY, user=shop.service.user("author", name=shop.author.name, agent=True), meanings={"ds": "bizdate"})
