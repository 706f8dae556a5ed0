import pytest

from counterfoil.errors import Invalid
from counterfoil.interfaces.parameters import typed_value


@pytest.mark.parametrize(
    ("text", "value"),
    [("7", 7), ("-1.5", -1.5), ("2.0", 2.0), ("0.00001", 1e-5), ("true", True), ('"1.10"', "1.10"), ("007", "007")],
)
def test_a_parameter_is_a_number_only_if_no_digit_changes(text, value):
    assert (typed_value(text), type(typed_value(text))) == (value, type(value))


@pytest.mark.parametrize(("text", "number"), [("1.10", "1.1"), ("0.1234567890123456789", "0.12345678901234568")])
def test_a_fraction_that_a_number_would_change_is_refused_with_both_spellings(text, number):
    with pytest.raises(Invalid, match=f'write {number} for the number, or "{text}"'):
        typed_value(text)
