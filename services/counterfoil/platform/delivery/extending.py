"""A contract's file may name another contract in `extends`, and state only how it differs from that one."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from counterfoil.errors import Invalid
from counterfoil.harness.snapshot import Frozen
from counterfoil.sql.kinds import OPTIONAL_KINDS
from counterfoil.validation import explain, read_yaml

M = TypeVar("M", bound=BaseModel)


class _Lists(Frozen):
    outcomes: list[str] = []
    statements: list[str] = []
    settings: list[str] = []
    never_acknowledge: list[str] = []


class _File(_Lists):
    """The keys that are merged. Any other replaces its value in the base, and the contract's own class judges it."""

    model_config = ConfigDict(extra="allow")

    extends: str | None = None
    remove: _Lists = _Lists()
    budget: dict[str, Any] = {}


def read_contracts(paths: Sequence[Path], contract: type[M]) -> dict[str, M]:
    """Returns them by name. A later path replaces an earlier one of its name, which it may also extend."""
    files = {path: read_yaml(path, _File) for path in paths}

    def resolve(path: Path, extending: tuple[Path, ...] = ()) -> M:
        if path in extending:
            circle = " extends ".join(each.stem for each in (*extending[extending.index(path) :], path))
            raise _fault(path, f"extends: {circle}, which is a cycle; take `extends` out of one of them")
        file = files[path]
        fields = file.model_dump(exclude_unset=True, exclude={"extends", "remove"})
        if file.extends is not None:
            base = resolve(_base_of(path, file.extends, paths), (*extending, path)).model_dump()
            lists = {key: _merged(path, file, key, base[key]) for key in _Lists.model_fields}
            fields = base | fields | lists | {"budget": base["budget"] | file.budget}
        elif "remove" in file.model_fields_set:
            raise _fault(path, "remove: there is nothing to remove from; name a contract in `extends`")
        try:
            return contract.model_validate(fields)
        except ValidationError as error:
            raise _fault(path, explain(error.errors())) from None

    return {path.stem: resolve(path) for path in paths}


def _base_of(path: Path, name: str, paths: Sequence[Path]) -> Path:
    """A file's own name means the contract that it replaces. Any other means the one that is in use."""
    candidates = paths[: paths.index(path)] if name == path.stem else paths
    if named := [each for each in candidates if each.stem == name]:
        return named[-1]
    cause = f'there is no {"bundled " * (name == path.stem)}contract "{name}"'
    raise _fault(path, f"extends: {cause}; choose from {', '.join(sorted({each.stem for each in candidates}))}")


def _merged(path: Path, file: _File, key: str, inherited: Sequence[str]) -> list[str]:
    added, removed = getattr(file, key), {entry.lower() for entry in getattr(file.remove, key)}
    if both := removed & {entry.lower() for entry in added}:
        raise _fault(path, f"{key}: {min(both)} is both added and removed; leave out one of the two")
    # A misspelt removal would leave the entry in force. A real kind of statement is harmless, listed or not.
    known = {entry.lower() for entry in inherited} | (OPTIONAL_KINDS if key == "statements" else set())
    if unknown := removed - known:
        close = get_close_matches(min(unknown), known, 1)
        advice = f'did you mean "{close[0]}"?' if close else "leave it out"
        raise _fault(path, f'remove.{key}: {file.extends} does not list "{min(unknown)}"; {advice}')
    return [entry for entry in dict.fromkeys((*inherited, *added)) if entry.lower() not in removed]


def _fault(path: Path, cause: str) -> Invalid:
    return Invalid("invalid_file", f"{path}: {cause}")
