import pytest

from counterfoil.errors import Invalid
from counterfoil.sql.edits import apply_edits


def test_edits_match_the_base_and_not_each_others_results():
    assert apply_edits("SELECT a, b", [("b", "a"), ("a", "b")]) == "SELECT b, a"


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([("x", "y")], "is not in the SQL"),
        ([("aa, b", "y")], "spaces or line breaks"),
        ([("aa", "y")], "more than once"),
        ([("", "y")], "empty"),
        ([("SELECT a", "y"), ("T aaa", "z")], "overlap"),
    ],
)
def test_an_edit_must_match_exactly_once(edits, cause):
    with pytest.raises(Invalid, match=cause):
        apply_edits("SELECT aaa,\n  b", edits)
