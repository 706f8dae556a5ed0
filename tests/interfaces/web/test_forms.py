import pytest

from counterfoil.errors import Invalid
from counterfoil.interfaces.web.visit import Fields


@pytest.mark.parametrize("body", [b"name=a%00b", b"name=a\0b", b"parameter.%00=1"])
def test_a_nul_is_refused_before_it_reaches_the_store(body):
    with pytest.raises(Invalid, match="NUL"):
        Fields("/", body)
