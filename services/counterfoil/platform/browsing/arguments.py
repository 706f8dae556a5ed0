"""The browser's tools, as a model is shown them."""

from pydantic import Field

from counterfoil.connectors.browser.models import Move
from counterfoil.connectors.browser.passwords import new_stand_in
from counterfoil.connectors.files.models import Mark, Order
from counterfoil.platform.files.models import LoadOptions
from counterfoil.platform.tools.tool import Arguments


class OpenPage(Arguments):
    """Open an address and read the page. If it is a file, it is downloaded for load_download."""

    url: str = Field(max_length=8_000)

    def move(self) -> Move:
        return Move(kind="open", target=self.url.strip())


class ReadPage(Arguments):
    """Read the page as it is now, or a later part of a long one. With none open, list the sites that you may reach."""

    part: int = Field(1, ge=1)


class _OnElement(Arguments):
    name: str = Field(max_length=1_000, description="Exactly as the page's text quotes it. Empty if it has none.")
    role: str | None = Field(
        None, pattern="^[a-z]{1,30}$", description="Such as link or button, if that tells it apart."
    )
    nth: int | None = Field(None, ge=1, description="Which one, from 1, if several match.")


class Click(_OnElement):
    """Click a link, a button or any text, and read the page that follows. A file that it gives is downloaded for
    load_download. If it sends a form, that waits for a person's approval."""

    def move(self) -> Move:
        return Move(kind="click", target=self.name, role=self.role, nth=self.nth)


class FillIn(_OnElement):
    """Set a field of a form."""

    value: str = Field(
        "", max_length=50_000, description="Text, an option's label, or true or false for a box or radio."
    )
    password: bool = Field(False, description="Fill in the site's stored password. Never ask anyone for a password.")
    enter: bool = Field(False, description="Then press Enter.")

    def move(self) -> Move:
        value = new_stand_in() if self.password else self.value
        return Move(
            kind="fill",
            target=self.name,
            role=self.role,
            nth=self.nth,
            value=value,
            enter=self.enter,
            password=self.password,
        )


class _Load(Arguments):
    table: str = Field(pattern=r"^\w{1,120}$", description="The name that it gets in the source, in snake_case.")
    decimal: Mark | None = Field(None, description="The decimal mark, if you can tell: point if 1,204 is a count.")
    dates: Order | None = None
    nulls: list[str] | None = Field(None, description="Values that mean NULL.")
    text: list[str] | None = Field(None, description="Columns to keep as written.")

    def options(self, **known: object) -> LoadOptions:
        return LoadOptions.model_validate(known | self.model_dump(exclude={"number"}, exclude_none=True))


class LoadTable(_Load):
    """Load a table of the present page into the source, whole, for run_query."""

    number: int = Field(1, ge=1, description="As the page's text numbers its tables.")


class LoadDownload(_Load):
    """Load the file that the last step downloaded (CSV, Excel, JSON or Parquet) into the source, for run_query."""

    sheet: str | None = None
    header: int | None = Field(None, description="The row that names the columns, from 1. With 0 there is none.")
    footer: int | None = Field(None, description="How many rows at the end are not data.")
    encoding: str | None = None
    delimiter: str | None = None


TOOLS: dict[str, type[Arguments]] = {
    "open_page": OpenPage,
    "read_page": ReadPage,
    "click": Click,
    "fill_in": FillIn,
    "load_table": LoadTable,
    "load_download": LoadDownload,
}
