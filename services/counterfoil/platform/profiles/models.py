from counterfoil.platform.models import View


class Choice(View):
    value: str
    rows: int


class Choices(View):
    """The values of a column that a model asked about, as the person who answers could query them."""

    table: str
    column: str
    values: list[Choice] = []
    """The commonest first."""
    complete: bool = False
    """The column has no other value that matches the search."""
    avoidable: bool = False
    """With `values_to_models`, the model would have read these values in the table's profile."""
    problem: str | None = None
    """Why the values could not be read."""
