import json
import os
import pty
import subprocess

import pytest

from tests.processes import COMMAND, environment, run
from tests.service import FANS_OUT, LOAD, QUERY


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "repository" / "sql"


@pytest.fixture
def access(shop):
    return {"COUNTERFOIL_URL": shop.service.url, "COUNTERFOIL_TOKEN": shop.author.token}


@pytest.fixture
def artifact(tmp_path, folder, access):
    return lambda command, *options: run(tmp_path, "artifact", command, folder, *options, **access)


def write(folder, **files):
    for name, content in files.items():
        path = folder / f"{name.replace('__', '/')}.sql"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def statuses(result):
    return {line["name"]: line["status"] for line in map(json.loads, result.stdout.splitlines())}


def stored(shop):
    return {script.name: script.sql for script in shop.author.artifacts.export_scripts(shop.name)}


@pytest.mark.parametrize(("word", "encoding"), [("北京", "gbk"), ("Köln", "cp1252")])
def test_a_literal_in_a_doubtful_encoding_is_refused_or_kept(shop, folder, artifact, access, tmp_path, word, encoding):
    sql = f"SELECT '{word}' AS city"
    write(folder, city=sql.encode(encoding))
    refused = artifact("import")
    assert (refused.returncode, "--encoding" in refused.stdout, stored(shop)) == (2, True, {})
    artifact("import", "--encoding", encoding)
    assert stored(shop) == {"city": sql}

    query = "query", "-f", folder / "city.sql"
    assert "--encoding" in run(tmp_path, *query, **access).stderr
    assert word in run(tmp_path, *query, "--encoding", encoding, **access).stdout


def test_a_folder_as_teams_keep_it_is_imported_and_summarised(shop, folder, artifact):
    chinese = f"-- 每日订单汇总，按支付日期统计金额\r\n{QUERY}"
    write(
        folder,
        dws__daily=LOAD.replace("${bizdate}", "$[yyyy-MM-dd-1]").replace("SUM(amount)", "SUM(amout)"),
        ads__report="SELECT total FROM daily",
        ads__fans_out=FANS_OUT,
        hive="SELECT amount FROM orders WHERE day = '${hivevar:dt}'",
        gbk=chinese.encode("gbk"),
        wide=chinese.encode("utf-16"),
        a_load="-- saved on an old Mac\rDELETE FROM new_ids;\rINSERT INTO new_ids (id) SELECT order_id FROM orders",
        a_before_its_input="SELECT id FROM new_ids",
        z_ddl="CREATE TABLE new_ids (id INTEGER PRIMARY KEY)",
        picture=b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        empty="",
    )
    (folder / "broken.sql").symlink_to("nowhere")

    result = artifact("import", "--suggested")

    assert result.returncode == 2 and "9/9" in result.stderr
    assert "+DELETE FROM daily WHERE day = '${bizdate}';" in result.stdout
    assert "depend:\n  dws/daily.sql:2: error (feeds 1 file)" in result.stdout
    assert "-p '${hivevar:dt}=MEANING'" in result.stdout
    assert "12 files: 8 created, 1 unanswered, 3 refused. 1 with errors, 1 with only risks" in result.stdout
    assert stored(shop)["gbk"] == stored(shop)["wide"] == chinese

    again = statuses(artifact("import", "-p", "dt=bizdate", "--format", "json"))
    assert (again["hive"], again["dws/daily"], again["picture"]) == ("created", "unchanged", "refused")


def test_at_a_terminal_each_placeholder_is_asked_about_once(shop, folder, tmp_path, access):
    write(folder, a="SELECT '${hivevar:dt}'", b="SELECT '${hivevar:dt}', ${hivevar:region}")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"bizdate:yyyyMMdd\nbizdate:%Y%m%d\ny\n")
    command = [COMMAND, "artifact", "import", folder]
    result = subprocess.run(
        command, env=environment(tmp_path, **access), stdin=terminal, capture_output=True, timeout=120
    )
    os.close(keyboard)
    os.close(terminal)

    assert result.returncode == 0 and b"is not a meaning" in result.stderr
    assert stored(shop) == {"a": "SELECT '${bizdate:%Y%m%d}'", "b": "SELECT '${bizdate:%Y%m%d}', ${region}"}


def test_export_stays_in_its_folder_and_importing_it_changes_nothing(shop, folder, tmp_path, artifact):
    names = [
        "../up",
        str(tmp_path / "absolute"),
        "a\\..\\b",
        ".git/x",
        "CON",
        "same",
        "same",
        "Same",
        "订" * 200,
        "a/b",
        "a.sql/b",
        "a",
    ]
    for number, name in enumerate(names):
        shop.author.artifacts.create(shop.name, name, f"SELECT {number}, '${{bizdate}}', '{{{{ ds }}}}'\r\n")

    assert artifact("export").stdout == f"{len(names)} written\n"
    files = list(tmp_path.rglob("*.sql"))
    assert len(files) == len(names) and all(file.is_relative_to(folder) for file in files)
    assert list(statuses(artifact("import", "--format", "json")).values()) == ["unchanged"] * len(names)
    assert artifact("export").stdout == f"{len(names)} unchanged\n"


def test_export_catches_up_but_keeps_edits_and_follows_no_link_out(shop, folder, tmp_path, artifact):
    write(folder, old=QUERY, edited=QUERY)
    artifact("import")
    for script in shop.author.artifacts.search(source=shop.name):
        shop.author.artifacts.revise(script.id, 1, sql=LOAD)
    write(folder, edited="SELECT 'my work'")
    shop.author.artifacts.create(shop.name, "link/x", QUERY)
    (folder / "link").symlink_to(tmp_path)

    assert artifact("export").returncode == 2 and not (tmp_path / "x.sql").exists()
    assert [(folder / name).read_text() for name in ("old.sql", "edited.sql")] == [LOAD, "SELECT 'my work'"]
    write(folder, old=f"{LOAD} -- more")
    assert statuses(artifact("import", "--format", "json")) == {"old": "revised", "edited": "conflict"}
    assert statuses(artifact("import", "--overwrite", "ed*.sql", "--format", "json"))["edited"] == "revised"
