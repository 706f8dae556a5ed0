"""A file of accepted findings, which lets a team turn the checker on before it has mended everything."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.checking.fingerprints import fingerprint
from counterfoil.interfaces.cli.checking.json_files import read_json
from counterfoil.interfaces.cli.checking.results import AcceptedFinding, FileResult, is_failure
from counterfoil.sql.findings import Finding


class BaselineEntry(BaseModel):
    file: str
    """Relative to the baseline's folder, so that it is the same from any working directory."""
    code: str
    fingerprint: str
    message: str = ""
    """This is for the reviewer of the baseline, and takes no part in matching."""


class BaselineFile(BaseModel):
    version: Literal[1]
    findings: list[BaselineEntry]


class Baseline:
    """Each entry accepts one finding, so a second copy of an accepted mistake is still reported."""

    def __init__(self, path: Path, *, recording: bool = False) -> None:
        """While `recording`, the file need not exist, and every error and risk is accepted and entered."""
        self.path = path
        self._recording = recording
        self._checked: set[str] = set()
        self._matched: list[BaselineEntry] = []
        self._unmatched: dict[tuple[str, str], list[BaselineEntry]] = defaultdict(list)
        if path.exists() or not recording:
            advice = "to start a new baseline, remove any old file and add --write-baseline"
            for entry in read_json(path, BaselineFile, "a baseline", advice).findings:
                self._unmatched[entry.file, entry.fingerprint].append(entry)

    def apply(self, result: FileResult) -> FileResult:
        file = Path(os.path.relpath(result.path.resolve(), self.path.resolve().parent)).as_posix()
        if result.unreadable:
            return result
        self._checked.add(file)
        accepted = {}
        for at, finding in enumerate(result.report.findings):
            if entry := self._entry_for(file, finding):
                self._matched.append(entry)
                accepted[at] = AcceptedFinding(finding, "baseline")
        return result.accepting(accepted)

    def stale(self) -> list[BaselineEntry]:
        """The entries that no finding matched, in files that were checked or that no longer exist."""
        return [entry for entry in self._left_over() if self._is_stale(entry)]

    def save(self) -> int:
        """Write the entries that are not stale, and return how many there are."""
        kept = [*self._matched, *(entry for entry in self._left_over() if not self._is_stale(entry))]
        kept.sort(key=lambda entry: (entry.file, entry.code, entry.fingerprint))
        text = BaselineFile(version=1, findings=kept).model_dump_json(indent=2) + "\n"
        draft = self.path.with_name(f".{self.path.name}.{os.getpid()}")
        try:
            draft.write_bytes(text.encode())
            draft.replace(self.path)
        except OSError as error:
            raise Invalid("unwritable_file", f"cannot write {self.path}: {error.strerror}; check the path") from None
        return len(kept)

    def _entry_for(self, file: str, finding: Finding) -> BaselineEntry | None:
        identity = fingerprint(finding)
        if entries := self._unmatched.get((file, identity)):
            return entries.pop()
        if self._recording and is_failure(finding, "risk"):
            return BaselineEntry(file=file, code=finding.code, fingerprint=identity, message=finding.message)
        return None

    def _left_over(self) -> Iterable[BaselineEntry]:
        return (entry for entries in self._unmatched.values() for entry in entries)

    def _is_stale(self, entry: BaselineEntry) -> bool:
        return entry.file in self._checked or not (self.path.resolve().parent / entry.file).exists()
