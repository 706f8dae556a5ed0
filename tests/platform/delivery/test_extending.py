import pytest

from counterfoil import bundled
from counterfoil.errors import Invalid
from counterfoil.platform.delivery.contracts import Library

BUNDLED = Library([bundled.ROOT])().contract("sql")


def write(root, **files):
    (root / "contracts").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (root / "contracts" / f"{name}.yaml").write_text(text)


@pytest.fixture
def shelf(tmp_path):
    def read(**files):
        write(tmp_path, **files)
        return Library([bundled.ROOT, tmp_path])()

    return read


def test_two_lines_allow_one_more_statement_and_change_nothing_else(shelf):
    contract = shelf(sql="extends: sql\nstatements: [drop_table]").contract("sql")
    assert contract == BUNDLED.model_copy(update={"statements": (*BUNDLED.statements, "drop_table")})


def test_a_later_change_of_the_base_arrives(tmp_path):
    release, home = tmp_path / "release", tmp_path / "home"
    write(home, sql="extends: sql\nstatements: [drop_table]\nremove: {statements: [drop_view]}")
    write(release, sql="{description: New, outcomes: [delivered], statements: [comment, drop_view]}")
    contract = Library([release, home])().contract("sql")
    assert (contract.description, contract.statements) == ("New", ("comment", "drop_table"))


def test_another_name_builds_on_the_contract_in_use(shelf):
    strict = """
extends: sql
description: Careful
outcomes: [answered]
remove: {statements: [truncate, drop_view], settings: [HIVE.exec.dynamic.partition]}
budget: {model_calls: 99, cost: null}
"""
    contract = shelf(a_strict=strict, sql="extends: sql\nstatements: [drop_table]").contract("a_strict")
    assert set(contract.statements) == {*BUNDLED.statements, "drop_table"} - {"truncate", "drop_view"}
    assert set(BUNDLED.settings) - set(contract.settings) == {"hive.exec.dynamic.partition"}
    assert (contract.description, contract.outcomes) == ("Careful", ("delivered", "answered"))
    assert contract.budget.model_dump() == BUNDLED.budget.model_dump() | {"model_calls": 99, "cost": None}


def test_a_file_without_extends_replaces_the_bundled_one(shelf):
    assert shelf(sql="description: Mine\noutcomes: [delivered]").contract("sql").statements == ()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": "extends: b", "b": "extends: a"}, "a.yaml: extends: a extends b extends a, which is a cycle"),
        ({"sql": "extends: mine", "mine": "extends: sql"}, "mine extends sql extends mine"),
        ({"a": "extends: sqll"}, 'there is no contract "sqll"; choose from .*sql'),
        ({"a": "extends: a"}, 'there is no bundled contract "a"'),
        ({"a": "extends: [sql, chat]"}, "extends: Input should be a valid string"),
        ({"a": "extends: sql\nstatements: [drop_tabel]"}, "a.yaml: statements: cannot allow drop_tabel"),
        ({"a": "extends: sql\nstatement: [drop_table]"}, "statement: unknown key"),
        ({"a": "extends: sql\nbudget: {calls: 1}"}, "budget.calls: unknown key"),
        ({"a": "extends: sql\nremove: {statements: [truncat]}"}, 'did you mean "truncate"'),
        ({"a": "extends: sql\nremove: {budget: [cost]}"}, "remove.budget: unknown key"),
        ({"a": "extends: sql\nremove: {outcomes: [delivered]}"}, "outcomes: .*at least 1"),
        ({"a": "extends: sql\nstatements: [comment]\nremove: {statements: [comment]}"}, "both added and removed"),
        ({"a": "remove: {statements: [comment]}"}, "name a contract in `extends`"),
    ],
)
def test_a_fault_names_its_file_and_cause(shelf, files, message):
    with pytest.raises(Invalid, match=message):
        shelf(**files)
