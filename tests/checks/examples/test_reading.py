from datetime import date

import pytest

from counterfoil.checks.examples.files import load_examples
from counterfoil.checks.examples.model import Example, read_examples
from counterfoil.errors import Invalid

ROWS = ({"id": "1", "code": "NO"}, {"id": "2", "code": None})


def given(text):
    indented = "".join(f"      {line}\n" for line in text.splitlines())
    return read_examples(f"- name: a\n  expect: []\n  given:\n    t: |\n{indented}", "f.yaml")[0].given["t"]


def test_yaml_guesses_nothing():
    (example,) = read_examples(
        "name: 1\nexpect: [{a: NO, b: 010, c: 1.10, d: 2024-03-15, e: 12:30, f: 'null', g: ~}]", "f"
    )
    assert example.expect["result"] == (
        {"a": "NO", "b": "010", "c": "1.10", "d": "2024-03-15", "e": "12:30", "f": "null", "g": None},
    )


def test_an_example_survives_json():
    text = "- {name: a, bizdate: 20240301, runs: [{given: {t: [{x: 1}]}, assert: x > 0}, {unchanged: true}]}"
    (example,) = read_examples(text, "f.yaml")
    assert (example.bizdate, example.runs[0].assertions) == (date(2024, 3, 1), ("x > 0",))
    assert Example.model_validate_json(example.model_dump_json()) == example


def test_examples_share_rows_through_anchors():
    text = ".base: &base {t: [{x: 1}], u: []}\nexamples:\n- {name: a, given: {<<: *base, u: [{y: 2}]}, expect: []}"
    assert read_examples(text, "f")[0].given == {"t": ({"x": "1"},), "u": ({"y": "2"},)}


@pytest.mark.parametrize(
    "text",
    [
        "id,code\n1,NO\n2,",
        "id; code\n\n1; NO\n2; NULL\n;",
        "sep=;\nid;code;\n1;NO;\n2;\\N;",
        '"id"\t"code"\n"1"\t"NO"\n"2"\t""',
        "| id | code |\n|----|:-----|\n| 1  | NO   |\n| 2  |      |",
        "id | code\n---+-----\n 1 | NO\n 2 |\n(2 rows)",
    ],
)
def test_rows_read_the_same_however_they_are_laid_out(text):
    assert given(text) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- name: a\n  givn: {}", 'f.yaml, line 2, example "a": unknown key "givn"; did you mean "given"?'),
        ("- name: a\n  given: {}", 'f.yaml, line 1, example "a": it expects nothing'),
        ("- {name: a, expect: []}\n- {expect: []}", "f.yaml, line 2, example 2: it needs a `name`"),
        ("- name: a\n  expect:", 'line 2, example "a": expect > result: the rows are missing; write [] for no rows'),
        (
            "- name: a\n  runs:\n  - {}\n  - bizdate: 3/15/24",
            'line 4, example "a": runs > 2 > bizdate: "3/15/24" is not',
        ),
        ("- name: a\n  expect: |\n    x,y\n    1,2,3", "line 2 does not match the 2 columns named on line 1"),
        ("- {name: a, expect: [{x: [1]}]}", "a cell holds one value"),
        ("- {name: a, expect: /etc/rows.csv}", "cannot be opened from here"),
        ("- {name: a, expect: []}\n- {name: a, expect: []}", '2 examples are named "a"'),
        ("- name: a\n  name: b", 'f.yaml: line 2 repeats the key "name"'),
        ("- name: a\n\texpect: []", "indent with spaces"),
        ("", "it holds no examples"),
        ("[" * 100_000, "nesting"),
        ("- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "2,000,000 values"),
    ],
    ids=lambda value: value[:40],
)
def test_a_malformed_example_names_its_file_case_and_cause(text, message):
    with pytest.raises(Invalid) as refusal:
        read_examples(text, "f.yaml")
    assert refusal.value.code == "malformed_example"
    assert message in refusal.value.message


def test_rows_may_be_in_a_file_beside_the_yaml_but_not_elsewhere(tmp_path):
    (folder := tmp_path / "examples").mkdir()
    for path in (folder / "t.csv", tmp_path / "t.csv"):
        path.write_text("id,code\r\n1,NO\r\n2,\r\n", encoding="utf-16")
    (folder / "a.yaml").write_text("{name: a, expect: t.csv}")
    assert load_examples(folder / "a.yaml")[0].expect["result"] == ROWS
    (folder / "a.yaml").write_text("{name: a, expect: ../t.csv}")
    with pytest.raises(Invalid, match="it is outside examples"):
        load_examples(folder)


def test_a_folder_of_csv_files_is_an_example(tmp_path):
    (case := tmp_path / "late refund").mkdir()
    for name in ("raw.orders.csv", "expect.daily.csv"):
        (case / name).write_text("id,code\n1,NO\n2,\n")
    (example,) = load_examples(tmp_path)
    assert (example.name, example.given, example.expect) == ("late refund", {"raw.orders": ROWS}, {"daily": ROWS})
