"""What a chart shows. It names columns and holds no data, so a chart can only show a stored result."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Label = Annotated[str, Field(min_length=1, max_length=160)]


class Chart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["line", "bar", "stacked", "scatter", "heatmap"] = Field(
        description="line: over time. bar: compare groups. stacked: parts of a whole. heatmap: x by series."
    )
    title: Label = Field(description="The finding, in the reader's language, with no figures.")
    x: str = Field(description="The column of dates or groups.")
    y: list[str] = Field(min_length=1, max_length=8, description="Numeric columns in one unit. Usually one.")
    series: str | None = Field(None, description="A column whose values each get a colour.")
    percent: bool = Field(False, description="The values are ratios: show 0.25 as 25%.")
    points: bool = Field(False, description="The values are differences of ratios: show 0.25 as 25 pp.")
    x_title: Label | None = None
    y_title: Label | None = Field(None, description="The measure and its unit.")
    y_names: list[Label] | None = Field(None, description="For the legend, one for each of several y.")

    @field_validator("y", mode="before")
    @classmethod
    def _one_or_many(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    @property
    def scale(self) -> Literal["points", "percent"] | None:
        return "points" if self.points else "percent" if self.percent else None

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([self.x, *([self.series] if self.series else []), *self.y]))

    @property
    def texts(self) -> list[str]:
        """All that its author wrote and a reader sees."""
        return [text for text in (self.title, self.x_title, self.y_title, *(self.y_names or ())) if text]
