"""Skills: folders in the Agent Skills format. One with a `run.py` is also a tool, whose arguments are its `params`."""

import ast
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from counterfoil.errors import Invalid
from counterfoil.harness.params import Param, is_param_name
from counterfoil.harness.snapshot import Skill
from counterfoil.python_source import parse_python
from counterfoil.text import SAVE_AS_UTF8, decode
from counterfoil.validation import parse_yaml

MANIFEST, SCRIPT, CASES = "SKILL.md", "run.py", "tests.yaml"
DOCUMENTS = ".md", ".txt", ".sql", ".yaml", ".yml", ".json", ".csv"
TOOL_PREFIX = "skill_"
MOST_FILES, MOST_MEGABYTES = 1_000, 8
NAMING = "use at most 64 lowercase letters, digits and single hyphens, as in cohort-retention"

_LAYOUT = re.compile(r"\s*(?P<front>---[ \t]*\n.*?)^---[ \t]*$(?P<body>.*)", re.DOTALL | re.MULTILINE)


class _FrontMatter(BaseModel):
    """Other keys pass: the format's optional ones, such as `license`, and those that other agents add."""

    model_config = ConfigDict(str_strip_whitespace=True)

    name: str
    description: str = Field(min_length=1, max_length=1024)
    params: dict[str, Param] = {}
    needs: tuple[str, ...] = ()

    @field_validator("params")
    @classmethod
    def _usable_names(cls, params: dict[str, Param]) -> dict[str, Param]:
        if unusable := [name for name in params if not is_param_name(name)]:
            raise ValueError(f"{unusable[0]} cannot be a Python argument; use letters, digits and underscores")
        if "name" in params and any(param.type == "result" for param in params.values()):
            raise ValueError("`name` names the output of a skill that takes a result; call this param something else")
        return params


def read_skill(folder: Path) -> Skill:
    try:
        return _read(folder)
    except OSError as error:
        raise _broken(Path(error.filename or folder), f"it cannot be read ({error.strerror})") from None


def skill_folders(roots: Sequence[Path]) -> dict[str, Path]:
    """Returns the folders by name, and a later root wins. One that lacks its SKILL.md is included, to be reported."""
    folders = (path for root in roots for path in sorted(root.glob("skills/*")))
    return {path.name: path for path in folders if _is_visible(path.name) and any(skill_files(path))}


def skill_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_is_visible, folders))
        links = [name for name in folders if Path(parent, name).is_symlink()]  # Never followed, so reported.
        yield from (Path(parent, name) for name in sorted([*names, *links]) if _is_visible(name))


def is_skill_name(name: str) -> bool:
    return len(name) <= 64 and bool(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name))


def tool_name(skill: str) -> str:
    return TOOL_PREFIX + skill.replace("-", "_")


def _read(folder: Path) -> Skill:
    path, files = folder / MANIFEST, _contents(folder)
    if MANIFEST not in files:
        raise _broken(path, "it is missing; add it, with its name in capitals, or remove the folder")
    layout = _LAYOUT.fullmatch("\n".join(_text(path, files.pop(MANIFEST)).splitlines()))
    if layout is None:
        raise _broken(path, "it must begin with `name` and `description` between two --- lines")
    front = parse_yaml(layout["front"], _FrontMatter, path)
    if not is_skill_name(front.name):
        raise _broken(path, f"name: {NAMING}")
    if front.name != folder.name:
        raise _broken(path, f"its name is {front.name} and its folder's is {folder.name}; make them the same")
    if SCRIPT in files:
        if len(tool_name(front.name)) > 64:
            raise _broken(path, f"name: a skill that runs may have at most {64 - len(TOOL_PREFIX)} characters")
        _check_script(folder / SCRIPT, files[SCRIPT], front.params)
    elif front.params:
        raise _broken(folder / SCRIPT, "it is missing, and SKILL.md has `params` for it")
    description, body = " ".join(front.description.split()), layout["body"].strip()
    return Skill(**dict(front) | {"description": description}, body=body, files=files)


def _contents(folder: Path) -> dict[str, bytes]:
    """All that its code could open, or else only what a model could read."""
    runs = (folder / SCRIPT).exists()
    paths = [path for path in skill_files(folder) if runs or path.suffix in DOCUMENTS or path.is_dir()]
    paths = [path for path in paths if path != folder / CASES]
    for path in paths:
        # It would be stored in snapshots and read by models, and could be the operator's configuration.
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)) or not path.is_file():
            raise _broken(path, "it is not a file within the skill's folder; copy it in instead of linking it")
    if len(paths) > MOST_FILES or sum(path.stat().st_size for path in paths) > MOST_MEGABYTES << 20:
        raise _broken(folder, f"a skill holds at most {MOST_FILES:,} files and {MOST_MEGABYTES} MB")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _check_script(path: Path, source: bytes, params: Mapping[str, Param]) -> None:
    """This only reads the script. Outside the sandbox, no line of it runs."""
    try:
        module = parse_python(source)
    except (SyntaxError, ValueError, RecursionError) as error:
        place = f"{path}:{getattr(error, 'lineno', None) or 1}"
        raise _broken(place, f"this is not valid Python: {getattr(error, 'msg', error)}") from None
    found = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == "execute"]
    if not found:
        raise _broken(path, f"it must define `def execute({', '.join(params)})` at its top level")
    signature, place = found[-1].args, f"{path}:{found[-1].lineno}"
    taken = [argument.arg for argument in (*signature.args, *signature.kwonlyargs)]
    if not signature.kwarg and (unknown := [name for name in params if name not in taken]):
        raise _broken(place, f"execute does not take {unknown[0]}, which SKILL.md has in `params`")
    positional = [*signature.posonlyargs, *signature.args]
    needed = positional[: len(positional) - len(signature.defaults)]
    needed += [each for each, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if not default]
    if undeclared := [argument.arg for argument in needed if argument.arg not in params]:
        raise _broken(place, f"execute needs {undeclared[0]}; add it to `params` in SKILL.md")


def _text(path: Path, data: bytes) -> str:
    try:
        return decode(data, advice=SAVE_AS_UTF8)
    except Invalid as error:
        raise _broken(path, error.message) from None


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name not in ("__pycache__", "__MACOSX")


def _broken(place: Path | str, cause: str) -> Invalid:
    return Invalid("invalid_file", f"{place}: {cause}")
