import re
from datetime import date

import pytest
from pydantic import ValidationError

from counterfoil.errors import Invalid
from counterfoil.harness.params import arguments_model, given
from counterfoil.harness.skills import read_skill, skill_folders
from counterfoil.harness.snapshot import Frozen, Skill

RUN = "def execute(**params): return params"


def folder_of(tmp_path, front="", script=RUN, name="sample"):
    folder = tmp_path / "skills/sample"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: Does it.\n{front}\n---\nBody")
    if script:
        (folder / "run.py").write_text(script)
    return folder


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"name": "Sample"}, "SKILL.md: name: use at most 64 lowercase"),
        ({"name": "other"}, "SKILL.md: its name is other and its folder's is sample"),
        ({"front": "params: {a: {type: text}}"}, "SKILL.md: params.a.type: Input should be 'string'"),
        ({"front": "params: {a: {type: integer, default: many}}"}, "SKILL.md: params.a: the default does not fit"),
        ({"front": "params: {a: {type: integer, enum: [x]}}"}, "SKILL.md: params.a: enum must"),
        ({"front": "params: {top-n: {type: integer}}"}, "top-n cannot be a Python argument"),
        ({"front": "params: {name: {type: result}}"}, "`name` names the output"),
        ({"front": "params: a: b"}, "SKILL.md:4: this is not valid YAML"),
        ({"front": "params: {a: {type: date}}", "script": None}, "run.py: it is missing"),
        ({"script": "x = 1\ndef execute(:"}, "run.py:2: this is not valid Python"),
        ({"script": "def main(): pass"}, "run.py: it must define `def execute()`"),
        ({"script": "def execute(a): pass"}, "run.py:1: execute needs a"),
        ({"front": "params: {a: {type: date}}", "script": "def execute(): pass"}, "execute does not take a"),
    ],
)
def test_a_broken_skill_is_reported_with_its_file_and_cause(tmp_path, parts, said):
    with pytest.raises(Invalid, match=re.escape(said)):
        read_skill(folder_of(tmp_path, **parts))


def test_a_folder_without_its_manifest_is_not_passed_over(tmp_path):
    folder = folder_of(tmp_path)
    (folder / "SKILL.md").rename(folder / "README.md")
    (tmp_path / "skills/removed/__pycache__").mkdir(parents=True)
    (tmp_path / "skills/removed/__pycache__/run.pyc").touch()

    assert skill_folders([tmp_path]) == {"sample": folder}
    with pytest.raises(Invalid, match=r"SKILL\.md: it is missing"):
        read_skill(folder)


def test_a_link_cannot_bring_an_outside_file_into_a_snapshot(tmp_path):
    (tmp_path / "counterfoil.yaml").write_text("secret")
    folder = folder_of(tmp_path, script=None)
    (folder / "notes.md").symlink_to(tmp_path / "counterfoil.yaml")

    with pytest.raises(Invalid, match=r"notes\.md: it is not a file within"):
        read_skill(folder)


def test_a_linked_folder_within_a_skill_is_not_passed_over(tmp_path):
    (tmp_path / "shared").mkdir()
    folder = folder_of(tmp_path, script=None)
    (folder / "references").symlink_to(tmp_path / "shared")

    with pytest.raises(Invalid, match="references: it is not a file within"):
        read_skill(folder)


def test_a_skill_is_frozen_byte_for_byte_without_being_run(tmp_path):
    front = (
        "license: MIT\nmetadata: {version: '1'}\nallowed-tools: Read\nparams: {a: {type: date, default: 2024-03-01}}"
    )
    folder = folder_of(tmp_path, front, f"raise SystemExit\n{RUN}")
    (folder / "rates.bin").write_bytes(bytes(range(256)))
    (folder / ".env").write_text("KEY=1")

    skill = read_skill(folder)

    assert Skill.model_validate_json(skill.model_dump_json()) == skill
    assert skill.files == {name: (folder / name).read_bytes() for name in ("rates.bin", "run.py")}


def test_params_are_typed_and_take_their_defaults(tmp_path):
    front = """params:
      schema: {type: string, enum: [a, b]}
      day: {type: date, default: 2024-03-01}
      ids: {type: array, items: integer, required: false}"""
    params = read_skill(folder_of(tmp_path, front)).params
    model = arguments_model(params, "Does it.", Frozen)

    assert given(params, model(schema="a")) == {"schema": "a", "day": date(2024, 3, 1), "ids": None}
    for wrong in {}, {"schema": "c"}, {"schema": "a", "ids": ["x"]}, {"schema": "a", "other": 1}:
        with pytest.raises(ValidationError):
            model(**wrong)
