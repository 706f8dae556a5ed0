"""What a tool is told of its command, and the entries that it may add to the command's journal."""

from typing import Literal

from counterfoil.platform.models import Name, Ordinal, Request, View


class RevisionReference(Request):
    artifact: Name
    revision: Ordinal | None = None
    """The revision that the person saw. If it is no longer the newest, the command is refused."""


class Answer(View):
    question: str
    text: str


class Saved(View):
    type: Literal["saved"] = "saved"
    artifact: str
    name: str
    revision: int
    sha256: str
    errors: int
    risks: int


class Conflicted(View):
    type: Literal["conflicted"] = "conflicted"
    artifact: str
    draft: str
    message: str
