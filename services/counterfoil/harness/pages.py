"""Long text as a reference: the model sees its first page, and asks for the others."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from pydantic import Field

from counterfoil.errors import NotFound
from counterfoil.harness.snapshot import Frozen
from counterfoil.harness.tokens import BYTES_A_TOKEN
from counterfoil.harness.tools import READ_RESULT


class ReadResult(Frozen):
    """Read a page of something that was too long to show whole, or was left out to save room."""

    id: str = Field(description="As the note in its place gives it.")
    page: int = Field(1, ge=1)
    find: str | None = Field(None, description="Skip to the first page, from `page` on, that holds this exact text.")


@dataclass(frozen=True)
class Pages:
    """Pages are slices of the text, with nothing added inside, so whatever is copied from one matches exactly."""

    id: str
    text: str
    page_tokens: int

    def beginning(self, count: int = 1) -> str:
        return self.text if len(self._pages) <= count else self._shown(1, count)

    def read(self, wanted: ReadResult) -> str:
        if wanted.page > len(self._pages):
            raise NotFound("unknown_page", f"{self.id} ends at page {len(self._pages)}")
        starts = list(accumulate(map(len, self._pages), initial=0))
        if (found := self.text.find(wanted.find or "", starts[wanted.page - 1])) < 0:
            raise NotFound("unknown_page", f"that text is not in {self.id} from page {wanted.page} on")
        page = min(bisect_right(starts, found), len(self._pages))
        return self._shown(page, page)

    def _shown(self, first: int, last: int) -> str:
        text, count = "".join(self._pages[first - 1 : last]), len(self._pages)
        if last == count:
            return f"{text}\n[End of {self.id}: page {last} of {count}.]"
        return (
            f'{text}\n[Page {last} of {count} ends here. {READ_RESULT} with id "{self.id}" reads on, or finds text. '
            "Never rewrite something that you have seen only a part of: edit it.]"
        )

    @cached_property
    def _pages(self) -> list[str]:
        """Each ends with a line, unless one line fills half of it."""
        data, size = self.text.encode(), self.page_tokens * BYTES_A_TOKEN
        pages, start = [], 0
        while len(data) - start > size:
            end = data.rfind(b"\n", start + size // 2, start + size) + 1 or start + size
            pages.append(data[start:end].decode(errors="ignore"))  # Half a character waits for the next page.
            start += len(pages[-1].encode())
        return [*pages, data[start:].decode()]
