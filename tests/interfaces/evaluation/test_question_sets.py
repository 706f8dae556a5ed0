import json

import pytest

from counterfoil.errors import Invalid
from counterfoil.interfaces.evaluation.questions import choose, read_questions


def line(number, **more):
    fields = {"id": number, "db": "shop", "question": "有多少\u2028订单", "gold_sql": "SELECT 1"}
    return json.dumps(fields | more, ensure_ascii=False)


def read(folder, *lines, encoding="utf-8"):
    (folder / "questions.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    return read_questions(folder)


def test_a_file_from_windows_is_read(tmp_path):
    questions = read(tmp_path, line(1), "", line(2, evidence="Paid ones."), encoding="utf-16")
    assert [each.request for each in questions] == ["有多少\u2028订单", "有多少\u2028订单\n\nPaid ones."]


@pytest.mark.parametrize(
    ("second", "fault"), [(line(1), 'the id "1" is taken'), ("{", "Invalid JSON"), (line(2, db="../x"), "db: may hold")]
)
def test_a_fault_names_its_line(tmp_path, second, fault):
    with pytest.raises(Invalid, match=f"questions.jsonl:2: {fault}"):
        read(tmp_path, line(1), second)


def test_a_second_sample_shares_nothing_with_the_first(tmp_path):
    questions = read(tmp_path, *map(line, range(40)))
    first, second = (choose(questions, count=20, skip=skip, seed=7) for skip in (0, 20))
    assert {*first, *second} == set(questions)
    assert first == choose(questions[::-1], count=20, skip=0, seed=7) != choose(questions, count=20, skip=0, seed=8)
